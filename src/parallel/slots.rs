//! What the ends of a window share with its jobs: a slot for each job, behind one lock.

use std::{
    collections::BTreeMap,
    pin::Pin,
    sync::{Condvar, Mutex, MutexGuard, PoisonError, atomic::AtomicBool},
    task::Waker,
    thread,
};

use super::{Pool, lock};

/// A window holds this many jobs for each thread, beside their forks.
pub(super) const SLOTS_PER_THREAD: usize = 4;

/// Forks, and jobs that hold much text, are limited to this many for each thread: one that runs, and one that waits.
pub(super) const LARGE_JOBS_PER_THREAD: usize = 2;

/// A job may always fill its slot up to this many bytes, so the oldest job is never held up by later ones.
pub(super) const SLOT_BYTES: usize = 3 << 20;

/// A job may run ahead of its own share while all slots together hold less than this for each thread.
pub(super) const BUDGET_PER_THREAD: usize = 16 << 20;

/// The caller is woken for this many bytes. A wake for each small part would cost more than making the part.
const WAKING_BYTES: usize = 256 << 10;

/// A part counts for at least this many bytes, so that empty parts cannot pile up without a bound.
pub(super) const PART_BYTES: usize = 1 << 10;

// One empty part must not wake the caller, and a job that is parked for room must have woken it.
const _: () = assert!(PART_BYTES < WAKING_BYTES && WAKING_BYTES <= SLOT_BYTES);

pub(super) type Job = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Says whether a parked job can go on. It is asked again each time that the caller takes parts.
pub(super) type WakeCondition<T> = fn(&Slots<T>, SlotKey) -> bool;

pub(super) struct Shared<T> {
    pub(super) pool: Pool,
    pub(super) slots: Mutex<Slots<T>>,
    /// Whether the caller has dropped the window.
    pub(super) is_closed: AtomicBool,
    pub(super) parts_ready: Condvar,
    pub(super) slot_freed: Condvar,
    pub(super) task_ended: Condvar,
}

impl<T> Shared<T> {
    pub(super) fn wait(
        &self,
        change: &Condvar,
        is_met: impl Fn(&Slots<T>) -> bool,
    ) -> MutexGuard<'_, Slots<T>> {
        change.wait_while(lock(&self.slots), |slots| !is_met(slots)).unwrap_or_else(PoisonError::into_inner)
    }
}

/// A slot's place in the output. The forks of a job come before the job's own slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SlotKey {
    job: u64,
    fork: u64,
}

impl SlotKey {
    const NO_FORK: u64 = u64::MAX;

    fn is_fork(self) -> bool {
        self.fork != Self::NO_FORK
    }
}

pub(super) struct Slot<T> {
    /// The last part may be the job's panic.
    pub(super) parts: Vec<thread::Result<T>>,
    pub(super) bytes: usize,
    /// Whether the job has asked for its parts to be taken now, however few they are.
    pub(super) is_flushed: bool,
    pub(super) stage: Stage,
    pub(super) waiter: Option<(WakeCondition<T>, Waker)>,
}

pub(super) enum Stage {
    /// A job that is woken on its way to being parked goes on.
    Running {
        is_woken: bool,
    },
    Parked(Job),
    Done,
}

impl<T> Slot<T> {
    pub(super) fn new(parts: Vec<thread::Result<T>>, stage: Stage) -> Self {
        Self { parts, bytes: 0, is_flushed: false, stage, waiter: None }
    }

    pub(super) fn is_ready(&self) -> bool {
        matches!(self.stage, Stage::Done) || self.is_flushed || self.bytes >= WAKING_BYTES
    }
}

pub(super) struct Slots<T> {
    pub(super) open: BTreeMap<SlotKey, Slot<T>>,
    /// How many slots have ever been opened.
    opened: u64,
    /// How many of the open slots belong to forks.
    forks: usize,
    /// The size of all parts in the slots, and of those that the caller has taken and not used yet.
    pub(super) bytes: usize,
    /// How many jobs run, or wait in rayon's queue.
    pub(super) tasks: usize,
    pub(super) threads: usize,
    pub(super) has_reader: bool,
}

impl<T> Slots<T> {
    pub(super) fn new(threads: usize) -> Self {
        Self { open: BTreeMap::new(), opened: 0, forks: 0, bytes: 0, tasks: 0, threads, has_reader: false }
    }

    /// Opens a slot after all others, or for a fork just before its `parent`.
    pub(super) fn insert(&mut self, slot: Slot<T>, parent: Option<SlotKey>) -> SlotKey {
        self.opened += 1;
        let key = match parent {
            Some(SlotKey { job, .. }) => SlotKey { job, fork: self.opened },
            None => SlotKey { job: self.opened, fork: SlotKey::NO_FORK },
        };
        self.forks += usize::from(key.is_fork());
        self.tasks += usize::from(!matches!(slot.stage, Stage::Done));
        self.open.insert(key, slot);
        key
    }

    pub(super) fn remove_oldest(&mut self) {
        if self.open.pop_first().is_some_and(|(key, _)| key.is_fork()) {
            self.forks -= 1;
        }
    }

    pub(super) fn take_all(&mut self) -> BTreeMap<SlotKey, Slot<T>> {
        self.forks = 0;
        std::mem::take(&mut self.open)
    }

    pub(super) fn oldest(&self) -> Option<SlotKey> {
        self.open.keys().next().copied()
    }

    /// Whether fewer than this many jobs for each thread are open. Forks do not count.
    pub(super) fn has_fewer_jobs_than(&self, per_thread: usize) -> bool {
        self.open.len() - self.forks < per_thread * self.threads
    }

    pub(super) fn has_room_for(&self, key: SlotKey) -> bool {
        let is_within_budget = self.bytes < BUDGET_PER_THREAD * self.threads;
        self.open.get(&key).is_some_and(|slot| slot.bytes < SLOT_BYTES || is_within_budget)
    }

    /// Whether the job is the oldest, and a thread has no job of its own. A later job's forks would only fill slots.
    #[cfg(feature = "cli")]
    pub(super) fn has_spare_thread_for(&self, key: SlotKey) -> bool {
        let is_running = |(key, slot): &(&SlotKey, &Slot<T>)| {
            !key.is_fork() && matches!(slot.stage, Stage::Running { .. })
        };
        self.oldest().is_some_and(|oldest| oldest.job == key.job)
            && self.open.iter().filter(is_running).count() < self.threads
    }

    #[cfg(feature = "cli")]
    pub(super) fn has_free_fork(&self) -> bool {
        self.forks < LARGE_JOBS_PER_THREAD * self.threads
    }

    /// Takes the wakers of the jobs that can go on. They must be woken outside the lock.
    pub(super) fn take_wakers(&mut self) -> Vec<Waker> {
        let can_go_on = |(&key, slot): (&SlotKey, &Slot<T>)| {
            slot.waiter.as_ref().is_some_and(|(condition, _)| condition(self, key)).then_some(key)
        };
        let keys = Vec::from_iter(self.open.iter().filter_map(can_go_on));
        keys.iter().filter_map(|key| Some(self.open.get_mut(key)?.waiter.take()?.1)).collect()
    }
}
