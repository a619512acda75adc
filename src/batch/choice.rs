//! Which cases of an input are wanted.

use std::{ops::RangeInclusive, str::FromStr};

#[derive(Clone, Default)]
pub(crate) enum Choice {
    #[default]
    All,
    Numbers(CaseList),
    /// The case that holds this byte.
    Holding(u64),
}

/// Case numbers such as `5,9,10-20,100-`. Neither their order nor repeats matter.
#[derive(Clone, Debug)]
pub(crate) struct CaseList {
    /// Sorted, and apart from each other.
    ranges: Vec<RangeInclusive<u64>>,
    /// The largest number that was written out.
    pub(crate) largest: u64,
}

impl CaseList {
    pub(crate) fn single(number: u64) -> Self {
        Self { ranges: vec![number..=number], largest: number }
    }

    /// The first number in the list from `number` on.
    pub(super) fn next_from(&self, number: u64) -> Option<u64> {
        let range = self.ranges.get(self.ranges.partition_point(|range| *range.end() < number))?;
        Some(number.max(*range.start()))
    }

    /// `None` if the list runs to the end of the input.
    pub(super) fn last(&self) -> Option<u64> {
        self.ranges.last().map(|range| *range.end()).filter(|&last| last != u64::MAX)
    }
}

impl FromStr for CaseList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut largest = 0;
        let mut number = |text: &str| match text.trim().parse() {
            Ok(0) => Err("cases are numbered from 1".to_owned()),
            Ok(number) => {
                largest = largest.max(number);
                Ok(number)
            }
            Err(_) => Err("expected numbers and ranges, such as 17 or 5,9,10-20,100-".to_owned()),
        };
        let mut ranges = Vec::new();
        for part in list.split(',') {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let range = number(first)?..=if last.trim().is_empty() { u64::MAX } else { number(last)? };
            if range.is_empty() {
                return Err(format!("the range {part} runs backwards"));
            }
            ranges.push(range);
        }
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.start() <= earlier.end();
            if overlaps {
                *earlier = *earlier.start()..=*earlier.end().max(later.end());
            }
            overlaps
        });
        Ok(Self { ranges, largest })
    }
}
