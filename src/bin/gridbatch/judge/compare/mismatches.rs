//! Every mismatch of a comparison, kept until it is known whether the run counts.

use std::{
    borrow::Cow,
    io::{self, BufReader, BufWriter, Seek},
};

use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use super::answer::Answer;
use crate::judge::Failure;

/// More go to a temporary file.
const MOST_IN_MEMORY: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct Mismatch {
    /// An extra line has none, nor has the end of a run on a whole dump.
    case: Option<u64>,
    /// A bad case has none.
    expected: Option<u64>,
    got: Option<String>,
    verdict: Cow<'static, str>,
}

pub(crate) struct Mismatches(BufWriter<SpooledTempFile>);

impl Mismatches {
    pub(in crate::judge) fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(MOST_IN_MEMORY)))
    }

    /// `case` is its number and its right answer.
    pub(in crate::judge) fn push(
        &mut self,
        failure: Failure,
        case: Option<(u64, Answer)>,
        got: Option<String>,
    ) -> io::Result<()> {
        let (case, expected) = case.unzip();
        let expected = expected.and_then(Answer::number);
        Ok(serde_json::to_writer(
            &mut self.0,
            &Mismatch { case, expected, got, verdict: failure.name().into() },
        )?)
    }

    /// Those that have come since the last call.
    pub(crate) fn take(&mut self) -> io::Result<impl Iterator<Item = io::Result<Mismatch>> + use<>> {
        let mut kept = std::mem::replace(self, Self::new()).0.into_inner()?;
        kept.rewind()?;
        Ok(serde_json::Deserializer::from_reader(BufReader::new(kept)).into_iter().map(|read| Ok(read?)))
    }
}
