//! Reads many files at once.
//!
//! The reader thread cuts only large plain files, and inputs that cannot wait, such as a pipe or the members of a tar.
//! Every other file is read by a job, so that several are unpacked at the same time. A thread that has no file of its
//! own takes blocks of the oldest file.

use std::{io, mem, sync::Arc};

use super::{Batch, BatchRun, CaseSelector, Part, Plan, events::InputEvent, pipeline::Pipeline};
use crate::{
    input::{Destination, Member, ReadProgress, Sources, WalkItem},
    parallel::{Closed, Feeder, Outbox},
};

/// A plain file that is longer than this is worth a job for each of its blocks.
const MAX_SMALL_FILE_LEN: u64 = 4 << 20;

/// One job reads a group of files. The group ends when it has this many files, or this many stored bytes.
const GROUP_FILES: usize = 64;
const GROUP_BYTES: u64 = 1 << 20;

/// The caller gets a file's parts after this many blocks, so that it can stop early. A wake for each would cost more.
const BLOCKS_PER_FLUSH: usize = 8;

impl<P: Part> BatchRun<P> {
    /// Starts to solve all that the sources stand for. `render` makes each batch's part, on one of the pool's threads.
    pub fn start(
        sources: Sources,
        plan: Plan,
        render: impl Fn(&Batch) -> P + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let only_path = sources.only_path().map(Into::into);
        let sources = match plan.filter.selector {
            CaseSelector::Shard(shard) => sources.in_shard(Some(shard)),
            _ => sources,
        };
        let progress = sources.progress.clone();
        let events =
            Pipeline::start(plan, only_path, render, |pipeline, window| pipeline.list(sources, window))?;
        let mut run = Self::new(events);
        run.progress = progress;
        Ok(run)
    }

    /// The stored bytes that have been read, and those of all chosen inputs, unless one of them is a pipe.
    ///
    /// The shard of a lone file counts its text, as only that has a known length.
    pub fn progress(&self) -> Option<(u64, u64)> {
        let Some(span) = self.current.as_ref().and_then(|info| info.span.as_ref()) else {
            return self.progress.get();
        };
        Some((self.totals.offset.clamp(span.start, span.end) - span.start, span.end - span.start))
    }
}

impl<P: Part> Pipeline<P> {
    /// Walks the sources on the reader thread, and hands each input to a job or reads it.
    fn list(self: &Arc<Self>, sources: Sources, window: &Feeder<InputEvent<P>>) -> Result<(), Closed> {
        // Opening a pipe may take for ever, and the files before it must not wait for that.
        let has_pipe =
            sources.only_path().is_none() && sources.files().any(|(_, identity)| identity.is_none());
        let max_files = if has_pipe { 1 } else { GROUP_FILES };
        let progress = sources.progress.clone();
        let submit = |group: &mut Vec<_>| match mem::take(group) {
            group if group.is_empty() => Ok(()),
            group => window.submit(|outbox| Arc::clone(self).read_group(group, progress.clone(), outbox)),
        };

        let (mut group, mut ordinal) = (Vec::new(), 0);
        sources.walk(&mut |found| {
            ordinal += 1;
            match found {
                WalkItem::Member(member) if member.len <= MAX_SMALL_FILE_LEN || !member.is_plain_file() => {
                    group.push((ordinal, member));
                    // A small file may unpack to much text. So a group is never a large share of the files so far.
                    let fair_share = ordinal as usize / (4 * self.plan.pool.threads());
                    let is_full = group.len() >= max_files.min(fair_share)
                        || group.iter().map(|(_, member)| member.len).sum::<u64>() >= GROUP_BYTES;
                    if is_full { submit(&mut group) } else { Ok(()) }
                }
                other => submit(&mut group).and_then(|()| match other {
                    WalkItem::Member(member) => {
                        self.read(ordinal, &member.name, || progress.open(&member), window)
                    }
                    WalkItem::Open(name, input) => self.read(ordinal, &name, || Ok(input), window),
                    WalkItem::Unread(name, error) => window.send(InputEvent::Unread(name, error)),
                    WalkItem::Note(note) => window.send(InputEvent::Note(note)),
                }),
            }
        })?;
        submit(&mut group)
    }

    /// The job of a group of files, each with its ordinal. It does for each what [`Self::read`] does.
    async fn read_group(
        self: Arc<Self>,
        group: Vec<(u64, Member)>,
        progress: ReadProgress,
        outbox: Arc<Outbox<InputEvent<P>>>,
    ) {
        for (ordinal, member) in group {
            let Some((start, input)) = self.open(ordinal, &member.name, || progress.open(&member)) else {
                continue;
            };
            outbox.send(start, 0);
            let Some(mut input) = input else { continue };

            for blocks in 1.. {
                let should_fork = outbox.should_fork().await;
                let destination =
                    if should_fork { Destination::OtherThread } else { Destination::ThisThread };
                let Some(job) = input.next_job(destination) else { break };
                if should_fork && !job.block.is_small() {
                    outbox.fork(|outbox| Arc::clone(&self).solve_block(job, outbox));
                } else if let Err(error) = self.try_block(job, &outbox).await {
                    input.fail(error);
                } else if blocks % BLOCKS_PER_FLUSH == 0 {
                    outbox.flush();
                }
            }
            outbox.send(input.end(), 0);
        }
    }
}
