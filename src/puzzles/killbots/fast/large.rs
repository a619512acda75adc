//! A grid of any size. Its columns are made 64×64 cells at a time, and only where an open rib leads.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u64x8};

use super::{
    Surroundings,
    cells::{self, Cells},
};
use crate::{
    bits::{CleanRows, ones, transpose},
    text::{Cell, MAX_SIDE},
};

/// Rows or columns of bits. Each has a word of junk before it, and the last has one after it.
#[derive(Default)]
struct Lines {
    words: Vec<Cells<u64>>,
    count: usize,
    len: usize,
}

impl Lines {
    #[inline(always)]
    fn stride(&self) -> usize {
        self.len.div_ceil(64) + 1
    }

    #[inline(always)]
    fn index(&self, line: usize, word: usize) -> usize {
        line * self.stride() + 1 + word
    }

    /// Makes room for one more line, and sets the junk round it.
    #[inline(always)]
    fn add_line(&mut self) -> &mut [Cells<u64>] {
        let (start, end) = (self.index(self.count, 0), self.index(self.count + 1, 0));
        if self.words.len() < end {
            self.words.resize(end, Cells::default());
        }
        self.count += 1;
        (self.words[start - 1], self.words[end - 1]) = Default::default();
        &mut self.words[start..end - 1]
    }

    /// One word of each of the 64 lines of a band.
    #[inline(always)]
    fn block(&mut self, band: usize, word: usize) -> impl Iterator<Item = &mut Cells<u64>> {
        let (start, stride, count) = (self.index(band * 64, word), self.stride(), self.count - band * 64);
        self.words[start..].iter_mut().step_by(stride).take(count.min(64))
    }

    /// The 64 cells before `end`, which is 1 to `len + 63`.
    #[inline(always)]
    fn window(&self, line: usize, end: usize) -> Cells<u64> {
        let at = line * self.stride() + end / 64;
        let &[low, high] = &self.words[at..at + 2] else { unreachable!() };
        let join = |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (end % 64)) as u64;
        Cells {
            empty_or_robot: join(low.empty_or_robot, high.empty_or_robot),
            empty_or_fastbot: join(low.empty_or_fastbot, high.empty_or_fastbot),
        }
    }
}

#[derive(Default)]
pub(super) struct Packed {
    rows: Lines,
    columns: Lines,
    /// Which blocks of `columns` hold this grid.
    turned: Vec<bool>,
    runs: Vec<Run>,
}

impl Packed {
    /// `None` if the grid is not clean.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(&mut self, simd: S, rows: &mut CleanRows<S>) -> Option<View<'_, S>> {
        (self.rows.count, self.rows.len) = (0, rows.width);
        let mut hero = None;
        while !rows.finished() {
            let row = self.rows.count;
            if row == MAX_SIDE {
                return None;
            }
            cells::pack_row(simd, rows, row, self.rows.add_line(), &mut hero)?;
        }

        (self.columns.count, self.columns.len) = (0, self.rows.count);
        for _ in 0..self.rows.len {
            self.columns.add_line();
        }
        self.turned.clear();
        self.turned.resize(self.rows.stride() * self.columns.stride(), false);
        Some(View { simd, hero: hero?, grid: self })
    }

    /// Makes sure that `columns` holds these cells.
    #[inline(always)]
    fn turn<S: Simd>(&mut self, simd: S, rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) {
        for band in rows.start() / 64..rows.end() / 64 + 1 {
            for word in cols.start() / 64..cols.end() / 64 + 1 {
                if !std::mem::replace(&mut self.turned[band * self.rows.stride() + word], true) {
                    self.turn_block(simd, band, word);
                }
            }
        }
    }

    #[inline(always)]
    fn turn_block<S: Simd>(&mut self, simd: S, band: usize, word: usize) {
        let (mut first, mut second) = ([0; 64], [0; 64]);
        for (row, cells) in self.rows.block(band, word).enumerate() {
            (first[row], second[row]) = (cells.empty_or_robot, cells.empty_or_fastbot);
        }
        let (first, second) = (transpose(simd, &first), transpose(simd, &second));
        for (col, cells) in self.columns.block(word, band).enumerate() {
            *cells = Cells { empty_or_robot: first[col], empty_or_fastbot: second[col] };
        }
    }
}

/// How many offsets are gathered at once. A lane's bounds are then worked out once for all of them.
const RUN: usize = 16;

/// One stretch's lines at `RUN` offsets, not yet mirrored.
type Run = [Cells<[u64; 8]>; RUN];

pub(super) struct View<'a, S> {
    simd: S,
    hero: Cell,
    grid: &'a mut Packed,
}

impl<S: Simd> View<'_, S> {
    #[inline(never)]
    fn gather(&mut self, offset: usize, word: usize, wanted: u64) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                if self.grid.runs.len() <= word {
                    self.grid.runs.resize(word + 1, Run::default());
                }
                self.grid.runs[word] = Run::default();
                for lane in ones(wanted) {
                    self.gather_lane(lane % 8, offset, word);
                }
            },
        );
    }

    /// Leaves junk where the lane is outside the grid.
    #[inline(always)]
    fn gather_lane(&mut self, lane: usize, offset: usize, word: usize) {
        let (vertical, backwards, far_side) = (lane & 1 != 0, lane & 2 != 0, lane & 4 != 0);
        let Cell { row, col } = self.hero;
        let (lines, across, along) =
            if vertical { (&self.grid.columns, col, row) } else { (&self.grid.rows, row, col) };
        let Some(line) = Walk::new(across, offset, far_side, lines.count) else { return };
        let Some(nearest) = Walk::new(along, offset + word * 64, !backwards, lines.len) else { return };
        let count = line.room.min(nearest.room).min(RUN);
        let to_end = if backwards { 1 } else { 64 };
        if vertical {
            let (first, last) = nearest.span(count).into_inner();
            let rows = (first + to_end).saturating_sub(64)..=(last + to_end).min(lines.len) - 1;
            self.grid.turn(self.simd, rows, line.span(count));
        }

        let lines = if vertical { &self.grid.columns } else { &self.grid.rows };
        for (step, gathered) in self.grid.runs[word][..count].iter_mut().enumerate() {
            let cells = lines.window(line.at(step), nearest.at(step) + to_end);
            gathered.empty_or_robot[lane] = cells.empty_or_robot;
            gathered.empty_or_fastbot[lane] = cells.empty_or_fastbot;
        }
    }
}

impl<S: Simd> Surroundings<S> for View<'_, S> {
    #[inline(always)]
    fn line(&mut self, offset: usize, word: usize, wanted: u64) -> Cells<u64x8<S>> {
        if offset.is_multiple_of(RUN) {
            self.gather(offset, word, wanted);
        }
        let cells = &self.grid.runs[word][offset % RUN];
        Cells {
            empty_or_robot: super::outwards(u64x8::load_array_ref(self.simd, &cells.empty_or_robot)),
            empty_or_fastbot: super::outwards(u64x8::load_array_ref(self.simd, &cells.empty_or_fastbot)),
        }
    }
}

/// Rows or columns that lead away from the hero.
struct Walk {
    first: usize,
    step: isize,
    /// How many lie inside the grid.
    room: usize,
}

impl Walk {
    #[inline(always)]
    fn new(hero: usize, distance: usize, rising: bool, len: usize) -> Option<Self> {
        let first = if rising { hero + distance } else { hero.wrapping_sub(distance) };
        (first < len).then(|| match rising {
            true => Self { first, step: 1, room: len - first },
            false => Self { first, step: -1, room: first + 1 },
        })
    }

    #[inline(always)]
    fn at(&self, steps: usize) -> usize {
        self.first.wrapping_add_signed(self.step * steps as isize)
    }

    #[inline(always)]
    fn span(&self, count: usize) -> RangeInclusive<usize> {
        self.first.min(self.at(count - 1))..=self.first.max(self.at(count - 1))
    }
}
