//! The two ends of a window: jobs go in at one, and their parts come out at the other, in order.

use std::{
    io, mem,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, atomic::Ordering},
    task::Waker,
    thread,
    time::Duration,
    vec,
};

use super::{
    Outbox, Pool, lock,
    slots::{Job, LARGE_JOBS_PER_THREAD, SLOTS_PER_THREAD, Shared, Slot, SlotKey, Slots, Stage},
};

/// The error that says that the caller has dropped the window.
pub struct Closed;

/// The caller's end. A panic in a job or in the reader goes on in the thread that asks for the next part.
///
/// Dropping the window waits for the tasks that run, so that none reads a map afterwards. It does not wait for the
/// reader, which may sit on a silent pipe.
pub(crate) struct Window<T> {
    feeder: Feeder<T>,
    taken: vec::IntoIter<thread::Result<T>>,
    /// The size of the parts that were taken last. They count towards the budget until all are used.
    taken_bytes: usize,
}

/// The end where jobs go in. Each job waits for a free slot.
pub(crate) struct Feeder<T>(Arc<Shared<T>>);

impl<T: Send + 'static> Window<T> {
    /// Makes a window that the caller feeds itself.
    pub(crate) fn new(pool: &Pool) -> Self {
        let shared = Shared {
            pool: pool.clone(),
            slots: Mutex::new(Slots::new(pool.threads())),
            is_closed: false.into(),
            parts_ready: Condvar::new(),
            slot_freed: Condvar::new(),
            task_ended: Condvar::new(),
        };
        Self { feeder: Feeder(Arc::new(shared)), taken: Vec::new().into_iter(), taken_bytes: 0 }
    }

    /// Makes a window that `read` feeds, on a thread of its own.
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

    /// Starts a job that makes one part. In a full window the job takes the slot of the oldest, whose part is returned.
    #[cfg(feature = "cli")]
    pub(crate) fn push(&mut self, make: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let is_full = !self.feeder.slots().has_fewer_jobs_than(SLOTS_PER_THREAD);
        let oldest = if is_full { self.next() } else { None };
        // With a size of 0 the part is taken only at the end of its job, and so taking it frees the slot.
        let _ = self.feeder.submit(|outbox| async move { outbox.send(make(), 0) });
        oldest
    }

    /// Waits at most this long for the next part or for the end, and returns whether one of them has come.
    pub(crate) fn is_ready_within(&self, timeout: Duration) -> bool {
        let is_waiting = |slots: &mut Slots<T>| self.taken.len() == 0 && !has_news(slots);
        let waited = self.feeder.0.parts_ready.wait_timeout_while(self.feeder.slots(), timeout, is_waiting);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    /// Waits for the parts of the oldest slot, and takes them. Returns `None` after the last slot.
    fn take_parts(&mut self) -> Option<()> {
        let shared = &self.feeder.0;
        let mut slots = shared.wait(&shared.parts_ready, has_news);
        let slot = slots.open.values_mut().next()?;
        let (bytes, is_done) = (mem::take(&mut slot.bytes), matches!(slot.stage, Stage::Done));
        (self.taken, slot.is_flushed) = (mem::take(&mut slot.parts).into_iter(), false);
        slots.bytes -= mem::replace(&mut self.taken_bytes, bytes);
        if is_done {
            slots.remove_oldest();
        }
        let wakers = slots.take_wakers();
        drop(slots);
        if is_done {
            shared.slot_freed.notify_one();
        }
        wakers.into_iter().for_each(Waker::wake);
        Some(())
    }
}

/// Whether the oldest slot is ready, or no slot will ever come.
fn has_news<T>(slots: &Slots<T>) -> bool {
    slots.open.values().next().map_or(!slots.has_reader, Slot::is_ready)
}

impl<T: Send + 'static> Iterator for Window<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        while self.taken.len() == 0 {
            self.take_parts()?;
        }
        Some(self.taken.next()?.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}

impl<T> Drop for Window<T> {
    fn drop(&mut self) {
        let shared = &self.feeder.0;
        shared.is_closed.store(true, Ordering::Relaxed);
        // A parked job may wake others as it goes, so it is dropped outside the lock.
        let open = lock(&shared.slots).take_all();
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

    /// Starts the job on this thread. That suits a job that is done sooner than another thread would wake.
    pub(crate) fn run_here<F>(&self, job: impl FnOnce(Arc<Outbox<T>>) -> F) -> Result<(), Closed>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.start(job).map(|(outbox, job)| outbox.run(job))
    }

    /// Sends a part that needs no job.
    pub(crate) fn send(&self, part: T) -> Result<(), Closed> {
        self.open_slot(vec![Ok(part)], Stage::Done).map(drop)
    }

    /// Waits until one of the pool's threads is idle. A reader that has much to do itself then works in its place.
    pub(crate) fn wait_for_idle_thread(&self) {
        drop(self.0.wait(&self.0.task_ended, |slots| slots.tasks < slots.threads));
    }

    /// Waits until few jobs are open. A reader whose jobs each hold much memory calls this before the next one.
    pub(crate) fn wait_for_few_jobs(&self) {
        drop(self.0.wait(&self.0.slot_freed, |slots| slots.has_fewer_jobs_than(LARGE_JOBS_PER_THREAD)));
    }

    fn start<F>(&self, job: impl FnOnce(Arc<Outbox<T>>) -> F) -> Result<(Arc<Outbox<T>>, Job), Closed>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let key = self.open_slot(Vec::new(), Stage::Running { is_woken: false })?;
        let outbox = Arc::new(Outbox { shared: Arc::clone(&self.0), key });
        Ok((Arc::clone(&outbox), Box::pin(job(outbox))))
    }

    fn open_slot(&self, parts: Vec<thread::Result<T>>, stage: Stage) -> Result<SlotKey, Closed> {
        let mut slots = self.0.wait(&self.0.slot_freed, |slots| slots.has_fewer_jobs_than(SLOTS_PER_THREAD));
        if self.0.is_closed.load(Ordering::Relaxed) {
            return Err(Closed);
        }
        if let Stage::Done = stage {
            self.0.parts_ready.notify_one();
        }
        Ok(slots.insert(Slot::new(parts, stage), None))
    }

    fn slots(&self) -> MutexGuard<'_, Slots<T>> {
        lock(&self.0.slots)
    }
}
