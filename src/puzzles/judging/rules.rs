//! What a puzzle provides for judging.

use std::sync::Arc;

use super::{CombinedSolver, Lookalike, Mistake, Pass, Replay, Suite, replay::Budget};
use crate::puzzles::{Case, Dice};

/// Every case that it gets is of its own puzzle.
pub(crate) trait Judging: Sync {
    /// The mistakes that people are known to make.
    fn mistakes(&self) -> &'static [Mistake];

    fn lookalikes(&self) -> &'static [Lookalike] {
        &[]
    }

    /// A solver that is wrong in all these ways at once, if they go together. They count as in `Puzzle::suspects`.
    fn combined(&self, _suspects: &[usize]) -> Option<CombinedSolver> {
        None
    }

    /// The tiny runs by which the mistakes are known, as `naming.rs` reads them.
    fn naming_text(&self) -> &'static str;

    /// A judge's test set, small tests first.
    fn suite(&self) -> &'static Suite;

    /// Ways to make the case smaller and keep it valid, the most promising pass first.
    fn shrinking<'a>(&self, case: &'a dyn Case) -> Vec<Pass<'a>>;

    /// What is left to play after so many steps of the replay, if something is and a case can say all about it.
    fn rest_after(&self, _case: &dyn Case, _steps: usize) -> Option<Arc<dyn Case>> {
        None
    }

    /// The reference solver's game, as far as the budget reaches.
    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay;

    /// The text of a case much like this one. It may be invalid.
    fn nudged(&self, case: &dyn Case, dice: &mut Dice) -> Vec<u8>;

    /// The text of the case turned round, if `nudged` never does that.
    #[cfg(test)]
    fn turned(&self, _case: &dyn Case) -> Option<Vec<u8>> {
        None
    }

    /// What it costs as a naming case, beside its length.
    fn fragility(&self, _case: &dyn Case) -> f64 {
        0.0
    }
}
