//! What a puzzle provides for judging.

use std::sync::Arc;

use super::{CombinedSolver, Mistake, NamingOnlyVariant, Replay, ShrinkPass, Suite, replay::Budget};
use crate::puzzles::{Case, Rng, Rules};

/// The parts of a puzzle that only the command needs. Every case that a method gets is of this puzzle.
pub trait Judging: Rules {
    /// Returns the mistakes that people are known to make.
    fn mistakes(&self) -> &'static [Mistake];

    fn naming_only_variants(&self) -> &'static [NamingOnlyVariant] {
        &[]
    }

    /// Returns a solver with the bugs of all these variants, if they go together. The indices are those that
    /// `solver_with` takes.
    fn combined(&self, _variants: &[usize]) -> Option<CombinedSolver> {
        None
    }

    /// Returns the puzzle's `naming.txt`.
    fn naming_text(&self) -> &'static str;

    /// Returns the recipes for a judge's test set.
    fn suite(&self) -> &'static Suite;

    /// Returns the ways to make the case smaller and keep it valid, the most promising pass first.
    fn shrink_passes<'a>(&self, case: &'a dyn Case) -> Vec<ShrinkPass<'a>>;

    /// Returns the game that is left after this many steps of the replay, if a case can describe it in full.
    fn remaining_after(&self, _case: &dyn Case, _steps: usize) -> Option<Arc<dyn Case>> {
        None
    }

    /// Records the reference solver's game, as far as the budget reaches.
    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay;

    /// Returns the text of the case with one small random change. The text may be invalid.
    fn mutated(&self, case: &dyn Case, rng: &mut Rng) -> Vec<u8>;

    /// Returns the text of the case rotated by a quarter turn, for a puzzle whose random changes never rotate it.
    #[cfg(test)]
    fn rotated(&self, _case: &dyn Case) -> Option<Vec<u8>> {
        None
    }

    /// Returns a penalty for using the case in naming. It grows with the chance that other mistakes show on the case.
    fn naming_penalty(&self, _case: &dyn Case) -> f64 {
        0.0
    }
}
