//! Runs somebody's program, which may hang, flood its output, ignore its input or leave children.

/// Makes the words of a command from strings and paths.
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
mod run_result;
mod running;
mod script;
pub(crate) mod shell;
mod source;
mod start_advice;

use std::{
    ffi::{OsStr, OsString},
    fs::{File, FileTimes},
    io::{self, Read, Seek, Write},
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, UNIX_EPOCH},
};

pub(crate) use self::run_result::{Ending, Failure, RetryPolicy, RunResult};

use self::{build_folder::BuildFolder, running::RunningProgram, source::SourceFile};
use super::{Comparison, RightAnswer};
use crate::files::TEMP_DIR_VAR;

#[derive(Clone)]
pub(crate) struct Program {
    /// The program and its arguments.
    command: Vec<OsString>,
    timeout: Timeout,
    /// Whether the tally of a run keeps every mismatch.
    pub(super) keeps_mismatches: bool,
    /// The folder of a compiled program. It is removed when the last clone is dropped.
    _folder: Option<Arc<BuildFolder>>,
}

/// How long one run may take.
#[derive(Clone, Copy)]
pub(crate) struct Timeout {
    pub(crate) base: Duration,
    /// The time that is added for each megabyte of input.
    pub(crate) per_megabyte: Duration,
}

impl Timeout {
    /// This limit is enough for a slow language on a slow machine.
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
    /// Makes the program that the words after `--` stand for. A source file is built, and `tell` gets the commands.
    pub(crate) fn from_words(words: &[OsString], timeout: Timeout, tell: fn(String)) -> io::Result<Self> {
        let Some(source) = SourceFile::of(words[0].as_ref()) else {
            return Ok(Self { command: words.to_vec(), timeout, keeps_mismatches: false, _folder: None });
        };
        let folder = BuildFolder::new()?;
        let command = [&source.build(&folder, tell)?, &words[1..]].concat();
        Ok(Self { command, timeout, keeps_mismatches: false, _folder: Some(Arc::new(folder)) })
    }

    /// Makes a program of a line that a shell runs. A source file at its start is built, as by [`Self::from_words`].
    pub(crate) fn from_shell_line(line: &str, timeout: Timeout, tell: fn(String)) -> io::Result<Self> {
        let is_source = |name: &str| SourceFile::of(name.as_ref()).is_some();
        if is_source(line) {
            return Self::from_words(&[line.into()], timeout, tell);
        }
        let Some((source, rest)) = shell::split_first(line).filter(|(first, _)| is_source(first)) else {
            return Self::from_words(&shell::running(line), timeout, tell);
        };
        let built = Self::from_words(&[source.into()], timeout, tell)?;
        Ok(Self { command: shell::running_after(&built.command, rest), ..built })
    }

    /// Puts these words before the command, so that another program runs this one.
    pub(crate) fn under(&self, words: &[impl AsRef<OsStr>]) -> Self {
        let command = words.iter().map(OsString::from).chain(self.command.iter().cloned()).collect();
        Self { command, ..self.clone() }
    }

    /// Makes sure that on Unix exactly one shell starts the program, whether it was a shell's line or not.
    pub(crate) fn through_shell(&self) -> Self {
        let needs_one = cfg!(unix) && self.command[0] != "sh";
        self.under(if needs_one { &["sh", "-c", r#"exec "$0" "$@""#][..] } else { &[] })
    }

    /// Caps the time-out for small inputs. The user's may be many minutes, as it is meant for far larger ones.
    pub(super) fn for_small_inputs(&self) -> Self {
        let timeout = self.timeout.base.min(Timeout::GENEROUS.base).into();
        Self { timeout, keeps_mismatches: false, ..self.clone() }
    }

    pub(crate) fn keeping_mismatches(self, keeps_mismatches: bool) -> Self {
        Self { keeps_mismatches, ..self }
    }

    /// Runs the program on a file from its start. A time-out counts only if it repeats, so nothing else should run.
    pub(crate) fn run_alone(&self, input: &File, answers: &[u64]) -> io::Result<RunResult> {
        let run = || self.run_on_file(input, answers.iter().map(|&answer| Ok(answer.into())));
        run()?.confirmed(RetryPolicy::Timeouts, run)
    }

    pub(crate) fn run_alone_on_text(&self, text: &[u8], answers: &[u64]) -> io::Result<RunResult> {
        let run = || self.run_on_text(text, answers);
        run()?.confirmed(RetryPolicy::Timeouts, run)
    }

    /// Runs the program once. Other runs may go on at the same time.
    pub(super) fn run_on_text(&self, text: &[u8], answers: &[u64]) -> io::Result<RunResult> {
        let mut file = temporary_file()?;
        file.write_all(text).map_err(cannot_copy)?;
        self.run_on_copy(&file, answers.iter().map(|&answer| Ok(answer.into())))
    }

    /// Runs the program on a temporary file, and finds out whether it has ignored that file.
    pub(super) fn run_on_copy(
        &self,
        copy: &File,
        answers: impl Iterator<Item = io::Result<RightAnswer>>,
    ) -> io::Result<RunResult> {
        let is_marked = copy.set_times(FileTimes::new().set_accessed(UNIX_EPOCH)).is_ok();
        let result = self.run_on_file(copy, answers)?;
        // A program that was stopped may have been about to read.
        let has_ended_by_itself =
            matches!(result.ending, Ending::Exited(_)) && result.time <= self.timeout.base;
        Ok(RunResult { has_ignored_input: has_ended_by_itself && is_marked && is_unread(copy)?, ..result })
    }

    fn run_on_file(
        &self,
        mut input: &File,
        answers: impl Iterator<Item = io::Result<RightAnswer>>,
    ) -> io::Result<RunResult> {
        input.rewind()?;
        self.run(ProgramInput::File(input.try_clone()?), answers)
    }

    /// Runs the program, and compares its output. A `RightAnswer::Error` stands for a bad case that the input leaves out.
    pub(super) fn run(
        &self,
        input: ProgramInput,
        answers: impl Iterator<Item = io::Result<RightAnswer>>,
    ) -> io::Result<RunResult> {
        let mut comparison = Comparison::of_program(RunningProgram::start(self, input)?)
            .keeping_mismatches(self.keeps_mismatches);
        for answer in answers {
            match answer? {
                RightAnswer::Error => comparison.tally().left_out += 1,
                answer => comparison.expect(answer)?,
            }
        }
        comparison.output().expect_no_more();
        let (tally, running) = comparison.finish_with_output()?;
        running.finish(tally)
    }
}

/// Whether it is certain that nobody has read the file since its access time was set to the epoch.
fn is_unread(mut file: &File) -> io::Result<bool> {
    // Reading moves the position. Mapping the file, or opening it anew, shows only in its access time.
    let is_marked =
        |file: &File| file.metadata().and_then(|it| it.accessed()).is_ok_and(|it| it == UNIX_EPOCH);
    if file.stream_position()? > 0 || !is_marked(file) {
        return Ok(false);
    }
    // Some file systems keep no access times. There the mark also outlasts a read of our own.
    Ok(file.read(&mut [0])? > 0 && !is_marked(file))
}

/// Makes a file without a name, so that nothing is left of it however gridbatch ends.
pub(crate) fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(cannot_copy)
}

pub(crate) fn cannot_copy(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot write the program's input to a temporary file (see {TEMP_DIR_VAR}): {error}"
    ))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::fs::{OFlags, fcntl_setfl};

    use super::*;

    #[test]
    fn without_access_times_no_program_is_known_to_ignore_its_input() {
        let program = Program::from_shell_line("true", Timeout::GENEROUS, drop).unwrap();
        let mut copy = temporary_file().unwrap();
        copy.write_all(b"@\n").unwrap();
        let is_ignored = || program.run_on_copy(&copy, std::iter::empty()).unwrap().has_ignored_input;
        assert!(is_ignored());
        // The flag does to one file what the mount option `noatime` does to all.
        fcntl_setfl(&copy, OFlags::NOATIME).unwrap();
        assert!(!is_ignored());
    }
}
