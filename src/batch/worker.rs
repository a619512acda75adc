//! One thread's work: from a chunk to batches of outcomes.

use std::{
    io,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
};

use super::{
    BadCase, Batch, Choice, Plan, Task,
    cursor::Cursor,
    ordered::{Closed, Outbox, PARTS_IN_WINDOW, Work},
    task::perform,
};
use crate::{
    input::Chunk,
    puzzles::{Puzzle, Rules},
    text::count_lines,
};

const BATCH_CASES: usize = 16 << 10;
const BATCH_BYTES: usize = 256 << 10;
const BAD_CASE_BYTES: usize = 256;

/// How many outcomes a worker can send before the reader has come to its chunk.
pub(super) const CASES_IN_WINDOW: usize = BATCH_CASES * (PARTS_IN_WINDOW - 1);

pub(super) struct Job {
    chunk: io::Result<Chunk>,
    baton: Option<Baton>,
}

/// Passes the count of cases from chunk to chunk, for choosing by number. Counting runs in parallel; a worker
/// waits only for the sum.
struct Baton {
    from_previous: Option<Receiver<u64>>,
    to_next: SyncSender<u64>,
}

impl Baton {
    /// Adds this chunk's cases, and returns how many came before. `None` if an earlier chunk failed.
    fn pass(self, cases: u64) -> Option<u64> {
        let before = self.from_previous.map_or(Some(0), |previous| previous.recv().ok())?;
        let _ = self.to_next.send(before + cases);
        Some(before)
    }
}

pub(super) fn jobs<C>(chunks: C, choice: &Choice) -> impl Iterator<Item = Job> + use<C>
where
    C: Iterator<Item = io::Result<Chunk>>,
{
    let by_number = matches!(choice, Choice::Numbers(_));
    let mut previous = None;
    chunks.map(move |chunk| {
        let baton = by_number.then(|| {
            let (to_next, receiver) = sync_channel(1);
            Baton { from_previous: previous.replace(receiver), to_next }
        });
        Job { chunk, baton }
    })
}

pub(super) struct Worker<K> {
    task: K,
    rules: &'static dyn Rules,
    choice: Choice,
    strict: bool,
    numbered: bool,
}

impl<K: Task> Work for Worker<K> {
    type Job = Job;
    type Part = io::Result<Batch<K::Output>>;

    fn work(&mut self, Job { chunk, baton }: Job, send: Outbox<Self::Part>) -> Result<(), Closed> {
        let chunk = match chunk {
            Ok(chunk) => chunk,
            Err(error) => return send(Err(error)),
        };
        chunk.map_in();
        let mut cursor = Cursor::new(&chunk, self.rules, self.strict);
        let mut batch = Batch::with_capacity(0);
        let mut before = 0;
        if let (Some(baton), Choice::Numbers(list)) = (baton, &self.choice) {
            let mut counter = cursor.clone();
            let cases = counter.by_ref().count() as u64;
            before = baton.pass(cases).ok_or(Closed)?;
            if list.next_from(before + 1).is_none_or(|next| next > before + cases) {
                (cursor, batch.seen.cases) = (counter, cases);
            }
        }
        self.walk(&chunk, &mut cursor, before, &mut batch, send)?;

        let read_to = cursor.at;
        batch.seen.offset = chunk.offset + chunk.range.end as u64;
        chunk.release(read_to);
        send(Ok(batch))
    }
}

impl<K: Task> Worker<K> {
    pub(super) fn new(task: K, puzzle: Puzzle, plan: &Plan, numbered: bool) -> Self {
        Self { task, rules: puzzle.rules(), choice: plan.choice.clone(), strict: plan.strict, numbered }
    }

    /// Does the chosen cases and sends the full batches. `number` cases come before the cursor.
    fn walk(
        &mut self,
        chunk: &Chunk,
        cursor: &mut Cursor,
        mut number: u64,
        batch: &mut Batch<K::Output>,
        send: Outbox<io::Result<Batch<K::Output>>>,
    ) -> Result<(), Closed> {
        let mut lines = LineCounter { chunk, known: None };
        let mut weight = 0;
        loop {
            number += 1;
            let (start, offset) = (cursor.at, chunk.offset + cursor.at as u64);
            let chosen = match &self.choice {
                Choice::All => true,
                Choice::Numbers(list) => list.next_from(number) == Some(number),
                Choice::Holding(byte) => byte.checked_sub(offset).is_some_and(|into| {
                    cursor
                        .clone()
                        .next()
                        .is_some_and(|piece| into < piece.len() as u64 || piece.is_past_limit())
                }),
            };

            let result = if chosen && let Some(output) = cursor.clean(|rest| self.task.clean(rest)) {
                Ok(output)
            } else {
                let Some(piece) = cursor.next() else { return Ok(()) };
                if !chosen {
                    batch.seen.cases += 1;
                    continue;
                }
                match perform(&mut self.task, &piece) {
                    Ok(parsed) => {
                        batch.seen.titles |= parsed.skipped.title;
                        batch.seen.open_end |= piece.closer.is_empty() && !cursor.no_dollars && offset > 0;
                        Ok(parsed.case)
                    }
                    Err(fault) => {
                        let lines_before = self.numbered.then(|| lines.before(start));
                        Err(BadCase::new(fault, &chunk.text()[start..cursor.at], offset, lines_before))
                    }
                }
            };

            weight += result.as_ref().map_or(BAD_CASE_BYTES, K::weight);
            batch.push(offset, result);
            if batch.len() == BATCH_CASES || weight >= BATCH_BYTES {
                batch.seen.offset = offset;
                send(Ok(std::mem::replace(batch, Batch::with_capacity(batch.len()))))?;
                weight = 0;
            }
        }
    }
}

/// Line numbers are worked out only for faults, each from the one before.
struct LineCounter<'a> {
    chunk: &'a Chunk,
    known: Option<(usize, u64)>,
}

impl LineCounter<'_> {
    fn before(&mut self, at: usize) -> u64 {
        let lines = match self.known {
            Some((known, lines)) => lines + count_lines(&self.chunk.text()[known..at]),
            None => self.chunk.lines_before(at),
        };
        self.known = Some((at, lines));
        lines
    }
}
