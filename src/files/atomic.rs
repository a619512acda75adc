//! Writes beside the target and renames, so that the target is either old or complete.

use std::{
    collections::BTreeSet,
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, RwLock},
};

use tempfile::TempPath;

/// The temporary files that exist now.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Held for reading while a temporary file is made, and for writing once the process is leaving.
static GATE: RwLock<()> = RwLock::new(());

/// Removes all unfinished files and lets no new one be made. For a process that is about to die of a signal.
pub(crate) fn abandon_all() {
    std::mem::forget(GATE.write());
    for path in UNFINISHED.lock().iter().flat_map(|paths| paths.iter()) {
        let _ = fs::remove_file(path);
    }
}

/// Dropped without [`AtomicFile::commit`], it leaves no trace.
pub(crate) struct AtomicFile {
    file: File,
    /// `None` for a device or a pipe, which is written directly.
    rename: Option<Rename>,
}

struct Rename {
    temporary: TempPath,
    target: PathBuf,
    _listed: Listed,
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if !old.is_file() => return Ok(Self { file: File::create(path)?, rename: None }),
            // Renaming would replace a file that its owner has protected.
            Some(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let target = follow_links(path)?;
        let _gate = GATE.read();
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".gridbatch-")
            .make_in(target.parent().unwrap_or(Path::new("")), |path| File::create_new(path))?
            .into_parts();
        if let Some(permissions) = old.as_ref().map(Metadata::permissions) {
            file.set_permissions(permissions)?;
        }
        let _listed = Listed::new(&temporary);
        Ok(Self { file, rename: Some(Rename { temporary, target, _listed }) })
    }

    /// Writes a whole file.
    pub(crate) fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(contents)?;
        file.commit()
    }

    /// Puts the file in place. One that replaces another goes to the disk first, so that a crash cannot lose both.
    pub(crate) fn commit(self) -> io::Result<()> {
        let Some(Rename { temporary, target, _listed }) = self.rename else { return Ok(()) };
        if target.exists() {
            self.file.sync_data()?;
        }
        Ok(temporary.persist(target)?)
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

/// The file that a write to `path` would reach, which need not exist.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// An entry in [`UNFINISHED`].
struct Listed(PathBuf);

impl Listed {
    fn new(path: &Path) -> Self {
        if let Ok(mut paths) = UNFINISHED.lock() {
            paths.insert(path.to_owned());
        }
        Self(path.to_owned())
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        if let Ok(mut paths) = UNFINISHED.lock() {
            paths.remove(&self.0);
        }
    }
}
