//! The result of one run of a program, and the rule for running it again.

use std::{fmt, io, process::ExitStatus, time::Duration};

use gridbatch::internal::counted;

use crate::judge::Tally;

/// A run that is over.
pub(crate) struct RunResult {
    pub(crate) tally: Tally,
    pub(crate) ending: Ending,
    /// The start of the program's standard output.
    pub(crate) stdout: Vec<u8>,
    /// The end of the program's standard error.
    pub(crate) stderr: Vec<u8>,
    pub(crate) time: Duration,
    /// The program is known not to have read its standard input.
    pub(crate) has_ignored_input: bool,
    /// An earlier run on the same input timed out, and this one did not.
    pub(crate) follows_timeout: bool,
    /// This run failed, and another on the same input did not.
    pub(crate) is_flaky: bool,
}

/// Which failed runs are worth making again. A time-out always is.
#[derive(Clone, Copy)]
pub(crate) enum RetryPolicy {
    Timeouts,
    /// Other failures are repeated too, if they took at most [`MAX_QUICK_RUN`].
    QuickFailures,
    AllFailures,
}

const MAX_QUICK_RUN: Duration = Duration::from_secs(2);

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

impl RunResult {
    /// Returns how the run has failed, if it has. An interrupted run has not.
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

    /// Describes how the run ended, if that is a failure in itself.
    pub(crate) fn bad_ending(&self) -> Option<String> {
        match self.failure()? {
            Failure::Timeout => {
                Some(format!("a time-out after {:.1} s (see --timeout)", self.time.as_secs_f64()))
            }
            Failure::WrongAnswer | Failure::TooFewAnswers | Failure::TooManyLines => None,
            failure => Some(failure.to_string()),
        }
    }

    /// Describes what a failed run gave in place of the right answer.
    pub(crate) fn got(&self) -> String {
        match (self.bad_ending(), self.tally.examples.first()) {
            (Some(ending), _) => ending,
            (None, Some(difference)) => difference.got_in_words().into(),
            (None, None) if self.tally.missing > 0 => "no answer".into(),
            (None, None) => format!("that and {}", counted(self.tally.extra, "extra line")),
        }
    }

    /// Confirms a failure. `repeat` makes one more run on the same input, with no other beside it.
    ///
    /// A busy machine can cause a time-out, so the second run takes its place. Any other failure stands, and is
    /// flaky if the second run is right.
    pub(crate) fn confirmed(
        self,
        which: RetryPolicy,
        repeat: impl Fn() -> io::Result<Self>,
    ) -> io::Result<Self> {
        let mut result = self;
        if result.ending == Ending::TimedOut {
            result = repeat()?;
            result.follows_timeout = !matches!(result.ending, Ending::TimedOut | Ending::Interrupted);
        }
        let is_due = match which {
            RetryPolicy::Timeouts => false,
            RetryPolicy::QuickFailures => result.time <= MAX_QUICK_RUN,
            RetryPolicy::AllFailures => true,
        };
        if is_due && result.failure().is_some_and(|failure| failure != Failure::Timeout) {
            let second = repeat()?;
            result.is_flaky = second.failure().is_none() && second.ending != Ending::Interrupted;
        }
        Ok(result)
    }
}

impl Failure {
    /// Returns the `verdict` of a JSON record.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong-answer",
            Self::TooFewAnswers => "missing-answer",
            Self::TooManyLines => "extra-line",
            Self::Crash(_) => "crash",
            Self::Timeout => "time-out",
            Self::Flood => "flood",
        }
    }

    /// A shell that cannot start its command says so by its exit code. That is no verdict on the program.
    pub(crate) fn is_failure_to_start(self) -> bool {
        matches!(self.exit_code(), Some(126 | 127))
    }

    pub(crate) fn exit_code(self) -> Option<i32> {
        if let Self::Crash(status) = self { status.code() } else { None }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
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
