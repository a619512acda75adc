//! Opens one input: finds its puzzle, where its wanted cases start, and how to cut it.

use std::{
    io,
    sync::{Arc, Weak},
};

use super::{CaseSelector, CheckLevel, Error, InputInfo, Plan, columns::MAX_ROWS, events::InputEvent};
use crate::{
    compression::{Format, unsupported},
    input::{Block, Blocks, BufferPool, CaseLimit, Destination, Input, Name},
    parallel::{Sequencer, StepResult, Ticket},
    puzzles::{MAX_VOTING_BYTES, Puzzle, recognise},
};

const MIN_BLOCK_LEN: usize = 256 << 10;
const MAX_BLOCK_LEN: usize = 16 << 20;

/// Where all text is copied, a block is at most this long, so that its parts fit its slot.
const MAX_COPIED_BLOCK_LEN: usize = 2 << 20;

/// An input that hands out a job for each of its blocks.
pub(super) struct OpenInput<'a> {
    pub(super) info: Arc<InputInfo>,
    blocks: Blocks<'a>,
    /// The number of cases in the blocks so far.
    cases: Sequencer<u64>,
    failure: Option<Error>,
}

impl<'a> OpenInput<'a> {
    pub(super) fn new(
        input: Input<'a>,
        name: &Name,
        ordinal: u64,
        is_alone: bool,
        selector: CaseSelector,
        plan: &Plan,
        buffers: &BufferPool,
    ) -> io::Result<Self> {
        if let CheckLevel::Strict { dump } = plan.check {
            // A judge reads a test as it is stored. A dump is no test, and may be compressed.
            require_plain(if dump { input.content } else { input.format })?;
        }
        let mut input = input.into_text()?;
        let is_pipe = input.file.is_none() && !name.is_in_archive;
        let puzzle = plan.puzzle.unwrap_or_else(|| puzzle_of(&mut input, is_pipe, plan.limit));

        let span = match selector {
            CaseSelector::Holding(_) if !is_alone => {
                return Err(unsupported("--at takes one file, and this is one of several"));
            }
            // Any other input has been given to its shard as a whole.
            CaseSelector::Shard(shard) if is_alone && !name.is_in_archive => {
                Some(input.span_of_shard(shard)?)
            }
            CaseSelector::Holding(byte) => input.span_of_case(byte, plan.limit)?,
            _ => None,
        };
        let map = input.map(plan.access, plan.block_len);
        let block_len = plan.block_len.unwrap_or_else(|| match &map {
            Some(map) => {
                let len = span.as_ref().map_or(map.len(), |span| span.end - span.start);
                mapped_block_len(plan, len, input.head(MAX_VOTING_BYTES))
            }
            None => MAX_BLOCK_LEN,
        });
        let info = Arc::new(InputInfo {
            name: name.clone(),
            ordinal,
            puzzle,
            selector,
            is_alone,
            is_pipe,
            is_compressed: input.format != Format::Plain,
            has_checksum: input.has_checksum && span.is_none(),
            span: span.clone(),
            map: map.as_ref().map_or_else(Weak::new, Arc::downgrade),
            is_cancelled: false.into(),
        });
        let span = span.unwrap_or(0..u64::MAX);
        let blocks = match map {
            Some(map) => Blocks::of_map(map, span, block_len),
            None => Blocks::of_stream(input, span, block_len, plan.limit, buffers)?,
        };
        Ok(Self { info, blocks, cases: Sequencer::new(0), failure: None })
    }

    /// Reads the next block, unless the input has ended, failed or been cancelled.
    pub(super) fn next_job(&mut self, destination: Destination) -> Option<BlockJob> {
        if self.failure.is_some() || self.info.is_cancelled() {
            return None;
        }
        let block = self.blocks.next(destination).map_err(|error| self.fail(error.into())).ok()??;
        let before = CasesBefore::Pending(self.cases.next().run(|count| *count));
        let numbering = Numbering { before, own: Some(self.cases.next()) };
        Some(BlockJob { info: Arc::clone(&self.info), block, numbering })
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.failure = Some(error);
    }

    /// Whether this is a pipe that has failed or has given all its chosen cases. Its next read may never end, and later
    /// inputs should not wait for that. To find out, the reader waits for the blocks so far, which would slow down a
    /// pipe that is flowing; so it asks only after a short read, or where the chosen cases have an end.
    pub(super) fn would_hold_up_others(&mut self, has_run_dry: bool) -> bool {
        let InputInfo { is_pipe, is_alone, is_compressed, selector, .. } = &*self.info;
        *is_pipe
            && !is_alone
            && !is_compressed
            && (has_run_dry || selector.has_end())
            && self.cases.wait(|&cases| cases).is_none_or(|cases| selector.ends_within(cases))
    }

    /// The input's last event.
    pub(super) fn end<P>(mut self) -> InputEvent<P> {
        match self.failure {
            Some(error) => InputEvent::Failed(error),
            None => InputEvent::End(self.cases.next().run(|count| *count)),
        }
    }
}

/// One block, and all that its job needs of its input.
pub(super) struct BlockJob {
    pub(super) info: Arc<InputInfo>,
    pub(super) block: Block,
    pub(super) numbering: Numbering,
}

/// A block's two tickets for the count of cases: one to read the count, and one to add its own cases.
pub(super) struct Numbering {
    before: CasesBefore,
    own: Option<Ticket<u64>>,
}

enum CasesBefore {
    Pending(StepResult<u64>),
    Known(u64),
}

impl Numbering {
    /// Counts the block's own cases and adds them, unless that has been done.
    pub(super) fn add_once(&mut self, count_cases: impl FnOnce() -> u64) {
        if let Some(ticket) = self.own.take() {
            let cases = count_cases();
            drop(ticket.run(move |count| *count += cases));
        }
    }

    /// The number of cases before the block. This fails if an earlier block has failed.
    pub(super) async fn cases_before(&mut self) -> Result<u64, Error> {
        let count = match &mut self.before {
            CasesBefore::Pending(result) => result.await.map_err(|_| Error::skipped())?,
            CasesBefore::Known(count) => *count,
        };
        self.before = CasesBefore::Known(count);
        Ok(count)
    }
}

fn require_plain(format: Format) -> io::Result<()> {
    if format == Format::Plain {
        return Ok(());
    }
    let cause = format!("found {}, but the judge's form is plain ASCII", format.name());
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

/// Recognises the puzzle. That is the first case's, if the case is valid. Otherwise the lines at the start of the input
/// vote, and if none of them does, the rest of the first case.
fn puzzle_of(input: &mut Input, is_pipe: bool, limit: CaseLimit) -> Puzzle {
    let first = recognise(input.first_case(MAX_VOTING_BYTES));
    let settled = |input: &mut Input| {
        let case = input.first_case(MAX_VOTING_BYTES);
        first.filter(|puzzle| case.len() < MAX_VOTING_BYTES && puzzle.rules().parse(case).is_ok())
    };
    // A pipe may keep the rest back until it gets an answer. For a file the vote is quicker, and mostly the same.
    if is_pipe && let Some(puzzle) = settled(input) {
        return puzzle;
    }
    let vote = recognise(input.head(MAX_VOTING_BYTES));
    let by_the_rest = |input: &mut Input| match input.first_case(limit.0) {
        // A case past the limit is refused unread, so only the later cases need its vote.
        endless if endless.len() == limit.0 => {
            recognise(&endless[limit.0.saturating_sub(MAX_VOTING_BYTES)..])
        }
        case => recognise(case),
    };
    let vote = if vote == first { vote } else { settled(input).or(vote) };
    vote.or_else(|| by_the_rest(input)).unwrap_or(Puzzle::WITHOUT_VOTES)
}

/// A block of a map is long, because the case at each cut is read twice; but short enough that every thread gets several blocks,
/// and that a block's cases fit one batch.
fn mapped_block_len(plan: &Plan, len: u64, head: &[u8]) -> usize {
    let case_len = head.len() / (memchr::memchr_iter(b'$', head).count() + 1);
    // Shorter blocks let the threads finish together, and short cases make the cuts cheap.
    let blocks_each = if case_len < head.len() { 32 } else { 8 };
    let share = len as usize / (blocks_each * plan.pool.threads());
    let copies_all = plan.needs.text && plan.filter.conditions.is_empty();
    let longest = if copies_all { MAX_COPIED_BLOCK_LEN } else { MAX_BLOCK_LEN };
    1 << share.min(case_len * MAX_ROWS * 7 / 8).clamp(MIN_BLOCK_LEN, longest).ilog2()
}
