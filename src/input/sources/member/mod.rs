//! An input that has been found, and not opened yet.

mod tar;
mod zip;

use std::{
    io::{self, Cursor},
    sync::Arc,
};

pub(super) use self::{
    tar::{ExactLenReader, TarMember},
    zip::ZipMember,
};
use super::name::Name;
use crate::{
    compression::{Format, Stream, unsupported},
    files::FileId,
    input::Input,
};

#[derive(Clone)]
pub struct Member {
    pub name: Name,
    /// The number of bytes as they are stored, before any unpacking.
    pub(crate) len: u64,
    pub(super) storage: Storage,
}

#[derive(Clone)]
pub(super) enum Storage {
    Disk(Option<FileId>),
    Memory(Arc<[u8]>),
    Zip(ZipMember),
    Tar(TarMember),
    /// A pipe or a device, which is never opened.
    Special,
    /// The archive has two files of this member's name.
    Duplicate,
    /// A member that cannot be read, with the reason. To leave it out would lose a test quietly.
    Unreadable(&'static str),
}

/// A file's stored length, and where its bytes are.
pub(super) type StoredFile = (u64, Storage);

pub(super) const DUPLICATE_NAME: &str =
    "the archive has two files of this name, as after `tar -u`; unpack it, and name the folder";

impl Member {
    pub fn is_duplicate(&self) -> bool {
        matches!(self.storage, Storage::Duplicate)
    }

    pub(super) fn identity(&self) -> Option<FileId> {
        if let Storage::Disk(identity) = self.storage { identity } else { None }
    }

    /// Whether this is a file on disk that is not compressed, and so can be cut anywhere. Nothing is unpacked to tell.
    pub(crate) fn is_plain_file(&self) -> bool {
        let is_plain = |file| Format::of(&mut Stream::new(file)) == Format::Plain;
        matches!(self.storage, Storage::Disk(_)) && self.name.source.file().is_ok_and(is_plain)
    }

    pub fn open(&self) -> io::Result<Input<'static>> {
        match &self.storage {
            Storage::Disk(_) => Input::of_file(self.name.source.file()?),
            Storage::Memory(bytes) => {
                Input::new(Stream::of_len(Cursor::new(Arc::clone(bytes)), self.len), None)
            }
            Storage::Zip(entry) => Ok(Input { has_checksum: true, ..Input::new(entry.open()?, None)? }),
            Storage::Tar(entry) => Input::new(entry.open()?, None),
            Storage::Duplicate => Err(unsupported(DUPLICATE_NAME)),
            Storage::Special => Err(unsupported("expected a regular file")),
            Storage::Unreadable(why) => Err(unsupported(why)),
        }
    }
}

/// Sorts by name and reads digits as numbers, so that `2.in` comes before `10.in`.
pub(super) fn sort_naturally(members: &mut Vec<Member>) {
    let key = |member: &Member| {
        member.name.member.as_deref().unwrap_or(&member.name.source.0).to_string_lossy().into_owned()
    };
    let mut keys: Vec<_> = members.drain(..).map(|member| (key(&member), Box::new(member))).collect();
    // Different names that are not UTF-8 may share a key, so their bytes break the tie.
    keys.sort_by(|(a, first), (b, second)| {
        natord::compare(a, b).then_with(|| (a, &first.name.member).cmp(&(b, &second.name.member)))
    });
    members.extend(keys.into_iter().map(|(_, member)| *member));
}
