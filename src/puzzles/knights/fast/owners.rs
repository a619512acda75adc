//! A grid that says who stands on each cell.
//!
//! A cell holds its trap in the lowest bit and its owner above: 0 for nobody, 1 for a wall, then the knights.
//! That makes the board's own digits valid cells. A knight is put into a cell, and taken out of it, with XOR.

use std::ops::BitXorAssign;

use fearless_simd::{SimdIntElement, prelude::*, u16x16, u32x16};

use super::board::{Board, WALL};
use crate::bits::{low_bits, prefetch};

/// A cell's type. The narrower one keeps a board of 1000 a side in the second-level cache.
pub(super) trait Square: SimdIntElement + Default + From<u16> + Into<u32> + BitXorAssign {
    type Lanes<S: Simd>: SimdInt<S, Element = Self>;

    fn mark(knight: usize) -> Self;
}

impl Square for u16 {
    type Lanes<S: Simd> = u16x16<S>;

    fn mark(knight: usize) -> Self {
        (knight as Self + 2) << 1
    }
}

impl Square for u32 {
    type Lanes<S: Simd> = u32x16<S>;

    fn mark(knight: usize) -> Self {
        (knight as Self + 2) << 1
    }
}

pub(super) const MAX_KNIGHTS_IN_16_BITS: u32 = (1 << 15) - 2;

/// The most cells that are flipped at once.
pub(super) const PART: usize = 16;

/// What some cells held before they were flipped.
pub(super) struct Held {
    pub(super) traps: u32,
    /// A bit for each cell where an owner begins.
    pub(super) owners: u64,
}

#[derive(Default)]
pub(super) struct Owners<C> {
    /// The board with a wall round it, and room for a vector at the end.
    cells: Vec<C>,
    pub(super) stride: usize,
}

impl<C: Square> Owners<C> {
    #[inline(always)]
    pub(super) fn read<S: Simd>(&mut self, board: &mut Board<S>) -> Option<()> {
        let (side, stride, wall) = (board.side, board.side + 2, C::from(WALL));
        self.stride = stride;
        for row in 1..=side {
            // The grid grows only as rows prove real. A row's last part spills into the next row.
            let room = (row + 2) * stride + 32;
            if self.cells.len() < room {
                self.cells.resize(room, C::default());
            }
            let cells = &mut self.cells[row * stride..];
            let (last, parts) = cells[1..].as_chunks_mut::<32>().0[..board.parts()].split_last_mut()?;
            for (index, part) in parts.iter_mut().enumerate() {
                store(part, board.part(index)?.to_array());
            }
            store(last, board.last_part()?.to_array());
            (cells[0], cells[side + 1]) = (wall, wall);
        }
        self.cells[..stride].fill(wall);
        self.cells[(side + 1) * stride..][..stride].fill(wall);
        Some(())
    }

    /// Who stood on a cell before this knight entered it. `None` is a wall.
    #[inline(always)]
    pub(super) fn met_by(&self, knight: usize, cell: usize) -> Option<u32> {
        ((self.cells[cell].into() ^ C::mark(knight).into()) >> 1).checked_sub(2)
    }

    /// Flips the knight in up to [`PART`] cells of a row.
    #[inline(always)]
    pub(super) fn flip_row<S: Simd>(&mut self, simd: S, knight: usize, start: usize, len: usize) -> Held {
        let splat = |value: C| C::Lanes::splat(simd, value);
        let (cells, inside, none) = (&mut self.cells[start..][..PART], low_bits(len), splat(C::default()));
        let old = C::Lanes::from_slice(simd, cells);
        let mask = <C::Lanes<S> as SimdBase<S>>::Mask::from_bitmask(simd, inside);
        (old ^ mask.select(splat(C::mark(knight)), none)).store_slice(cells);

        let owners = old >> 1u32;
        let begins = owners.simd_ne(none) & owners.simd_ne(none.slide::<{ PART - 1 }>(owners));
        let traps = (old & C::from(1u16)).simd_ne(none).to_bitmask() & inside;
        Held { traps: traps.count_ones(), owners: begins.to_bitmask() & inside }
    }

    /// Flips the knight in up to [`PART`] cells of two columns. Returns what the first held, and the second's traps.
    #[inline(always)]
    pub(super) fn flip_columns(
        &mut self,
        knight: usize,
        [first, second]: [usize; 2],
        len: usize,
    ) -> (Held, u32) {
        let (cells, stride, mark) = (&mut self.cells[..], self.stride, C::mark(knight));
        let (mut held, mut second_traps, mut above) = (Held { traps: 0, owners: 0 }, 0, 0);
        for row in 0..len {
            let [old, other] = [first, second].map(|start| {
                let cell = &mut cells[start + row * stride];
                let old: u32 = (*cell).into();
                *cell ^= mark;
                old
            });
            held.traps += old & 1;
            second_traps += other & 1;
            held.owners |= u64::from((old >> 1 != above) & (old > 1)) << row;
            above = old >> 1;
        }
        (held, second_traps)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, cell: usize) {
        prefetch(&self.cells, cell);
    }
}

#[inline(always)]
fn store<C: Square>(cells: &mut [C; 32], values: [u16; 32]) {
    for (cell, value) in cells.iter_mut().zip(values) {
        *cell = value.into();
    }
}
