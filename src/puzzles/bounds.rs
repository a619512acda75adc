//! Ranges for the fields of a case.

use std::ops::{Index, IndexMut, RangeInclusive};

use super::{Field, Rng, Size};

/// A range that includes both its ends. It is empty if `low` is above `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueRange {
    pub low: usize,
    pub high: usize,
}

impl ValueRange {
    pub(crate) const ANY: Self = Self::new(0, usize::MAX);

    pub(crate) const fn new(low: usize, high: usize) -> Self {
        Self { low, high }
    }

    pub(crate) const fn only(value: usize) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn is_single(self) -> bool {
        self.low == self.high
    }

    pub(crate) fn contains(self, value: usize) -> bool {
        self.gap(value) == 0
    }

    /// How far the value lies outside the range.
    pub(crate) fn gap(self, value: usize) -> usize {
        self.low.saturating_sub(value).max(value.saturating_sub(self.high))
    }

    pub(crate) fn raise_to(&mut self, low: usize) {
        self.low = self.low.max(low);
    }

    pub(crate) fn cap_at(&mut self, high: usize) {
        self.high = self.high.min(high);
    }

    pub(crate) fn draw(self, rng: &mut Rng) -> usize {
        rng.among(&(self.low..=self.high))
    }

    /// Returns the value if it is inside the range, and otherwise an inside value that is easy to reach. That is not
    /// always the nearest end, at which the cases would pile up.
    pub(crate) fn settle(self, value: usize, rng: &mut Rng) -> usize {
        match value {
            _ if value > self.high => self.draw(rng),
            _ if value < self.low => self.low + rng.below((self.low / 8).min((self.high - self.low) / 2) + 1),
            _ => value,
        }
    }
}

impl From<&RangeInclusive<usize>> for ValueRange {
    fn from(range: &RangeInclusive<usize>) -> Self {
        Self::new(*range.start(), *range.end())
    }
}

/// One value for each field that a case can be built to.
#[derive(Clone, Copy, Debug, Default)]
pub struct PerField<T> {
    pub answer: T,
    pub rows: T,
    pub cols: T,
    /// The puzzle's own counts, in the order of `Rules::counts`.
    pub counts: [T; 3],
}

pub(crate) type Bounds = PerField<ValueRange>;

impl Bounds {
    pub(crate) const ANY: Self = Self {
        answer: ValueRange::ANY,
        rows: ValueRange::ANY,
        cols: ValueRange::ANY,
        counts: [ValueRange::ANY; 3],
    };

    pub(crate) fn largest(&self) -> Size {
        Size { rows: self.rows.high, cols: self.cols.high }
    }

    pub(crate) fn is_empty(&self) -> bool {
        [self.answer, self.rows, self.cols].iter().chain(&self.counts).any(|range| range.is_empty())
    }
}

impl<T> Index<Field> for PerField<T> {
    type Output = T;

    fn index(&self, field: Field) -> &T {
        match field {
            Field::Answer => &self.answer,
            Field::Rows => &self.rows,
            Field::Cols => &self.cols,
            Field::Count(_, index) => &self.counts[index],
            Field::Bytes | Field::Hash => unreachable!("no case is built to its {field}"),
        }
    }
}

impl<T> IndexMut<Field> for PerField<T> {
    fn index_mut(&mut self, field: Field) -> &mut T {
        match field {
            Field::Answer => &mut self.answer,
            Field::Rows => &mut self.rows,
            Field::Cols => &mut self.cols,
            Field::Count(_, index) => &mut self.counts[index],
            Field::Bytes | Field::Hash => unreachable!("no case is built to its {field}"),
        }
    }
}
