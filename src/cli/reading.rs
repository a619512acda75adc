//! One input on its way through a verb: its name, its progress bar, and the notes at its end.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    exit::{Rejected, tell},
    progress::Progress,
};
use crate::{
    BadCase, Puzzle,
    batch::{Batch, Choice, Plan, Run, Task},
    files::{self, Identity},
    input::{Access, Input, Meter, Packing},
    puzzles::Solver,
    text::{counted, printable},
};

/// A path, or `-` for standard input. It prints safely.
#[derive(Clone, Debug)]
pub(super) struct Source(pub(super) PathBuf);

impl<T: Into<PathBuf>> From<T> for Source {
    fn from(path: T) -> Self {
        Self(path.into())
    }
}

impl Source {
    pub(super) fn is_stdin(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    pub(super) fn identity(&self) -> Option<Identity> {
        if self.is_stdin() { Identity::of_stdin() } else { Identity::of_path(&self.0) }
    }

    pub(super) fn file(&self) -> Result<std::fs::File> {
        if self.is_stdin() && io::IsTerminal::is_terminal(&io::stdin()) {
            tell("gridbatch: reading from the terminal; end the input with Ctrl-D");
        }
        if self.is_stdin() { files::stdin() } else { std::fs::File::open(&self.0) }
            .with_context(|| self.to_string())
    }

    pub(super) fn open(&self, access: Access) -> Result<Input> {
        Input::from_file(self.file()?, access).with_context(|| self.to_string())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_stdin() { f.write_str("<stdin>") } else { f.write_str(&shown(&self.0)) }
    }
}

/// A path that is safe to print.
pub(super) fn shown(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

pub(super) struct Reading<'a, T> {
    pub(super) source: &'a Source,
    pub(super) run: Run<T>,
    pub(super) progress: Progress,
    choice: Choice,
    found_any: bool,
    /// Where a shard starts, or `None` for a whole input.
    span_start: Option<u64>,
    /// For an archive, which has fewer bytes than its text.
    meter: Option<Meter>,
}

impl<'a> Reading<'a, u64> {
    pub(super) fn answers(source: &'a Source, plan: &Plan) -> Result<Self> {
        Self::start(source, source.open(Access::Map)?, plan, Solver::fast)
    }
}

impl<'a, T: Send + 'static> Reading<'a, T> {
    pub(super) fn start<K>(
        source: &'a Source,
        input: Input,
        plan: &Plan,
        task: impl Fn(Puzzle) -> K,
    ) -> Result<Self>
    where
        K: Task<Output = T>,
    {
        let span = input.span.clone();
        let progress = Progress::bytes(input.stored_len.map(|len| len.min(span.end) - span.start));
        let meter =
            (input.packing != Packing::Plain && input.stored_len.is_some()).then(|| input.meter.clone());
        let span_start = input.is_narrowed().then_some(span.start);
        let run = Run::start(input, plan, task).with_context(|| source.to_string())?;
        Ok(Self { source, run, progress, choice: plan.choice.clone(), found_any: false, span_start, meter })
    }

    /// Shows no bar of its own, being one of many.
    pub(super) fn quietly(self) -> Self {
        Self { progress: Progress::hidden(), ..self }
    }

    pub(super) fn next_batch(&mut self) -> Result<Option<Batch<T>>> {
        let batch = self.run.next().transpose().with_context(|| self.source.to_string())?;
        self.found_any |= batch.as_ref().is_some_and(|batch| !batch.is_empty());
        let seen = self.run.seen;
        let position = self.meter.as_ref().map_or(seen.offset - self.span_start.unwrap_or(0), Meter::bytes);
        self.progress.show_cases(position, seen.cases);
        Ok(batch)
    }

    /// Hands on every case, and stops at the first bad one.
    pub(super) fn each(&mut self, mut take: impl FnMut(T) -> Result<()>) -> Result<()> {
        while let Some(batch) = self.next_batch()? {
            for outcome in batch.into_outcomes() {
                take(outcome.result.map_err(|bad| self.rejected(&bad))?)?;
            }
        }
        Ok(())
    }

    /// As [`Self::each`], many cases at a time.
    pub(super) fn each_batch(&mut self, mut take: impl FnMut(&[T]) -> Result<()>) -> Result<()> {
        while let Some(mut batch) = self.next_batch()? {
            let rejected = batch.bad_cases().next().map(|bad| self.rejected(bad));
            batch.end_before_first_bad();
            take(batch.good())?;
            rejected.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    pub(super) fn rejected(&self, bad: &BadCase) -> Rejected {
        Rejected::case(self.source, bad)
    }

    /// Fails if the input had no case.
    pub(super) fn require_a_case(&self) -> Result<(), Rejected> {
        if self.run.seen.cases > 0 {
            Ok(())
        } else {
            Err(Rejected(format!("{}: the input is empty: it holds no case", self.source)))
        }
    }

    /// What the user should know about an input that was read to its end.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> + use<'_, T> {
        let seen = self.run.seen;
        let notes = [
            (seen.titles, "note: titles above cases were skipped"),
            (seen.open_end, "warning: the last case has no `$` line, so the input may be cut off"),
            (seen.unverified, "note: the archive was not read to its end, so its checksum was not checked"),
            (seen.cases == 0 && self.span_start.is_none(), "warning: the input is empty: it holds no case"),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| format!("{}: {note}", self.source))
    }

    /// Prints the notes, or fails if a chosen case was not there.
    pub(super) fn finish(self) -> Result<()> {
        let (source, cases) = (self.source, self.run.seen.cases);
        match &self.choice {
            Choice::Numbers(list) if list.largest > cases => {
                bail!(
                    "{source}: case {} is past the end: the input has {}",
                    list.largest,
                    counted(cases, "case")
                )
            }
            Choice::Holding(offset) if !self.found_any => {
                bail!("{source}: offset {offset} is past the end of the last case")
            }
            _ => self.progress.suspend(|| self.notes().for_each(tell)),
        }
        Ok(())
    }
}
