//! What the command needs to judge programs and tests: known mistakes, shrinking, suites and replays.
//! Solving needs none of it. Each puzzle has its share in its own `judging/`.

pub(crate) mod mistake;
pub(crate) mod naming;
pub(crate) mod replay;
mod rules;
pub(crate) mod shrink;
pub(crate) mod suite;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    mistake::{
        CombinedSolver, Mistake, NamingOnlyVariant, SolverFailure, SolverOutput, WrongSolver, right_output,
    },
    replay::Replay,
    rules::Judging,
    shrink::ShrinkPass,
    suite::{Cases, Suite, SuiteTest},
};
