//! The tests that an audit adds to a folder.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

/// No test is added twice, and no file is replaced.
pub(crate) struct NewTests<'a> {
    folder: &'a Path,
    /// Of the answer files.
    extension: &'a str,
    by_text: HashMap<Vec<u8>, PathBuf>,
}

impl<'a> NewTests<'a> {
    pub(crate) fn new(folder: &'a Path, extension: &'a str) -> Self {
        Self { folder, extension, by_text: HashMap::new() }
    }

    /// Where this test has been added, if it has.
    pub(crate) fn path_of(&self, text: &[u8]) -> Option<&Path> {
        self.by_text.get(text).map(PathBuf::as_path)
    }

    /// Gives it the paths of `STEM.in` and its answer file, or `STEM-2.in` if one of them exists, and so on.
    pub(crate) fn add(&mut self, stem: &str, text: &[u8]) -> [PathBuf; 2] {
        let stems = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let path = |stem: &str, extension: &str| self.folder.join(format!("{stem}.{extension}"));
        // An answer file that is left from another test would be taken for this one's.
        let is_free = |stem: &String| {
            ["in", "ans", "out", self.extension].iter().all(|end| path(stem, end).symlink_metadata().is_err())
        };
        let stem = stems.into_iter().find(is_free).expect("the numbers have no end");
        let paths = ["in", self.extension].map(|extension| path(&stem, extension));
        self.by_text.insert(text.to_vec(), paths[0].clone());
        paths
    }
}
