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
    layout::{answer_paths, is_input_name, path_key, with_answer_extension, with_real_name},
    name::{Source, archive_of},
};
use crate::compression::{Stream, decode, has_extension};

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
    /// A test's one answer file: the first of its candidates that exists, or else the one to create.
    pub fn find(&mut self, test: &Path, location: AnswerLocation, extension: Option<&str>) -> Source {
        let candidates = self.candidates(test, location, extension);
        let found = candidates.iter().find_map(|path| match archive_of(path) {
            Some((archive, _)) => self.archive.find(archive, path),
            None => self.folders.find(path, test),
        });
        Source(found.unwrap_or_else(|| self.new_file(test, location, extension)))
    }

    /// The names that the answer file may have, best first: `NAME.ans` or that of `extension`, then its judge's.
    pub fn candidates(
        &mut self,
        test: &Path,
        location: AnswerLocation,
        extension: Option<&str>,
    ) -> Vec<PathBuf> {
        let usual = with_answer_extension(test, extension.unwrap_or("ans"));
        // A file of the test's own name is most likely the test, or a copy of it.
        let usual = (path_key(&usual) != path_key(test)).then(|| location.of(usual));
        let mut paths = self.layout_paths(test, location, extension);
        paths.retain(|path| Some(path) != usual.as_ref());
        usual.into_iter().chain(paths).collect()
    }

    /// Every file on disk that a verb could take for the test's answers, with `extension` or without it.
    pub fn all_beside(&mut self, test: &Path, extension: Option<&str>) -> BTreeSet<PathBuf> {
        let candidates =
            [None, extension].map(|extension| self.candidates(test, AnswerLocation::Beside, extension));
        candidates.concat().iter().flat_map(|path| self.folders.spellings(path)).collect()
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

    /// The answer file to create. A layout names it, unless the test is `NAME.in` or an extension is given.
    fn new_file(&mut self, test: &Path, location: AnswerLocation, extension: Option<&str>) -> PathBuf {
        let usual = with_answer_extension(test, extension.unwrap_or("ans"));
        let prefers_layout =
            path_key(&usual) == path_key(test) || extension.is_none() && !is_input_name(test);
        let usual = location.of(usual);
        let Some(path) = self.layout_paths(test, location, extension).into_iter().next() else {
            return usual;
        };
        match self.folders.folder_of(&path) {
            Some(folder) if prefers_layout => folder.join(path.file_name().unwrap_or_default()),
            None if prefers_layout => path,
            // `in/NAME.in` is answered in `out` only if there is such a folder.
            Some(folder) => folder.join(usual.file_name().unwrap_or_default()),
            None => usual,
        }
    }

    /// Opens the file's text. A missing file gives [`io::ErrorKind::NotFound`].
    pub fn open(&mut self, source: &Source) -> io::Result<Stream<'static>> {
        match archive_of(&source.0) {
            Some((archive, _)) => self.archive.open(archive, &source.0),
            None => decode(source.file()?),
        }
    }
}
