//! Opens one input: finds its puzzle, where its wanted cases start, and how to cut it.

use std::{
    io::{self, ErrorKind},
    path::PathBuf,
    sync::Arc,
};

use super::{
    CaseSelector, Check, InputInfo, Plan,
    columns::MOST_ROWS,
    events::{Resources, StopFlag},
};
use crate::{
    compression::{Format, refusal},
    input::{Block, Blocks, BufferPool, CaseLimit, Cut, Input, Name, Sources},
    parallel::{Turn, TurnResult, Turns},
    puzzles::{Puzzle, VOTING_BYTES, recognise},
};

const SHORTEST_BLOCK: usize = 256 << 10;
const LONGEST_BLOCK: usize = 16 << 20;

/// Where all text is copied, what a block gives must fit its slot.
const LONGEST_COPIED_BLOCK: usize = 2 << 20;

pub(super) struct Opener {
    /// The path, if only one was given.
    only_path: Option<PathBuf>,
    buffers: BufferPool,
}

pub(super) struct OpenInput<'a> {
    pub(super) info: Arc<InputInfo>,
    pub(super) stop: StopFlag,
    pub(super) resources: Resources,
    /// Whether a read may wait for another program.
    pub(super) is_pipe: bool,
    blocks: Blocks<'a>,
    /// How many cases the blocks so far hold.
    pub(super) cases: Turns<u64>,
}

/// One block, and all that its job needs of its input.
pub(super) struct BlockJob {
    pub(super) info: Arc<InputInfo>,
    pub(super) stop: StopFlag,
    pub(super) block: Block,
    pub(super) numbering: Numbering,
}

/// A block's two turns at the count of cases: one to read it, and one to add its own.
pub(super) struct Numbering {
    before: Result<u64, TurnResult<u64>>,
    own: Option<Turn<u64>>,
}

impl Numbering {
    /// Only the first call counts.
    pub(super) fn add(&mut self, cases: u64) {
        drop(self.own.take().map(|turn| turn.run(move |count| *count += cases)));
    }

    /// How many cases come before the block. `None` if an earlier block has ended the input.
    pub(super) async fn before(&mut self) -> Option<u64> {
        if let Err(result) = &mut self.before {
            self.before = Ok(result.await.ok()?);
        }
        self.before.as_ref().ok().copied()
    }
}

impl Iterator for OpenInput<'_> {
    type Item = io::Result<BlockJob>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = (!self.stop.is_set()).then(|| self.blocks.next())??;
        Some(block.map(|block| BlockJob {
            info: Arc::clone(&self.info),
            stop: self.stop.clone(),
            block,
            numbering: Numbering {
                before: Err(self.cases.next().run(|count| *count)),
                own: Some(self.cases.next()),
            },
        }))
    }
}

impl Opener {
    pub(super) fn new(sources: &Sources) -> Self {
        Self { only_path: sources.only_path().map(Into::into), buffers: BufferPool::default() }
    }

    /// `None` if no case of it is wanted.
    pub(super) fn open<'a>(
        &self,
        plan: &Plan,
        ordinal: u64,
        name: &Name,
        open: impl FnOnce() -> io::Result<Input<'a>>,
    ) -> io::Result<Option<OpenInput<'a>>> {
        let Some(selector) = plan.choice.selector.in_input(name) else { return Ok(None) };
        let input = open()?;
        if matches!(plan.check, Check::Strict { .. }) && input.format != Format::Plain {
            let cause = format!("found {}, but the judge's form is plain ASCII", input.format.name());
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
        let mut input = input.into_text()?;
        let is_pipe = input.file.is_none() && !name.is_in_archive;
        let puzzle = plan.puzzle.unwrap_or_else(|| puzzle_of(&mut input, is_pipe, plan.limit));

        let is_alone = self.only_path.as_ref() == Some(&name.source.0);
        let span = match selector {
            CaseSelector::Shard(_) | CaseSelector::Holding(_) if !is_alone => {
                return Err(refusal("--shard and --at take one file, and this is one of several"));
            }
            CaseSelector::Shard(shard) => Some(input.span_of_shard(shard)?),
            CaseSelector::Holding(byte) => input.span_of_case(byte, plan.limit)?,
            _ => None,
        };
        let (file, map) = (input.file.clone(), input.map(plan.access, plan.block_len));
        let block_len = plan.block_len.unwrap_or_else(|| match file.as_ref().filter(|_| map.is_some()) {
            Some(file) => {
                let len = span.as_ref().map_or(file.len(), |span| span.end - span.start);
                mapped_block_len(plan, len, input.head(VOTING_BYTES))
            }
            None => LONGEST_BLOCK,
        });
        let cut = Cut { span: span.clone().unwrap_or(0..u64::MAX), block_len, limit: plan.limit };
        let (is_compressed, has_checksum) =
            (input.format != Format::Plain, input.has_checksum && span.is_none());
        let name = name.clone();
        Ok(Some(OpenInput {
            info: Arc::new(InputInfo {
                name,
                ordinal,
                puzzle,
                selector,
                is_alone,
                span,
                is_compressed,
                has_checksum,
            }),
            stop: StopFlag::default(),
            is_pipe,
            blocks: input.into_blocks(map.clone(), cut, &self.buffers)?,
            resources: Resources { file: file.filter(|_| is_alone), map },
            cases: Turns::new(0),
        }))
    }
}

/// A first case that has voted and is valid settles it. Otherwise the head votes, and then the rest of that case.
fn puzzle_of(input: &mut Input, is_pipe: bool, limit: CaseLimit) -> Puzzle {
    let first = recognise(input.first_case(VOTING_BYTES));
    let settled = |input: &mut Input| {
        let case = input.first_case(VOTING_BYTES);
        first.filter(|puzzle| case.len() < VOTING_BYTES && puzzle.rules().parse(case).is_ok())
    };
    // A pipe may keep the rest back until it gets an answer. For a file the vote is quicker, and mostly the same.
    if is_pipe && let Some(puzzle) = settled(input) {
        return puzzle;
    }
    let vote = recognise(input.head(VOTING_BYTES));
    let by_the_rest = |input: &mut Input| match input.first_case(limit.0) {
        // It is refused unread, so only the later cases need its vote.
        endless if endless.len() == limit.0 => recognise(&endless[limit.0.saturating_sub(VOTING_BYTES)..]),
        case => recognise(case),
    };
    let vote = if vote == first { vote } else { settled(input).or(vote) };
    vote.or_else(|| by_the_rest(input)).unwrap_or(Puzzle::WITHOUT_VOTES)
}

/// Long, because the case at each cut is read twice; but short enough that every thread gets several blocks,
/// and that a block's cases fit one batch.
fn mapped_block_len(plan: &Plan, len: u64, head: &[u8]) -> usize {
    let case_len = head.len() / (memchr::memchr_iter(b'$', head).count() + 1);
    // More blocks end closer together, which is worth more cuts where cases are short.
    let blocks_each = if case_len < head.len() { 32 } else { 8 };
    let share = len as usize / (blocks_each * plan.pool.threads());
    let copies_all = plan.needs.text && plan.choice.conditions.is_empty();
    let longest = if copies_all { LONGEST_COPIED_BLOCK } else { LONGEST_BLOCK };
    1 << share.min(case_len * MOST_ROWS * 7 / 8).clamp(SHORTEST_BLOCK, longest).ilog2()
}
