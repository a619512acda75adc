//! What a signal to this process does to all the programs that it runs.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// How long the programs have been paused. The lock is held during a pause, so no clock is read until that is counted.
static PAUSED: Mutex<Duration> = Mutex::new(Duration::ZERO);

fn paused() -> MutexGuard<'static, Duration> {
    PAUSED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Cuts short every run, now and later. Returns whether that had been asked before.
pub(crate) fn interrupt() -> bool {
    INTERRUPTED.swap(true, Ordering::Relaxed)
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Kills all programs, removes those that were compiled, and lets no new one start.
/// Call it only when the process is about to die of a signal.
pub(crate) fn end_all() {
    super::process_tree::end_all();
    super::build_folder::remove_all();
}

/// Stops all programs, and their clocks, until `wait` returns.
#[cfg(unix)]
pub(crate) fn pause_all(wait: impl FnOnce()) {
    let (mut paused, started) = (paused(), Instant::now());
    super::process_tree::pause_all(wait);
    *paused += started.elapsed();
}

/// A clock that stands still while the programs are paused.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    started: Instant,
    paused_before: Duration,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        let paused = paused();
        Self { started: Instant::now(), paused_before: *paused }
    }

    pub(crate) fn elapsed(self) -> Duration {
        let paused = paused();
        self.started.elapsed().saturating_sub(*paused - self.paused_before)
    }
}
