//! A temporary folder for a compiled program, which not even a signal leaves behind.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use tempfile::TempDir;

use crate::files::TEMP_DIR_VAR;

/// Every build folder that this process has made.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct BuildFolder(PathBuf);

impl BuildFolder {
    pub(super) fn new() -> io::Result<Self> {
        let mut folders = folders();
        let folder = TempDir::with_prefix("gridbatch-")
            .map_err(|error| {
                io::Error::other(format!("cannot make a folder to compile in (see {TEMP_DIR_VAR}): {error}"))
            })?
            .keep();
        folders.push(folder.clone());
        Ok(Self(folder))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for BuildFolder {
    fn drop(&mut self) {
        remove(self.path());
    }
}

/// Windows keeps the file of a killed program locked for a moment.
fn remove(folder: &Path) {
    for _ in 0..100 {
        if fs::remove_dir_all(folder).is_ok() || !cfg!(windows) || !folder.exists() {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
}

/// Removes all build folders, and lets no new one be made. Call it only when the process is about to die of a signal.
pub(super) fn remove_all() {
    let folders = folders();
    folders.iter().for_each(|folder| remove(folder));
    std::mem::forget(folders);
}
