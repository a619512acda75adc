//! Tells files apart, and regular files from pipes and devices.

#[cfg(feature = "cli")]
pub(crate) mod id;

use std::fs::{File, Metadata};

#[cfg(feature = "cli")]
pub(crate) use id::{FileId, stdin};

/// The metadata of a regular file. Windows may describe a pipe as one, with the waiting bytes as its length.
pub(crate) fn regular(file: &File) -> Option<Metadata> {
    #[cfg(windows)]
    winapi_util::file::typ(file).ok().filter(|kind| kind.is_disk())?;
    file.metadata().ok().filter(Metadata::is_file)
}
