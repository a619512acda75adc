//! A dump's way from its path to the verb's parts. The file reads from top to bottom in that order.
//!
//! ```text
//! the reader thread         rayon, one job for each block                 the caller, in `run.rs`
//! list ▸ open ▸ read   ─▶   unpack ▸ cut ▸ solve ▸ number ▸ render   ─▶   takes the parts in order
//! ```
//!
//! Cutting and numbering go in turn, and the rest in parallel. No job waits: at an `.await` it is parked.

use std::{
    io, mem,
    sync::{Arc, Mutex},
};

use super::{
    Batch, CaseSelector, Error, InputInfo, Part, Plan,
    columns::{BAD_CASE_BYTES, Columns},
    events::{Delivery, InputEvent, Resources, StopFlag},
    examine::Examiner,
    grouping::{self, Listed},
    open::{BlockJob, Numbering, Opener},
    solve_chunk::ChunkSolver,
};
use crate::{
    input::{Block, Chunk, Found, Input, Member, Name, Sources},
    parallel::{Closed, Feeder, Outbox, Window, lock},
};

pub(super) struct Pipeline<P> {
    plan: Plan,
    opener: Opener,
    render: Box<dyn Fn(&Batch) -> P + Send + Sync>,
    /// Those that no job is using. Their buffers are worth keeping.
    examiners: Mutex<Vec<Examiner>>,
    columns: Mutex<Vec<Columns>>,
}

impl<P: Part> Pipeline<P> {
    pub(super) fn start(
        sources: Sources,
        plan: Plan,
        render: impl Fn(&Batch) -> P + Send + Sync + 'static,
    ) -> io::Result<Window<InputEvent<P>>> {
        let (pool, opener, render) = (plan.pool.clone(), Opener::new(&sources), Box::new(render));
        let pipeline =
            Arc::new(Self { plan, opener, render, examiners: Mutex::default(), columns: Mutex::default() });
        Window::with_reader(&pool, move |window| pipeline.list(sources, window))
    }

    /// On the reader thread.
    fn list(self: &Arc<Self>, sources: Sources, window: &Feeder<InputEvent<P>>) -> Result<(), Closed> {
        grouping::walk(sources, |listed| match listed {
            Listed::Small(members) => window.submit(|outbox| Arc::clone(self).solve_members(members, outbox)),
            Listed::Other(ordinal, Found::Member(member)) => {
                self.read(ordinal, &member.name, || member.open(), window)
            }
            Listed::Other(ordinal, Found::Open(name, input)) => {
                self.read(ordinal, &name, || Ok(input), window)
            }
            Listed::Other(_, Found::Unread(name, error)) => window.send(InputEvent::Unread(name, error)),
            Listed::Other(_, Found::Note(note)) => window.send(InputEvent::Note(note)),
        })
    }

    /// On the reader thread: makes a job of each block of one input. It never looks into a map.
    fn read<'a>(
        self: &Arc<Self>,
        ordinal: u64,
        name: &Name,
        open: impl FnOnce() -> io::Result<Input<'a>>,
        window: &Feeder<InputEvent<P>>,
    ) -> Result<(), Closed> {
        let mut input = match self.opener.open(&self.plan, ordinal, name, open) {
            Ok(Some(input)) => input,
            Ok(None) => return Ok(()),
            Err(error) => return window.send(InputEvent::Unread(name.clone(), error)),
        };
        let info = Arc::clone(&input.info);
        let holds_up_others = input.is_pipe && !info.is_alone && !info.is_compressed;
        window.send(InputEvent::Start(
            Arc::clone(&info),
            input.stop.clone(),
            mem::take(&mut input.resources),
        ))?;
        while let Some(job) = input.next() {
            let job = match job {
                Ok(job) => job,
                Err(error) => return window.send(InputEvent::Failed(error.into())),
            };
            let (is_small, is_text) = (job.block.is_small(), matches!(job.block, Block::Text(..)));
            let pipeline = Arc::clone(self);
            let solve = |outbox: Arc<Outbox<_>>| async move {
                if let Err(error) = pipeline.solve_block(job, &outbox).await {
                    outbox.send(InputEvent::Failed(error), 0);
                }
            };
            if is_small {
                window.run_here(solve)?
            } else {
                window.submit(solve)?
            }

            if is_text && (info.is_compressed || name.is_in_archive) {
                // This thread unpacks, which counts for `-j`.
                window.wait_for_idle_thread();
            } else if holds_up_others && (is_small || info.selector.has_end()) {
                // The next read may never end, and later inputs must not wait for it if this one is over.
                if input.cases.wait(|&cases| cases).is_none_or(|cases| info.selector.ends_within(cases)) {
                    break;
                }
            }
        }
        window.send(InputEvent::End)
    }

    /// A job: does for a few small inputs what the reader and many jobs do for a large one.
    async fn solve_members(self: Arc<Self>, members: Vec<(u64, Member)>, outbox: Arc<Outbox<InputEvent<P>>>) {
        for (ordinal, member) in members {
            let input = match self.opener.open(&self.plan, ordinal, &member.name, || member.open()) {
                Ok(Some(input)) => input,
                Ok(None) => continue,
                Err(error) => {
                    outbox.send(InputEvent::Unread(member.name, error), 0);
                    continue;
                }
            };
            outbox.send(
                InputEvent::Start(Arc::clone(&input.info), input.stop.clone(), Resources::default()),
                0,
            );
            let solve_blocks = async {
                for job in input {
                    self.solve_block(job?, &outbox).await?;
                }
                Ok(())
            };
            outbox.send(solve_blocks.await.map_or_else(InputEvent::Failed, |()| InputEvent::End), 0);
        }
    }

    /// A job: unpacks and cuts a block, and solves the cases that end in it.
    async fn solve_block(&self, job: BlockJob, outbox: &Outbox<InputEvent<P>>) -> Result<(), Error> {
        let BlockJob { info, stop, block, mut numbering } = job;
        outbox.room().await;
        if stop.is_set() {
            return Ok(());
        }
        let (chunk, damage) = block.into_chunk().await;
        match chunk {
            Some(chunk) => self.solve_chunk(&info, &stop, chunk, &mut numbering, outbox).await?,
            None => numbering.add(0),
        }
        Ok(damage?)
    }

    /// Solves, numbers and renders one bounded batch after another. Where it ends early without an error, its parts
    /// are not wanted: the input has been stopped, or an earlier block has failed.
    async fn solve_chunk(
        &self,
        info: &InputInfo,
        stop: &StopFlag,
        chunk: Chunk,
        numbering: &mut Numbering,
        outbox: &Outbox<InputEvent<P>>,
    ) -> Result<(), Error> {
        let (plan, is_cancelled) = (&self.plan, || stop.is_set() || outbox.is_closed());
        let (mut solver, mut cases) = (ChunkSolver::new(plan, info, &chunk), 0);
        if let CaseSelector::Numbers(list) = &info.selector {
            let counted = solver.count_cases();
            numbering.add(counted.0);
            let Some(before) = numbering.before().await else { return Ok(()) };
            solver.start_at(before, list, counted);
        }
        loop {
            let (mut examiner, mut columns) =
                (self.examiner(info), lock(&self.columns).pop().unwrap_or_default());
            let (totals, end) = solver.fill(&mut examiner, &mut columns, &is_cancelled);
            lock(&self.examiners).push(examiner);
            if is_cancelled() {
                return Ok(());
            } else if solver.is_done() && end.is_ok() {
                numbering.add(cases + totals.cases);
            }

            let mut cases_before = None;
            if plan.needs.numbers && info.span.is_none() {
                let Some(before) = numbering.before().await else { return Ok(()) };
                cases_before = Some(before + cases);
                columns.number_bad_cases(before + cases);
            }
            cases += totals.cases;

            let part = (self.render)(&Batch {
                info,
                cases_before,
                needs: &plan.needs,
                chunk: &chunk,
                columns: &columns,
            });
            let bad = columns.take_bad_cases();
            lock(&self.columns).push(columns);
            chunk.check_len()?;
            let is_last = solver.is_done() || end.is_err();
            if is_last {
                chunk.release(solver.position());
            }
            let bytes = part.bytes() + BAD_CASE_BYTES * bad.len();
            outbox.send(InputEvent::Delivery(Delivery { part, bad }, totals), bytes);
            if is_last {
                return end;
            }
            outbox.room().await;
        }
    }

    fn examiner(&self, info: &InputInfo) -> Examiner {
        let mut spare = lock(&self.examiners);
        let found = spare.iter().rposition(|examiner| examiner.solver.puzzle == info.puzzle);
        let found = found.map(|index| spare.swap_remove(index));
        drop(spare);
        found.unwrap_or_else(|| Examiner::new(info.puzzle, &self.plan))
    }
}
