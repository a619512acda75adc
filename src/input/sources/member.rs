//! An input that has been found, and not opened yet.

use std::{
    io::{self, Cursor},
    sync::Arc,
};

use super::{Name, tar, zip};
use crate::{
    files::Identity,
    input::Input,
    packing::{Stream, refusal},
};

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) name: Name,
    /// As it is stored.
    pub(crate) len: u64,
    pub(super) place: Place,
}

#[derive(Clone)]
pub(super) enum Place {
    Disk(Option<Identity>),
    Memory(Arc<[u8]>),
    Zip(zip::Entry),
    Tar(tar::Entry),
    /// Why it cannot be read. To leave it out would lose a test quietly.
    Nowhere(&'static str),
}

impl Member {
    pub(super) fn identity(&self) -> Option<Identity> {
        if let Place::Disk(identity) = self.place { identity } else { None }
    }

    pub(crate) fn open(&self) -> io::Result<Input<'static>> {
        match &self.place {
            Place::Disk(_) => Input::of_file(self.name.source.file()?),
            Place::Memory(bytes) => {
                Input::new(Stream::of_len(Cursor::new(Arc::clone(bytes)), self.len), None)
            }
            Place::Zip(entry) => Ok(Input { has_checksum: true, ..Input::new(entry.open()?, None)? }),
            Place::Tar(entry) => Input::new(entry.open()?, None),
            Place::Nowhere(why) => Err(refusal(why)),
        }
    }
}
