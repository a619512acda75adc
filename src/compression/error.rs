//! Tells damage, which is the input's fault, from trouble in reading it.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Read},
};

/// An error that has its final words, whatever decoders it passes on its way up.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Worded(String);

pub(super) fn worded(kind: ErrorKind, message: impl Display) -> io::Error {
    io::Error::new(kind, Worded(message.to_string()))
}

pub(crate) fn damaged(cause: impl Display) -> io::Error {
    worded(ErrorKind::InvalidData, format_args!("the archive is damaged or cut off: {cause}"))
}

/// The input may be sound, but gridbatch does not take it.
pub(crate) fn refusal(message: impl Display) -> io::Error {
    worded(ErrorKind::Other, message)
}

pub(crate) fn shrank() -> io::Error {
    worded(ErrorKind::Other, "the file shrank while it was being read")
}

/// What a decoder fails with is damage, unless it comes from below the decoder.
pub(crate) fn as_damage(error: io::Error) -> io::Error {
    let is_worded = error.get_ref().is_some_and(|inner| inner.is::<Worded>());
    if is_worded || error.raw_os_error().is_some() || error.kind() == ErrorKind::OutOfMemory {
        error
    } else {
        damaged(crate::text::printable(error.to_string().as_bytes()))
    }
}

/// A decoder whose own errors read as damage.
pub(crate) struct Checked<R>(pub(crate) R);

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(as_damage)
    }
}
