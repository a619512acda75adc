//! What judging needs of Killbots.

mod frames;
mod mistakes;
mod shrink;
mod suite;

use super::{Arena, EMPTY, FASTBOT, JUNK, Killbots, ROBOT};
use crate::puzzles::{
    Case, Dice,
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

    fn shrinking<'a>(&self, case: &'a dyn Case) -> Vec<ShrinkPass<'a>> {
        shrink::passes(case.known_as())
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.known_as(), budget)
    }

    fn nudged(&self, case: &dyn Case, dice: &mut Dice) -> Vec<u8> {
        dice.nudged(&case.known_as::<Arena>().0, &[EMPTY, EMPTY, ROBOT, FASTBOT, JUNK])
    }
}
