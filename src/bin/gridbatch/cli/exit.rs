//! Defines the exit codes, and prints the messages that go with them.

use std::{fmt, io, io::Write};

use gridbatch::BadCase;

/// The exit codes are ordered: of several outcomes, the largest one counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    #[default]
    Done = 0,
    /// The input is invalid, or an answer is wrong.
    Wrong = 1,
    /// The job could not be done.
    Trouble = 2,
    KattisValid = 42,
    KattisInvalid = 43,
    /// The user pressed Ctrl-C. Shells report that with this code.
    Interrupted = 130,
}

impl Exit {
    pub(super) fn verdict(all_is_well: bool) -> Self {
        if all_is_well { Self::Done } else { Self::Wrong }
    }

    /// Tells the user about the error, and returns its exit code.
    pub(super) fn report(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<InvalidInput>() {
            Some(rejected) => print_message(rejected),
            None if kind(error) == Some(io::ErrorKind::BrokenPipe) => return Self::Done,
            None => print_message(format_args!("gridbatch: {error:#}")),
        }
        if Self::is_input_error(error) { Self::Wrong } else { Self::Trouble }
    }

    pub(super) fn is_input_error(error: &anyhow::Error) -> bool {
        error.is::<InvalidInput>() || kind(error) == Some(io::ErrorKind::InvalidData)
    }
}

fn kind(error: &anyhow::Error) -> Option<io::ErrorKind> {
    error.downcast_ref::<io::Error>().map(io::Error::kind)
}

/// The input is invalid. The message names the file, so it is printed without a prefix.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct InvalidInput(pub(super) String);

impl InvalidInput {
    /// Formats `file:line:column: case N: cause`, followed by the line with a mark under the fault.
    pub(super) fn case(file: impl fmt::Display, bad: &BadCase) -> Self {
        let gap = if bad.line().is_some() { "" } else { " " };
        Self(format!("{file}:{gap}{bad:#}"))
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic where that is closed.
pub(super) fn print_message(message: impl fmt::Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
