//! The packed rows or columns of a large grid, and walks over them.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u64x2};

use super::cells::{ALL_JUNK, Cells};
use crate::bits::{pairs::WordPair, prefetch};

/// A window's words are prefetched this many lines ahead, which is in the next burst of turns.
const PREFETCH_LINES: isize = 32;

/// Rows or columns of bits. Each has a word of junk before it, and the last has one after it.
#[derive(Default)]
pub(super) struct Lines {
    pub(super) words: Vec<WordPair>,
    pub(super) count: usize,
    pub(super) len: usize,
}

impl Lines {
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.len.div_ceil(64) + 1
    }

    #[inline(always)]
    pub(super) fn index(&self, line: usize, word: usize) -> usize {
        line * self.stride() + 1 + word
    }

    #[inline(always)]
    pub(super) fn word(&self, line: usize, word: usize) -> WordPair {
        self.words[self.index(line, word)]
    }

    /// Makes room for `count` lines, which may hold anything.
    #[inline(always)]
    pub(super) fn reserve(&mut self, count: usize) {
        if self.words.len() < self.index(count, 0) {
            self.words.resize(self.index(count, 0), ALL_JUNK);
        }
    }

    /// The first 64 cells of a diagonal, with junk past the grid's edge.
    #[inline(always)]
    pub(super) fn diagonal(&self, lines: &Ray, along: &Ray) -> Cells<u64> {
        let (mut first, mut second) = (0, 0);
        for step in (0..lines.room.min(along.room).min(64)).rev() {
            let (word, bit) = (self.word(lines.at(step), along.at(step) / 64), along.at(step) % 64);
            (first, second) = (first << 1 | word[0] >> bit & 1, second << 1 | word[1] >> bit & 1);
        }
        [first, second].into()
    }

    /// Fills each of the `windows` with 64 cells, from one line after another. The first window stops before cell
    /// `end`, and each next one is a step further `along`. An end is 1 to `len + 63`.
    #[inline(always)]
    pub(super) fn slide<'a, S: Simd>(
        &self,
        simd: S,
        lines: &Ray,
        along: &Ray,
        end: usize,
        windows: impl Iterator<Item = &'a mut WordPair>,
    ) {
        // The junk before a line makes up for the width of a window.
        let (words, bits_a_line) = (&self.words[..], 64 * self.stride());
        let (mut bit, step) =
            (lines.first * bits_a_line + end, lines.step * bits_a_line as isize + along.step);
        let mut shift = u64x2::splat(simd, bit as u64 % 64);
        for window in windows {
            let [low, high] = &words[bit / 64..bit / 64 + 2] else { unreachable!() };
            let (low, high) = (u64x2::load_array_ref(simd, low), u64x2::load_array_ref(simd, high));
            (low >> shift | high << 1 << (shift ^ 63)).store_array(window);
            shift = (shift + along.step as u64) & 63;
            prefetch(words, bit.wrapping_add_signed(PREFETCH_LINES * step) / 64);
            bit = bit.wrapping_add_signed(step);
        }
    }
}

/// Rows or columns that lead away from the hero.
pub(super) struct Ray {
    first: usize,
    step: isize,
    /// How many of the lines lie inside the grid.
    pub(super) room: usize,
}

impl Ray {
    #[inline(always)]
    pub(super) fn new(hero: usize, distance: usize, rising: bool, len: usize) -> Option<Self> {
        let first = if rising { hero + distance } else { hero.wrapping_sub(distance) };
        (first < len).then(|| match rising {
            true => Self { first, step: 1, room: len - first },
            false => Self { first, step: -1, room: first + 1 },
        })
    }

    #[inline(always)]
    pub(super) fn at(&self, steps: usize) -> usize {
        debug_assert!(steps < self.room);
        self.first.wrapping_add_signed(self.step * steps as isize)
    }

    #[inline(always)]
    pub(super) fn span(&self, count: usize) -> RangeInclusive<usize> {
        self.first.min(self.at(count - 1))..=self.first.max(self.at(count - 1))
    }
}
