//! A batch of cases as a program gets them, with their answers.

use gridbatch::internal::{Batch, Part};

use super::RightAnswer;

/// Holds the answers of a batch and, if the plan needs text, its cases in the judge's spelling.
pub(crate) struct CleanCases {
    /// The right answer of each case. A bad case has 0.
    pub(crate) answers: Vec<u64>,
    /// The indices of the bad cases. There are some only if the plan keeps going.
    pub(crate) bad: Vec<usize>,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl CleanCases {
    pub(crate) fn of(batch: &Batch) -> Self {
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        for row in batch.rows().take_while(|_| batch.has_text()) {
            row.write_clean(&mut text);
            ends.push(text.len());
        }
        let bad = batch.rows().take_while(|_| batch.has_bad_cases()).filter(|row| row.bad().is_some());
        Self { answers: batch.answers().to_vec(), bad: bad.map(|row| row.index).collect(), text, ends }
    }

    /// Yields each case's text, without a `$`, and its answer.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.texts().zip(self.answers.iter().copied())
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.text[start..end])
    }

    pub(crate) fn right_answers(&self) -> impl Iterator<Item = RightAnswer> {
        let is_bad = |place| self.bad.binary_search(&place).is_ok();
        (0..)
            .zip(&self.answers)
            .map(move |(place, &answer)| if is_bad(place) { RightAnswer::Error } else { answer.into() })
    }
}

impl Part for CleanCases {
    fn bytes(&self) -> usize {
        self.text.len() + self.answers.bytes() + self.bad.bytes() + self.ends.bytes()
    }
}
