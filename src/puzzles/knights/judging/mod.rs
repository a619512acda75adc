//! What judging needs of Knights.

mod frames;
mod mistakes;
mod mutate;
mod pushers;
mod shrink;
mod suite;

use std::sync::Arc;

use super::{Knights, duel::Duel};
use crate::puzzles::{
    Case, Rng,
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

    fn combined(&self, variants: &[usize]) -> Option<CombinedSolver> {
        mistakes::combined(variants)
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

    fn remaining_after(&self, case: &dyn Case, steps: usize) -> Option<Arc<dyn Case>> {
        let duel: &Duel = case.downcast_ref();
        let rest = (steps < duel.commands.len()).then(|| shrink::after(duel, steps))??;
        (rest.knights.len() == duel.knights.len()).then(|| Arc::new(rest) as _)
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.downcast_ref(), budget)
    }

    fn mutated(&self, case: &dyn Case, rng: &mut Rng) -> Vec<u8> {
        mutate::mutated(case.downcast_ref(), rng).text()
    }

    #[cfg(test)]
    fn rotated(&self, case: &dyn Case) -> Option<Vec<u8>> {
        Some(mutate::rotated(case.downcast_ref::<Duel>().clone()).text())
    }

    fn naming_penalty(&self, case: &dyn Case) -> f64 {
        mutate::naming_penalty(case.downcast_ref())
    }
}
