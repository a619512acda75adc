//! Finds files on disk in any letter case and under any compression.

use std::{
    collections::{BTreeSet, HashMap},
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use crate::{
    compression::without_compression,
    input::sources::layout::{self, last_part},
};

/// Names by their [`layout::key`], so that those in one list differ only in letter case and compression.
type NamesByKey = HashMap<Vec<u8>, Vec<OsString>>;

/// Lists each folder once, however many files are looked up in it.
#[derive(Default)]
pub(super) struct FolderIndex {
    /// The names in each folder, or `None` where there is no folder to list.
    folders: HashMap<PathBuf, Option<NamesByKey>>,
}

impl FolderIndex {
    /// The test's answer file at this path, or else one that differs from it only in letter case and compression.
    pub(super) fn find(&mut self, path: &Path, test: &Path) -> Option<PathBuf> {
        if path.symlink_metadata().is_ok() {
            return Some(path.into());
        }
        let has_same_case =
            |a: &Path, b: &Path| without_compression(last_part(a)) == without_compression(last_part(b));
        // Where `a.in` and `A.in` are two tests, `a.ans` is only the first one's.
        self.spellings(path, test).into_iter().rfind(|found| {
            has_same_case(found, path)
                || self.spellings(test, test).iter().all(|other| has_same_case(other, test))
        })
    }

    /// The files on disk that differ from the path at most in letter case and compression.
    pub(super) fn spellings(&mut self, path: &Path, test: &Path) -> Vec<PathBuf> {
        self.folder_of(path, test).map_or(Vec::new(), |folder| self.spellings_in(&folder, last_part(path)))
    }

    /// The folder of one of the test's files, if it exists. One that a layout has named may be in another letter case.
    pub(super) fn folder_of(&mut self, path: &Path, test: &Path) -> Option<PathBuf> {
        let folder = path.parent()?;
        if self.names_in(folder).is_some() {
            return Some(folder.into());
        } else if !layout::is_in_layouts_folder(path, test) {
            return None;
        }
        self.spellings_in(folder.parent()?, last_part(folder))
            .into_iter()
            .rfind(|it| last_part(it).eq_ignore_ascii_case(last_part(folder)) && self.names_in(it).is_some())
    }

    fn spellings_in(&mut self, folder: &Path, name: &[u8]) -> Vec<PathBuf> {
        let names = self.names_in(folder).and_then(|names| names.get(&layout::key(name)));
        names.into_iter().flatten().map(|name| folder.join(name)).collect()
    }

    fn names_in(&mut self, folder: &Path) -> Option<&NamesByKey> {
        let list = || {
            let entries = fs::read_dir(folder.join(".")).ok()?.flatten();
            let mut spellings = NamesByKey::new();
            for name in BTreeSet::from_iter(entries.map(|entry| entry.file_name())) {
                spellings.entry(layout::key(name.as_encoded_bytes())).or_default().push(name);
            }
            Some(spellings)
        };
        self.folders.entry(folder.into()).or_insert_with(list).as_ref()
    }
}
