//! Judges other people's files and programs. It names no particular puzzle.

mod check;
mod clean_cases;
mod compare;
mod coverage;
pub(crate) mod parallel;
mod program;
mod stress;
pub(crate) mod suite;

pub(crate) use check::{ProgramCheck, Verdict};
pub(crate) use clean_cases::CleanCases;
pub(crate) use compare::{
    Cause, Comparison, Difference, Mismatches, RecordComparison, RecordTally, RightAnswer, Tally, WrongCase,
};
pub(crate) use coverage::{Coverage, Score, TestCase};
pub(crate) use program::{Failure, Program, RunResult, Timeout, cannot_copy, control, shell, temporary_file};
pub(crate) use stress::{
    Activity, Attempt, FailingRun, Hint, NamedMistake, Reporter, Schedule, SearchStats, SetupFault,
    ShrinkStats, StartingTest, StressEvent, StressTester, TimeLimits,
};
