//! Checks a grid's bytes and packs them into two bit planes.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;

use crate::{
    bits::{CleanRows, equal},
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

/// Packs one word of the cursor's row, and notes the hero, whose cell counts as empty.
/// `None` for a byte that is no cell, or a second hero.
#[inline(always)]
pub(super) fn pack<S: Simd>(
    rows: &CleanRows<S>,
    row: usize,
    word: usize,
    hero: &mut Option<Cell>,
) -> Option<Cells<u64>> {
    let (bytes, inside) = rows.word(word);
    let (mut empty, robots, fastbots) = (equal(bytes, EMPTY), equal(bytes, ROBOT), equal(bytes, FASTBOT));
    let others = inside & !(empty | robots | fastbots | equal(bytes, JUNK));
    if others != 0 {
        if hero.is_some() || !others.is_power_of_two() || others & equal(bytes, HERO) == 0 {
            return None;
        }
        *hero = Some(Cell::new(row, word * 64 + others.trailing_zeros() as usize));
        empty |= others;
    }
    Some(Cells { empty_or_robot: (empty | robots) & inside, empty_or_fastbot: (empty | fastbots) & inside })
}
