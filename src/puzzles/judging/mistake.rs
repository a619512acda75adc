//! Solvers that are wrong on purpose, as people's solutions are by accident.

use std::sync::Arc;

use crate::puzzles::Case;

/// A solver with one known bug. It gets the cases that a program would read in one run.
pub type WrongSolver = fn(&[Arc<dyn Case>]) -> SolverOutput;

/// A solver with any number of bugs, or with none.
pub type CombinedSolver = Box<dyn Fn(&[Arc<dyn Case>]) -> SolverOutput>;

pub type SolverOutput = Result<Vec<u64>, SolverFailure>;

/// The reason why a solver or a program has given no answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SolverFailure {
    Crash,
    /// A program has passed its time limit, or a wrong solver has passed a fixed budget of work.
    Timeout,
}

pub struct Mistake {
    pub name: &'static str,
    /// Two sentences for the report: what the program does, and what the rules say.
    pub description: &'static str,
    /// These variants rank the random cases from which a suite's eventful tests are chosen. Users store suites, so this
    /// list never changes.
    pub(in crate::puzzles) ranking_variants: &'static [WrongSolver],
    /// These variants rank no cases. Like those that do, each has an example at the start of a subtask's suite, so this
    /// list never changes either.
    pub(in crate::puzzles) other_variants: &'static [WrongSolver],
    /// The examples of these variants come at the end of a subtask's suite, where they change no other test's number.
    pub appended_variants: &'static [WrongSolver],
}

impl Mistake {
    /// Returns a mistake that has only ranking variants.
    pub(in crate::puzzles) const fn new(
        name: &'static str,
        description: &'static str,
        ranking_variants: &'static [WrongSolver],
    ) -> Self {
        Self { name, description, ranking_variants, other_variants: &[], appended_variants: &[] }
    }

    /// Returns a wrong solver for each way to make this mistake.
    pub fn variants(&self) -> impl Iterator<Item = WrongSolver> + Clone + use<> {
        self.leading_variants().chain(self.appended_variants.iter().copied())
    }

    /// Returns the variants whose examples stand at the start of a subtask's suite.
    pub fn leading_variants(&self) -> impl Iterator<Item = WrongSolver> + Clone + use<> {
        self.ranking_variants.iter().chain(self.other_variants).copied()
    }
}

/// A wrong solver that is used only to name mistakes. No test set has to catch it.
pub struct NamingOnlyVariant {
    /// The name of the mistake, if this is a rare way to make one. A solver without a name only keeps a program from
    /// getting a false name.
    pub(in crate::puzzles) name: Option<&'static str>,
    pub(in crate::puzzles) solver: WrongSolver,
}

pub fn right_output(run: &[Arc<dyn Case>]) -> SolverOutput {
    Ok(run.iter().map(|case| case.answer()).collect())
}
