//! A cursor over a clean board. A cell and the byte after it are one 16-bit lane, so one XOR both
//! checks the pair and gives the cell's value.

use fearless_simd::{prelude::*, u16x32};

use crate::bits::{after_line_end, load};

pub(super) const TRAP: u16 = 1;
pub(super) const WALL: u16 = 2;

/// An empty cell, and the space after it.
const EMPTY: u16 = u16::from_le_bytes(*b"0 ");

pub(super) struct Board<'a, S: Simd> {
    /// The text from the current row on.
    pub(super) rest: &'a [u8],
    pub(super) side: usize,
    /// The bits to look at in a row's last part: not the byte after the last cell, which starts the line end.
    inside_last: u16x32<S>,
}

impl<'a, S: Simd> Board<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, text: &'a [u8], side: usize) -> Self {
        let (lanes, last) = (u16x32::from_fn(simd, |lane| lane as u16), (side - 1) as u16 % 32);
        let bits = |bits: u16| u16x32::splat(simd, bits);
        let inside_last =
            lanes.simd_lt(last).select(bits(!0), lanes.simd_eq(last).select(bits(0xff), bits(0)));
        Self { rest: text, side, inside_last }
    }

    /// How many parts of 32 cells a row has.
    #[inline(always)]
    pub(super) fn parts(&self) -> usize {
        self.side.div_ceil(32)
    }

    /// A part of the current row, other than the last.
    #[inline(always)]
    pub(super) fn part(&self, part: usize) -> Option<u16x32<S>> {
        checked(self.pairs(part) ^ EMPTY)
    }

    /// The last part of the current row, with empty cells past its end. Steps to the next row.
    #[inline(always)]
    pub(super) fn last_part(&mut self) -> Option<u16x32<S>> {
        let cells = checked((self.pairs(self.parts() - 1) ^ EMPTY) & self.inside_last)?;
        self.rest = after_line_end(self.rest.get(2 * self.side - 1..)?)?;
        Some(cells)
    }

    #[inline(always)]
    fn pairs(&self, part: usize) -> u16x32<S> {
        let pairs = u16x32::from_bytes(load(self.inside_last.simd, self.rest, part * 64));
        if cfg!(target_endian = "big") { pairs.swap_bytes() } else { pairs }
    }
}

#[inline(always)]
fn checked<S: Simd>(cells: u16x32<S>) -> Option<u16x32<S>> {
    (!cells.simd_gt(WALL).any_true()).then_some(cells)
}
