//! Finds and opens the answer files in an archive.

use std::{
    collections::{HashMap, hash_map::Entry},
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{
    compression::{Stream, unsupported},
    input::sources::{
        filter::MemberFilter,
        item::WalkItem,
        layout::{self, is_answer_path, path_key},
        list::Sources,
        member::{Member, Storage},
    },
    parallel::Closed,
};

/// A tar cannot be searched, so its answer files are read into memory, up to this many bytes.
const MAX_MEMORY_LEN: u64 = 256 << 20;

/// Remembers the answer files of the latest archive, so that thousands of them cost one walk.
#[derive(Default)]
pub(super) struct ArchiveIndex {
    archive: PathBuf,
    /// The archive's members for each [`MemberFilter::Answers`].
    lists: HashMap<Option<Vec<u8>>, MemberList>,
}

#[derive(Default)]
struct MemberList {
    members: HashMap<PathBuf, Member>,
    /// The members' paths, by their [`path_key`].
    paths: HashMap<Vec<u8>, PathBuf>,
}

impl ArchiveIndex {
    /// The member at this path, or else one that differs from it only in letter case and compression.
    pub(super) fn find(&mut self, archive: &Path, path: &Path) -> Option<PathBuf> {
        match self.list_for(archive, path) {
            Ok(list) if !list.members.contains_key(path) => list.paths.get(&path_key(path)).cloned(),
            // An archive that cannot be listed may have the file, and `open` then says what is wrong.
            _ => Some(path.into()),
        }
    }

    pub(super) fn open(&mut self, archive: &Path, path: &Path) -> io::Result<Stream<'static>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the archive has no such member");
        self.list_for(archive, path)?.members.get(path).ok_or_else(missing)?.open()?.into_stream()
    }

    /// A list that has the path, if the archive has it.
    fn list_for(&mut self, archive: &Path, path: &Path) -> io::Result<&MemberList> {
        if self.archive != archive {
            (self.archive, self.lists) = (archive.into(), HashMap::new());
        }
        let member = path.strip_prefix(archive).unwrap_or(path);
        let extension = (!is_answer_path(member)).then(|| layout::extension(&path_key(path)).into());
        Ok(match self.lists.entry(extension.clone()) {
            Entry::Occupied(listed) => listed.into_mut(),
            Entry::Vacant(slot) => slot.insert(list(archive, MemberFilter::Answers(extension))?),
        })
    }
}

fn list(archive: &Path, filter: MemberFilter) -> io::Result<MemberList> {
    let (mut list, mut in_memory, mut result) = (MemberList::default(), 0, Ok(()));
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
        // If two members have one name, the later one reports that when it is opened.
        let path = member.name.source.0.clone();
        list.paths.insert(path_key(&path), path.clone());
        list.members.insert(path, member);
        Ok(())
    };
    let _ = Sources::list(&[archive.into()], filter).walk(&mut |item| {
        result = add(item);
        result.as_ref().map_err(|_| Closed).copied()
    });
    result.map(|()| list)
}
