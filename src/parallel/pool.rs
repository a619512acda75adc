//! How many threads may be busy at once.

use std::{num::NonZero, sync::LazyLock};

use crossbeam_channel::{Receiver, Sender, bounded};

/// More threads than this for each real core would only take memory, and more programs would make each other time out.
const MOST_THREADS_A_CORE: usize = 4;

/// Its clones share the cores, so that solving and compressing the output together keep to one `-j`.
#[derive(Clone)]
pub(crate) struct Pool {
    count: usize,
    /// Holds a token for each core that is taken.
    taken: (Sender<()>, Receiver<()>),
}

impl Pool {
    /// `None` takes all that the machine has.
    pub(crate) fn new(asked: Option<NonZero<usize>>) -> Self {
        let count = match asked.map(NonZero::get) {
            None => Self::available(),
            Some(few @ ..=MOST_THREADS_A_CORE) => few,
            Some(many) => many.min(MOST_THREADS_A_CORE * Self::available()),
        };
        Self { count, taken: bounded(count) }
    }

    pub(crate) fn available() -> usize {
        // Asking reads several files of the cgroup, which is slow beside a small input.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        *CORES
    }

    pub(crate) fn threads(&self) -> usize {
        self.count
    }

    /// Takes a core for `work`, which must not wait for another thread.
    pub(crate) fn busy<T>(&self, work: impl FnOnce() -> T) -> T {
        struct BusyCore<'a>(&'a Receiver<()>);

        impl Drop for BusyCore<'_> {
            fn drop(&mut self) {
                let _ = self.0.recv();
            }
        }

        let _ = self.taken.0.send(());
        let _taken = BusyCore(&self.taken.1);
        work()
    }
}

/// All that the machine has.
impl Default for Pool {
    fn default() -> Self {
        Self::new(None)
    }
}
