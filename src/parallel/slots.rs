//! What the ends of a window share with its jobs: a slot for each job, behind one lock.

use std::{
    collections::VecDeque,
    future, mem,
    panic::{self, AssertUnwindSafe},
    pin::Pin,
    sync::{
        Arc, Condvar, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
    thread,
};

use super::{Pool, lock};

/// A job is parked while its slot holds so many bytes.
pub(super) const FULL_BYTES: usize = 3 << 20;

/// The caller is woken for so many bytes, or for the end of a job. A wake for each small part would cost more than
/// making it.
const WAKING_BYTES: usize = 256 << 10;

/// The least that a part counts for.
const PART_BYTES: usize = 1 << 10;

pub(super) type Job = Pin<Box<dyn Future<Output = ()> + Send>>;

pub(super) struct Shared<T> {
    pub(super) pool: Pool,
    pub(super) slots: Mutex<Slots<T>>,
    /// The caller has gone.
    pub(super) is_closed: AtomicBool,
    pub(super) parts_ready: Condvar,
    pub(super) slot_freed: Condvar,
    pub(super) task_ended: Condvar,
}

pub(super) struct Slots<T> {
    pub(super) open: VecDeque<Slot<T>>,
    /// The index of the first open slot.
    pub(super) first: usize,
    /// Those that run, or that rayon has in its queue.
    pub(super) tasks: usize,
    pub(super) has_reader: bool,
}

pub(super) struct Slot<T> {
    /// The last may be the job's panic.
    pub(super) parts: Vec<thread::Result<T>>,
    pub(super) bytes: usize,
    pub(super) stage: Stage,
}

pub(super) enum Stage {
    /// If it is woken on its way to being parked, it goes on.
    Running {
        is_woken: bool,
    },
    Parked(Job),
    Done,
}

impl<T> Slot<T> {
    pub(super) fn is_ready(&self) -> bool {
        matches!(self.stage, Stage::Done) || self.bytes >= WAKING_BYTES
    }
}

impl<T> Slots<T> {
    fn get(&mut self, index: usize) -> Option<&mut Slot<T>> {
        self.open.get_mut(index.wrapping_sub(self.first))
    }
}

/// A job's hold on its slot.
pub(crate) struct Outbox<T> {
    pub(super) shared: Arc<Shared<T>>,
    pub(super) index: usize,
}

impl<T: Send + 'static> Outbox<T> {
    /// `bytes` is about how much memory the part holds.
    pub(crate) fn send(&self, part: T, bytes: usize) {
        self.change_slot(|slot| {
            slot.parts.push(Ok(part));
            slot.bytes += PART_BYTES + bytes;
        });
    }

    /// Parks the job until the caller has made room for another part. Once the caller has gone, that ends the job.
    pub(crate) async fn room(&self) {
        let has_room = || self.slots().get(self.index).is_some_and(|slot| slot.bytes < FULL_BYTES);
        future::poll_fn(|_| if has_room() { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    /// Whether the caller has gone, and waits for this task to end.
    pub(crate) fn is_closed(&self) -> bool {
        self.shared.is_closed.load(Ordering::Relaxed)
    }

    fn slots(&self) -> MutexGuard<'_, Slots<T>> {
        lock(&self.shared.slots)
    }

    fn change_slot(&self, change: impl FnOnce(&mut Slot<T>)) {
        let mut slots = self.slots();
        let is_first = self.index == slots.first;
        let Some(slot) = slots.get(self.index) else { return };
        change(slot);
        if is_first && slot.is_ready() {
            drop(slots);
            self.shared.parts_ready.notify_one();
        }
    }

    /// One task: runs the job until it ends or is parked.
    pub(super) fn run(self: Arc<Self>, job: Job) {
        let (waker, mut rest) = (Waker::from(Arc::clone(&self)), Some(job));
        while let Some(mut job) = rest.take().filter(|_| !self.is_closed()) {
            let poll = || job.as_mut().poll(&mut Context::from_waker(&waker));
            match panic::catch_unwind(AssertUnwindSafe(poll)) {
                Ok(Poll::Pending) => rest = self.park(job),
                end => self.change_slot(|slot| {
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
        match self.slots().get(self.index).map(|slot| &mut slot.stage) {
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

/// Spawns the rest of a parked job.
impl<T: Send + 'static> Wake for Outbox<T> {
    fn wake(self: Arc<Self>) {
        let mut slots = self.slots();
        let Some(Slot { stage, .. }) = slots.get(self.index) else { return };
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
