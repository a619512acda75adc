//! Solvers that are wrong on purpose, as people's solutions are by accident.

use std::sync::Arc;

use super::Case;

/// The answers to the cases of one run of a program.
pub(crate) type WrongSolver = fn(&[Arc<dyn Case>]) -> Vec<u64>;

pub(crate) struct Mistake {
    pub(crate) name: &'static str,
    /// What the program does, and what the rules say.
    pub(crate) sentence: &'static str,
    /// The ways to make it. They differ in what follows from it.
    pub(crate) ways: &'static [WrongSolver],
}

impl Mistake {
    /// Whether the run shows the mistake, whichever way it is made.
    pub(crate) fn is_caught_by(&self, cases: &[Arc<dyn Case>], answers: &[u64]) -> bool {
        self.ways.iter().all(|way| way(cases) != answers)
    }
}
