//! A cursor over a clean board. A cell and the byte after it are one 16-bit lane, so one subtraction both
//! checks the pair and gives the cell's value.

use fearless_simd::{prelude::*, u16x32};

use crate::bits::{load, low_bits};

pub(super) const TRAP: u16 = 1;
pub(super) const WALL: u16 = 2;

pub(super) struct Board<'a, S: Simd> {
    text: &'a [u8],
    at: usize,
    pub(super) side: usize,
    crlf: bool,
    /// The last part of an empty row, with its line end.
    empty_end: u16x32<S>,
}

impl<'a, S: Simd> Board<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, text: &'a [u8], at: usize, side: usize) -> Option<Self> {
        let crlf = *text.get(at + 2 * side - 1)? == b'\r';
        let is_last = u16x32::from_fn(simd, |lane| lane as u16).simd_eq((side - 1) as u16 % 32);
        let empty_end = is_last.select(empty(simd, if crlf { b'\r' } else { b'\n' }), empty(simd, b' '));
        Some(Self { text, at, side, crlf, empty_end })
    }

    /// How many parts of 32 cells a row has.
    #[inline(always)]
    pub(super) fn parts(&self) -> usize {
        self.side.div_ceil(32)
    }

    /// A part of the current row, other than the last.
    #[inline(always)]
    pub(super) fn part(&self, part: usize) -> Option<u16x32<S>> {
        self.cells(part, empty(self.empty_end.simd, b' '), 32)
    }

    /// The last part of the current row; the lanes past its end hold anything. Steps to the next row.
    #[inline(always)]
    pub(super) fn last_part(&mut self) -> Option<u16x32<S>> {
        let cells = self.cells(self.parts() - 1, self.empty_end, (self.side - 1) % 32 + 1)?;
        self.at += 2 * self.side + usize::from(self.crlf);
        (!self.crlf || self.text.get(self.at - 1) == Some(&b'\n')).then_some(cells)
    }

    #[inline(always)]
    pub(super) fn position(&self) -> usize {
        self.at
    }

    #[inline(always)]
    fn cells(&self, part: usize, empty: u16x32<S>, count: usize) -> Option<u16x32<S>> {
        let mut pairs = u16x32::from_bytes(load(empty.simd, self.text, self.at + part * 64));
        if cfg!(target_endian = "big") {
            pairs = pairs.swap_bytes();
        }
        let cells = pairs - empty;
        (cells.simd_gt(WALL).to_bitmask() & low_bits(count) == 0).then_some(cells)
    }
}

#[inline(always)]
fn empty<S: Simd>(simd: S, separator: u8) -> u16x32<S> {
    u16x32::splat(simd, u16::from_le_bytes([b'0', separator]))
}
