//! An input that has been found, and not opened yet.

use std::{
    io::{self, Cursor},
    sync::Arc,
};

use super::{Name, tar::TarMember, zip::ZipMember};
use crate::{
    compression::{Stream, refusal},
    files::Identity,
    input::Input,
};

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) name: Name,
    /// As it is stored.
    pub(crate) len: u64,
    pub(super) storage: Storage,
}

#[derive(Clone)]
pub(super) enum Storage {
    Disk(Option<Identity>),
    Memory(Arc<[u8]>),
    Zip(ZipMember),
    Tar(TarMember),
    /// Why it cannot be read. To leave it out would lose a test quietly.
    Nowhere(&'static str),
}

impl Member {
    pub(super) fn identity(&self) -> Option<Identity> {
        if let Storage::Disk(identity) = self.storage { identity } else { None }
    }

    pub(crate) fn open(&self) -> io::Result<Input<'static>> {
        match &self.storage {
            Storage::Disk(_) => Input::of_file(self.name.source.file()?),
            Storage::Memory(bytes) => {
                Input::new(Stream::of_len(Cursor::new(Arc::clone(bytes)), self.len), None)
            }
            Storage::Zip(entry) => Ok(Input { has_checksum: true, ..Input::new(entry.open()?, None)? }),
            Storage::Tar(entry) => Input::new(entry.open()?, None),
            Storage::Nowhere(why) => Err(refusal(why)),
        }
    }
}
