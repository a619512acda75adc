//! Turns paths into inputs, and an input into chunks of whole cases. It finds `$` lines, and never parses a case.

pub(crate) mod blocks;
mod buffer;
mod chunk;
mod cutter;
mod mapped;
pub(crate) mod name;
mod seek;
pub(crate) mod shard;
#[cfg(feature = "cli")]
pub(crate) mod sources;

use std::{
    fs::File,
    io::{self, Seek},
};

#[cfg(feature = "cli")]
pub(crate) use self::sources::{Member, ReadProgress, Sources, WalkItem};
pub(crate) use self::{
    blocks::{Block, Blocks, Destination, ReadMode},
    buffer::BufferPool,
    chunk::{CaseLimit, Chunk, RawCase},
    mapped::Mapped,
    name::Name,
    shard::Shard,
};
use crate::{
    compression::{FileRange, Format, Stream},
    files,
    text::dollar,
};

/// One file, pipe or member, with its compression taken off.
pub struct Input<'a> {
    stream: Stream<'a>,
    /// The format in which the input is stored.
    pub(crate) format: Format,
    /// The format inside the compression. Without compression it is the stored format.
    pub(crate) content: Format,
    /// The input's bytes, if it is a regular file.
    pub(crate) file: Option<FileRange>,
    /// Whether reading it to the end tries a checksum.
    pub(crate) has_checksum: bool,
}

impl<'a> Input<'a> {
    pub(crate) fn new(mut stored: Stream<'a>, file: Option<FileRange>) -> io::Result<Self> {
        let format = Format::of(&mut stored);
        let mut stream = format.unpack(stored)?;
        Ok(Self {
            content: Format::of(&mut stream),
            stream,
            format,
            file,
            has_checksum: format.is_compressed(),
        })
    }

    pub(crate) fn of_file(mut file: File) -> io::Result<Self> {
        let data = files::regular(&file);
        if let Some(len) = data.map(|data| data.len())
            && file.stream_position()? == 0
            // Some of the kernel's files have text and no length.
            && (len > 0 || FileRange::new(file.try_clone()?, 1).read_all().is_err())
        {
            return Self::of_range(FileRange::new(file, len));
        }
        widen_pipe(&file);
        Self::new(Stream::new(file), None)
    }

    fn of_range(file: FileRange) -> io::Result<Self> {
        Self::new(Stream::of_len(file.clone(), file.len()), Some(file))
    }

    /// Decodes UTF-16, and refuses what is no text.
    pub(crate) fn into_text(self) -> io::Result<Self> {
        Ok(Self { stream: self.content.into_text(self.stream)?, ..self })
    }

    /// The text, for a reader that wants no chunks.
    #[cfg(feature = "cli")]
    pub(crate) fn into_stream(self) -> io::Result<Stream<'a>> {
        self.content.into_text(self.stream)
    }

    /// The first `len` bytes, or all if there are fewer. An error in reading them is kept for the blocks.
    pub(crate) fn head(&mut self, len: usize) -> &[u8] {
        let head = self.stream.peek(len);
        &head[..len.min(head.len())]
    }

    /// The text before the first `$` line, or the first `max_len` bytes. It waits for no byte after that line.
    pub(crate) fn first_case(&mut self, max_len: usize) -> &[u8] {
        let (mut wanted, mut searched) = (1, 0);
        loop {
            let ahead = self.stream.peek(wanted);
            let ahead = &ahead[..ahead.len().min(max_len)];
            let is_all = ahead.len() < wanted || ahead.len() == max_len;
            let new_lines = memchr::memrchr(b'\n', &ahead[(wanted - 1).min(ahead.len())..]);
            let whole_lines = if is_all { ahead.len() } else { new_lines.map_or(searched, |at| wanted + at) };
            match dollar::find(ahead, searched..whole_lines) {
                Some(line) => return self.head(line.start),
                None if is_all => return self.head(whole_lines),
                None => (wanted, searched) = (ahead.len() + 1, whole_lines),
            }
        }
    }
}

/// A pipe of the default 64 KiB makes its two ends take turns. Failing to widen it costs only speed.
fn widen_pipe(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}
