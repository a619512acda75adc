//! Makes sure that no answer file overwrites an input, and that no two inputs share one.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use gridbatch::internal::{FileId, Name, path_key, shown};

use crate::files::follow_links;

/// The answer files that inputs have asked for so far. All paths in it are real, so that links hide no clash.
#[derive(Default)]
pub(super) struct ReservedPaths {
    inputs: HashSet<FileId>,
    /// The files that writes would reach, each with its input.
    files: HashMap<PathBuf, Name>,
    /// The [`path_key`] under which a later run would find each answer file, with its input.
    keys: HashMap<Vec<u8>, Name>,
    /// The keys of the missing files that would become an input's answer file if they were written, with that input.
    preferred_keys: HashMap<Vec<u8>, Name>,
    /// The real paths of folders, which thousands of files share.
    folders: HashMap<PathBuf, PathBuf>,
}

impl ReservedPaths {
    pub(super) fn new(inputs: HashSet<FileId>) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// Claims `answers` for an input, and says whether it is the first to do so.
    ///
    /// `tried` are the missing files that were looked for. Every verb would take those that come before `answers`, so
    /// no other input may get them.
    pub(super) fn claim(&mut self, name: &Name, answers: &Path, tried: &[PathBuf]) -> Result<bool> {
        let is_input =
            answers == name.source.0 || FileId::of_path(answers).is_some_and(|id| self.inputs.contains(&id));
        ensure!(!is_input, "the answer file {} is also an input, and would overwrite it", shown(answers));
        let own_key = path_key(&self.real_path(answers));
        for path in tried {
            let key = path_key(&self.real_path(path));
            if key == own_key {
                break;
            }
            ensure_no_clash(self.keys.get(&key), name, path)?;
            self.preferred_keys.insert(key, name.clone());
        }
        ensure_no_clash(self.preferred_keys.get(&own_key), name, answers)?;
        self.keys.insert(own_key, name.clone());

        let file = self.real_target(answers)?;
        let first = self.files.insert(file, name.clone());
        ensure_no_clash(first.as_ref(), name, answers).map(|()| first.is_none())
    }

    /// Lets each input claim its file once more, after the check that comes before any write.
    pub(super) fn release_files(&mut self) {
        self.files.clear();
    }

    /// Whether a write to the path stays in the folder, wherever links lead.
    pub(super) fn is_inside(&mut self, path: &Path, folder: &Path) -> Result<bool> {
        Ok(self.real_target(path)?.starts_with(self.real_folder(folder)))
    }

    /// The file that a write would reach.
    fn real_target(&mut self, path: &Path) -> Result<PathBuf> {
        Ok(self.real_path(&follow_links(path).with_context(|| shown(path))?))
    }

    /// The path with no link left in those of its folders that exist.
    fn real_path(&mut self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.real_folder(folder).join(name),
            _ => path.into(),
        }
    }

    fn real_folder(&mut self, folder: &Path) -> PathBuf {
        if !self.folders.contains_key(folder) {
            let real = folder.join(".").canonicalize().unwrap_or_else(|_| self.real_path(folder));
            self.folders.insert(folder.into(), real);
        }
        self.folders[folder].clone()
    }
}

/// Links, and paths that overlap, find one input twice, which is no clash.
fn ensure_no_clash(first: Option<&Name>, second: &Name, answers: &Path) -> Result<()> {
    let Some(first) = first else { return Ok(()) };
    let is_same = !second.is_in_archive && first.source.identity() == second.source.identity();
    ensure!(is_same, "{first} and {second} would both be answered in {}", shown(answers));
    Ok(())
}
