//! The edges of up to 64 knights on a small board, in four vectors of bytes: tops, bottoms, lefts and rights.
//!
//! So three comparisons find all who are in a knight's way, and two additions step a whole chain. A byte is a *line*:
//! a row from 0, or a column from [`LINES`]. A shift by a line wraps round, and so gives the bit of either.

use fearless_simd::{i8x64, mask8x64, prelude::*};

/// With the wall round it, the board has so many rows, and so many columns.
pub(super) const LINES: usize = 64;

/// How many knights there is room for.
pub(super) const SEATS: usize = 64;

/// Where a vector of edges starts. The one after the first lines of an axis holds its last lines.
pub(super) type Side = u8;
pub(super) const TOPS: Side = 0;
const BOTTOMS: Side = TOPS + SEATS as Side;
pub(super) const LEFTS: Side = BOTTOMS + SEATS as Side;
const RIGHTS: Side = LEFTS + SEATS as Side;

/// What a direction means for the edges.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    fronts: Side,
    backs: Side,
    /// The first lines of the other axis.
    pub(super) across: Side,
    pub(super) sign: i8,
}

/// Up, right, down and left.
pub(super) static FACINGS: [Facing; 4] = [
    Facing { fronts: TOPS, backs: BOTTOMS, across: LEFTS, sign: -1 },
    Facing { fronts: RIGHTS, backs: LEFTS, across: TOPS, sign: 1 },
    Facing { fronts: BOTTOMS, backs: TOPS, across: LEFTS, sign: 1 },
    Facing { fronts: LEFTS, backs: RIGHTS, across: TOPS, sign: -1 },
];

impl Facing {
    /// The first lines of its own axis.
    #[inline(always)]
    pub(super) fn along(&self) -> Side {
        self.across ^ LEFTS
    }
}

/// Rows or columns, from the first to the last.
#[derive(Clone, Copy)]
pub(super) struct Extent(pub(super) [u8; 2]);

impl Extent {
    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        2u64.wrapping_shl(self.0[1].into()) - 1u64.wrapping_shl(self.0[0].into())
    }
}

/// With so much room after the four vectors that no `Side` needs a bounds check.
#[repr(align(64))]
pub(super) struct Edges([i8; 7 * SEATS]);

impl Edges {
    pub(super) fn new() -> Self {
        Self([0; _])
    }

    /// Rows and columns count from 1, as the wall is at 0.
    #[inline(always)]
    pub(super) fn set(&mut self, knight: usize, [row, col]: [u32; 2], [height, width]: [u32; 2]) {
        debug_assert!(row.min(col) > 0 && (row + height).max(col + width) < LINES as u32);
        let left = LINES as u32 + col;
        for (side, line) in
            [(TOPS, row), (BOTTOMS, row + height - 1), (LEFTS, left), (RIGHTS, left + width - 1)]
        {
            self.0[usize::from(side) + knight % SEATS] = line as i8;
        }
    }

    #[inline(always)]
    pub(super) fn front(&self, knight: usize, facing: &Facing) -> u8 {
        self.0[usize::from(facing.fronts) + knight % SEATS] as u8
    }

    #[inline(always)]
    pub(super) fn extent(&self, knight: usize, firsts: Side) -> Extent {
        let first = usize::from(firsts) + knight % SEATS;
        Extent([self.0[first] as u8, self.0[first + SEATS] as u8])
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, start: usize) -> i8x64<S> {
        i8x64::from_slice(simd, &self.0[start..start + SEATS])
    }

    /// The first and the last lines of the knights from seat `skipped` on.
    #[inline(always)]
    fn extents<S: Simd>(&self, simd: S, firsts: Side, skipped: usize) -> [i8x64<S>; 2] {
        let start = usize::from(firsts) + skipped % SEATS;
        [self.vector(simd, start), self.vector(simd, start + SEATS)]
    }

    #[inline(always)]
    fn meeting<S: Simd>(&self, simd: S, firsts: Side, [first, last]: [i8x64<S>; 2]) -> mask8x64<S> {
        let [firsts, lasts] = self.extents(simd, firsts, 0);
        firsts.simd_le(last) & lasts.simd_ge(first)
    }

    /// The knights that have any line of the extent.
    #[inline(always)]
    pub(super) fn within<S: Simd>(
        &self,
        simd: S,
        firsts: Side,
        Extent([first, last]): Extent,
    ) -> mask8x64<S> {
        self.meeting(simd, firsts, [i8x64::splat(simd, first as i8), i8x64::splat(simd, last as i8)])
    }

    /// The knights that have exactly this extent.
    #[inline(always)]
    pub(super) fn sharing<S: Simd>(&self, simd: S, firsts: Side, Extent([first, last]): Extent) -> u64 {
        let [firsts, lasts] = self.extents(simd, firsts, 0);
        (firsts.simd_eq(first as i8) & lasts.simd_eq(last as i8)).to_bitmask()
    }

    /// The knights that have their back on the `line`, somewhere `across`.
    #[inline(always)]
    pub(super) fn with_back_on<S: Simd>(&self, simd: S, line: u8, across: Extent, facing: &Facing) -> u64 {
        self.vector(simd, facing.backs.into()).simd_eq(line as i8).to_bitmask()
            & self.within(simd, facing.across, across).to_bitmask()
    }

    /// The knights that overlap the one so many seats after them.
    #[inline(always)]
    pub(super) fn overlapping_later<S: Simd>(&self, simd: S, apart: usize) -> u64 {
        let in_rows = self.meeting(simd, TOPS, self.extents(simd, TOPS, apart));
        (in_rows & self.meeting(simd, LEFTS, self.extents(simd, LEFTS, apart))).to_bitmask()
    }

    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, knights: u64, facing: &Facing) {
        let by = mask8x64::from_bitmask(simd, knights)
            .select(i8x64::splat(simd, facing.sign), i8x64::splat(simd, 0));
        self.add(by, facing);
    }

    /// As [`Self::step`], but the vector to add is only a load away.
    #[inline(always)]
    pub(super) fn step_one<S: Simd>(&mut self, simd: S, knight: usize, facing: &Facing) {
        static SIGNS: [i8; 3 * SEATS] = {
            let mut signs = [0; _];
            (signs[SEATS], signs[2 * SEATS]) = (-1, 1);
            signs
        };
        let sign = SEATS + usize::from(facing.fronts & BOTTOMS);
        self.add(i8x64::from_slice(simd, &SIGNS[sign - knight % SEATS..][..SEATS]), facing);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, by: i8x64<S>, facing: &Facing) {
        for start in [usize::from(facing.fronts), usize::from(facing.backs)] {
            (self.vector(by.simd, start) + by).store_slice(&mut self.0[start..start + SEATS]);
        }
    }
}
