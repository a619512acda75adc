//! Tracks the temporary files that have a name, and so must be removed if a signal ends the run.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes all temporary files and lets no new one be made. A process calls this before it dies of a signal.
pub(crate) fn remove_temp_files() {
    let paths = paths();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    std::mem::forget(paths);
}

/// The path of a temporary file, which is removed if this is dropped without [`TempPath::rename`].
pub(super) struct TempPath(PathBuf);

impl TempPath {
    /// Finds a free hidden name in the folder. `make` creates the file under the name that it gets.
    pub(super) fn new<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, Self)> {
        let mut paths = paths();
        let (made, path) = tempfile::Builder::new().prefix(".gridbatch-").make_in(folder, make)?.keep()?;
        paths.push(path.clone());
        Ok((made, Self(path)))
    }

    pub(super) fn rename(self, target: &Path) -> io::Result<()> {
        let mut paths = paths();
        fs::rename(&self.0, target)?;
        paths.retain(|path| *path != self.0);
        Ok(())
    }
}

impl Drop for TempPath {
    fn drop(&mut self) {
        let mut paths = paths();
        if let Some(index) = paths.iter().position(|path| *path == self.0) {
            let _ = fs::remove_file(paths.swap_remove(index));
        }
    }
}
