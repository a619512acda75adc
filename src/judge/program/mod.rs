//! Runs somebody's program, which may hang, flood its output, ignore its input or leave children.

mod build_folder;
pub(crate) mod control;
mod family;
mod java;
#[cfg(windows)]
mod job;
#[cfg(target_os = "linux")]
mod orphans;
mod running;
pub(crate) mod shell;
mod source;
mod start_advice;
mod trial;

use std::{
    ffi::OsString,
    fs::{File, FileTimes},
    io::{self, Seek, Write},
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, UNIX_EPOCH},
};

pub(crate) use self::trial::{Ending, Failure, Trial};
use self::{build_folder::BuildFolder, running::Running, source::Source};
use super::Comparison;

#[derive(Clone)]
pub(crate) struct Program {
    /// The program and its arguments.
    command: Vec<OsString>,
    timeout: Timeout,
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

impl From<Duration> for Timeout {
    fn from(base: Duration) -> Self {
        Self { base, per_megabyte: Duration::ZERO }
    }
}

/// What the program reads.
pub(super) enum Feed {
    /// A regular file, as at a judge.
    File(File),
    /// Blocks of a dump that is too large to copy. The run ends early if it `is_abandoned`.
    Pipe { blocks: crossbeam_channel::Receiver<Vec<u8>>, is_abandoned: Arc<AtomicBool> },
}

impl Program {
    /// The program that the words after `--` stand for. A source file is built, and `tell` gets the commands.
    pub(crate) fn from_words(words: &[OsString], timeout: Timeout, tell: fn(String)) -> io::Result<Self> {
        let Some(source) = Source::of(words[0].as_ref()) else {
            return Ok(Self { command: words.to_vec(), timeout, _folder: None });
        };
        let folder = BuildFolder::new()?;
        let command = [&source.build(&folder, tell)?, &words[1..]].concat();
        Ok(Self { command, timeout, _folder: Some(Arc::new(folder)) })
    }

    /// As [`Self::from_words`], for a line that a shell runs, or the name of a source file.
    pub(crate) fn from_shell_line(line: &str, timeout: Timeout, tell: fn(String)) -> io::Result<Self> {
        if Source::of(line.as_ref()).is_some() {
            return Self::from_words(&[line.into()], timeout, tell);
        }
        Self::from_words(&shell::running(line), timeout, tell)
    }

    /// Runs it on a file from its start. A time-out counts only if it repeats, so nothing else should be running.
    pub(crate) fn run_alone(&self, input: &File, answers: &[u64]) -> io::Result<Trial> {
        let run = || self.run_on_file(input, answers.iter().copied().map(Ok));
        run()?.with_timeout_confirmed(run)
    }

    /// One run, which may have others beside it.
    pub(super) fn run_on_text(&self, text: &[u8], answers: &[u64]) -> io::Result<Trial> {
        let mut file = temporary_file()?;
        file.write_all(text).map_err(cannot_copy)?;
        // Reading moves the position. Mapping the file, or opening it anew, only shows in its access time.
        let is_marked = file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH)).is_ok();
        let trial = self.run_on_file(&file, answers.iter().copied().map(Ok))?;
        let has_ignored_input = is_marked
            && file.stream_position()? == 0
            && file.metadata()?.accessed().is_ok_and(|time| time == UNIX_EPOCH);
        Ok(Trial { has_ignored_input, ..trial })
    }

    pub(super) fn run_on_file(
        &self,
        mut input: &File,
        answers: impl Iterator<Item = io::Result<u64>>,
    ) -> io::Result<Trial> {
        input.rewind()?;
        self.run(Feed::File(input.try_clone()?), answers)
    }

    pub(super) fn run(
        &self,
        feed: Feed,
        answers: impl Iterator<Item = io::Result<u64>>,
    ) -> io::Result<Trial> {
        let mut comparison = Comparison::of_program(Running::start(self, feed)?);
        for answer in answers {
            comparison.expect(answer?)?;
        }
        comparison.output().expect_no_more();
        let (tally, running) = comparison.finish_with_output()?;
        running.finish(tally)
    }
}

/// It has no name, so nothing is left of it however the run ends.
pub(super) fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(cannot_copy)
}

pub(super) fn cannot_copy(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot write the program's input to a temporary file (see TMPDIR): {error}"))
}
