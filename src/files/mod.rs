//! Tells files apart, and writes them atomically.

#[cfg(feature = "cli")]
mod access;
#[cfg(feature = "cli")]
pub(crate) mod atomic;
#[cfg(feature = "cli")]
pub(crate) mod id;
#[cfg(feature = "cli")]
pub(crate) mod temp_path;

use std::fs::{File, Metadata};

#[cfg(feature = "cli")]
pub(crate) use id::{FileId, stdin};

/// The variable that names the folder for temporary files.
#[cfg(feature = "cli")]
pub const TEMP_DIR_VAR: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The metadata of a regular file. Windows may describe a pipe as one, with the waiting bytes as its length.
pub(crate) fn regular(file: &File) -> Option<Metadata> {
    #[cfg(windows)]
    winapi_util::file::typ(file).ok().filter(|kind| kind.is_disk())?;
    file.metadata().ok().filter(Metadata::is_file)
}
