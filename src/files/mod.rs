//! Tells files apart, and writes them atomically.

mod atomic;
mod unfinished;

use std::{
    fs::{File, Metadata},
    io,
    path::Path,
};

pub(crate) use atomic::{AtomicFile, follow_links};
pub(crate) use unfinished::abandon_all;

/// Equal for all names of one regular file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64, u64);

impl Identity {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        Self::of(path, &path.metadata().ok()?)
    }

    pub(crate) fn of(path: &Path, data: &Metadata) -> Option<Self> {
        Self::new(data, || File::open(path))
    }

    pub(crate) fn of_stdin() -> Option<Self> {
        Self::of_file(stdin().ok()?)
    }

    pub(crate) fn of_stdout() -> Option<Self> {
        Self::of_file(duplicate(io::stdout()).ok()?)
    }

    fn of_file(file: File) -> Option<Self> {
        Self::new(&file.metadata().ok()?, || Ok(file))
    }

    #[cfg(unix)]
    fn new(data: &Metadata, _: impl FnOnce() -> io::Result<File>) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        data.is_file().then(|| Self(data.dev(), data.ino()))
    }

    #[cfg(windows)]
    fn new(data: &Metadata, open: impl FnOnce() -> io::Result<File>) -> Option<Self> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let handle = data.is_file().then(open)?.and_then(same_file::Handle::from_file).ok()?;
        Some(Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(handle), 0))
    }
}

/// Standard input as a file, so that a redirected one can be mapped.
pub(crate) fn stdin() -> io::Result<File> {
    duplicate(io::stdin())
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
