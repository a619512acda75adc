//! Makes the cases of a dump in parallel.

use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use super::{GenSpec, Refusal};
use crate::{
    parallel::{Pool, Window},
    puzzles::Form,
};

/// About how many cells one job makes.
const CELLS_PER_JOB: usize = 1 << 20;
/// From this many cells in a case on, memory matters more than jobs that run ahead.
const LARGE_CASE_CELLS: usize = 4 << 20;
/// A case that needs a search is assumed to cost as much as this many plain ones.
const SEARCH_COST: usize = 256;

/// The size of a dump, in cases or in bytes.
#[derive(Clone, Copy)]
pub enum DumpSize {
    Cases(u64),
    /// The dump ends with the case that reaches this size.
    Bytes(u64),
}

/// Which cases a dump has, counted from 0.
pub struct CaseRanges {
    /// The ranges of case indices, which are sorted and do not overlap.
    ranges: Vec<Range<u64>>,
    /// The first index of an open range, and the size in bytes at which the dump ends in it.
    open: Option<(u64, u64)>,
}

impl CaseRanges {
    /// Selects the cases with these numbers, which count from 1. The size ends only an open range.
    pub fn new(mut numbers: Vec<RangeInclusive<u64>>, size: DumpSize) -> Self {
        numbers.sort_by_key(|range| *range.start());
        let mut ranges = Vec::<Range<u64>>::new();
        for range in numbers {
            let first = (range.start() - 1).max(ranges.last().map_or(0, |before| before.end));
            if *range.end() < u64::MAX {
                ranges.push(first..first.max(*range.end()));
                continue;
            }
            let (count, open) = match size {
                DumpSize::Cases(count) => (count.saturating_sub(Self::len(&ranges)), None),
                DumpSize::Bytes(size) => (u64::MAX, Some((first, size))),
            };
            ranges.push(first..first.saturating_add(count));
            return Self { ranges, open };
        }
        Self { ranges, open: None }
    }

    pub fn first(size: DumpSize) -> Self {
        Self::new(vec![1..=u64::MAX], size)
    }

    /// The size of the whole dump.
    pub fn size(&self) -> DumpSize {
        self.open.map_or_else(|| DumpSize::Cases(Self::len(&self.ranges)), |(_, size)| DumpSize::Bytes(size))
    }

    fn len(ranges: &[Range<u64>]) -> u64 {
        ranges.iter().map(|range| range.end - range.start).sum()
    }
}

/// The text of consecutive cases, each with its `$` line.
#[derive(Default)]
pub struct GeneratedCases {
    pub text: Vec<u8>,
    ends: Vec<usize>,
    first: u64,
    /// Why the case after these could not be made. It matters only if the dump reaches that case.
    refusal: Option<Refusal>,
}

impl GeneratedCases {
    pub fn cases(&self) -> usize {
        self.ends.len()
    }

    fn end_with_case_reaching(&mut self, len: u64) {
        self.ends.truncate(self.ends.partition_point(|&end| (end as u64) < len) + usize::from(len > 0));
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }
}

impl GenSpec {
    /// Hands the dump to `write`, in order, as far as its cases can be made.
    pub fn generate<E: From<Refusal>>(
        &self,
        cases: &CaseRanges,
        pool: &Pool,
        mut write: impl FnMut(&GeneratedCases) -> Result<(), E>,
    ) -> Result<(), E> {
        let (spec, per_job) = (Arc::new(self.clone()), self.cases_per_job());
        let jobs = cases.ranges.iter().flat_map(|range| {
            range
                .clone()
                .step_by(per_job)
                .map(|first| first..range.end.min(first.saturating_add(per_job as u64)))
        });
        // A running job holds its case twice, as cells and as text. So this keeps large cases to two for each thread, one
        // that waits, and one that is being written.
        let max_jobs = if self.max_cells() >= LARGE_CASE_CELLS { pool.threads() + 1 } else { usize::MAX };
        let mut jobs = jobs.enumerate();
        let (open_from, mut room) = cases.open.unwrap_or((u64::MAX, u64::MAX));
        // Fresh memory costs more than filling it, so what has been written is used again.
        let (mut window, mut written) = (Window::new(pool), None);
        loop {
            let next = jobs.by_ref().find_map(|(earlier_jobs, indices)| {
                let (spec, old) = (Arc::clone(&spec), written.take().unwrap_or_default());
                let oldest = window.push(move || spec.make(indices, old));
                oldest.or_else(|| if earlier_jobs >= max_jobs { window.next() } else { None })
            });
            let Some(mut generated) = next.or_else(|| window.next()) else { return Ok(()) };
            let is_open = generated.first >= open_from;
            if is_open {
                generated.end_with_case_reaching(room);
            }
            room = room.saturating_sub(generated.text.len() as u64);
            write(&generated)?;
            match generated.refusal {
                _ if is_open && room == 0 => return Ok(()),
                Some(refusal) => return Err(refusal.into()),
                None => written = Some(generated),
            }
        }
    }

    /// An estimate of the cells in the largest case.
    fn max_cells(&self) -> usize {
        // A large count or answer needs a case of at least that many cells or lines, whatever its first sides are.
        let asked = |&field| {
            if self.subtask.is_closed(field) { self.tight[field].high } else { self.tight[field].low }
        };
        let max_asked = self.subtask.fields.iter().map(asked).max().unwrap_or(0);
        (self.sides[0].high * self.sides[1].high).max(max_asked.saturating_mul(4))
    }

    fn cases_per_job(&self) -> usize {
        let cost = if self.subtask.needs_solving() { SEARCH_COST } else { 1 };
        (CELLS_PER_JOB / cost / self.max_cells()).clamp(1, 4096 / cost)
    }

    fn make(&self, indices: Range<u64>, mut generated: GeneratedCases) -> GeneratedCases {
        generated.text.clear();
        generated.ends.clear();
        generated.first = indices.start;
        let mut solver = None;
        for index in indices {
            match self.case(index, &mut solver) {
                Ok(case) => case.write(&mut generated.text),
                Err(refusal) => {
                    generated.refusal = Some(Refusal(format!("case {}: {refusal}", index + 1)));
                    break;
                }
            }
            generated.text.extend_from_slice(Form::Dump.terminator());
            generated.ends.push(generated.text.len());
        }
        generated
    }
}
