//! What judging needs of Knights.

mod frames;
mod mistakes;
mod nudge;
mod pushers;
mod shrink;
mod suite;

use std::sync::Arc;

use super::{Knights, duel::Duel};
use crate::puzzles::{
    Case, Dice,
    judging::{
        CombinedSolver, Judging, Mistake, NamingOnlyVariant, Replay, ShrinkPass, Suite, replay::Budget,
    },
};

impl Judging for Knights {
    fn mistakes(&self) -> &'static [Mistake] {
        mistakes::MISTAKES
    }

    fn naming_only_variants(&self) -> &'static [NamingOnlyVariant] {
        mistakes::NAMING_ONLY_VARIANTS
    }

    fn combined(&self, suspects: &[usize]) -> Option<CombinedSolver> {
        mistakes::combined(suspects)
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

    fn rest_after(&self, case: &dyn Case, steps: usize) -> Option<Arc<dyn Case>> {
        let duel: &Duel = case.known_as();
        let rest = (steps < duel.commands.len()).then(|| shrink::after(duel, steps))??;
        (rest.knights.len() == duel.knights.len()).then(|| Arc::new(rest) as _)
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.known_as(), budget)
    }

    fn nudged(&self, case: &dyn Case, dice: &mut Dice) -> Vec<u8> {
        nudge::nudged(case.known_as(), dice).text()
    }

    #[cfg(test)]
    fn turned(&self, case: &dyn Case) -> Option<Vec<u8>> {
        Some(nudge::turned(case.known_as::<Duel>().clone()).text())
    }

    fn fragility(&self, case: &dyn Case) -> f64 {
        nudge::fragility(case.known_as())
    }
}
