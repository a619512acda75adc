//! The edges of up to 64 knights on a small board, in four vectors of bytes: tops, bottoms, lefts and rights.
//!
//! So three comparisons find all who are in a knight's way, and two additions step a whole chain. A byte is a *line*:
//! a row from 0, or a column from [`LINES`]. A shift by a line wraps round, and so gives the bit of either.

use fearless_simd::{i8x64, mask8x64, prelude::*};

/// With the wall round it, the board has this many rows, and as many columns.
pub(super) const LINES: usize = 64;

/// How many knights there is room for, one in each lane.
pub(super) const LANES: usize = 64;

/// Where a vector of edges starts. The one after the first lines of an axis holds its last lines.
pub(super) type EdgeOffset = u8;
pub(super) const TOPS: EdgeOffset = 0;
const BOTTOMS: EdgeOffset = TOPS + LANES as EdgeOffset;
pub(super) const LEFTS: EdgeOffset = BOTTOMS + LANES as EdgeOffset;
const RIGHTS: EdgeOffset = LEFTS + LANES as EdgeOffset;

/// What a direction means for the edges.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    fronts: EdgeOffset,
    backs: EdgeOffset,
    /// The offset of the first lines of the other axis.
    pub(super) across: EdgeOffset,
    pub(super) sign: i8,
}

/// The facings for up, right, down and left.
pub(super) static FACINGS: [Facing; 4] = [
    Facing { fronts: TOPS, backs: BOTTOMS, across: LEFTS, sign: -1 },
    Facing { fronts: RIGHTS, backs: LEFTS, across: TOPS, sign: 1 },
    Facing { fronts: BOTTOMS, backs: TOPS, across: LEFTS, sign: 1 },
    Facing { fronts: LEFTS, backs: RIGHTS, across: TOPS, sign: -1 },
];

impl Facing {
    /// The offset of the first lines of the axis of movement.
    #[inline(always)]
    pub(super) fn along(&self) -> EdgeOffset {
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

/// The four vectors, with enough room after them that no [`EdgeOffset`] needs a bounds check.
#[repr(align(64))]
pub(super) struct Edges([i8; 7 * LANES]);

impl Edges {
    pub(super) fn new() -> Self {
        Self([0; _])
    }

    /// Stores a knight's edges. Rows and columns count from 1, as the wall is at 0.
    #[inline(always)]
    pub(super) fn set(&mut self, knight: usize, [row, col]: [u32; 2], [height, width]: [u32; 2]) {
        debug_assert!(row.min(col) > 0 && (row + height).max(col + width) < LINES as u32);
        let left = LINES as u32 + col;
        for (side, line) in
            [(TOPS, row), (BOTTOMS, row + height - 1), (LEFTS, left), (RIGHTS, left + width - 1)]
        {
            self.0[usize::from(side) + knight % LANES] = line as i8;
        }
    }

    #[inline(always)]
    pub(super) fn front(&self, knight: usize, facing: &Facing) -> u8 {
        self.0[usize::from(facing.fronts) + knight % LANES] as u8
    }

    #[inline(always)]
    pub(super) fn extent(&self, knight: usize, firsts: EdgeOffset) -> Extent {
        let first = usize::from(firsts) + knight % LANES;
        Extent([self.0[first] as u8, self.0[first + LANES] as u8])
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, start: usize) -> i8x64<S> {
        i8x64::from_slice(simd, &self.0[start..start + LANES])
    }

    /// The first and the last lines of the knights from lane `skipped` on.
    #[inline(always)]
    fn extents<S: Simd>(&self, simd: S, firsts: EdgeOffset, skipped: usize) -> [i8x64<S>; 2] {
        let start = usize::from(firsts) + skipped % LANES;
        [self.vector(simd, start), self.vector(simd, start + LANES)]
    }

    #[inline(always)]
    fn meeting<S: Simd>(&self, simd: S, firsts: EdgeOffset, [first, last]: [i8x64<S>; 2]) -> mask8x64<S> {
        let [firsts, lasts] = self.extents(simd, firsts, 0);
        firsts.simd_le(last) & lasts.simd_ge(first)
    }

    /// The knights that have any line of the extent.
    #[inline(always)]
    pub(super) fn within<S: Simd>(
        &self,
        simd: S,
        firsts: EdgeOffset,
        Extent([first, last]): Extent,
    ) -> mask8x64<S> {
        self.meeting(simd, firsts, [i8x64::splat(simd, first as i8), i8x64::splat(simd, last as i8)])
    }

    /// The knights that have exactly this extent.
    #[inline(always)]
    pub(super) fn sharing<S: Simd>(&self, simd: S, firsts: EdgeOffset, Extent([first, last]): Extent) -> u64 {
        let [firsts, lasts] = self.extents(simd, firsts, 0);
        (firsts.simd_eq(first as i8) & lasts.simd_eq(last as i8)).to_bitmask()
    }

    /// The knights that have their back on the `line`, somewhere `across`.
    #[inline(always)]
    pub(super) fn with_back_on<S: Simd>(&self, simd: S, line: u8, across: Extent, facing: &Facing) -> u64 {
        self.vector(simd, facing.backs.into()).simd_eq(line as i8).to_bitmask()
            & self.within(simd, facing.across, across).to_bitmask()
    }

    /// The knights that overlap the one that is `apart` lanes after them.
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

    /// Works like [`Self::step`] for one knight, where the vector to add is only a load away.
    #[inline(always)]
    pub(super) fn step_one<S: Simd>(&mut self, simd: S, knight: usize, facing: &Facing) {
        static SIGNS: [i8; 3 * LANES] = {
            let mut signs = [0; _];
            (signs[LANES], signs[2 * LANES]) = (-1, 1);
            signs
        };
        let sign = LANES + usize::from(facing.fronts & BOTTOMS);
        self.add(i8x64::from_slice(simd, &SIGNS[sign - knight % LANES..][..LANES]), facing);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, by: i8x64<S>, facing: &Facing) {
        for start in [usize::from(facing.fronts), usize::from(facing.backs)] {
            (self.vector(by.simd, start) + by).store_slice(&mut self.0[start..start + LANES]);
        }
    }
}
