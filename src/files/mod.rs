//! Tells files apart, and writes them atomically.

#[cfg(feature = "cli")]
mod access;
#[cfg(feature = "cli")]
mod atomic;
mod identity;
#[cfg(feature = "cli")]
mod unfinished;

#[cfg(feature = "cli")]
pub(crate) use atomic::{AtomicFile, follow_links};
pub(crate) use identity::{FileId, regular, stdin};
#[cfg(feature = "cli")]
pub(crate) use unfinished::abandon_all;

/// The variable that names the folder for temporary files.
#[cfg(feature = "cli")]
pub(crate) const TEMP_DIR_VAR: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };
