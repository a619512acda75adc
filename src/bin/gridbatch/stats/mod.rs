//! Sums up the fields of any number of cases, in constant memory.

mod batch;
mod histogram;

use std::sync::Arc;

use gridbatch::{
    Puzzle,
    internal::{Batch, BatchNeeds, Field, InputInfo},
};
use serde::Serialize;

pub(crate) use self::{batch::BatchSummary, histogram::Bin};
use self::{batch::HistogramPool, histogram::Histogram};

/// A printed histogram has at most this many bins.
pub(crate) const MAX_BINS: u64 = 16;

/// Sums up the selected cases of one puzzle.
#[derive(Default, Serialize)]
pub(crate) struct PuzzleSummary {
    pub(crate) puzzle: &'static str,
    pub(crate) files: u64,
    /// The count includes the bad cases.
    pub(crate) cases: u64,
    pub(crate) bad_cases: u64,
    pub(crate) bytes: u64,
    /// The fields describe the good cases. The list is empty if there is none.
    pub(crate) fields: Vec<FieldSummary>,
}

#[derive(Default, Serialize)]
pub(crate) struct FieldSummary {
    pub(crate) field: &'static str,
    pub(crate) least: u64,
    pub(crate) median: u64,
    pub(crate) median_is_exact: bool,
    pub(crate) greatest: u64,
    pub(crate) greatest_in: CaseRef,
    pub(crate) histogram: Vec<Bin>,
    pub(crate) histogram_is_exact: bool,
}

/// Names a case as records do.
#[derive(Default, Serialize)]
pub(crate) struct CaseRef {
    pub(crate) file: String,
    pub(crate) case: Option<u64>,
    pub(crate) offset: u64,
}

pub(crate) struct Summary {
    histograms: Arc<HistogramPool>,
    /// There is one summary for each of [`Puzzle::ALL`].
    summaries: Vec<PuzzleSummary>,
}

impl Summary {
    pub(crate) fn new() -> Self {
        let summary = |puzzle: &Puzzle| PuzzleSummary { puzzle: puzzle.name(), ..PuzzleSummary::default() };
        Self { histograms: Arc::default(), summaries: Puzzle::ALL.iter().map(summary).collect() }
    }

    pub(crate) fn needs() -> BatchNeeds {
        let fields = Field::all().filter(|field| ![Field::Answer, Field::Hash].contains(field));
        BatchNeeds { fields: fields.collect(), ..BatchNeeds::default() }
    }

    /// Returns the function that sums up each batch on the pool's threads.
    pub(crate) fn batch_summarizer(&self) -> impl Fn(&Batch) -> BatchSummary + use<> {
        let histograms = Arc::clone(&self.histograms);
        move |batch| histograms.add_batch(batch)
    }

    /// Adds the next batch. `number` gives the case number of a place in it.
    pub(crate) fn add(&mut self, info: &InputInfo, batch: BatchSummary, number: impl Fn(u64) -> Option<u64>) {
        let summary = self.summary(info.puzzle);
        summary.cases += batch.cases;
        summary.bad_cases += batch.bad_cases;
        summary.bytes += batch.bytes;
        for (index, maximum) in batch.maxima.into_iter().enumerate() {
            if summary.fields.get(index).is_none_or(|figures| maximum.value > figures.greatest) {
                summary.fields.resize_with(summary.fields.len().max(index + 1), FieldSummary::default);
                let (file, case) = (info.name.for_records().into(), number(maximum.place));
                let figures = &mut summary.fields[index];
                (figures.greatest, figures.greatest_in) =
                    (maximum.value, CaseRef { file, case, offset: maximum.offset });
            }
        }
    }

    pub(crate) fn count_file(&mut self, puzzle: Puzzle) {
        self.summary(puzzle).files += 1;
    }

    /// Returns a summary for each puzzle that had a file.
    pub(crate) fn finish(mut self) -> Vec<PuzzleSummary> {
        for (&puzzle, summary) in Puzzle::ALL.iter().zip(&mut self.summaries) {
            let fields = Field::numbers_of(puzzle).zip(self.histograms.merged(puzzle));
            summary
                .fields
                .iter_mut()
                .zip(fields)
                .for_each(|(figures, (field, histogram))| figures.complete(field, &histogram));
        }
        self.summaries.retain(|summary| summary.files > 0);
        self.summaries
    }

    fn summary(&mut self, puzzle: Puzzle) -> &mut PuzzleSummary {
        self.summaries
            .iter_mut()
            .find(|summary| summary.puzzle == puzzle.name())
            .expect("all puzzles are there")
    }
}

impl FieldSummary {
    fn complete(&mut self, field: Field, histogram: &Histogram) {
        (self.field, self.least, self.median, self.histogram) =
            (field.name(), histogram.least, histogram.median(), histogram.bins(MAX_BINS));
        (self.median_is_exact, self.histogram_is_exact) =
            (histogram.is_exact_at(self.median), histogram.is_exact_at(histogram.greatest));
    }
}
