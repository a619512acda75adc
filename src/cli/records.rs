//! Answers as lines, JSON or CSV.

use std::{borrow::Cow, num::NonZero};

use anyhow::Result;
use serde::Serialize;

use super::reading::Source;
use crate::{Puzzle, batch::Outcome};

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
        cases: &[Outcome<u64>],
    ) -> Result<()> {
        let file = if source.is_stdin() { Cow::from("<stdin>") } else { source.0.to_string_lossy() };
        let records = cases.iter().map(|outcome| Record {
            file: &file,
            case: outcome.number,
            offset: outcome.offset,
            puzzle: puzzle.name(),
            answer: outcome.result.as_ref().ok().copied(),
            error: outcome.result.as_ref().err().map(|bad| bad.to_string()),
        });
        match self {
            Self::Plain => {
                for outcome in cases {
                    match outcome.result {
                        Ok(answer) => push_answer(text, answer),
                        Err(_) => text.extend_from_slice(b"error\n"),
                    }
                }
            }
            Self::Jsonl => {
                for record in records {
                    serde_json::to_writer(&mut *text, &record)?;
                    text.push(b'\n');
                }
            }
            Self::Csv => {
                let (file, mut rows) = (as_spreadsheet_text(source), csv::Writer::from_writer(text));
                for Record { case, offset, puzzle, answer, error, .. } in records {
                    rows.serialize((&file, case, offset, puzzle, answer, error))?;
                }
                rows.flush()?;
            }
        }
        Ok(())
    }
}

#[inline]
pub(super) fn push_answer(text: &mut Vec<u8>, answer: u64) {
    if answer < 10 {
        text.extend_from_slice(&[b'0' + answer as u8, b'\n']);
    } else {
        text.extend_from_slice(itoa::Buffer::new().format(answer).as_bytes());
        text.push(b'\n');
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn as_spreadsheet_text(source: &Source) -> String {
    let name = if source.is_stdin() { source.to_string() } else { source.0.to_string_lossy().into_owned() };
    let is_formula =
        name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name }
}
