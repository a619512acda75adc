//! Judges other people's files and programs. It names no particular puzzle.

mod check;
mod clean_cases;
mod compare;
mod coverage;
mod exam;
mod hunt;
pub(crate) mod parallel;
mod program;
pub(crate) mod suite;

pub(crate) use check::Check;
pub(crate) use clean_cases::CleanCases;
pub(crate) use compare::{Answer, Cause, Comparison, Difference, Mismatch, Tally};
pub(crate) use coverage::{Coverage, Score, TestCase};
pub(crate) use exam::{Exam, Verdict};
pub(crate) use hunt::{
    Activity, Attempt, Clue, Event, Find, Hunt, KnownTest, Named, Patience, Reporter, Schedule, SetupFault,
    Shrunk, Tried,
};
pub(crate) use program::{Failure, Program, Timeout, Trial, cannot_copy, control, shell, temporary_file};
