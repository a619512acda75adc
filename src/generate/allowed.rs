//! What the conditions on one field allow.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::puzzles::{Condition, Span};

#[derive(Clone, Debug, Default)]
pub(super) struct Allowed {
    least: Option<usize>,
    most: Option<usize>,
    /// Left out by `!=`, in order.
    holes: Vec<usize>,
    is_none: bool,
}

impl Allowed {
    pub(super) fn narrow(&mut self, condition: &Condition) {
        // No case comes near so large a value, and there must be room for one more.
        let value = condition.value().min(usize::MAX as u128 - 2) as usize;
        let step = usize::from(!condition.accepts(Equal));
        if !condition.accepts(Less) {
            self.least = self.least.max(Some(value + step));
        }
        if !condition.accepts(Greater) {
            self.is_none |= value < step;
            self.most = Some(value.saturating_sub(step).min(self.most.unwrap_or(usize::MAX)));
        }
        if let (true, true, Err(at)) =
            (condition.accepts(Less), condition.accepts(Greater), self.holes.binary_search(&value))
        {
            self.holes.insert(at, value);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_none || self.span_or(Span::ANY).is_empty()
    }

    /// Whether both ends are given.
    pub(super) fn is_closed(&self) -> bool {
        self.least.is_some() && self.most.is_some()
    }

    pub(super) fn is_hole(&self, value: usize) -> bool {
        self.holes.contains(&value)
    }

    /// From the least value to the greatest. An end that is not given is the usual one, as far as the other lets it.
    pub(super) fn span_or(&self, usual: Span) -> Span {
        let given = self.without_holes(Span::new(self.least.unwrap_or(0), self.most.unwrap_or(usize::MAX)));
        let least = self.least.map_or(usual.least.min(given.most), |_| given.least);
        let most = self.most.map_or(usual.most.max(given.least), |_| given.most);
        self.without_holes(Span::new(least, most))
    }

    /// The span, less the holes at its ends.
    pub(super) fn without_holes(&self, mut span: Span) -> Span {
        while self.is_hole(span.least) {
            span.least += 1;
        }
        while !span.is_empty() && self.is_hole(span.most) {
            span.most -= 1;
        }
        span
    }

    /// One of the span's values, which `choose` picks by its place among so many. The span has one at least.
    pub(super) fn pick(&self, span: Span, choose: impl FnOnce(usize) -> usize) -> usize {
        let holes = self.holes.iter().filter(|&&hole| span.contains(hole));
        let nth = choose(span.most - span.least + 1 - holes.clone().count());
        holes.fold(span.least + nth, |value, &hole| value + usize::from(hole <= value))
    }
}
