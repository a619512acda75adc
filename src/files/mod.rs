//! Tells files apart, and writes them atomically.

mod access;
mod atomic;
mod identity;
mod unfinished;

pub(crate) use atomic::{AtomicFile, follow_links};
pub(crate) use identity::{Identity, regular, stdin};
pub(crate) use unfinished::abandon_all;

/// The variable that names the folder for temporary files.
pub(crate) const TEMPORARY: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };
