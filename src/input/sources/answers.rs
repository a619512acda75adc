//! Finds and opens answer files, which may be members of an archive.

use std::{
    collections::{HashMap, hash_map::Entry},
    ffi::OsString,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    found::Found,
    layout::{self, answer_paths, is_answer_path, is_input_name, last_part, with_answer_extension},
    list::Sources,
    member::{Member, Storage},
    name::{Source, archive_of},
    pick::Pick,
};
use crate::{
    compression::{Stream, decode, has_extension, refusal},
    parallel::Closed,
};

/// A tar cannot be searched, so its answer files are read into memory, up to this much.
const MOST_IN_MEMORY: u64 = 256 << 20;

/// Where a test's answer file is looked for.
#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    /// In the test's own set.
    Beside,
    /// In another folder or archive, where the test would be called `member`.
    In { folder: &'a Path, member: &'a Path },
}

impl Place<'_> {
    /// Moves a path from the test's own set to here.
    pub(crate) fn of(self, path: PathBuf) -> PathBuf {
        let Self::In { folder, member } = self else { return path };
        let above = path.iter().count().saturating_sub(member.iter().count());
        folder.join(PathBuf::from_iter(path.iter().skip(above)))
    }
}

/// Remembers folders, and the answer files of the latest archive, so that thousands of them cost one walk.
#[derive(Default)]
pub(crate) struct AnswerFiles {
    /// The names in each folder, by their [`layout::key`].
    folders: HashMap<PathBuf, HashMap<Vec<u8>, OsString>>,
    archive: PathBuf,
    /// For each [`Pick::Answers`].
    listings: HashMap<Option<OsString>, Listing>,
}

#[derive(Default)]
struct Listing {
    members: HashMap<PathBuf, Member>,
    /// Their paths, by their [`layout::key`].
    paths: HashMap<Vec<u8>, PathBuf>,
}

impl AnswerFiles {
    /// A test's one answer file, which may be missing: `NAME.ans` or that of `extension` if it is there, else the one
    /// that goes with the test's name at its judge.
    pub(crate) fn find(&mut self, test: &Path, place: Place, extension: Option<&str>) -> Source {
        let usual = with_answer_extension(test, extension.unwrap_or("ans"));
        // A file of the test's own name is most likely the test, or a copy of it.
        let (has_tests_name, usual) = (usual == test, place.of(usual));
        if !has_tests_name && self.exists(&usual) {
            return Source(usual);
        }
        let mut paths = Vec::from_iter(answer_paths(test).into_iter().map(|path| place.of(path)));
        paths.retain(|path| path != test && extension.is_none_or(|wanted| has_extension(path, &[wanted])));
        let found = paths.iter().find_map(|path| self.in_any_case(path));
        let new =
            paths.into_iter().next().filter(|_| usual == test || extension.is_none() && !is_input_name(test));
        Source(found.or(new).unwrap_or(usual))
    }

    /// An archive that cannot be listed may have it, and [`Self::open`] then says what is wrong.
    pub(crate) fn exists(&mut self, path: &Path) -> bool {
        match archive_of(path) {
            Some((archive, _)) => {
                self.listing(archive, path).map_or(true, |it| it.members.contains_key(path))
            }
            None => path.symlink_metadata().is_ok(),
        }
    }

    fn in_any_case(&mut self, path: &Path) -> Option<PathBuf> {
        match archive_of(path) {
            _ if self.exists(path) => Some(path.into()),
            Some((archive, _)) => self.listing(archive, path).ok()?.paths.get(&key(path)).cloned(),
            None => {
                let folder = path.parent()?;
                let folder = if folder.join(".").is_dir() { folder.into() } else { self.on_disk(folder)? };
                self.on_disk(&folder.join(path.file_name()?))
            }
        }
    }

    /// The entry of the path's folder that differs from it at most in letter case and compression.
    fn on_disk(&mut self, path: &Path) -> Option<PathBuf> {
        let folder = path.parent()?;
        let names = self.folders.entry(folder.into()).or_insert_with(|| {
            let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            let mut names = Vec::from_iter(entries.map(|entry| entry.file_name()));
            names.sort();
            names.into_iter().map(|name| (layout::key(name.as_encoded_bytes()), name)).collect()
        });
        Some(folder.join(names.get(&layout::key(last_part(path)))?))
    }

    /// The file's text. A missing one is [`io::ErrorKind::NotFound`].
    pub(crate) fn open(&mut self, source: &Source) -> io::Result<Stream<'static>> {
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
        let extension = (!is_answer_path(member)).then(|| path.extension().unwrap_or_default().into());
        Ok(match self.listings.entry(extension.clone()) {
            Entry::Occupied(listed) => listed.into_mut(),
            Entry::Vacant(room) => room.insert(list(archive, Pick::Answers(extension))?),
        })
    }
}

fn key(path: &Path) -> Vec<u8> {
    layout::key(&bstr::join("/", path.iter().map(|part| part.as_encoded_bytes())))
}

fn list(archive: &Path, pick: Pick) -> io::Result<Listing> {
    let (mut listing, mut in_memory, mut result) = (Listing::default(), 0, Ok(()));
    let mut add = |found: Found| {
        let member = match found {
            Found::Member(member) => member,
            Found::Open(name, input) if name.is_in_archive => {
                let mut text = Vec::new();
                input.stream.take(MOST_IN_MEMORY + 1 - in_memory).read_to_end(&mut text)?;
                Member { name, len: text.len() as u64, storage: Storage::Memory(text.into()) }
            }
            Found::Open(..) => return Err(io::ErrorKind::NotADirectory.into()),
            Found::Unread(_, error) => return Err(error),
            Found::Note(_) => return Ok(()),
        };
        in_memory += if matches!(member.storage, Storage::Memory(_)) { member.len } else { 0 };
        if in_memory > MOST_IN_MEMORY {
            let limit = MOST_IN_MEMORY >> 20;
            return Err(refusal(format!(
                "the tar's answer files are past the limit of {limit} MiB; unpack it, and name the folder"
            )));
        }
        // Of two with one name, the later says so when it is opened.
        let path = member.name.source.0.clone();
        listing.paths.insert(key(&path), path.clone());
        listing.members.insert(path, member);
        Ok(())
    };
    let _ = Sources::list(&[archive.into()], pick).walk(&mut |found| {
        result = add(found);
        result.as_ref().map_err(|_| Closed).copied()
    });
    result.map(|()| listing)
}
