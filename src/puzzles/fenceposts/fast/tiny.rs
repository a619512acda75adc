//! Eight grids of at most 8 a side, one in each lane: a plane is one word, with a byte for each row.
//!
//! The sweeps are those of a large grid. Along rows and along columns they differ only in how far a step shifts.

use fearless_simd::{prelude::*, u64x8};

use crate::bits::tiny::{FIRST_COLUMN, Planes};

/// The first and last columns, which hold no middle of a horizontal post. Without them, no sweep runs on into another
/// row.
const OUTER_COLUMNS: u64 = FIRST_COLUMN | FIRST_COLUMN << 7;

/// How many real posts each grid has, and how many candidates.
#[inline(always)]
pub(super) fn tally<S: Simd>([pipes, dashes, ..]: Planes<u64x8<S>>) -> [u64x8<S>; 2] {
    let lying = PostCells::<S, 1> { ends: pipes, runs: dashes & !OUTER_COLUMNS };
    let standing = PostCells::<S, 8> { ends: dashes, runs: pipes };
    let (horizontal, vertical) = (lying.roles(), standing.roles());
    let middles = horizontal.middles | vertical.middles;
    let (opening, closing) = (horizontal.opening | vertical.opening, horizontal.closing | vertical.closing);
    let alone = !((middles & (opening | closing)) | (opening & closing));
    let real = lying.within(alone).roles().closing | standing.within(alone).roles().closing;
    [real.count_ones(), closing.count_ones()]
}

/// The cells that can make up the posts of one direction. A post's next cell is `STEP` bits higher.
#[derive(Clone, Copy)]
struct PostCells<S: Simd, const STEP: u32> {
    ends: u64x8<S>,
    runs: u64x8<S>,
}

/// The cells of the candidates, by their role in a post.
struct Roles<S: Simd> {
    opening: u64x8<S>,
    middles: u64x8<S>,
    closing: u64x8<S>,
}

impl<S: Simd, const STEP: u32> PostCells<S, STEP> {
    #[inline(always)]
    fn within(self, cells: u64x8<S>) -> Self {
        Self { ends: self.ends & cells, runs: self.runs & cells }
    }

    #[inline(always)]
    fn roles(self) -> Roles<S> {
        let Self { ends, runs } = self;
        let (mut led, mut trailed) = (ends << STEP & runs, ends >> STEP & runs);
        // A run between two ends has at most six cells.
        for _ in 1..6 {
            led |= led << STEP & runs;
            trailed |= trailed >> STEP & runs;
        }
        Roles { opening: trailed >> STEP & ends, middles: led & trailed, closing: led << STEP & ends }
    }
}
