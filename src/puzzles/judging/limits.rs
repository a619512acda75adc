//! The judge's limits.

use std::ops::RangeInclusive;

use crate::puzzles::{Case, Puzzle};

/// A limit on something beside the sides.
pub(crate) struct Limit {
    /// What is counted, in the singular.
    pub(crate) noun: &'static str,
    pub(crate) allowed: RangeInclusive<usize>,
    /// The counts in a case.
    pub(crate) counts: fn(&dyn Case) -> Vec<usize>,
}

impl Puzzle {
    pub(crate) fn is_within_limits(self, case: &dyn Case) -> bool {
        let (sides, size) = (self.rules().judge_sides(), case.size());
        sides.contains(&size.rows) && sides.contains(&size.cols) && case.past_judge_limit().is_none()
    }
}
