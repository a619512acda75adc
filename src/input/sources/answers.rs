//! Finds and opens answer files, which may be members of an archive.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    ffi::OsString,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    filter::MemberFilter,
    item::WalkItem,
    layout::{
        self, answer_paths, is_answer_path, is_input_name, last_part, with_answer_extension, with_real_name,
    },
    list::Sources,
    member::{Member, Storage},
    name::{Source, archive_of},
};
use crate::{
    compression::{Stream, decode, has_extension, unsupported, without_compression},
    parallel::Closed,
};

/// A tar cannot be searched, so its answer files are read into memory, up to this many bytes.
const MAX_MEMORY_LEN: u64 = 256 << 20;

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

/// Remembers folders, and the answer files of the latest archive, so that thousands of them cost one walk.
#[derive(Default)]
pub struct AnswerFiles {
    /// The names in each folder, or `None` where there is no folder to list.
    folders: HashMap<PathBuf, Option<NamesByKey>>,
    /// The result of [`with_real_name`] for each folder of tests.
    layout_names: HashMap<PathBuf, PathBuf>,
    archive: PathBuf,
    /// The archive's members for each [`MemberFilter::Answers`].
    listings: HashMap<Option<Vec<u8>>, Listing>,
}

/// Names by their [`layout::key`], so that those in one list differ only in letter case and compression.
type NamesByKey = HashMap<Vec<u8>, Vec<OsString>>;

#[derive(Default)]
struct Listing {
    members: HashMap<PathBuf, Member>,
    /// The members' paths, by their [`layout::key`].
    paths: HashMap<Vec<u8>, PathBuf>,
}

impl AnswerFiles {
    /// A test's one answer file: the first of its candidates that exists, or else the one to create.
    pub fn find(&mut self, test: &Path, location: AnswerLocation, extension: Option<&str>) -> Source {
        let candidates = self.candidates(test, location, extension);
        let found = candidates.iter().find_map(|path| self.in_any_spelling(path, test));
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
        let usual = (key(&usual) != key(test)).then(|| location.of(usual));
        let mut paths = self.layout_paths(test, location, extension);
        paths.retain(|path| Some(path) != usual.as_ref());
        usual.into_iter().chain(paths).collect()
    }

    /// Every file on disk that a verb could take for the test's answers, with `extension` or without it.
    pub fn all_beside(&mut self, test: &Path, extension: Option<&str>) -> BTreeSet<PathBuf> {
        let candidates =
            [None, extension].map(|extension| self.candidates(test, AnswerLocation::Beside, extension));
        candidates.concat().iter().flat_map(|path| self.spellings(path)).collect()
    }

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
            _ => self.layout_names.entry(folder.into()).or_insert_with(|| with_real_name(folder)),
        };
        let paths = answer_paths(&real_folder.join(test.file_name().unwrap_or_default())).into_iter();
        paths
            .map(|path| {
                path.strip_prefix(real_folder)
                    .ok()
                    .filter(|_| real_folder != folder)
                    .map_or(path.clone(), |name| folder.join(name))
            })
            .map(|path| location.of(path))
            .filter(|path| key(path) != key(test) && extension.is_none_or(|it| has_extension(path, &[it])))
            .collect()
    }

    fn new_file(&mut self, test: &Path, location: AnswerLocation, extension: Option<&str>) -> PathBuf {
        let usual = with_answer_extension(test, extension.unwrap_or("ans"));
        let prefers_layout = key(&usual) == key(test) || extension.is_none() && !is_input_name(test);
        let usual = location.of(usual);
        let Some(path) = self.layout_paths(test, location, extension).into_iter().next() else {
            return usual;
        };
        match self.folder_of(&path) {
            Some(folder) if prefers_layout => folder.join(path.file_name().unwrap_or_default()),
            None if prefers_layout => path,
            // `in/NAME.in` is answered in `out` only if there is such a folder.
            Some(folder) => folder.join(usual.file_name().unwrap_or_default()),
            None => usual,
        }
    }

    /// The file that differs from the path at most in letter case and compression.
    fn in_any_spelling(&mut self, path: &Path, test: &Path) -> Option<PathBuf> {
        if let Some((archive, _)) = archive_of(path) {
            // An archive that cannot be listed may have the file, and `open` then says what is wrong.
            let Ok(listing) = self.listing(archive, path) else { return Some(path.into()) };
            let exact = listing.members.contains_key(path).then(|| path.into());
            return exact.or_else(|| listing.paths.get(&key(path)).cloned());
        } else if path.symlink_metadata().is_ok() {
            return Some(path.into());
        }
        let has_same_case =
            |a: &Path, b: &Path| without_compression(last_part(a)) == without_compression(last_part(b));
        // Where `a.in` and `A.in` are two tests, `a.ans` is only the first one's.
        self.spellings(path).into_iter().rfind(|found| {
            has_same_case(found, path) || self.spellings(test).iter().all(|other| has_same_case(other, test))
        })
    }

    /// The files on disk that differ from the path at most in letter case and compression.
    fn spellings(&mut self, path: &Path) -> Vec<PathBuf> {
        self.folder_of(path).map_or(Vec::new(), |folder| self.spellings_in(&folder, last_part(path)))
    }

    /// The path's folder, in the letter case in which it exists.
    fn folder_of(&mut self, path: &Path) -> Option<PathBuf> {
        let folder = path.parent()?;
        if self.names_in(folder).is_some() {
            return Some(folder.into());
        }
        self.spellings_in(folder.parent()?, last_part(folder))
            .into_iter()
            .rfind(|it| self.names_in(it).is_some())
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

    /// Opens the file's text. A missing file gives [`io::ErrorKind::NotFound`].
    pub fn open(&mut self, source: &Source) -> io::Result<Stream<'static>> {
        let Some((archive, _)) = archive_of(&source.0) else { return decode(source.file()?) };
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the archive has no such member");
        self.listing(archive, &source.0)?.members.get(&source.0).ok_or_else(missing)?.open()?.into_stream()
    }

    /// It has the path, if the archive has.
    fn listing(&mut self, archive: &Path, path: &Path) -> io::Result<&Listing> {
        if self.archive != archive {
            (self.archive, self.listings) = (archive.into(), HashMap::new());
        }
        let member = path.strip_prefix(archive).unwrap_or(path);
        let extension = (!is_answer_path(member)).then(|| layout::extension(&key(path)).into());
        Ok(match self.listings.entry(extension.clone()) {
            Entry::Occupied(listed) => listed.into_mut(),
            Entry::Vacant(slot) => slot.insert(list(archive, MemberFilter::Answers(extension))?),
        })
    }
}

fn key(path: &Path) -> Vec<u8> {
    layout::key(&bstr::join("/", path.iter().map(|part| part.as_encoded_bytes())))
}

fn list(archive: &Path, filter: MemberFilter) -> io::Result<Listing> {
    let (mut listing, mut in_memory, mut result) = (Listing::default(), 0, Ok(()));
    let mut add = |item: WalkItem| {
        let member = match item {
            WalkItem::Member(member) => member,
            WalkItem::Open(name, input) if name.is_in_archive => {
                let mut text = Vec::new();
                input.stream.take(MAX_MEMORY_LEN + 1 - in_memory).read_to_end(&mut text)?;
                Member { name, len: text.len() as u64, storage: Storage::Memory(text.into()) }
            }
            WalkItem::Open(..) => return Err(io::ErrorKind::NotADirectory.into()),
            WalkItem::Unread(_, error) => return Err(error),
            WalkItem::Note(_) => return Ok(()),
        };
        in_memory += if matches!(member.storage, Storage::Memory(_)) { member.len } else { 0 };
        if in_memory > MAX_MEMORY_LEN {
            let limit = MAX_MEMORY_LEN >> 20;
            return Err(unsupported(format!(
                "the tar's answer files are past the limit of {limit} MiB; unpack it, and name the folder"
            )));
        }
        // Of two with one name, the later says so when it is opened.
        let path = member.name.source.0.clone();
        listing.paths.insert(key(&path), path.clone());
        listing.members.insert(path, member);
        Ok(())
    };
    let _ = Sources::list(&[archive.into()], filter).walk(&mut |item| {
        result = add(item);
        result.as_ref().map_err(|_| Closed).copied()
    });
    result.map(|()| listing)
}
