//! Spells the right answer of a case as a line.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RightAnswer {
    Number(u64),
    /// This is the right answer for a bad case.
    Error,
}

impl RightAnswer {
    /// Parses an answer, but only in the one spelling that counts as right.
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let answer = str::from_utf8(line).ok()?.parse().map_or(Self::Error, Self::Number);
        (answer.spelled(&mut itoa::Buffer::new()).as_bytes() == line).then_some(answer)
    }

    #[inline]
    pub(super) fn spelled(self, digits: &mut itoa::Buffer) -> &str {
        self.number().map_or("error", |number| digits.format(number))
    }

    #[inline]
    pub(crate) fn number(self) -> Option<u64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

impl From<u64> for RightAnswer {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl fmt::Display for RightAnswer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.spelled(&mut itoa::Buffer::new()))
    }
}
