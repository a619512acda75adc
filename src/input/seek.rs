//! Starts to read in the middle of an input, which a plain file and seekable zstd allow.

use std::{
    io::{self, ErrorKind, Read},
    ops::Range,
};

use super::{CaseLimit, Input, Shard};
use crate::{
    compression::{FileRange, Format, SeekTable, Stream, unsupported},
    text::dollar,
};

/// How far a search looks back at first, and at most in one step.
const FIRST_STEP_LEN: u64 = 16 << 10;
const MAX_STEP_LEN: u64 = 4 << 20;

enum Seekable {
    Plain(FileRange),
    Zstd(SeekTable),
}

impl Seekable {
    fn len(&self) -> u64 {
        match self {
            Self::Plain(file) => file.len(),
            Self::Zstd(table) => table.text_len,
        }
    }

    fn open_at(&self, offset: u64) -> io::Result<Stream<'static>> {
        match self {
            Self::Plain(file) => Ok(Stream::new(file.part(offset..u64::MAX))),
            Self::Zstd(table) => table.open_at(offset),
        }
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut text = vec![0; (range.end - range.start) as usize];
        self.open_at(range.start)?.read_exact(&mut text).map(|()| text)
    }

    /// The start of the line that holds this byte.
    fn start_of_line(&self, mut end: u64) -> io::Result<u64> {
        let mut step = FIRST_STEP_LEN;
        while end > 0 {
            let start = end.saturating_sub(step);
            if let Some(newline) = memchr::memrchr(b'\n', &self.read(start..end)?) {
                return Ok(start + newline as u64 + 1);
            }
            (end, step) = (start, MAX_STEP_LEN.min(2 * step));
        }
        Ok(0)
    }

    /// The start of the case that holds this byte, which may be in its `$` line. Gives `None` if the case is past the limit.
    fn start_of_case(&self, byte: u64, limit: CaseLimit) -> io::Result<Option<u64>> {
        let (mut end, mut step) = (self.start_of_line(byte)?, FIRST_STEP_LEN);
        // Each step takes whole lines. Two limits' worth holds a case, and the `$` line above it.
        while end > 0 {
            let start = self.start_of_line(end.saturating_sub(step.min(limit.0 as u64)))?;
            if byte - end > limit.with_terminator() as u64 || end - start > 2 * limit.with_terminator() as u64
            {
                return Ok(None);
            }
            let lines = self.read(start..end)?;
            if let Some(terminator) = dollar::rfind(&lines, 0..lines.len()) {
                return Ok(Some(start + terminator.end as u64));
            }
            (end, step) = (start, MAX_STEP_LEN.min(2 * step));
        }
        Ok(Some(0))
    }
}

impl Input<'_> {
    fn seekable(&self) -> io::Result<Option<Seekable>> {
        Ok(match (&self.file, self.format, self.content) {
            (Some(file), Format::Plain, _) => Some(Seekable::Plain(file.clone())),
            (Some(file), Format::Zstd, Format::Plain) => SeekTable::of(file)?.map(Seekable::Zstd),
            _ => None,
        })
    }

    fn require_seekable(&self) -> io::Result<Seekable> {
        self.seekable()?.ok_or_else(|| {
            let kind = if self.format == Format::Plain { "a pipe or a member of an archive" } else { self.format.name() };
            unsupported(format!(
                "--shard needs a plain file or seekable zstd, and this is {kind}, which is read only from its start; \
                 `gridbatch extract FILE -o FILE.zst` makes a seekable copy"
            ))
        })
    }

    pub(crate) fn span_of_shard(&self, shard: Shard) -> io::Result<Range<u64>> {
        Ok(shard.span(self.require_seekable()?.len()))
    }

    /// The span in which the case that holds this byte starts. `None` if only reading from the start can tell.
    pub(crate) fn span_of_case(&self, byte: u64, limit: CaseLimit) -> io::Result<Option<Range<u64>>> {
        let Some(text) = self.seekable()? else { return Ok(None) };
        let start = text.start_of_case(byte.min(text.len()), limit)?.ok_or_else(|| {
            io::Error::new(ErrorKind::InvalidData, format!("byte {byte}: {}", limit.cause()))
        })?;
        Ok(Some(start..start + 1))
    }

    /// The text from the start of the line that holds this byte, and where that is.
    pub(super) fn open_at_line_of(&self, byte: u64) -> io::Result<(u64, Stream<'static>)> {
        let text = self.require_seekable()?;
        let start = text.start_of_line(byte)?;
        Ok((start, text.open_at(start)?))
    }
}
