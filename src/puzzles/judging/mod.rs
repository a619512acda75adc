//! What the command needs to judge programs and tests: known mistakes, shrinking, suites and replays.
//! Solving needs none of it. Each puzzle has its share in its own `judging/`.

mod mistake;
mod naming;
pub(crate) mod replay;
mod rules;
pub(super) mod shrink;
pub(super) mod suite;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    mistake::{
        CombinedSolver, Mistake, NamingOnlyVariant, SolverFailure, SolverOutput, WrongSolver, right_output,
    },
    naming::{NamingSet, Variant},
    replay::Replay,
    rules::Judging,
    shrink::{ShrinkPass, spans},
    suite::{Cases, Suite, Test},
};
