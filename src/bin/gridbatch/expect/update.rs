//! Compares an old answer file, and decides what becomes of it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use gridbatch::internal::{AnswerFiles, Source, Stream, counted, shown};

use crate::{
    files::cannot_write,
    judge::{Comparison, Tally},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Check,
    /// Writes only the files that are missing.
    Add,
    Force,
}

/// The outcome for one input's answer file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Written,
    Replaced,
    Right,
    Differs,
    Missing,
    Failed,
}

/// Compares and writes in one reading: the new file is kept only if it turns out to be wanted.
pub(crate) struct Update {
    pub(crate) path: PathBuf,
    /// The `NAME.out` that has served as the answer file until now, and is left as it is.
    pub(crate) output: Option<Source>,
    mode: Mode,
    old: Option<Comparison<Stream<'static>>>,
}

impl Update {
    pub(super) fn start(
        path: PathBuf,
        output: Option<Source>,
        mode: Mode,
        files: &mut AnswerFiles,
    ) -> Result<Self> {
        ensure!(
            path.metadata().ok().is_none_or(|old| old.is_file()),
            "{}: expected a regular file",
            shown(&path)
        );
        let old = match files.open(&path.clone().into()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            text => Some(Comparison::of_file(text.with_context(|| shown(&path))?)),
        };
        Ok(Self { path, output, mode, old })
    }

    /// Gives the path for the new file, if one may be wanted, and makes its folder.
    pub(crate) fn new_file(&self) -> Result<Option<&Path>> {
        if self.mode == Mode::Check || self.mode == Mode::Add && self.old.is_some() {
            return Ok(None);
        }
        let folder = self.path.with_file_name("");
        fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
        Ok(Some(&self.path))
    }

    pub(crate) fn compare(&mut self, answers: &[u64]) -> Result<()> {
        let Some(old) = &mut self.old else { return Ok(()) };
        answers.iter().try_for_each(|&answer| old.expect(answer)).with_context(|| shown(&self.path))
    }

    /// Gives the outcome, and says how the old file differs.
    pub(crate) fn finish(self) -> Result<(State, Option<String>)> {
        let Some(old) = self.old else {
            return Ok((if self.mode == Mode::Check { State::Missing } else { State::Written }, None));
        };
        Ok(match difference(old.finish().with_context(|| shown(&self.path))?) {
            None => (State::Right, None),
            how if self.mode == Mode::Force => (State::Replaced, how),
            how => (State::Differs, how),
        })
    }
}

fn difference(tally: Tally) -> Option<String> {
    match tally.examples.first() {
        _ if tally.agrees() => None,
        Some(first) => Some(format!("case {} has {}, expected {}", first.case, first.got, first.expected)),
        None if tally.missing > 0 => Some(format!("it lacks the last {}", counted(tally.missing, "answer"))),
        None => Some(format!("it has {} too many", counted(tally.extra, "line"))),
    }
}
