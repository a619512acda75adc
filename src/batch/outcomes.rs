//! What became of a stretch of cases.

use std::num::NonZero;

use super::{BadCase, Seen};

/// What became of one case.
pub(crate) struct Outcome<T> {
    /// From 1; `None` where the input is not read from its start.
    pub(crate) number: Option<NonZero<u64>>,
    pub(crate) offset: u64,
    pub(crate) result: Result<T, BadCase>,
}

/// Outcomes, kept in columns: the one thread that prints millions of answers then reads nothing else.
pub(crate) struct Batch<T> {
    /// Each outcome's number within the batch, and its offset.
    places: Vec<(u64, u64)>,
    good: Vec<T>,
    /// Each with its index in `places`.
    bad: Vec<(usize, BadCase)>,
    cases_before: Option<u64>,
    pub(super) seen: Seen,
}

impl<T> Batch<T> {
    pub(super) fn with_capacity(cases: usize) -> Self {
        let (places, good) = (Vec::with_capacity(cases), Vec::with_capacity(cases));
        Self { places, good, bad: Vec::new(), cases_before: None, seen: Seen::default() }
    }

    #[inline]
    pub(super) fn push(&mut self, offset: u64, result: Result<T, BadCase>) {
        match result {
            Ok(value) => self.good.push(value),
            Err(bad) => self.bad.push((self.places.len(), bad)),
        }
        self.seen.cases += 1;
        self.places.push((self.seen.cases, offset));
    }

    pub(super) fn number_from(&mut self, cases_before: Option<u64>) {
        self.cases_before = cases_before;
        for (index, bad) in &mut self.bad {
            bad.set_case(number(cases_before, self.places[*index].0));
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(crate) fn good(&self) -> &[T] {
        &self.good
    }

    pub(crate) fn bad_cases(&self) -> impl Iterator<Item = &BadCase> {
        self.bad.iter().map(|(_, bad)| bad)
    }

    pub(crate) fn end_before_first_bad(&mut self) {
        if let Some(&(index, _)) = self.bad.first() {
            self.places.truncate(index);
            self.good.truncate(index);
            self.bad.clear();
        }
    }

    pub(crate) fn into_outcomes(self) -> impl Iterator<Item = Outcome<T>> {
        let (mut good, mut bad) = (self.good.into_iter(), self.bad.into_iter().peekable());
        self.places.into_iter().enumerate().map_while(move |(index, (within, offset))| {
            let result = match bad.next_if(|(at, _)| *at == index) {
                Some((_, bad)) => Err(bad),
                None => Ok(good.next()?),
            };
            Some(Outcome { number: number(self.cases_before, within), offset, result })
        })
    }
}

fn number(cases_before: Option<u64>, within: u64) -> Option<NonZero<u64>> {
    NonZero::new(cases_before? + within)
}
