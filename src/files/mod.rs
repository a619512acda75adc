//! Finds input files, tells files apart, and writes them atomically.

mod atomic;
mod find;

use std::{
    fs::File,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

pub(crate) use atomic::{AtomicFile, abandon_all, follow_links};
pub(crate) use find::{answer_path, find_inputs, is_input_name};
use same_file::Handle;

/// Equal for all names of one regular file. Unlike a [`Handle`], it keeps no file open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64);

impl Identity {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        // Opening a named pipe would wait for its writer.
        path.is_file().then(|| Self::of(Handle::from_path(path)))?
    }

    pub(crate) fn of_stdin() -> Option<Self> {
        Self::of(Handle::stdin())
    }

    pub(crate) fn of_stdout() -> Option<Self> {
        Self::of(Handle::stdout())
    }

    fn of(handle: io::Result<Handle>) -> Option<Self> {
        let handle =
            handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|data| data.is_file()))?;
        let mut hasher = DefaultHasher::new();
        handle.hash(&mut hasher);
        Some(Self(hasher.finish()))
    }
}

/// Standard input as a file, so that a redirected one can be mapped.
pub(crate) fn stdin() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    owned.map(File::from)
}
