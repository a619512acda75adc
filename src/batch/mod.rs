//! Works through an input's cases in parallel, and hands the results on in order.

mod bad_case;
mod choice;
mod cursor;
mod generate;
pub(crate) mod ordered;
mod outcomes;
mod strict;
mod task;
#[cfg(test)]
mod tests;
mod worker;

use std::{io, num::NonZero, sync::Arc};

pub use self::bad_case::BadCase;
pub(crate) use self::{
    choice::{CaseList, Choice},
    generate::{Amount, Recipe},
    outcomes::{Batch, Outcome},
    strict::{Strict, Tidy},
    task::{Parse, Task, Verbatim, solve_one},
};
use self::{ordered::Ordered, worker::Worker};
use crate::{
    input::{Input, Whole},
    puzzles::{Puzzle, VOTING_BYTES, recognise},
};

#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// `None` recognises it from the text.
    pub(crate) puzzle: Option<Puzzle>,
    /// `None` takes all cores.
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) choice: Choice,
    /// Takes blanks after the last `$` for a case, and duels back to back for one.
    pub(crate) strict: bool,
    /// `None` suits it to the input.
    pub(crate) chunk_len: Option<usize>,
}

/// What a run has seen so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    /// Also those that were not chosen.
    pub(crate) cases: u64,
    /// How far into the text the run has come.
    pub(crate) offset: u64,
    pub(crate) titles: bool,
    /// The last case has no `$`, though others have.
    pub(crate) open_end: bool,
    /// The run stopped before the end of an archive, where its checksum is.
    pub(crate) unverified: bool,
}

/// An iterator over batches of outcomes. Dropping it stops the workers.
pub(crate) struct Run<T> {
    pub(crate) puzzle: Puzzle,
    pub(crate) seen: Seen,
    batches: Option<Ordered<io::Result<Batch<T>>>>,
    choice: Choice,
    numbered: bool,
    is_archive: bool,
    /// A small archive is read past the last chosen case, for its checksum.
    reads_to_end: bool,
    whole: Option<Arc<Whole>>,
}

impl<T: Send + 'static> Run<T> {
    /// `task` makes each worker's task, once the puzzle is known.
    pub(crate) fn start<K>(mut input: Input, plan: &Plan, task: impl Fn(Puzzle) -> K) -> io::Result<Self>
    where
        K: Task<Output = T>,
    {
        let is_archive = input.packing.is_archive();
        let reads_to_end = is_archive && input.head(VOTING_BYTES).len() < VOTING_BYTES;
        let puzzle = plan.puzzle.unwrap_or_else(|| {
            let vote = recognise(input.head(VOTING_BYTES));
            vote.or_else(|| recognise(input.first_case())).unwrap_or(Puzzle::WITHOUT_VOTES)
        });
        if let Choice::Holding(offset) = plan.choice {
            input.narrow_to(offset);
        }
        let (numbered, whole) = (!input.is_narrowed(), input.whole().cloned());
        let seen = Seen { offset: input.span.start, ..Seen::default() };

        let threads = ordered::threads(plan.threads);
        let on_this_thread = plan.chunk_len.is_none() && input.is_small();
        let chunk_len = plan.chunk_len.unwrap_or_else(|| chunk_len(&mut input, threads));
        let jobs = worker::jobs(input.into_chunks(chunk_len)?, &plan.choice);
        let worker = || Worker::new(task(puzzle), puzzle, plan, numbered);
        let batches = if on_this_thread {
            Ordered::at_once(jobs, worker())
        } else {
            Ordered::spawn(jobs, threads, worker)?
        };
        let (batches, choice) = (Some(batches), plan.choice.clone());
        Ok(Self { puzzle, seen, batches, choice, numbered, is_archive, reads_to_end, whole })
    }

    fn merge(&mut self, mut batch: Batch<T>) -> io::Result<Batch<T>> {
        batch.number_from(self.numbered.then_some(self.seen.cases));
        let seen = batch.seen;
        if let Some(whole) = &self.whole {
            // Workers release their own chunks. This catches the pages that the kernel mapped beside those.
            whole.release_behind(self.seen.offset as usize..seen.offset as usize);
            if batch.bad_cases().next().is_some() {
                whole.check_len()?;
            }
        }
        self.seen = Seen {
            cases: self.seen.cases + seen.cases,
            offset: self.seen.offset.max(seen.offset),
            titles: self.seen.titles | seen.titles,
            open_end: self.seen.open_end | seen.open_end,
            unverified: false,
        };
        let last_chosen = match &self.choice {
            Choice::All => false,
            Choice::Numbers(list) => self.numbered && list.last().is_some_and(|last| self.seen.cases >= last),
            Choice::Holding(_) => !batch.is_empty(),
        };
        if last_chosen && !self.reads_to_end {
            (self.batches, self.seen.unverified) = (None, self.is_archive);
        }
        Ok(batch)
    }
}

impl<T: Send + 'static> Iterator for Run<T> {
    type Item = io::Result<Batch<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let merged = self.batches.as_mut()?.next()?.and_then(|batch| self.merge(batch));
        if merged.is_err() {
            self.batches = None;
        }
        Some(merged)
    }
}

/// Long, because the case at each cut is read twice; but short enough that every thread gets several chunks,
/// and that a chunk's outcomes fit its place in the window.
fn chunk_len(input: &mut Input, threads: usize) -> usize {
    const SHORTEST: usize = 256 << 10;
    const LONGEST: usize = 16 << 20;
    let Some(len) = input.whole().and(input.stored_len) else { return LONGEST };
    let head = input.head(VOTING_BYTES);
    let case_len = head.len() / (memchr::memchr_iter(b'$', head).count() + 1);
    let share = (input.span.end.min(len) - input.span.start) as usize / (8 * threads);
    1 << share.min(case_len * worker::CASES_IN_WINDOW).clamp(SHORTEST, LONGEST).ilog2()
}
