//! What `check` prints: lines for people, or a record for each mismatch.

use std::{fmt::Display, path::Path};

use anyhow::Result;
use serde::Serialize;

use super::{Args, Format};
use crate::{
    cli::{
        advice::path_word,
        exit::tell,
        findings,
        output::{say, say_indented},
        progress::Progress,
    },
    input::{Name, Source},
    judge::{Mismatch, Tally, Verdict},
};

/// So many records are printed at a time.
const BLOCK: usize = 1000;

#[derive(Serialize)]
struct FileMismatch<'a> {
    file: &'a str,
    #[serde(flatten)]
    mismatch: Mismatch,
}

/// Prints the mismatches that the tally has kept since the last call.
pub(super) fn records(input: &Name, tally: &mut Tally, progress: &Progress) -> Result<()> {
    let Some(mismatches) = &mut tally.mismatches else { return Ok(()) };
    let (file, mut block) = (&input.for_records(), Vec::new());
    let mut mismatches = mismatches.take()?.peekable();
    while let Some(mismatch) = mismatches.next().transpose()? {
        block.push(serde_json::to_string(&FileMismatch { file, mismatch })?);
        if block.len() == BLOCK || mismatches.peek().is_none() {
            progress.suspend(|| say(std::mem::take(&mut block).join("\n")))?;
        }
    }
    Ok(())
}

impl Args {
    /// A line for people. Beside records it goes to standard error.
    pub(super) fn line(&self, is_well: bool, line: impl Display) -> Result<()> {
        match self.format {
            _ if is_well && self.quiet => {}
            Format::Text => say(line)?,
            Format::Jsonl => tell(line),
        }
        Ok(())
    }

    /// A note changes no verdict.
    pub(super) fn note(&self, name: impl Display, note: impl Display) {
        if !self.quiet {
            tell(format_args!("{name}: note: {note}"));
        }
    }

    pub(super) fn advise(&self, input: &Source, verdict: &Verdict) -> Result<()> {
        findings::stderr_tail(&verdict.stderr).into_iter().try_for_each(|line| self.line(false, line))?;
        let is_wanted = self.format == Format::Text && !self.quiet;
        let Some(case) = verdict.tally.first_wrong().filter(|_| is_wanted) else { return Ok(()) };
        let file = if input.is_stdin() { Path::new("FILE") } else { &input.0 };
        let puzzle = self.scan.puzzle.map_or(String::new(), |puzzle| format!(" --puzzle {puzzle}"));
        say("To extract or replay the first wrong case:")?;
        say_indented(
            ["extract", "show"]
                .map(|verb| format!("gridbatch {verb} {} --case {case}{puzzle}", path_word(file))),
        )
    }
}
