//! Writes files atomically, and keeps their permissions.

mod access;
mod atomic;
mod temp_path;

use std::path::Path;

use gridbatch::internal::shown;

pub(crate) use self::{
    atomic::{AtomicFile, follow_links},
    temp_path::remove_temp_files,
};

/// The variable that names the folder for temporary files.
pub(crate) const TEMP_DIR_VAR: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The start of the message on a failed write.
pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", shown(path))
}
