//! Looks for an input on which a program fails, makes it small, and names the mistakes. `steps.rs` has the steps.

mod hints;
mod mistakes;
mod naming;
mod schedule;
mod search;
mod setup;
mod shrink;
mod steps;
mod tester;

pub(crate) use self::{
    hints::Hint,
    mistakes::NamedMistake,
    schedule::Schedule,
    search::{SearchStats, StartingTest},
    setup::SetupFault,
    shrink::ShrinkStats,
    steps::{Activity, Event, Reporter, TimeLimits},
    tester::{Attempt, FailingRun, StressTester},
};
