//! Turns what the sources find into jobs: the blocks of a large input, or several small inputs at once.

use std::{
    io::{self, ErrorKind},
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use super::{
    CaseSelector, Check, InputInfo, Plan,
    count::{Count, CountChain},
    rows::MOST_ROWS,
    run::News,
};
use crate::{
    compression::{Format, refusal},
    input::{Block, BufferPool, Cut, Found, Input, Member, Name, Sources},
    parallel::{Closed, Outbox},
    puzzles::{Puzzle, VOTING_BYTES, recognise},
};

/// A member up to this size is opened, unpacked and solved by one worker.
const SMALL_MEMBER: u64 = 4 << 20;

/// Small members are gathered into one job until they are so many, or so large.
const GROUP_MEMBERS: usize = 64;
const GROUP_BYTES: u64 = 1 << 20;

const SHORTEST_BLOCK: usize = 256 << 10;
const LONGEST_BLOCK: usize = 16 << 20;

/// Where all text is copied, what a block gives must fit its channel.
const LONGEST_COPIED_BLOCK: usize = 2 << 20;

pub(super) enum Job {
    Tell(News),
    Solve(Arc<InputInfo>, Block, Count),
    /// Each with its ordinal.
    Members(Vec<(u64, Member)>),
}

pub(super) struct Feed {
    pub(super) plan: Plan,
    /// The path, if only one was given.
    only_path: Option<PathBuf>,
    buffers: BufferPool,
}

impl Feed {
    pub(super) fn new(plan: Plan, sources: &Sources) -> Self {
        Self { plan, only_path: sources.only_path().map(Into::into), buffers: BufferPool::default() }
    }

    pub(super) fn sources(&self, sources: Sources, submit: Outbox<Job>) -> Result<(), Closed> {
        let (mut group, mut bytes, mut ordinal) = (Vec::new(), 0, 0);
        sources.walk(&mut |found| {
            ordinal += 1;
            let found = match found {
                Found::Member(member) if member.len <= SMALL_MEMBER => {
                    bytes += member.len;
                    group.push((ordinal, member));
                    None
                }
                other => Some(other),
            };
            if !group.is_empty() && (found.is_some() || group.len() >= GROUP_MEMBERS || bytes >= GROUP_BYTES)
            {
                submit(Job::Members(std::mem::take(&mut group)))?;
                bytes = 0;
            }
            match found {
                Some(Found::Member(member)) => self.member(ordinal, member, submit),
                Some(Found::Open(name, input)) => self.input(ordinal, name, || Ok(input), submit),
                Some(Found::Unread(name, error)) => submit(Job::Tell(News::Unread(name, error))),
                Some(Found::Note(note)) => submit(Job::Tell(News::Note(note))),
                None => Ok(()),
            }
        })?;
        if group.is_empty() { Ok(()) } else { submit(Job::Members(group)) }
    }

    pub(super) fn member(&self, ordinal: u64, member: Member, submit: Outbox<Job>) -> Result<(), Closed> {
        self.input(ordinal, member.name.clone(), || member.open(), submit)
    }

    fn input<'a>(
        &self,
        ordinal: u64,
        name: Name,
        open: impl FnOnce() -> io::Result<Input<'a>>,
        submit: Outbox<Job>,
    ) -> Result<(), Closed> {
        let Some(places) = self.plan.choice.selector.in_input(&name) else { return Ok(()) };
        let (info, blocks) = match open().and_then(|input| self.prepare(ordinal, name.clone(), places, input))
        {
            Ok(prepared) => prepared,
            Err(error) => return submit(Job::Tell(News::Unread(name, error))),
        };
        submit(Job::Tell(News::Start(Arc::clone(&info))))?;
        let mut counts = CountChain::default();
        for block in blocks {
            match block {
                Ok(block) => submit(Job::Solve(Arc::clone(&info), block, counts.next()))?,
                Err(error) => return submit(Job::Tell(News::Failed(error.into()))),
            }
            if info.is_stopped() {
                break;
            }
        }
        submit(Job::Tell(News::End))
    }

    fn prepare<'a>(
        &self,
        ordinal: u64,
        name: Name,
        places: CaseSelector,
        input: Input<'a>,
    ) -> io::Result<(Arc<InputInfo>, impl Iterator<Item = io::Result<Block>> + use<'a>)> {
        let Plan { limit, access, .. } = self.plan;
        if matches!(self.plan.check, Check::Strict { .. }) && input.format != Format::Plain {
            let cause = format!("found {}, but the judge's form is plain ASCII", input.format.name());
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
        let mut input = input.into_text()?;
        // Only a plain pipe may keep its next bytes back until it gets an answer.
        let is_short =
            (input.has_checksum || input.file.is_some()) && input.head(VOTING_BYTES).len() < VOTING_BYTES;
        let puzzle = self.plan.puzzle.unwrap_or_else(|| {
            let vote = recognise(input.head(VOTING_BYTES));
            vote.or_else(|| recognise(input.first_case(limit))).unwrap_or(Puzzle::WITHOUT_VOTES)
        });

        let is_alone = self.only_path.as_ref() == Some(&name.source.0);
        let span = match places {
            CaseSelector::Shard(_) | CaseSelector::Holding(_) if !is_alone => {
                return Err(refusal("--shard and --at take one file, and this is one of several"));
            }
            CaseSelector::Shard(shard) => Some(input.span_of_shard(shard)?),
            CaseSelector::Holding(byte) => input.span_of_case(byte, limit)?,
            _ => None,
        };
        let map = input.map(access, self.plan.block_len);
        let block_len =
            self.plan.block_len.unwrap_or_else(|| match input.file.as_ref().filter(|_| map.is_some()) {
                Some(file) => {
                    self.block_len(span.as_ref().map_or(file.len(), |span| span.end - span.start), &mut input)
                }
                None => LONGEST_BLOCK,
            });
        let info = InputInfo {
            ordinal,
            name,
            puzzle,
            places,
            is_alone,
            span: span.clone(),
            file: input.file.clone().filter(|_| is_alone),
            is_packed: input.format != Format::Plain,
            has_checksum: input.has_checksum && span.is_none(),
            is_short,
            map: map.clone(),
            stopped: AtomicBool::new(false),
        };
        let cut = Cut { span: span.unwrap_or(0..u64::MAX), block_len, limit };
        Ok((Arc::new(info), input.into_blocks(map, cut, &self.buffers)?))
    }

    /// Long, because the case at each cut is read twice; but short enough that every thread gets several blocks,
    /// and that a block's cases fit one batch.
    fn block_len(&self, len: u64, input: &mut Input) -> usize {
        let head = input.head(VOTING_BYTES);
        let case_len = head.len() / (memchr::memchr_iter(b'$', head).count() + 1);
        // More blocks end closer together, which is worth more cuts where cases are short.
        let blocks_each = if case_len < head.len() { 32 } else { 8 };
        let share = len as usize / (blocks_each * self.plan.pool.threads());
        let copies_all = self.plan.needs.text && self.plan.choice.conditions.is_empty();
        let longest = if copies_all { LONGEST_COPIED_BLOCK } else { LONGEST_BLOCK };
        1 << share.min(case_len * MOST_ROWS * 7 / 8).clamp(SHORTEST_BLOCK, longest).ilog2()
    }
}
