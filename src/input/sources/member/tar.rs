//! A member of a tar that is read a second time.

use std::{
    io::{self, Read},
    ops::Range,
};

use crate::{
    compression::{FileRange, Format, Stream, as_damage, damaged},
    input::Input,
};

#[derive(Clone)]
pub(crate) struct TarMember {
    pub(crate) tar: FileRange,
    /// The member's bytes in the tar, after the tar's compression is taken off.
    pub(crate) range: Range<u64>,
}

impl TarMember {
    pub(super) fn open(&self) -> io::Result<Stream<'static>> {
        let Input { mut stream, format, .. } = Input::of_range(self.tar.clone())?;
        if format == Format::Tar {
            return Ok(Stream::new(self.tar.part(self.range.clone())));
        }
        io::copy(&mut stream.by_ref().take(self.range.start), &mut io::sink())?;
        Ok(Stream::new(ExactLenReader(stream.take(self.range.end - self.range.start))))
    }
}

/// A reader that fails if the text ends before its stated length.
pub(crate) struct ExactLenReader<R>(pub(crate) io::Take<R>);

impl<R: Read> Read for ExactLenReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer).map_err(as_damage)? {
            0 if self.0.limit() > 0 => Err(damaged("it ends inside a member")),
            read => Ok(read),
        }
    }
}
