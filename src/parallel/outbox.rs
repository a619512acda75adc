//! A job's side of its slot: sending parts, parking, and forking.

use std::{
    future, mem,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, MutexGuard, atomic::Ordering},
    task::{Context, Poll, Wake, Waker},
};

use super::{
    lock,
    slots::{Job, PART_BYTES, Shared, Slot, SlotKey, Slots, Stage, WakeCondition},
};

/// A job's hold on its slot. It is also the job's waker.
pub(crate) struct Outbox<T> {
    pub(super) shared: Arc<Shared<T>>,
    pub(super) key: SlotKey,
}

impl<T: Send + 'static> Outbox<T> {
    /// Sends a part that holds about `bytes` of memory.
    pub(crate) fn send(&self, part: T, bytes: usize) {
        self.change_slot(PART_BYTES + bytes, |slot| slot.parts.push(Ok(part)));
    }

    /// Parks the job until there is room for another part. Once the caller has gone, that ends the job.
    pub(crate) async fn room(&self) {
        self.park_until(Slots::has_room_for).await;
    }

    /// Whether the caller has gone, and waits for this task to end.
    pub(crate) fn is_closed(&self) -> bool {
        self.shared.is_closed.load(Ordering::Relaxed)
    }

    async fn park_until(&self, condition: WakeCondition<T>) {
        let poll = |context: &mut Context| {
            let mut slots = self.slots();
            if condition(&slots, self.key) {
                return Poll::Ready(());
            }
            if let Some(slot) = slots.open.get_mut(&self.key) {
                slot.waiter = Some((condition, context.waker().clone()));
            }
            Poll::Pending
        };
        future::poll_fn(poll).await;
    }

    fn slots(&self) -> MutexGuard<'_, Slots<T>> {
        lock(&self.shared.slots)
    }

    fn change_slot(&self, added_bytes: usize, change: impl FnOnce(&mut Slot<T>)) {
        let mut slots = self.slots();
        slots.bytes += added_bytes;
        let is_oldest = slots.oldest() == Some(self.key);
        let Some(slot) = slots.open.get_mut(&self.key) else { return };
        slot.bytes += added_bytes;
        change(slot);
        if is_oldest && slot.is_ready() {
            drop(slots);
            self.shared.parts_ready.notify_one();
        }
    }

    /// Runs the job until it ends or is parked. That is one rayon task.
    pub(super) fn run(self: Arc<Self>, job: Job) {
        let (waker, mut rest) = (Waker::from(Arc::clone(&self)), Some(job));
        while let Some(mut job) = rest.take().filter(|_| !self.is_closed()) {
            let poll = || job.as_mut().poll(&mut Context::from_waker(&waker));
            match panic::catch_unwind(AssertUnwindSafe(poll)) {
                Ok(Poll::Pending) => rest = self.park(job),
                end => self.change_slot(0, |slot| {
                    slot.parts.extend(end.err().map(Err));
                    slot.stage = Stage::Done;
                }),
            }
        }
        self.slots().tasks -= 1;
        self.shared.task_ended.notify_all();
    }

    /// Gives the job back if it has been woken meanwhile, or if its slot has gone.
    fn park(&self, job: Job) -> Option<Job> {
        match self.slots().open.get_mut(&self.key).map(|slot| &mut slot.stage) {
            Some(stage @ Stage::Running { is_woken: false }) => *stage = Stage::Parked(job),
            Some(stage) => {
                *stage = Stage::Running { is_woken: false };
                return Some(job);
            }
            None => return Some(job),
        }
        None
    }
}

/// What a long job needs. Only the command has such jobs, which read whole files.
#[cfg(feature = "cli")]
impl<T: Send + 'static> Outbox<T> {
    /// Lets the caller take the parts so far, however few they are.
    pub(crate) fn flush(&self) {
        self.change_slot(0, |slot| slot.is_flushed = true);
    }

    /// Whether a spare thread would take the job's next step. While enough forks are under way, this parks the job.
    pub(crate) async fn should_fork(&self) -> bool {
        self.park_until(|slots, key| slots.has_free_fork() || !slots.has_spare_thread_for(key)).await;
        let slots = self.slots();
        slots.has_free_fork() && slots.has_spare_thread_for(self.key)
    }

    /// Starts another job. Its parts come after all that this job has sent, and before all that it sends later.
    pub(crate) fn fork<F>(&self, job: impl FnOnce(Arc<Self>) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut slots = self.slots();
        let Some(own) = slots.open.get_mut(&self.key) else { return };
        let sent = Slot {
            bytes: mem::take(&mut own.bytes),
            is_flushed: mem::take(&mut own.is_flushed),
            ..Slot::new(mem::take(&mut own.parts), Stage::Running { is_woken: false })
        };
        let key = slots.insert(sent, Some(self.key));
        drop(slots);
        let outbox = Arc::new(Self { shared: Arc::clone(&self.shared), key });
        let job = Box::pin(job(Arc::clone(&outbox)));
        self.shared.pool.spawn(move || outbox.run(job));
    }
}

/// Waking a parked job spawns the rest of it.
impl<T: Send + 'static> Wake for Outbox<T> {
    fn wake(self: Arc<Self>) {
        let mut slots = self.slots();
        let Some(Slot { stage, .. }) = slots.open.get_mut(&self.key) else { return };
        match mem::replace(stage, Stage::Running { is_woken: false }) {
            Stage::Running { .. } => *stage = Stage::Running { is_woken: true },
            Stage::Done => *stage = Stage::Done,
            Stage::Parked(job) => {
                slots.tasks += 1;
                drop(slots);
                self.shared.pool.clone().spawn(move || self.run(job));
            }
        }
    }
}
