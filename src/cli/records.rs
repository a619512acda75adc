//! Answers as lines, JSON or CSV.

use std::{borrow::Cow, num::NonZero};

use anyhow::Result;
use serde::Serialize;

use super::reading::Source;
use crate::{
    Puzzle,
    batch::{Batch, Outcome},
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// One answer a line
    Plain,
    /// One JSON object a line
    Jsonl,
    /// A header, then one row a case
    Csv,
}

#[derive(Serialize)]
struct Record<'a> {
    file: &'a str,
    case: Option<NonZero<u64>>,
    offset: u64,
    puzzle: &'static str,
    answer: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Format {
    pub(super) fn header(self) -> &'static [u8] {
        if self == Self::Csv { b"file,case,offset,puzzle,answer,error\n" } else { b"" }
    }

    pub(super) fn write(
        self,
        text: &mut Vec<u8>,
        source: &Source,
        puzzle: Puzzle,
        batch: Batch<u64>,
    ) -> Result<()> {
        let file = if source.is_stdin() { Cow::from("<stdin>") } else { source.0.to_string_lossy() };
        match self {
            Self::Plain if batch.bad_cases().next().is_none() => push_answers(text, batch.good()),
            Self::Plain => {
                for outcome in batch.into_outcomes() {
                    match outcome.result {
                        Ok(answer) => push_answers(text, &[answer]),
                        Err(_) => text.extend_from_slice(b"error\n"),
                    }
                }
            }
            Self::Jsonl => {
                for outcome in batch.into_outcomes() {
                    serde_json::to_writer(&mut *text, &Record::new(&file, puzzle, outcome))?;
                    text.push(b'\n');
                }
            }
            Self::Csv => {
                let (file, mut rows) = (as_spreadsheet_text(file), csv::Writer::from_writer(text));
                for outcome in batch.into_outcomes() {
                    let Record { file, case, offset, puzzle, answer, error } =
                        Record::new(&file, puzzle, outcome);
                    rows.serialize((file, case, offset, puzzle, answer, error))?;
                }
                rows.flush()?;
            }
        }
        Ok(())
    }
}

impl<'a> Record<'a> {
    fn new(file: &'a str, puzzle: Puzzle, Outcome { number, offset, result }: Outcome<u64>) -> Self {
        let error = result.as_ref().err().map(ToString::to_string);
        Self { file, case: number, offset, puzzle: puzzle.name(), answer: result.ok(), error }
    }
}

/// Appends one line for each answer.
pub(super) fn push_answers(text: &mut Vec<u8>, answers: &[u64]) {
    for &answer in answers {
        // Small cases come by the million, and whether an answer has one digit or two is too random to branch on.
        if answer < 100 {
            let (tens, units, short) = (answer as u32 / 10, answer as u32 % 10, u32::from(answer < 10));
            let line = (u32::from_le_bytes(*b"00\n\0") + tens + (units << 8)) >> (8 * short);
            let len = text.len() + 3 - short as usize;
            text.extend_from_slice(&line.to_le_bytes());
            text.truncate(len);
        } else {
            text.extend_from_slice(itoa::Buffer::new().format(answer).as_bytes());
            text.push(b'\n');
        }
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn as_spreadsheet_text(name: Cow<str>) -> Cow<str> {
    let is_formula =
        name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}").into() } else { name }
}
