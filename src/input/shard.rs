//! One of several equal byte ranges: of a file's text, or of many tests' stored bytes.

use std::{ops::Range, str::FromStr};

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Shards are numbered from 1.
    number: u64,
    of: u64,
}

impl Shard {
    #[cfg(feature = "cli")]
    pub fn is_first(self) -> bool {
        self.number == 1
    }

    pub(super) fn span(self, len: u64) -> Range<u64> {
        let cut = |shards: u64| (u128::from(len) * u128::from(shards) / u128::from(self.of)) as u64;
        cut(self.number - 1)..cut(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, of)| (number.parse(), of.parse())) {
            Some((Ok(number @ 1..), Ok(of))) if number <= of => Ok(Self { number, of }),
            _ => Err("expected I/N with I from 1 to N, such as 3/8"),
        }
    }
}
