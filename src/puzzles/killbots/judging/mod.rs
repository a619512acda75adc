//! What judging needs of Killbots.

mod frames;
mod mistakes;
mod shrink;
mod suite;

use super::{Arena, EMPTY, FASTBOT, JUNK, Killbots, ROBOT};
use crate::puzzles::{
    Case, Rng,
    judging::{Judging, Mistake, Replay, ShrinkPass, Suite, replay::Budget},
};

impl Judging for Killbots {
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
        shrink::passes(case.downcast_ref())
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.downcast_ref(), budget)
    }

    fn mutated(&self, case: &dyn Case, rng: &mut Rng) -> Vec<u8> {
        rng.mutated(&case.downcast_ref::<Arena>().0, &[EMPTY, EMPTY, ROBOT, FASTBOT, JUNK])
    }
}
