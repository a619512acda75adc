//! Runs a program on all the cases of an input, which it is handed one by one and only once.

mod packed_answers;
mod per_case;
mod piped;
mod whole_dump;

use std::{io, time::Duration};

use gridbatch::internal::Form;

use self::{per_case::PerCaseCheck, whole_dump::WholeDumpCheck};
use super::{Failure, Program, RightAnswer, Tally};

/// Checks a program on one input, with bounded memory and files. If it is dropped, nothing is left running.
///
/// A time-out is confirmed by a run on its own, so there should be one check at a time.
pub(crate) struct ProgramCheck(Runs);

enum Runs {
    PerCase(Box<PerCaseCheck>),
    WholeDump(Box<WholeDumpCheck>),
}

/// The result of checking one input.
#[derive(Default)]
pub(crate) struct Verdict {
    /// A case whose own run timed out or crashed is among the `differing` ones.
    pub(crate) tally: Tally,
    pub(crate) timeouts: u64,
    pub(crate) crashes: u64,
    /// How the one run on a whole dump ended, if that is a failure in itself.
    pub(crate) bad_ending: Option<String>,
    /// How many cases were left out after too many time-outs.
    pub(crate) not_run: u64,
    /// How many time-outs did not repeat, and so do not count.
    pub(crate) transient_timeouts: u64,
    /// The first failure did not repeat.
    pub(crate) is_flaky: bool,
    /// How the first failing run failed.
    pub(crate) failure: Option<Failure>,
    /// Whether the first failing run is known not to have read its input.
    pub(crate) has_ignored_input: bool,
    /// The end of the first failing run's standard error.
    pub(crate) stderr: Vec<u8>,
    /// The time of all runs together. A file of answers has none.
    pub(crate) time: Option<Duration>,
}

impl ProgramCheck {
    pub(crate) fn new(program: &Program, form: Form, threads: usize) -> io::Result<Self> {
        Ok(Self(match form {
            Form::OneCase => Runs::PerCase(PerCaseCheck::new(program.clone(), threads).into()),
            Form::Dump => Runs::WholeDump(WholeDumpCheck::new(program.clone())?.into()),
        }))
    }

    /// Takes the next case, in the judge's spelling and without its `$`. It may wait for the program.
    ///
    /// A bad case only keeps its number: no judge would give it to a program.
    pub(crate) fn push(&mut self, text: &[u8], answer: impl Into<RightAnswer>) -> io::Result<()> {
        match &mut self.0 {
            Runs::PerCase(runs) => runs.push(text, answer.into()),
            Runs::WholeDump(run) => run.push(text, answer.into()),
        }
    }

    /// Returns the tally so far. A run on a whole dump has none before its end.
    pub(crate) fn tally(&mut self) -> Option<&mut Tally> {
        if let Runs::PerCase(runs) = &mut self.0 { Some(&mut runs.verdict.tally) } else { None }
    }

    pub(crate) fn finish(self) -> io::Result<Verdict> {
        match self.0 {
            Runs::PerCase(runs) => runs.finish(),
            Runs::WholeDump(run) => run.finish(),
        }
    }
}

impl Verdict {
    pub(crate) fn is_right(&self) -> bool {
        self.tally.agrees() && self.bad_ending.is_none()
    }
}

/// The verdict on a file of answers.
impl From<Tally> for Verdict {
    fn from(tally: Tally) -> Self {
        Self { tally, ..Self::default() }
    }
}
