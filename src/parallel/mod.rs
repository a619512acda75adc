//! Ordered, bounded work on rayon. It knows nothing of dumps.
//!
//! ```text
//! a reader thread ─▶ a window of slots ───────────────▶ the caller's thread
//! submits jobs       rayon runs them, in any order      takes their parts, in order
//! ```
//!
//! Only the reader and the caller ever wait. A job that cannot go on, because its slot is full or an earlier
//! [step](Sequencer) has not run, is *parked*: its task ends, and whoever removes the cause spawns the rest of it.
//! A job is an `async` block only so that the compiler writes that rest. Each `.await` is a place to park.
//!
//! A long job, such as one that unpacks a whole file, can *fork*: it gives a step to a spare thread, and the parts of
//! that step keep their place among the job's own.

mod outbox;
pub(crate) mod pool;
mod sequencer;
mod slots;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod window;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::{
    outbox::Outbox,
    pool::Pool,
    sequencer::{Sequencer, StepResult, Ticket},
    window::{Closed, Feeder, Window},
};

/// Takes a lock that is held for a moment, over data that a panic cannot leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
