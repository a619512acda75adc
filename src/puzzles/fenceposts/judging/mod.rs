//! What judging needs of Fenceposts.

mod frames;
mod mistakes;
mod suite;

use super::{DASH, Fenceposts, PIPE, RUBBLE, Yard};
use crate::puzzles::{
    Case, Rng,
    judging::{
        Judging, Mistake, Replay, ShrinkPass, Suite,
        replay::Budget,
        shrink::{clearing, cut, pass, row_and_col, rows_or_cols},
    },
};

impl Judging for Fenceposts {
    fn mistakes(&self) -> &'static [Mistake] {
        mistakes::MISTAKES
    }

    fn naming_text(&self) -> &'static str {
        include_str!("naming.txt")
    }

    fn suite(&self) -> &'static Suite {
        suite::SUITE
    }

    fn shrink_passes<'a>(&self, case: &'a dyn Case) -> Vec<ShrinkPass<'a>> {
        let Yard(grid) = case.downcast_ref();
        let without = |(rows, cols)| cut(grid, &rows, &cols).map(Yard);
        vec![
            pass(rows_or_cols(grid), without),
            clearing(grid, &[PIPE, DASH], RUBBLE, |grid| Some(Yard(grid))),
            pass(row_and_col(grid), without),
        ]
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.downcast_ref(), budget)
    }

    fn mutated(&self, case: &dyn Case, rng: &mut Rng) -> Vec<u8> {
        rng.mutated(&case.downcast_ref::<Yard>().0, &[RUBBLE, PIPE, DASH])
    }
}
