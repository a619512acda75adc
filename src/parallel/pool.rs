//! The threads of `-j`.

use std::{
    iter,
    num::NonZero,
    sync::{Arc, LazyLock, OnceLock},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than this for each real core would only take memory, and more programs would make each other time out.
const MAX_THREADS_PER_CORE: usize = 4;

/// A rayon pool that starts with its first task, so that a tiny input needs none. Its clones share the threads.
///
/// It is never rayon's global pool: a caller inside a `par_iter` would wait there for its own thread.
#[derive(Clone, Default)]
pub struct Pool {
    /// The number of threads. `None` takes all the cores that the machine has.
    threads: Option<usize>,
    rayon: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Pool {
    pub fn new(asked: Option<NonZero<usize>>) -> Self {
        match asked.map(NonZero::get) {
            None => Self::default(),
            Some(few @ ..=MAX_THREADS_PER_CORE) => Self::of(few),
            Some(many) => Self::of(many.min(MAX_THREADS_PER_CORE * Self::available())),
        }
    }

    pub(super) fn of(threads: usize) -> Self {
        Self { threads: Some(threads), rayon: Arc::default() }
    }

    pub fn available() -> usize {
        // Asking reads several files of the cgroup, which is slow beside a small input.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        *CORES
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(Self::available)
    }

    /// Tasks start in their order, also those that a task spawns. Threads that the system refuses cost only speed.
    pub(super) fn spawn(&self, task: impl FnOnce() + Send + 'static) {
        let start = || {
            let mut counts =
                iter::successors(Some(self.threads()), |&count| (count > 1).then_some(count / 2));
            counts.find_map(|count| ThreadPoolBuilder::new().num_threads(count).build().ok())
        };
        match self.rayon.get_or_init(start) {
            Some(rayon) => rayon.spawn_fifo(task),
            None => task(),
        }
    }
}
