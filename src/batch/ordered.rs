//! Runs jobs on a rayon pool, and yields what they send in the order of the jobs.
//!
//! Each job has a bounded channel of its own, and the receivers queue up in a bounded window. So a slow reader,
//! or one slow job, holds the workers back and memory stays flat. The reader is outside the pool, and nobody
//! waits for the workers: one that is stuck on a silent pipe cannot keep the caller from leaving.

use std::{
    io,
    num::NonZero,
    sync::{Arc, Mutex, mpsc::sync_channel},
};

/// How many parts a job can send before the reader has come to it.
pub(super) const PARTS_IN_WINDOW: usize = 5;

/// The reader has gone.
pub(crate) struct Closed;

pub(crate) type Outbox<'a, T> = &'a mut dyn FnMut(T) -> Result<(), Closed>;

/// One thread's state.
pub(crate) trait Work: Send + 'static {
    type Job;
    type Part: Send + 'static;

    fn work(&mut self, job: Self::Job, send: Outbox<Self::Part>) -> Result<(), Closed>;
}

pub(crate) struct Ordered<T>(Box<dyn Iterator<Item = T> + Send>);

impl<T: Send + 'static> Ordered<T> {
    pub(crate) fn spawn<W: Work<Part = T>>(
        jobs: impl Iterator<Item = W::Job> + Send + 'static,
        threads: usize,
        worker: impl Fn() -> W,
    ) -> io::Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let (enqueue, window) = sync_channel(2 * threads);
        let source = Arc::new(Mutex::new((jobs.fuse(), enqueue)));
        for _ in 0..threads {
            let (source, mut worker) = (Arc::clone(&source), worker());
            let next_job = move || {
                let (jobs, enqueue) = &mut *source.lock().ok()?;
                let (job, (sender, receiver)) = (jobs.next()?, sync_channel(PARTS_IN_WINDOW));
                enqueue.send(receiver).ok().map(|()| (job, sender))
            };
            // A panic in here aborts the process, so it cannot pass for the end of the jobs.
            pool.spawn(move || {
                while let Some((job, sender)) = next_job()
                    && worker.work(job, &mut |part| sender.send(part).map_err(|_| Closed)).is_ok()
                {
                }
            });
        }
        Ok(Self(Box::new(window.into_iter().flatten())))
    }

    /// Does all the jobs now, on this thread.
    pub(crate) fn at_once<W: Work<Part = T>>(jobs: impl Iterator<Item = W::Job>, mut worker: W) -> Self {
        let mut parts = Vec::new();
        for job in jobs {
            let _ = worker.work(job, &mut |part| {
                parts.push(part);
                Ok(())
            });
        }
        Self(Box::new(parts.into_iter()))
    }
}

impl<T> Iterator for Ordered<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }
}

/// The number asked for, or else the number of cores.
pub(crate) fn threads(asked: Option<NonZero<usize>>) -> usize {
    // Asking reads several files of the cgroup, which is dear beside a small input.
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    asked.map_or_else(|| *CORES, NonZero::get)
}
