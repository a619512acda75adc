//! Opens answer files, which may be members of an archive.

use std::{
    collections::HashMap,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Found, Member, Pick, Source, Sources, archive_of, member::Storage};
use crate::{
    compression::{Stream, decode, refusal},
    parallel::Closed,
};

/// A tar cannot be searched, so its answer files are read into memory, up to this much.
const MOST_IN_MEMORY: u64 = 256 << 20;

/// Remembers the answer files of the latest archive, so that thousands of them cost one walk.
#[derive(Default)]
pub(crate) struct AnswerFiles {
    /// The archive, and the extension.
    listed: PathBuf,
    members: HashMap<PathBuf, Member>,
}

impl AnswerFiles {
    /// The file's text. A missing one is [`io::ErrorKind::NotFound`].
    pub(crate) fn open(&mut self, source: &Source) -> io::Result<Stream<'static>> {
        let Some((archive, _)) = archive_of(&source.0) else { return decode(source.file()?) };
        let extension = source.0.extension().unwrap_or_default();
        if self.listed != archive.join(extension) {
            *self = Self {
                members: list(archive, Pick::Extension(extension.into()))?,
                listed: archive.join(extension),
            };
        }
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the archive has no such member");
        self.members.get(&source.0).ok_or_else(missing)?.open()?.into_stream()
    }
}

fn list(archive: &Path, pick: Pick) -> io::Result<HashMap<PathBuf, Member>> {
    let (mut members, mut in_memory, mut result) = (HashMap::new(), 0, Ok(()));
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
        match members.insert(member.name.source.0.clone(), member) {
            Some(twin) => Err(refusal(format!("the archive has two members named {}", twin.name))),
            None => Ok(()),
        }
    };
    let _ = Sources::list(&[archive.into()], pick).walk(&mut |found| {
        result = add(found);
        result.as_ref().map_err(|_| Closed).copied()
    });
    result.map(|()| members)
}
