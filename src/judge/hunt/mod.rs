//! Looks for an input on which a program fails, makes it small, and names the mistakes. `course.rs` has the steps.

mod attempts;
mod clues;
mod course;
mod names;
mod naming;
mod schedule;
mod search;
mod setup;
mod shrink;

pub(crate) use self::{
    attempts::{Attempt, Find, Hunt},
    clues::Clue,
    course::{Activity, Event, Patience, Reporter},
    names::Named,
    schedule::Schedule,
    search::{KnownTest, Tried},
    setup::SetupFault,
    shrink::Shrunk,
};
