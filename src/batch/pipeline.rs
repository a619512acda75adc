//! An input's way from its bytes to the verb's parts. The file reads from top to bottom in that order.
//!
//! ```text
//! the reader thread       rayon, one job for each block                 the caller, in `run.rs`
//! open ▸ read        ─▶   unpack ▸ cut ▸ solve ▸ number ▸ render   ─▶   takes the parts in order
//! ```
//!
//! Cutting and numbering are done in order, and the rest in parallel. No job waits: at an `.await` it is parked.
//! [`Block::into_chunk`] unpacks and cuts, `solve_chunk.rs` has the loop over the cases, and the verb supplies `render`.
//!
//! The library starts with one input, in `BatchRun::of_input`. The command starts with paths, in `members.rs`, which
//! reads many files at once, each in a job.
//!
//! | type | what it is |
//! | --- | --- |
//! | [`Input`] | a file, pipe or member, with its compression taken off |
//! | [`OpenInput`] | that input with its puzzle and its chosen cases; it hands out the jobs |
//! | [`BlockJob`] | a [`Block`], with its tickets for the count of cases |
//! | [`Block`] | a range of a map, a read, or packed frames; it may end within a case |
//! | [`Chunk`] | the whole cases that one job solves |
//! | [`Batch`] | a bounded number of solved cases, which the verb renders as a [`Part`] |
//! | [`InputEvent`] | what the caller gets: an input's start, each part, and then its end or its failure |
//!
//! An input ends early in two ways. The caller *cancels* it, and then ignores all that still comes. Or a block *fails*,
//! and then the caller cancels it. A block that is not solved to its end always fails, and the caller checks its
//! count of cases against that of the blocks, so no case can be lost quietly.

use std::{
    io,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use super::{
    Batch, CaseSelector, Error, InputInfo, Part, Plan,
    columns::{BAD_CASE_BYTES, Columns},
    evaluate::CaseEvaluator,
    events::{BatchOutput, InputEvent},
    open::{BlockJob, Numbering, OpenInput},
    solve_chunk::ChunkSolver,
};
use crate::{
    input::{Block, BufferPool, Chunk, Destination, Input, Name},
    parallel::{Closed, Feeder, Outbox, Window, lock},
};

pub(super) struct Pipeline<P> {
    pub(super) plan: Plan,
    /// The path, if only one was given.
    only_path: Option<PathBuf>,
    render: Box<dyn Fn(&Batch) -> P + Send + Sync>,
    /// The memory that no job is using. Fresh memory costs more than filling it.
    buffers: BufferPool,
    evaluators: Mutex<Vec<CaseEvaluator>>,
    columns: Mutex<Vec<Columns>>,
}

impl<P: Part> Pipeline<P> {
    /// Starts the reader thread, on which `read` goes through the inputs and calls [`Self::read`] for each.
    pub(super) fn start(
        plan: Plan,
        only_path: Option<PathBuf>,
        render: impl Fn(&Batch) -> P + Send + Sync + 'static,
        read: impl FnOnce(&Arc<Self>, &Feeder<InputEvent<P>>) -> Result<(), Closed> + Send + 'static,
    ) -> io::Result<Window<InputEvent<P>>> {
        let (pool, render) = (plan.pool.clone(), Box::new(render));
        let (buffers, evaluators, columns) = Default::default();
        let pipeline = Arc::new(Self { plan, only_path, render, buffers, evaluators, columns });
        Window::with_reader(&pool, move |window| read(&pipeline, window))
    }

    /// Opens an input, unless none of its cases is wanted. The event says whether it could be opened.
    pub(super) fn open<'a>(
        &self,
        ordinal: u64,
        name: &Name,
        open: impl FnOnce() -> io::Result<Input<'a>>,
    ) -> Option<(InputEvent<P>, Option<OpenInput<'a>>)> {
        let selector = self.plan.filter.selector.in_input(name)?;
        let is_alone = self.only_path.as_ref() == Some(&name.source.0);
        let prepare =
            |input| OpenInput::new(input, name, ordinal, is_alone, selector, &self.plan, &self.buffers);
        Some(match open().and_then(prepare) {
            Ok(input) => (InputEvent::Start(Arc::clone(&input.info)), Some(input)),
            Err(error) => (InputEvent::Unread(name.clone(), error), None),
        })
    }

    /// Makes a job of each block of one input. This runs on the reader thread, which never looks into a map.
    pub(super) fn read<'a>(
        self: &Arc<Self>,
        ordinal: u64,
        name: &Name,
        open: impl FnOnce() -> io::Result<Input<'a>>,
        window: &Feeder<InputEvent<P>>,
    ) -> Result<(), Closed> {
        let Some((start, input)) = self.open(ordinal, name, open) else { return Ok(()) };
        window.send(start)?;
        let Some(mut input) = input else { return Ok(()) };

        while let Some(job) = input.next_job(Destination::OtherThread) {
            let (is_small, is_large) = (job.block.is_small(), job.block.is_large());
            let was_unpacked_here =
                matches!(job.block, Block::Text(..)) && (input.info.is_compressed || name.is_in_archive);
            let solve = |outbox| Arc::clone(self).solve_block(job, outbox);
            if is_small {
                window.run_here(solve)?;
            } else {
                window.submit(solve)?;
            }

            if is_large {
                window.wait_for_few_jobs();
            } else if was_unpacked_here {
                // Unpacking is work, so this thread counts as one of `-j`.
                window.wait_for_idle_thread();
            } else if input.would_hold_up_others(is_small) {
                break;
            }
        }
        window.send(input.end())
    }

    /// The job of one block. It sends the block's parts, and then its failure, if it has one.
    pub(super) async fn solve_block(self: Arc<Self>, job: BlockJob, outbox: Arc<Outbox<InputEvent<P>>>) {
        if let Err(error) = self.try_block(job, &outbox).await {
            outbox.send(InputEvent::Failed(error), 0);
        }
    }

    /// Unpacks and cuts a block, and solves the cases that end in it.
    pub(super) async fn try_block(&self, job: BlockJob, outbox: &Outbox<InputEvent<P>>) -> Result<(), Error> {
        let BlockJob { info, block, mut numbering } = job;
        outbox.room().await;
        if info.is_cancelled() {
            return Err(Error::skipped());
        }
        let (chunk, damage) = block.into_chunk().await.ok_or_else(Error::skipped)?;
        match chunk {
            Some(chunk) => self.solve_chunk(&info, chunk, &mut numbering, outbox).await?,
            None => numbering.add_once(|| 0),
        }
        Ok(damage?)
    }

    /// Solves, numbers and renders one bounded batch after another.
    async fn solve_chunk(
        &self,
        info: &InputInfo,
        chunk: Chunk,
        numbering: &mut Numbering,
        outbox: &Outbox<InputEvent<P>>,
    ) -> Result<(), Error> {
        let (needs, is_cancelled) = (&self.plan.needs, || info.is_cancelled() || outbox.is_closed());
        let (mut solver, mut cases) = (ChunkSolver::new(&self.plan, info, &chunk), 0);
        if let CaseSelector::Numbers(list) = &info.selector {
            let counted = solver.count_cases();
            numbering.add_once(|| counted.0);
            solver.start_at(numbering.cases_before().await?, list, counted);
        }
        loop {
            let mut columns = lock(&self.columns).pop().unwrap_or_default();
            let mut evaluator = self.take_evaluator(info);
            let (totals, result) = solver.fill(&mut evaluator, &mut columns, &is_cancelled);
            lock(&self.evaluators).push(evaluator);
            if is_cancelled() {
                return Err(Error::skipped());
            }
            // Later blocks that need their numbers would be parked until this one is solved, so its rest is counted now.
            if result.is_ok() && (solver.is_done() || needs.numbers && solver.has_later_blocks()) {
                numbering.add_once(|| cases + totals.cases + solver.count_cases().0);
            }

            let mut cases_before = None;
            if needs.numbers && info.span.is_none() {
                let before = cases + numbering.cases_before().await?;
                columns.number_bad_cases(before);
                cases_before = Some(before);
            }
            cases += totals.cases;

            let part = (self.render)(&Batch { info, cases_before, needs, chunk: &chunk, columns: &columns });
            let bad = columns.take_bad_cases();
            lock(&self.columns).push(columns);
            chunk.check_len()?;
            let is_last = solver.is_done() || result.is_err();
            if is_last {
                chunk.release(solver.position());
            }
            let bytes = part.bytes() + BAD_CASE_BYTES * bad.len();
            outbox.send(InputEvent::BatchOutput(BatchOutput { part, bad }, totals), bytes);
            if is_last {
                return result;
            }
            outbox.room().await;
        }
    }

    fn take_evaluator(&self, info: &InputInfo) -> CaseEvaluator {
        let mut spare = lock(&self.evaluators);
        let found = spare.iter().rposition(|evaluator| evaluator.solver.puzzle == info.puzzle);
        let found = found.map(|index| spare.swap_remove(index));
        drop(spare);
        found.unwrap_or_else(|| CaseEvaluator::new(info.puzzle, &self.plan))
    }
}
