//! Tells files apart, whatever their names.

use std::{
    fs::{File, Metadata},
    io,
    path::{Component, Path, Prefix},
};

use super::regular;

/// An identity that is equal for all names of one regular file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(u64, u64);

impl FileId {
    pub fn of_path(path: &Path) -> Option<Self> {
        if is_device(path) { None } else { Self::of(path, &path.metadata().ok()?) }
    }

    pub(crate) fn of(path: &Path, data: &Metadata) -> Option<Self> {
        Self::new(data, || File::open(path))
    }

    pub(crate) fn of_stdin() -> Option<Self> {
        Self::of_file(stdin().ok()?)
    }

    pub fn of_stdout() -> Option<Self> {
        Self::of_file(duplicate(io::stdout()).ok()?)
    }

    pub fn of_file(file: File) -> Option<Self> {
        Self::new(&regular(&file)?, || Ok(file))
    }

    #[cfg(unix)]
    fn new(data: &Metadata, _: impl FnOnce() -> io::Result<File>) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        data.is_file().then(|| Self(data.dev(), data.ino()))
    }

    #[cfg(windows)]
    fn new(data: &Metadata, open: impl FnOnce() -> io::Result<File>) -> Option<Self> {
        let file = winapi_util::file::information(data.is_file().then(open)?.ok()?).ok()?;
        Some(Self(file.volume_serial_number(), file.file_index()))
    }
}

/// Whether Windows takes the name for a device or a pipe, as it does `NUL`. Their metadata does not tell.
pub fn is_device(path: &Path) -> bool {
    cfg!(windows)
        && std::path::absolute(path).is_ok_and(|path| {
            matches!(path.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)))
        })
}

/// Gives standard input as a file, so that a redirected one can be mapped.
pub(crate) fn stdin() -> io::Result<File> {
    duplicate(io::stdin())
}

/// Gives a standard stream as a file, which shares its position.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
