//! The reasons why a workload cannot be measured.

use std::io;

use gridbatch::{BadCase, internal::Name};

use crate::judge::control::is_interrupted;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}: {1}")]
    Unreadable(Name, io::Error),
    #[error("{0}:{1}")]
    BadCase(Name, BadCase),
    #[error("the input is empty: it holds no case")]
    Empty,
    #[error("wrong answers, so no speed: {0}")]
    WrongAnswers(String),
    #[error("interrupted")]
    Interrupted,
}

/// Fails after Ctrl-C. Every long loop calls it, and so does whoever takes the time of a run that may have been cut short.
pub(super) fn check_interrupt() -> Result<(), BenchError> {
    if is_interrupted() { Err(BenchError::Interrupted) } else { Ok(()) }
}
