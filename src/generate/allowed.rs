//! What the conditions on one field allow.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::puzzles::{Condition, ValueRange};

#[derive(Clone, Debug, Default)]
pub(super) struct AllowedValues {
    low: Option<usize>,
    high: Option<usize>,
    /// The values that `!=` conditions exclude, in rising order.
    excluded: Vec<usize>,
    is_none: bool,
}

impl AllowedValues {
    /// Takes away the values that a plain comparison rules out.
    pub(super) fn narrow(&mut self, condition: &Condition) {
        // No case comes near so large a value, and there must be room for one more.
        let value = condition.value().min(usize::MAX as u128 - 2) as usize;
        let step = usize::from(!condition.accepts(Equal));
        if !condition.accepts(Less) {
            self.low = self.low.max(Some(value + step));
        }
        if !condition.accepts(Greater) {
            self.is_none |= value < step;
            self.high = Some(value.saturating_sub(step).min(self.high.unwrap_or(usize::MAX)));
        }
        if let (true, true, Err(at)) =
            (condition.accepts(Less), condition.accepts(Greater), self.excluded.binary_search(&value))
        {
            self.excluded.insert(at, value);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_none || self.range_or(ValueRange::ANY).is_empty()
    }

    /// Whether the conditions give both a lower and an upper end.
    pub(super) fn is_closed(&self) -> bool {
        self.low.is_some() && self.high.is_some()
    }

    pub(super) fn is_excluded(&self, value: usize) -> bool {
        self.excluded.contains(&value)
    }

    /// The range from the least allowed value to the greatest. An end that no condition gives comes from `usual`, as
    /// far as the other end permits.
    pub(super) fn range_or(&self, usual: ValueRange) -> ValueRange {
        let given = self
            .without_excluded_ends(ValueRange::new(self.low.unwrap_or(0), self.high.unwrap_or(usize::MAX)));
        let low = self.low.map_or(usual.low.min(given.high), |_| given.low);
        let high = self.high.map_or(usual.high.max(given.low), |_| given.high);
        self.without_excluded_ends(ValueRange::new(low, high))
    }

    /// Shrinks the range until neither of its ends is an excluded value.
    pub(super) fn without_excluded_ends(&self, mut range: ValueRange) -> ValueRange {
        while self.is_excluded(range.low) {
            range.low += 1;
        }
        while !range.is_empty() && self.is_excluded(range.high) {
            range.high -= 1;
        }
        range
    }

    /// Returns an allowed value of the range, which must have at least one. `choose` gets the number of such values,
    /// and returns the index of one.
    pub(super) fn pick(&self, range: ValueRange, choose: impl FnOnce(usize) -> usize) -> usize {
        let excluded = self.excluded.iter().filter(|&&skipped| range.contains(skipped));
        let nth = choose(range.high - range.low + 1 - excluded.clone().count());
        excluded.fold(range.low + nth, |value, &skipped| value + usize::from(skipped <= value))
    }
}
