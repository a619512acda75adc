//! Checks a grid's bytes and packs them into two bit planes.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;

use crate::{
    bits::{Alphabet, Classes, CleanRows, equal, load, low_bits, ones},
    puzzles::killbots::{EMPTY, FASTBOT, HERO, JUNK, ROBOT},
    text::Cell,
};

/// Cells in two planes. An empty cell is set in both and junk in neither, so the zeros that padding and
/// shifts bring in are junk, and the edge of the grid ends ribs and axes without a case of its own.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Cells<T> {
    pub(super) empty_or_robot: T,
    pub(super) empty_or_fastbot: T,
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>> Cells<T> {
    #[inline(always)]
    pub(super) fn robots(self) -> T {
        self.empty_or_robot & !self.empty_or_fastbot
    }

    #[inline(always)]
    pub(super) fn fastbots(self) -> T {
        self.empty_or_fastbot & !self.empty_or_robot
    }

    #[inline(always)]
    pub(super) fn junk(self) -> T {
        !(self.empty_or_robot | self.empty_or_fastbot)
    }
}

pub(super) const ALPHABET: Alphabet = Alphabet::new(&[
    (EMPTY, Alphabet::FIRST | Alphabet::SECOND),
    (HERO, Alphabet::FIRST | Alphabet::SECOND | Alphabet::MARKED),
    (ROBOT, Alphabet::FIRST),
    (FASTBOT, Alphabet::SECOND),
    (JUNK, 0),
]);

/// Packs the next row into `line`, and notes the hero, whose cell counts as empty.
/// `None` for a byte that is no cell, or a second hero.
#[inline(always)]
pub(super) fn pack_row<S: Simd>(
    simd: S,
    rows: &mut CleanRows<S>,
    row: usize,
    line: &mut [Cells<u64>],
    hero: &mut Option<Cell>,
) -> Option<()> {
    let (text, mut seen) = (rows.rest, Classes::nothing(simd));
    rows.pack(line.len(), &mut seen, |word, [empty_or_robot, empty_or_fastbot]| {
        line[word] = Cells { empty_or_robot, empty_or_fastbot };
    })?;
    if seen.is_plain() {
        return Some(());
    }
    for start in (0..line.len()).map(|word| word * 64) {
        for bit in ones(equal(load(simd, text, start), HERO) & low_bits(rows.width - start)) {
            if hero.replace(Cell::new(row, start + bit)).is_some() {
                return None;
            }
        }
    }
    (!seen.has_strange_byte()).then_some(())
}
