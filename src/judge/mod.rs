//! Judges other people's files and programs. It names no particular puzzle.

mod compare;
mod form;

pub(crate) use compare::{Comparison, Tally};
pub(crate) use form::{Strict, in_judge_form};
