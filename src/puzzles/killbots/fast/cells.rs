//! Checks a grid's bytes and packs them into two bit planes.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{prelude::*, u64x8};

use crate::{
    bits::{
        Alphabet, Classes, CleanRows, equal, load, low_bits, ones,
        pairs::{self, WordPair},
    },
    puzzles::killbots::{EMPTY, FASTBOT, HERO, JUNK, ROBOT},
    text::Cell,
};

/// Cells in two planes. An empty cell is set in both and junk in neither, so the zeros that padding and
/// shifts bring in are junk, and the edge of the grid ends ribs and axes without a case of its own.
#[derive(Clone, Copy)]
pub(super) struct Cells<T> {
    empty_or_robot: T,
    empty_or_fastbot: T,
}

pub(super) const ALL_JUNK: WordPair = [0; 2];

impl<T> From<[T; 2]> for Cells<T> {
    #[inline(always)]
    fn from([empty_or_robot, empty_or_fastbot]: [T; 2]) -> Self {
        Self { empty_or_robot, empty_or_fastbot }
    }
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

/// The planes of eight lanes, from four pairs for east and south, and four for west and north. The latter are
/// mirrored, so that in every lane higher bits are further from the hero.
#[inline(always)]
pub(super) fn outwards<S: Simd>(rising: u64x8<S>, falling: u64x8<S>) -> [u64x8<S>; 2] {
    pairs::planes(rising, falling.reverse_bits())
}

pub(super) const ALPHABET: Alphabet = Alphabet::new(&[
    (EMPTY, Alphabet::FIRST | Alphabet::SECOND),
    (HERO, Alphabet::FIRST | Alphabet::SECOND | Alphabet::MARKED),
    (ROBOT, Alphabet::FIRST),
    (FASTBOT, Alphabet::SECOND),
    (JUNK, 0),
]);

/// Packs the next row into `line`, and notes the hero, whose cell counts as empty.
/// Returns `None` for a byte that is no cell, or for a second hero.
#[inline(always)]
pub(super) fn pack_row<S: Simd>(
    simd: S,
    rows: &mut CleanRows<S>,
    row: usize,
    line: &mut [WordPair],
    hero: &mut Option<Cell>,
) -> Option<()> {
    let (text, mut seen) = (rows.rest, Classes::none(simd));
    rows.pack(line.len(), &mut seen, |word, pair| line[word] = pair)?;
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
    (!seen.has_invalid_byte()).then_some(())
}
