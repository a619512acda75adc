//! Which cases of an input are wanted.

use std::{ops::RangeInclusive, str::FromStr, sync::Arc};

use super::Condition;
use crate::input::{Name, Shard};

/// The cases that a verb wants: those in the chosen places that meet the conditions.
#[derive(Clone, Default)]
pub struct CaseFilter {
    pub selector: CaseSelector,
    /// A case must meet all of these conditions.
    pub conditions: Vec<Condition>,
}

/// The cases that are looked at. Others are skipped unchecked.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library takes all cases"))]
pub enum CaseSelector {
    #[default]
    All,
    Numbers(Arc<CaseList>),
    /// The numbers for each input, by its name in records. An input that is not named is not read.
    #[cfg(feature = "cli")]
    NumbersOf(Arc<std::collections::HashMap<String, Arc<CaseList>>>),
    /// The case that holds this byte.
    Holding(u64),
    Shard(Shard),
}

impl CaseSelector {
    /// The selector for one input, unless none of its cases is wanted.
    pub(super) fn in_input(&self, _name: &Name) -> Option<Self> {
        match self {
            #[cfg(feature = "cli")]
            Self::NumbersOf(lists) => lists.get(&*_name.for_records()).cloned().map(Self::Numbers),
            _ => Some(self.clone()),
        }
    }

    pub(super) fn has_end(&self) -> bool {
        matches!(self, Self::Numbers(list) if list.next_from(u64::MAX).is_none())
    }

    /// Whether no number is chosen after this many cases.
    pub(super) fn ends_within(&self, cases: u64) -> bool {
        matches!(self, Self::Numbers(list) if list.next_from(cases + 1).is_none() && cases >= list.counts_to)
    }
}

/// Case numbers such as `5,9,10-20,100-`. Neither their order nor repeats matter.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library takes all cases"))]
pub struct CaseList {
    /// The ranges are sorted, and do not overlap.
    ranges: Vec<RangeInclusive<u64>>,
    /// The largest number that was written out.
    pub largest: u64,
    /// Whether the list was made from the records of one input, and so would choose the wrong cases of others.
    pub is_of_one_input: bool,
    /// Cases are counted at least up to this number, though they are not chosen.
    counts_to: u64,
}

#[cfg(feature = "cli")]
impl CaseList {
    pub fn single(number: u64) -> Self {
        Self::from_iter([number..=number])
    }

    /// The first case, of an input that is read far enough to tell whether it has another.
    pub fn first_of_several() -> Self {
        Self { counts_to: 2, ..Self::single(1) }
    }

    pub fn of_one_input(self) -> Self {
        Self { is_of_one_input: true, ..self }
    }
}

impl CaseList {
    /// The first number in the list from `number` on.
    pub(super) fn next_from(&self, number: u64) -> Option<u64> {
        let range = self.ranges.get(self.ranges.partition_point(|range| *range.end() < number))?;
        Some(number.max(*range.start()))
    }
}

impl FromStr for CaseList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        list.split(',').map(range).collect()
    }
}

impl FromIterator<RangeInclusive<u64>> for CaseList {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u64>>>(ranges: I) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        let written =
            ranges.iter().map(|range| if *range.end() == u64::MAX { range.start() } else { range.end() });
        let largest = written.max().copied().unwrap_or(0);
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.start() <= earlier.end();
            if overlaps {
                *earlier = *earlier.start()..=*earlier.end().max(later.end());
            }
            overlaps
        });
        Self { ranges, largest, is_of_one_input: false, counts_to: 0 }
    }
}

/// Parses a range of case numbers: `17`, `10-20` or `100-`.
pub fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let number = |text: &str| match text.trim().parse() {
        Ok(0) => Err("cases are numbered from 1"),
        Ok(number) => Ok(number),
        Err(_) => Err("expected numbers and ranges, such as 17 or 5,9,10-20,100-"),
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = number(first)?..=if last.trim().is_empty() { u64::MAX } else { number(last)? };
    if range.is_empty() {
        Err(format!("the range {}-{} runs backwards", range.start(), range.end()))
    } else {
        Ok(range)
    }
}
