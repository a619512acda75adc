//! Solvers that are wrong on purpose, as people's solutions are by accident.

use std::sync::Arc;

use crate::puzzles::Case;

/// What a wrong solver makes of the cases of one run.
pub(crate) type WrongSolver = fn(&[Arc<dyn Case>]) -> Reply;

/// A solver with any number of mistakes.
pub(crate) type CombinedSolver = Box<dyn Fn(&[Arc<dyn Case>]) -> Reply>;

pub(crate) type Reply = Result<Vec<u64>, Breakdown>;

/// Why there are no answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Breakdown {
    Crash,
    /// For a wrong solver: it has passed a fixed budget of work.
    Timeout,
}

pub(crate) struct Mistake {
    pub(crate) name: &'static str,
    /// What the program does, and what the rules say.
    pub(crate) sentence: &'static str,
    /// The variants that choose a suite's eventful tests. Users store those, so these never change.
    pub(in crate::puzzles) first_variants: &'static [WrongSolver],
    pub(in crate::puzzles) later_variants: &'static [WrongSolver],
}

impl Mistake {
    /// The ways to make it. They differ in what follows from it.
    pub(crate) fn variants(&self) -> impl Iterator<Item = WrongSolver> + Clone + use<> {
        self.first_variants.iter().chain(self.later_variants).copied()
    }
}

/// A wrong solver that only naming knows. No test set has to catch it.
pub(crate) struct Lookalike {
    /// The mistake, if this is a rare way to make one. Without a name it only keeps a program from getting a false one.
    pub(in crate::puzzles) name: Option<&'static str>,
    pub(in crate::puzzles) solver: WrongSolver,
}

pub(crate) fn right_reply(run: &[Arc<dyn Case>]) -> Reply {
    Ok(run.iter().map(|case| case.answer()).collect())
}
