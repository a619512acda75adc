//! Keeps every mismatch of a comparison, until it is known whether the run counts.

use std::{
    borrow::Cow,
    io::{self, BufReader, BufWriter, Seek},
};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::answer::RightAnswer;
use crate::judge::Failure;

/// Mismatches past this many bytes go to a temporary file.
const MAX_MEMORY_LEN: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct Mismatch {
    /// This is `None` for the input that is being checked, until the mismatch is printed.
    pub(crate) file: Option<String>,
    /// An extra line has no case number, nor has the end of a run on a whole dump.
    case: Option<u64>,
    /// A bad case has no number as its answer.
    expected: Option<u64>,
    got: Option<String>,
    verdict: Cow<'static, str>,
}

pub(crate) struct Mismatches(BufWriter<SpooledTempFile>);

impl Mismatches {
    pub(in crate::judge) fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(MAX_MEMORY_LEN)))
    }

    /// Adds a mismatch. `case` holds the case's number and its right answer.
    pub(in crate::judge) fn push(
        &mut self,
        failure: Failure,
        case: Option<(u64, RightAnswer)>,
        got: Option<String>,
    ) -> io::Result<()> {
        self.push_in(None, failure, case, got)
    }

    /// Adds a mismatch that names its file.
    pub(super) fn push_in(
        &mut self,
        file: Option<String>,
        failure: Failure,
        case: Option<(u64, RightAnswer)>,
        got: Option<String>,
    ) -> io::Result<()> {
        let (case, expected) = case.unzip();
        let expected = expected.and_then(RightAnswer::number);
        Ok(serde_json::to_writer(
            &mut self.0,
            &Mismatch { file, case, expected, got, verdict: failure.name().into() },
        )?)
    }

    /// Returns the mismatches that have come since the last call.
    pub(crate) fn take(&mut self) -> io::Result<impl Iterator<Item = io::Result<Mismatch>> + use<>> {
        let mut kept = std::mem::replace(self, Self::new()).0.into_inner()?;
        kept.rewind()?;
        Ok(serde_json::Deserializer::from_reader(BufReader::new(kept)).into_iter().map(|read| Ok(read?)))
    }
}
