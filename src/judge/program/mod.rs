//! Runs somebody's program, which may hang, flood its output, ignore its input or leave children.

/// A command, from words of any kind of text.
macro_rules! words {
    ($($word:expr),*) => { vec![$(std::ffi::OsString::from($word)),*] };
}

mod build_folder;
mod compiler;
pub(crate) mod control;
mod java;
#[cfg(windows)]
mod job;
#[cfg(target_os = "linux")]
mod orphans;
mod process_tree;
mod running;
mod script;
pub(crate) mod shell;
mod source;
mod start_advice;
mod trial;

use std::{
    ffi::{OsStr, OsString},
    fs::{File, FileTimes},
    io::{self, Seek, Write},
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, UNIX_EPOCH},
};

pub(crate) use self::trial::{Ending, Failure, Trial};
use self::{build_folder::BuildFolder, running::Running, source::SourceFile};
use super::{Answer, Comparison};
use crate::files::TEMPORARY;

#[derive(Clone)]
pub(crate) struct Program {
    /// The program and its arguments.
    command: Vec<OsString>,
    timeout: Timeout,
    /// Whether the tally of a run has every mismatch.
    pub(super) keeps_mismatches: bool,
    /// Where it is, if it was compiled.
    _folder: Option<Arc<BuildFolder>>,
}

/// How long one run may take.
#[derive(Clone, Copy)]
pub(crate) struct Timeout {
    pub(crate) base: Duration,
    /// Added for each megabyte of input.
    pub(crate) per_megabyte: Duration,
}

impl Timeout {
    /// Enough for a slow language on a slow machine.
    pub(crate) const GENEROUS: Self =
        Self { base: Duration::from_secs(10), per_megabyte: Duration::from_secs(1) };
}

impl From<Duration> for Timeout {
    fn from(base: Duration) -> Self {
        Self { base, per_megabyte: Duration::ZERO }
    }
}

/// What the program reads.
pub(super) enum ProgramInput {
    /// A regular file, as at a judge.
    File(File),
    /// Blocks of a dump that is too large to copy. The run ends early if it `is_abandoned`.
    Pipe { blocks: crossbeam_channel::Receiver<Vec<u8>>, is_abandoned: Arc<AtomicBool> },
}

impl Program {
    /// The program that the words after `--` stand for. A source file is built, and `tell` gets the commands.
    pub(crate) fn from_words(words: &[OsString], timeout: Timeout, tell: fn(String)) -> io::Result<Self> {
        let Some(source) = SourceFile::of(words[0].as_ref()) else {
            return Ok(Self { command: words.to_vec(), timeout, keeps_mismatches: false, _folder: None });
        };
        let folder = BuildFolder::new()?;
        let command = [&source.build(&folder, tell)?, &words[1..]].concat();
        Ok(Self { command, timeout, keeps_mismatches: false, _folder: Some(Arc::new(folder)) })
    }

    /// As [`Self::from_words`], for a line that a shell runs, or the name of a source file.
    pub(crate) fn from_shell_line(line: &str, timeout: Timeout, tell: fn(String)) -> io::Result<Self> {
        if SourceFile::of(line.as_ref()).is_some() {
            return Self::from_words(&[line.into()], timeout, tell);
        }
        Self::from_words(&shell::running(line), timeout, tell)
    }

    /// The program as the last arguments of another, which runs it.
    pub(crate) fn under(&self, words: &[impl AsRef<OsStr>]) -> Self {
        let command = words.iter().map(OsString::from).chain(self.command.iter().cloned()).collect();
        Self { command, ..self.clone() }
    }

    /// On Unix it is then started by exactly one shell, whether it was a shell's line or not.
    pub(crate) fn through_shell(&self) -> Self {
        let needs_one = cfg!(unix) && self.command[0] != "sh";
        self.under(if needs_one { &["sh", "-c", r#"exec "$0" "$@""#][..] } else { &[] })
    }

    /// For inputs that are far smaller than the user's, whose time-out may be many minutes.
    pub(super) fn for_small_inputs(&self) -> Self {
        let timeout = self.timeout.base.min(Timeout::GENEROUS.base).into();
        Self { timeout, keeps_mismatches: false, ..self.clone() }
    }

    pub(crate) fn keeping_mismatches(self, keeps_mismatches: bool) -> Self {
        Self { keeps_mismatches, ..self }
    }

    /// Runs it on a file from its start. A time-out counts only if it repeats, so nothing else should be running.
    pub(crate) fn run_alone(&self, input: &File, answers: &[u64]) -> io::Result<Trial> {
        let run = || self.run_on_file(input, answers.iter().map(|&answer| Ok(answer.into())));
        run()?.with_timeout_confirmed(run)
    }

    pub(crate) fn run_alone_on_text(&self, text: &[u8], answers: &[u64]) -> io::Result<Trial> {
        let run = || self.run_on_text(text, answers);
        run()?.with_timeout_confirmed(run)
    }

    /// One run, which may have others beside it.
    pub(super) fn run_on_text(&self, text: &[u8], answers: &[u64]) -> io::Result<Trial> {
        let mut file = temporary_file()?;
        file.write_all(text).map_err(cannot_copy)?;
        // Reading moves the position. Mapping the file, or opening it anew, only shows in its access time.
        let is_marked = file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH)).is_ok();
        let trial = self.run_on_file(&file, answers.iter().map(|&answer| Ok(answer.into())))?;
        let has_ignored_input = is_marked
            && file.stream_position()? == 0
            && file.metadata()?.accessed().is_ok_and(|time| time == UNIX_EPOCH);
        Ok(Trial { has_ignored_input, ..trial })
    }

    pub(super) fn run_on_file(
        &self,
        mut input: &File,
        answers: impl Iterator<Item = io::Result<Answer>>,
    ) -> io::Result<Trial> {
        input.rewind()?;
        self.run(ProgramInput::File(input.try_clone()?), answers)
    }

    /// The answers may tell of bad cases, which the input must not have.
    pub(super) fn run(
        &self,
        input: ProgramInput,
        answers: impl Iterator<Item = io::Result<Answer>>,
    ) -> io::Result<Trial> {
        let mut comparison =
            Comparison::of_program(Running::start(self, input)?).keeping_mismatches(self.keeps_mismatches);
        for answer in answers {
            match answer? {
                Answer::Error => comparison.tally().left_out += 1,
                answer => comparison.expect(answer)?,
            }
        }
        comparison.output().expect_no_more();
        let (tally, running) = comparison.finish_with_output()?;
        running.finish(tally)
    }
}

/// It has no name, so nothing is left of it however the run ends.
pub(crate) fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(cannot_copy)
}

pub(crate) fn cannot_copy(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot write the program's input to a temporary file (see {TEMPORARY}): {error}"
    ))
}
