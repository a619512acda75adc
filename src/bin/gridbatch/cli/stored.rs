//! Checks the answer file that comes with a test.

use std::io;

use gridbatch::internal::{AnswerFiles, AnswerLocation, Name, Source, Stream, printable};

use super::findings;
use crate::judge::Comparison;

/// An answer file that is being compared. One that cannot be read is wrong, and does not stop the work on its test.
pub(super) struct StoredAnswers {
    name: Source,
    comparison: io::Result<Comparison<Stream<'static>>>,
}

impl StoredAnswers {
    /// Opens the test's answer file, if it has one.
    pub(super) fn beside(test: &Name, extension: Option<&str>, files: &mut AnswerFiles) -> Option<Self> {
        let name = files.find(&test.source.0, AnswerLocation::Beside, extension);
        let is_a_file = !test.source.is_stdin() && name.0 != test.source.0 && name.identity().is_some();
        is_a_file.then(|| Self::open(name, files))?
    }

    /// Opens this file, unless it is missing.
    pub(super) fn open(name: Source, files: &mut AnswerFiles) -> Option<Self> {
        match files.open(&name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            text => Some(Self { name, comparison: text.map(Comparison::of_file) }),
        }
    }

    pub(super) fn expect(&mut self, answers: &[u64]) {
        if let Ok(comparison) = &mut self.comparison
            && let Err(error) = answers.iter().try_for_each(|&answer| comparison.expect(answer))
        {
            self.comparison = Err(error);
        }
    }

    /// Gives the file's name and what is wrong with it, if anything is.
    pub(super) fn fault(self) -> Option<(Source, String)> {
        let fault = match self.comparison.and_then(Comparison::finish) {
            Ok(tally) => findings::differences(&tally).into_iter().next()?,
            Err(error) => format!("it cannot be read: {}", printable(error.to_string().as_bytes())),
        };
        Some((self.name, fault))
    }
}
