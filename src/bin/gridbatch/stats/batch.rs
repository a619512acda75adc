//! Adds each batch to a set of histograms, on the pool's threads. The caller gets only what depends on order.

use std::sync::Mutex;

use gridbatch::{
    Puzzle,
    internal::{Batch, Field, Part, lock},
};

use super::histogram::Histogram;

/// A set of histograms that is not in use waits here, so there are never more sets than threads.
#[derive(Default)]
pub(super) struct HistogramPool(Mutex<Vec<(Puzzle, Vec<Histogram>)>>);

pub(crate) struct BatchSummary {
    pub(super) cases: u64,
    pub(super) bad_cases: u64,
    pub(super) bytes: u64,
    /// There is a maximum for each field, unless the batch has no good case.
    pub(super) maxima: Vec<Maximum>,
}

/// A `Maximum` names the first row that has a field's greatest value.
pub(super) struct Maximum {
    pub(super) value: u64,
    pub(super) place: u64,
    pub(super) offset: u64,
}

impl Part for BatchSummary {}

impl HistogramPool {
    pub(super) fn add_batch(&self, batch: &Batch) -> BatchSummary {
        let (puzzle, cases) = (batch.info.puzzle, batch.answers().len());
        let good: Option<Vec<_>> = batch
            .has_bad_cases()
            .then(|| batch.rows().filter(|row| row.bad().is_none()).map(|row| row.index).collect());
        let mut set = self.take(puzzle);
        let mut maxima = Vec::new();
        for (field, histogram) in Field::numbers_of(puzzle).zip(&mut set) {
            let column = batch.column(field).expect("the plan has every number");
            let good_values: Option<Vec<_>> =
                good.as_ref().map(|rows| rows.iter().map(|&row| column[row]).collect());
            let values = good_values.as_deref().unwrap_or(column);
            let (least, value) =
                values.iter().fold((u64::MAX, 0), |(min, max), &value| (min.min(value), max.max(value)));
            let Some(first) = values.iter().position(|&found| found == value) else { break };
            histogram.add(values, least, value);
            let row = batch.row(good.as_ref().map_or(first, |rows| rows[first]));
            maxima.push(Maximum { value, place: row.place, offset: row.offset });
        }
        lock(&self.0).push((puzzle, set));
        let bytes = batch.column(Field::Bytes).unwrap_or_default().iter().sum();
        BatchSummary {
            cases: cases as u64,
            bad_cases: good.map_or(0, |good| cases - good.len()) as u64,
            bytes,
            maxima,
        }
    }

    fn take(&self, puzzle: Puzzle) -> Vec<Histogram> {
        let mut sets = lock(&self.0);
        match sets.iter().position(|(of, _)| *of == puzzle) {
            Some(free) => sets.swap_remove(free).1,
            None => vec![Histogram::default(); Field::numbers_of(puzzle).count()],
        }
    }

    /// Returns a histogram for each of the puzzle's fields. Call it once all batches have been added.
    pub(super) fn merged(&self, puzzle: Puzzle) -> Vec<Histogram> {
        let mut all = self.take(puzzle);
        for (_, set) in lock(&self.0).iter().filter(|(of, _)| *of == puzzle) {
            all.iter_mut().zip(set).for_each(|(sum, histogram)| sum.merge(histogram));
        }
        all
    }
}
