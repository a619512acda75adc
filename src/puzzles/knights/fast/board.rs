//! A cursor over a clean board. A cell and the byte after it are one 16-bit lane, so one XOR both checks the pair
//! and gives the cell's value.
//!
//! ```text
//! text     "0 "  "1 "  "2 "  "3 "  "1,"
//! ^ "0 "    0     1     2     3    0xc01    more than 2 is no cell
//! ```

use fearless_simd::{prelude::*, u16x32};

use crate::bits::{after_line_end, load};

/// An empty cell, and the space after it.
const EMPTY: u16 = u16::from_le_bytes(*b"0 ");
const TRAP: u16 = 1;
const WALL: u16 = 2;

/// How many cells are read at once.
pub(super) const CELLS_PER_PART: usize = 32;

/// A bit for each cell of a part of a row.
pub(super) struct Terrain {
    pub(super) traps: u64,
    pub(super) walls: u64,
}

pub(super) struct BoardReader<'a, S: Simd> {
    /// The text from the current row on.
    pub(super) rest: &'a [u8],
    pub(super) side: usize,
    /// The bits to look at in a row's last part: not the byte after the last cell, which starts the line end.
    inside_last: u16x32<S>,
    greatest: u16x32<S>,
}

impl<'a, S: Simd> BoardReader<'a, S> {
    /// Returns `None` if the text is too short for such a board.
    #[inline(always)]
    pub(super) fn new(simd: S, text: &'a [u8], side: usize) -> Option<Self> {
        let (lanes, last) = (u16x32::from_fn(simd, |lane| lane as u16), ((side - 1) % CELLS_PER_PART) as u16);
        let (none, first_byte) = (u16x32::splat(simd, 0), u16x32::splat(simd, u8::MAX.into()));
        let inside_last = lanes.simd_lt(last).select(!none, lanes.simd_eq(last).select(first_byte, none));
        (text.len() / 2 >= side * side).then_some(Self { rest: text, side, inside_last, greatest: none })
    }

    /// How many parts a row has before its last.
    #[inline(always)]
    pub(super) fn whole_parts(&self) -> usize {
        (self.side - 1) / CELLS_PER_PART
    }

    /// Reads a part of the current row, other than the last.
    #[inline(always)]
    pub(super) fn part(&mut self, part: usize) -> Terrain {
        debug_assert!(part < self.whole_parts());
        self.terrain(self.cells(part))
    }

    /// Reads the last part of the current row, with empty cells past its end, and steps to the next row.
    #[inline(always)]
    pub(super) fn last_part(&mut self) -> Option<Terrain> {
        let terrain = self.terrain(self.cells(self.whole_parts()) & self.inside_last);
        self.rest = after_line_end(self.rest.get(2 * self.side - 1..)?)?;
        Some(terrain)
    }

    /// Whether all that has been read was cells and spaces.
    #[inline(always)]
    pub(super) fn is_clean(&self) -> bool {
        !self.greatest.simd_gt(WALL).any_true()
    }

    #[inline(always)]
    fn cells(&self, part: usize) -> u16x32<S> {
        let pairs = u16x32::from_bytes(load(self.greatest.simd, self.rest, 2 * CELLS_PER_PART * part));
        (if cfg!(target_endian = "big") { pairs.swap_bytes() } else { pairs }) ^ EMPTY
    }

    #[inline(always)]
    fn terrain(&mut self, cells: u16x32<S>) -> Terrain {
        self.greatest = self.greatest.max(cells);
        Terrain { traps: cells.simd_eq(TRAP).to_bitmask(), walls: cells.simd_eq(WALL).to_bitmask() }
    }
}
