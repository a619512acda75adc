//! Finds and opens answer files, which may be members of an archive.

mod archive;
mod folders;

use std::{
    collections::{BTreeSet, HashMap},
    io,
    path::{Path, PathBuf},
};

use self::{archive::ArchiveIndex, folders::FolderIndex};
use super::{
    layout::{
        answer_paths, is_in_layouts_folder, is_input_name, path_key, with_answer_extension, with_real_name,
    },
    name::{Source, archive_of},
};
use crate::compression::{Stream, decode, has_extension, is_named_as_packed};

/// The place where a test's answer file is looked for.
#[derive(Clone, Copy)]
pub enum AnswerLocation<'a> {
    /// The answer file is in the test's own folder or archive.
    Beside,
    /// The answer file is in another folder or archive, where the test would be called `member`.
    In { folder: &'a Path, member: &'a Path },
}

impl AnswerLocation<'_> {
    /// Moves a path from the test's own folder or archive to this location.
    pub(crate) fn of(self, path: PathBuf) -> PathBuf {
        let Self::In { folder, member } = self else { return path };
        let above = path.iter().count().saturating_sub(member.iter().count());
        folder.join(PathBuf::from_iter(path.iter().skip(above)))
    }
}

/// Tells every verb which file has a test's answers.
#[derive(Default)]
pub struct AnswerFiles {
    folders: FolderIndex,
    archive: ArchiveIndex,
    /// The result of [`with_real_name`] for each folder of tests.
    real_names: HashMap<PathBuf, PathBuf>,
}

impl AnswerFiles {
    /// A test's one answer file, which may be missing.
    pub fn find(&mut self, test: &Path, location: AnswerLocation, extension: Option<&str>) -> Source {
        self.search(test, location, extension).0
    }

    /// Gives the test's answer file, and the paths that were tried in vain, best first.
    ///
    /// The file is `NAME.ans` or that of `extension` if it exists, else the first that exists of those that the layouts
    /// give, else the one to create.
    pub fn search(
        &mut self,
        test: &Path,
        location: AnswerLocation,
        extension: Option<&str>,
    ) -> (Source, Vec<PathBuf>) {
        let usual = with_answer_extension(test, extension.unwrap_or("ans"));
        // A file of the test's own name is most likely the test, or a copy of it.
        let (has_tests_name, usual) = (path_key(&usual) == path_key(test), location.of(usual));
        let mut tried = Vec::new();
        if !has_tests_name && let Some(found) = self.try_path(&usual, test, &mut tried) {
            return (found, tried);
        }
        let paths = self.layout_paths(test, location, extension);
        if let Some(found) = paths.iter().find_map(|path| self.try_path(path, test, &mut tried)) {
            return (found, tried);
        }

        let Some(first) = paths.first() else { return (Source(usual), tried) };
        let takes_layouts_name = has_tests_name || extension.is_none() && !is_input_name(test);
        let new = if takes_layouts_name { first } else { &usual };
        // `in/NAME.in` is answered in `out` only if there is such a folder.
        let folder = self.folders.folder_of(first, test);
        (
            Source(
                folder.map_or_else(|| new.clone(), |folder| folder.join(new.file_name().unwrap_or_default())),
            ),
            tried,
        )
    }

    /// Every file on disk that a verb could take for the test's answers, with `extension` or without it.
    pub fn all_beside(&mut self, test: &Path, extension: Option<&str>) -> BTreeSet<PathBuf> {
        let mut paths = self.layout_paths(test, AnswerLocation::Beside, None);
        paths.extend(
            ["ans"].into_iter().chain(extension).map(|extension| with_answer_extension(test, extension)),
        );
        paths.iter().flat_map(|path| self.folders.spellings(path, test)).collect()
    }

    /// Looks for the file in any letter case and under any compression, unless the path has been tried.
    fn try_path(&mut self, path: &Path, test: &Path, tried: &mut Vec<PathBuf>) -> Option<Source> {
        let found = match archive_of(path) {
            _ if tried.iter().any(|earlier| earlier == path) => return None,
            Some((archive, _)) => self
                .archive
                .find(archive, path)
                .filter(|found| found.parent() == path.parent() || is_in_layouts_folder(path, test)),
            None => self.folders.find(path, test),
        };
        // An extension such as `ans.gz` asks for that one compression.
        let found = found.filter(|found| !is_named_as_packed(path) || found.extension() == path.extension());
        tried.extend(found.is_none().then(|| path.into()));
        found.map(Source)
    }

    /// The paths that the layouts give for the answer file, as far as they have the extension.
    fn layout_paths(
        &mut self,
        test: &Path,
        location: AnswerLocation,
        extension: Option<&str>,
    ) -> Vec<PathBuf> {
        let folder = test.parent().unwrap_or(test);
        let real_folder = match location {
            // In another place, a member's folders keep the names that they have in its own set.
            AnswerLocation::In { member, .. } if member.iter().count() > 1 => folder,
            _ => self.real_names.entry(folder.into()).or_insert_with(|| with_real_name(folder)),
        };
        // A file beside the test keeps the folder's name as it was given.
        let as_given = |path: PathBuf| match path.parent() == Some(real_folder) {
            true => test.with_file_name(path.file_name().unwrap_or_default()),
            false => path,
        };
        answer_paths(&real_folder.join(test.file_name().unwrap_or_default()))
            .into_iter()
            .map(as_given)
            .map(|path| location.of(path))
            .filter(|path| {
                path_key(path) != path_key(test) && extension.is_none_or(|it| has_extension(path, &[it]))
            })
            .collect()
    }

    /// Opens the file's text. A missing file gives [`io::ErrorKind::NotFound`].
    pub fn open(&mut self, source: &Source) -> io::Result<Stream<'static>> {
        match archive_of(&source.0) {
            Some((archive, _)) => self.archive.open(archive, &source.0),
            None => decode(source.file()?),
        }
    }
}
