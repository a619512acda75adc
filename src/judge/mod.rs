//! Judges other people's files and programs. It names no particular puzzle.

mod compare;
mod exam;
mod form;
mod hunt;
pub(crate) mod parallel;
mod program;

pub(crate) use compare::{Comparison, Difference, Tally};
pub(crate) use exam::{Exam, Verdict};
pub(crate) use form::Form;
pub(crate) use hunt::{Attempt, Clue, Find, Hunt, Named, Schedule, Setup, SetupFault, Symptom};
pub(crate) use program::{Failure, Program, Timeout, Trial, control, shell};
