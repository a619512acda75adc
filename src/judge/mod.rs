//! Judges other people's files and programs. It names no particular puzzle.

mod compare;
mod form;
mod hunt;
mod program;

pub(crate) use compare::{Comparison, Difference, Tally};
pub(crate) use form::in_judge_form;
pub(crate) use hunt::{Find, Hunt, Schedule};
pub(crate) use program::{
    Ending, Failure, Feed, Program, Trial, end_all_programs, interrupt, is_interrupted,
};
