//! A temporary folder for a compiled program, which not even a signal leaves behind.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

/// All that were ever made.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct BuildFolder(TempDir);

impl BuildFolder {
    pub(super) fn new() -> io::Result<Self> {
        let mut folders = folders();
        let folder = TempDir::with_prefix("gridbatch-").map_err(|error| {
            io::Error::other(format!("cannot make a folder to compile in (see TMPDIR): {error}"))
        })?;
        folders.push(folder.path().into());
        Ok(Self(folder))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Removes them all and lets no new one be made. For a process that is about to die of a signal.
pub(super) fn remove_all() {
    let folders = folders();
    folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    std::mem::forget(folders);
}
