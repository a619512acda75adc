//! Writes a file so that it is either old or complete.
//!
//! On Linux the new file has no name until it is whole, so no kill can leave it behind. Elsewhere, and on a file
//! system that cannot do that, it has a hidden name beside its target.
//!
//! The `atomic-write-file` crate does not tell that name, so a signal would leave the file behind. It also gives
//! every new file such a name, and waits for the disk even where no old file is at stake.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use gridbatch::internal::{FileId, duplicate, is_device};

use super::{access, temp_path::TempPath};

/// A file that is being written. If it is dropped without [`AtomicFile::commit`], it leaves no trace.
pub(crate) struct AtomicFile {
    file: File,
    staging: Staging,
}

enum Staging {
    /// The bytes go straight to a device, a pipe or a file that the shell has opened.
    Direct,
    Unnamed {
        target: PathBuf,
    },
    Named {
        target: PathBuf,
        name: TempPath,
    },
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        if is_device(path) {
            return Ok(Self { file: File::options().write(true).open(path)?, staging: Staging::Direct });
        }
        let (target, old) = (follow_links(path)?, fs::metadata(path).ok());
        match &old {
            _ if is_descriptor(&target) => {
                return Ok(Self { file: open_descriptor(path)?, staging: Staging::Direct });
            }
            Some(old) if !old.is_file() => {
                return Ok(Self { file: File::create(path)?, staging: Staging::Direct });
            }
            // Renaming asks only the folder's permission.
            Some(old) => access::check_writable(&target, old)?,
            None => {}
        }
        // Nobody else may open the new file before it has the old file's permissions.
        let mode = if old.is_some() { 0o600 } else { 0o666 };
        let (file, staging) = match unnamed::create(folder_of(&target), mode) {
            Ok(file) => (file, Staging::Unnamed { target }),
            Err(_) => {
                let (file, name) = TempPath::new(folder_of(&target), |path| access::create(path, mode))?;
                (file, Staging::Named { target, name })
            }
        };
        old.map_or(Ok(()), |old| access::inherit(&file, path, &old))?;
        Ok(Self { file, staging })
    }

    /// Puts the file in place. One that replaces another goes to the disk first, so that a crash cannot lose both.
    pub(crate) fn commit(self) -> io::Result<()> {
        let sync_for = |target: &Path| if target.exists() { self.file.sync_data() } else { Ok(()) };
        match self.staging {
            Staging::Direct => Ok(()),
            Staging::Named { target, name } => sync_for(&target).and_then(|()| name.rename(&target)),
            Staging::Unnamed { target } => unnamed::link(&self.file, &target).or_else(|_| {
                sync_for(&target)?;
                TempPath::new(folder_of(&target), |path| unnamed::link(&self.file, path))?.1.rename(&target)
            }),
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

/// Whether the path names an open file by its number, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    let is_number =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit));
    let lists_descriptors = |folder: PathBuf| {
        folder.ends_with("fd") && ["/proc", "/dev"].iter().any(|top| folder.starts_with(top))
    };
    is_number && folder_of(path).canonicalize().is_ok_and(lists_descriptors)
}

/// Opens a path such as `/dev/fd/3` for appending. A standard stream is shared, so that its position moves on too.
fn open_descriptor(path: &Path) -> io::Result<File> {
    let is_it = |stream: &File| {
        stream.try_clone().ok().and_then(FileId::of_file).is_some_and(|it| Some(it) == FileId::of_path(path))
    };
    let standard = [duplicate(io::stdout()), duplicate(io::stderr())].into_iter().flatten().find(is_it);
    standard.map_or_else(|| File::options().append(true).open(path), Ok)
}

/// The file that a write to `path` would reach, which need not exist.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Some(target) = fs::read_link(&path).ok().filter(|_| !is_descriptor(&path)) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    pub(super) fn create(folder: &Path, mode: u32) -> io::Result<File> {
        let file =
            File::from(open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(mode))?);
        // Without `/proc` the file could never get a name.
        std::fs::symlink_metadata(path_of(&file)).map(|_| file)
    }

    /// Fails if a file of this name exists.
    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, path_of(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn path_of(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::{fs::File, io, path::Path};

    pub(super) fn create(_: &Path, _: u32) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
