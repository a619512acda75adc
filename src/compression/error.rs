//! Tells damage, which is the input's fault, from trouble in reading it.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Read},
};

/// An error that has its final message, whatever decoders it passes on its way up.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct FinalError(String);

pub(super) fn final_error(kind: ErrorKind, message: impl Display) -> io::Error {
    io::Error::new(kind, FinalError(message.to_string()))
}

pub(crate) fn damaged(cause: impl Display) -> io::Error {
    final_error(ErrorKind::InvalidData, format_args!("the archive is damaged or cut off: {cause}"))
}

/// The error for an input that may be sound, but that gridbatch does not take.
pub(crate) fn unsupported(message: impl Display) -> io::Error {
    final_error(ErrorKind::Other, message)
}

pub(crate) fn shrank() -> io::Error {
    final_error(ErrorKind::Other, "the file shrank while it was being read")
}

/// What a decoder fails with is damage, unless it comes from below the decoder.
pub(crate) fn as_damage(error: io::Error) -> io::Error {
    let is_final_error = error.get_ref().is_some_and(|inner| inner.is::<FinalError>());
    if is_final_error || error.raw_os_error().is_some() || error.kind() == ErrorKind::OutOfMemory {
        error
    } else {
        damaged(crate::text::printable(error.to_string().as_bytes()))
    }
}

/// A decoder whose own errors read as damage.
pub(crate) struct ErrorsAsDamage<R>(pub(crate) R);

impl<R: Read> Read for ErrorsAsDamage<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(as_damage)
    }
}
