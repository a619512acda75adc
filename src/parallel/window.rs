//! The two ends of a window: jobs go in at one, and their parts come out at the other, in order.

use std::{
    collections::VecDeque,
    io, mem,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, atomic::Ordering},
    task::Wake,
    thread, vec,
};

use super::{
    Outbox, Pool, lock,
    slots::{Job, Shared, Slot, Slots, Stage},
};

pub(super) const SLOTS_A_THREAD: usize = 4;

/// The caller has gone.
pub(crate) struct Closed;

/// The caller's end. A panic in a job or in the reader goes on in the thread that asks for the next part.
///
/// Dropping it waits for the tasks that run, so that none reads a map afterwards. It does not wait for the reader,
/// which may sit on a silent pipe.
pub(crate) struct Window<T> {
    feeder: Feeder<T>,
    taken: vec::IntoIter<thread::Result<T>>,
}

/// The end where jobs go in. Each waits for a free slot.
pub(crate) struct Feeder<T>(Arc<Shared<T>>);

impl<T: Send + 'static> Window<T> {
    /// A window that the caller feeds itself, by [`Self::push`].
    pub(crate) fn new(pool: &Pool) -> Self {
        let shared = Shared {
            pool: pool.clone(),
            slots: Mutex::new(Slots { open: VecDeque::new(), first: 0, tasks: 0, has_reader: false }),
            is_closed: false.into(),
            parts_ready: Condvar::new(),
            slot_freed: Condvar::new(),
            task_ended: Condvar::new(),
        };
        Self { feeder: Feeder(Arc::new(shared)), taken: Vec::new().into_iter() }
    }

    /// A window that `read` feeds, on a thread of its own.
    pub(crate) fn with_reader(
        pool: &Pool,
        read: impl FnOnce(&Feeder<T>) -> Result<(), Closed> + Send + 'static,
    ) -> io::Result<Self> {
        let window = Self::new(pool);
        let feeder = Feeder(Arc::clone(&window.feeder.0));
        feeder.slots().has_reader = true;
        thread::Builder::new().spawn(move || {
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| read(&feeder))) {
                let _ = feeder.open_slot(vec![Err(payload)], Stage::Done);
            }
            feeder.slots().has_reader = false;
            feeder.0.parts_ready.notify_one();
        })?;
        Ok(window)
    }

    /// Starts a job that makes one part. In a full window that takes the slot of the oldest, whose part it returns.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only verbs generate and compress dumps"))]
    pub(crate) fn push(&mut self, make: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let is_full = self.feeder.is_full(&self.feeder.slots());
        let oldest = if is_full { self.next() } else { None };
        // The part weighs nothing, so that it is taken only with the end of its job, which frees the slot.
        let _ = self.feeder.submit(|outbox| async move { outbox.send(make(), 0) });
        oldest
    }
}

impl<T: Send + 'static> Iterator for Window<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let shared = &self.feeder.0;
        while self.taken.len() == 0 {
            let mut slots = shared.wait(&shared.parts_ready, |slots| {
                slots.open.front().map_or(!slots.has_reader, Slot::is_ready)
            });
            let (index, slot) = (slots.first, slots.open.front_mut()?);
            (self.taken, slot.bytes) = (mem::take(&mut slot.parts).into_iter(), 0);
            if let Stage::Done = slot.stage {
                slots.open.pop_front();
                slots.first = index.wrapping_add(1);
                drop(slots);
                shared.slot_freed.notify_one();
            } else {
                drop(slots);
                Arc::new(Outbox { shared: Arc::clone(shared), index }).wake();
            }
        }
        Some(self.taken.next()?.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}

impl<T> Drop for Window<T> {
    fn drop(&mut self) {
        let shared = &self.feeder.0;
        shared.is_closed.store(true, Ordering::Relaxed);
        // A parked job may wake others as it goes, so it is dropped outside the lock.
        let open = mem::take(&mut lock(&shared.slots).open);
        drop(open);
        shared.slot_freed.notify_one();
        drop(shared.wait(&shared.task_ended, |slots| slots.tasks == 0));
    }
}

impl<T: Send + 'static> Feeder<T> {
    /// Hands the job to rayon.
    pub(crate) fn submit<F>(&self, job: impl FnOnce(Arc<Outbox<T>>) -> F) -> Result<(), Closed>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.start(job).map(|(outbox, job)| self.0.pool.spawn(move || outbox.run(job)))
    }

    /// Starts the job on this thread, for one that is done sooner than another thread would wake.
    pub(crate) fn run_here<F>(&self, job: impl FnOnce(Arc<Outbox<T>>) -> F) -> Result<(), Closed>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.start(job).map(|(outbox, job)| outbox.run(job))
    }

    /// A part that needs no job.
    pub(crate) fn send(&self, part: T) -> Result<(), Closed> {
        self.open_slot(vec![Ok(part)], Stage::Done).map(drop)
    }

    /// Waits until one of the pool's threads is idle. A reader that has much to do itself then works in its place.
    pub(crate) fn wait_for_idle_thread(&self) {
        drop(self.0.wait(&self.0.task_ended, |slots| slots.tasks < self.0.pool.threads()));
    }

    fn start<F>(&self, job: impl FnOnce(Arc<Outbox<T>>) -> F) -> Result<(Arc<Outbox<T>>, Job), Closed>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let index = self.open_slot(Vec::new(), Stage::Running { is_woken: false })?;
        let outbox = Arc::new(Outbox { shared: Arc::clone(&self.0), index });
        Ok((Arc::clone(&outbox), Box::pin(job(outbox))))
    }

    /// Returns its index.
    fn open_slot(&self, parts: Vec<thread::Result<T>>, stage: Stage) -> Result<usize, Closed> {
        let mut slots = self.0.wait(&self.0.slot_freed, |slots| !self.is_full(slots));
        if self.0.is_closed.load(Ordering::Relaxed) {
            return Err(Closed);
        }
        match stage {
            Stage::Done => self.0.parts_ready.notify_one(),
            _ => slots.tasks += 1,
        }
        slots.open.push_back(Slot { parts, bytes: 0, stage });
        Ok(slots.first.wrapping_add(slots.open.len() - 1))
    }

    fn is_full(&self, slots: &Slots<T>) -> bool {
        slots.open.len() >= SLOTS_A_THREAD * self.0.pool.threads()
    }

    fn slots(&self) -> MutexGuard<'_, Slots<T>> {
        lock(&self.0.slots)
    }
}

impl<T> Shared<T> {
    fn wait(&self, change: &Condvar, is_met: impl Fn(&Slots<T>) -> bool) -> MutexGuard<'_, Slots<T>> {
        change.wait_while(lock(&self.slots), |slots| !is_met(slots)).unwrap_or_else(PoisonError::into_inner)
    }
}
