//! Counts what a comparison has found.

use std::io;

use super::{Cause, MAX_EXAMPLES, Mismatches, RightAnswer};
use crate::judge::Failure;

pub(crate) struct Difference {
    pub(crate) case: u64,
    pub(crate) expected: RightAnswer,
    /// This text is safe to print. It is empty for a blank line.
    pub(crate) got: String,
}

impl Difference {
    /// Returns what was found, for a report that people read.
    pub(crate) fn got_in_words(&self) -> &str {
        if self.got.is_empty() { "a blank line" } else { &self.got }
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) cases: u64,
    /// A program was not given this many bad cases. They have numbers, but are not among the `cases`.
    pub(in crate::judge) left_out: u64,
    pub(crate) differing: u64,
    pub(crate) examples: Vec<Difference>,
    /// This many cases come after the output's end.
    pub(crate) missing: u64,
    pub(crate) first_missing: Option<u64>,
    /// This many lines, not counting blank ones, come after the last case.
    pub(crate) extra: u64,
    /// The output was too long to be read to its end.
    pub(crate) flooded: bool,
    pub(crate) cause: Option<Cause>,
    /// The output starts with a byte order mark.
    pub(crate) has_bom: bool,
    /// The mismatches are kept only if all of them are wanted.
    pub(crate) mismatches: Option<Mismatches>,
}

impl Tally {
    pub(in crate::judge) fn new(keeps_mismatches: bool) -> Self {
        Self { mismatches: keeps_mismatches.then(Mismatches::new), ..Self::default() }
    }

    pub(crate) fn agrees(&self) -> bool {
        self.differing + self.missing + self.extra == 0
    }

    /// Returns the number of the latest case.
    pub(super) fn latest_case(&self) -> u64 {
        self.cases + self.left_out
    }

    /// Counts the latest case as wrong.
    pub(in crate::judge) fn add_difference(
        &mut self,
        failure: Failure,
        expected: RightAnswer,
        got: impl Fn() -> String,
    ) -> io::Result<()> {
        self.differing += 1;
        if self.examples.len() < MAX_EXAMPLES {
            self.examples.push(Difference { case: self.latest_case(), expected, got: got() });
        }
        let has_answer = failure != Failure::TooFewAnswers;
        self.keep(failure, Some(expected), || has_answer.then(got))
    }

    /// Keeps a mismatch, if they are wanted. One with a right answer is of the latest case.
    pub(in crate::judge) fn keep(
        &mut self,
        failure: Failure,
        expected: Option<RightAnswer>,
        got: impl FnOnce() -> Option<String>,
    ) -> io::Result<()> {
        let case = expected.map(|expected| (self.latest_case(), expected));
        self.mismatches.as_mut().map_or(Ok(()), |mismatches| mismatches.push(failure, case, got()))
    }

    /// Returns the first case without a right answer.
    pub(crate) fn first_wrong(&self) -> Option<u64> {
        self.examples.first().map(|difference| difference.case).or(self.first_missing)
    }
}
