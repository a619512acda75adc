//! Runs somebody's program, which may hang, flood its output, ignore its input or leave children.

mod family;
mod running;

use std::{
    ffi::OsString,
    fs::File,
    io,
    process::ExitStatus,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

pub(crate) use self::family::end_all_programs;
use self::running::Running;
use super::{Comparison, Tally};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Cuts short every run, now and later. Returns whether that had been asked before.
pub(crate) fn interrupt() -> bool {
    INTERRUPTED.swap(true, Ordering::Relaxed)
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

#[derive(Clone)]
pub(crate) struct Program {
    /// The program and its arguments.
    pub(crate) command: Vec<OsString>,
    pub(crate) timeout: Duration,
    /// Added to the time-out for each megabyte that the program takes from a pipe.
    pub(crate) timeout_per_megabyte: Duration,
}

/// What the program reads.
pub(crate) enum Feed {
    File(File),
    Pipe(Box<dyn Iterator<Item = Vec<u8>> + Send>),
}

impl From<Vec<u8>> for Feed {
    fn from(text: Vec<u8>) -> Self {
        Self::Pipe(Box::new(std::iter::once(text)))
    }
}

/// A run that is being compared with the right answers.
pub(crate) struct Hearing(Comparison<Running>);

/// A run that is over.
pub(crate) struct Trial {
    pub(crate) tally: Tally,
    pub(crate) ending: Ending,
    /// The end of it.
    pub(crate) stderr: Vec<u8>,
    pub(crate) time: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Interrupted,
}

/// The way in which a program fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Failure {
    WrongAnswer,
    TooFewAnswers,
    TooManyLines,
    Crash(ExitStatus),
    Timeout,
    Flood,
}

impl Program {
    pub(crate) fn start(&self, feed: Feed) -> io::Result<Hearing> {
        Ok(Hearing(Comparison::of_program(Running::start(self, feed)?)))
    }

    pub(crate) fn run(&self, feed: impl Into<Feed>, answers: &[u64]) -> io::Result<Trial> {
        let mut hearing = self.start(feed.into())?;
        hearing.expect(answers)?;
        hearing.finish()
    }
}

impl Hearing {
    pub(crate) fn expect(&mut self, answers: &[u64]) -> io::Result<()> {
        answers.iter().try_for_each(|&answer| self.0.expect(answer))
    }

    pub(crate) fn finish(self) -> io::Result<Trial> {
        let (tally, running) = self.0.finish_with_output()?;
        running.finish(tally)
    }
}

impl Trial {
    /// An interrupted run has not failed.
    pub(crate) fn failure(&self) -> Option<Failure> {
        let Tally { differing, missing, extra, .. } = self.tally;
        match self.ending {
            Ending::Interrupted => None,
            Ending::TimedOut => Some(Failure::Timeout),
            Ending::Flooded => Some(Failure::Flood),
            Ending::Exited(status) if !status.success() => Some(Failure::Crash(status)),
            Ending::Exited(_) if differing > 0 => Some(Failure::WrongAnswer),
            Ending::Exited(_) if missing > 0 => Some(Failure::TooFewAnswers),
            Ending::Exited(_) => (extra > 0).then_some(Failure::TooManyLines),
        }
    }
}

impl Failure {
    pub(crate) fn exit_code(self) -> Option<i32> {
        if let Self::Crash(status) = self { status.code() } else { None }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::WrongAnswer => f.write_str("a wrong answer"),
            Self::TooFewAnswers => f.write_str("a missing answer"),
            Self::TooManyLines => f.write_str("extra lines"),
            Self::Crash(status) => write!(f, "a crash ({status})"),
            Self::Timeout => f.write_str("a time-out"),
            Self::Flood => f.write_str("a flood of output"),
        }
    }
}
