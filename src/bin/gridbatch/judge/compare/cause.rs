//! Looks for one cause of all the differences, in constant memory. All before the first difference is known to agree.

use xxhash_rust::xxh3::Xxh3Default;

use super::answer::RightAnswer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The numbers are right, and in order, but not one to a line.
    Layout,
    /// With one more line, all would be right.
    MissingLine,
    /// With one line fewer, all would be right.
    ExtraLine,
}

#[derive(Default)]
pub(super) struct CauseFinder {
    expected: WordHasher,
    got: WordHasher,
    /// This is the latest pair of lines.
    last: Option<LinePair>,
    pairs: u64,
    /// Some line was not the next case's answer.
    rules_out_missing_line: bool,
    /// Some line was not the previous case's answer.
    rules_out_extra_line: bool,
}

/// Holds a right answer, unless the cases are over, and the line in its place, if that could be an answer.
#[derive(Clone, Copy)]
pub(super) struct LinePair {
    pub(super) expected: Option<RightAnswer>,
    pub(super) got: Option<RightAnswer>,
    /// The line is blank, or there is none.
    pub(super) is_empty: bool,
}

impl CauseFinder {
    /// Takes the output's text, in parts of any length.
    pub(super) fn read(&mut self, text: &[u8]) {
        self.got.push(text);
    }

    /// Forgets a line that has turned out to be right.
    pub(super) fn clear(&mut self) {
        self.got = WordHasher::default();
    }

    pub(super) fn compare(&mut self, pair: LinePair) {
        if let Some(expected) = pair.expected {
            self.expected.push(expected.spelled(&mut itoa::Buffer::new()).as_bytes());
            self.expected.push(b"\n");
        }
        self.pairs += 1;
        if let Some(last) = self.last.replace(pair) {
            self.rules_out_missing_line |= pair.expected.is_none() || last.got != pair.expected;
            self.rules_out_extra_line |= pair.got.is_none() || pair.got != last.expected;
        }
    }

    /// Returns the cause. Call it only for an output in which some line differs.
    pub(super) fn cause(mut self) -> Option<Cause> {
        self.got.push(b"\n");
        match self.last? {
            _ if self.got.hash.digest128() == self.expected.hash.digest128() => Some(Cause::Layout),
            LinePair { is_empty: true, .. } if self.pairs > 1 && !self.rules_out_missing_line => {
                Some(Cause::MissingLine)
            }
            LinePair { expected: None, .. } if !self.rules_out_extra_line => Some(Cause::ExtraLine),
            _ => None,
        }
    }
}

/// Hashes a text so that every run of white space counts the same.
#[derive(Default)]
struct WordHasher {
    hash: Xxh3Default,
    is_in_word: bool,
}

impl WordHasher {
    fn push(&mut self, text: &[u8]) {
        for (index, word) in text.split(u8::is_ascii_whitespace).enumerate() {
            if index > 0 && std::mem::take(&mut self.is_in_word) {
                self.hash.update(b" ");
            }
            self.hash.update(word);
            self.is_in_word |= !word.is_empty();
        }
    }
}
