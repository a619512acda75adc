//! What judging needs of Fenceposts.

mod frames;
mod mistakes;
mod shrink;
mod suite;

use super::Fenceposts;
use crate::puzzles::{
    Case,
    judging::{Judging, Mistake, Replay, ShrinkPass, Suite, replay::Budget},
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

    fn shrinking<'a>(&self, case: &'a dyn Case) -> Vec<ShrinkPass<'a>> {
        shrink::passes(case.known_as())
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.known_as(), budget)
    }

    fn nudged(&self, case: &dyn Case, dice: &mut crate::puzzles::Dice) -> Vec<u8> {
        use super::{DASH, PIPE, RUBBLE, Yard};
        dice.nudged(&case.known_as::<Yard>().0, &[RUBBLE, PIPE, DASH])
    }
}
