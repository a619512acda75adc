//! One job's share of the input.
//!
//! A case starts at the input's first byte, or right after a `$` line. It belongs to the chunk whose range holds
//! that byte, and is read to its end, however far past the range that is.

use std::{io, ops::Range, sync::Arc};

use super::{Mapped, buffer::Buffer};
use crate::text::{MAX_CASE_BYTES, blank, count_lines, dollar};

/// A text, and the range of it in which the cases of one job start.
pub(crate) struct Chunk {
    store: Store,
    /// Where the text starts in the input.
    pub(crate) offset: u64,
    pub(crate) range: Range<usize>,
}

enum Store {
    Mapped(Arc<Mapped>),
    /// Whole cases, and how many lines came before them.
    Read(Buffer, u64),
}

impl Chunk {
    pub(super) fn of_map(map: Arc<Mapped>, range: Range<usize>) -> Self {
        Self { store: Store::Mapped(map), offset: 0, range }
    }

    pub(super) fn of_buffer(buffer: Buffer, offset: u64, lines_before: u64, span: &Range<u64>) -> Self {
        let [start, end] =
            [span.start, span.end].map(|at| at.saturating_sub(offset).min(buffer.len() as u64) as usize);
        Self { store: Store::Read(buffer, lines_before), offset, range: start..end }
    }

    pub(crate) fn text(&self) -> &[u8] {
        match &self.store {
            Store::Mapped(map) => map.text(),
            Store::Read(buffer, _) => buffer,
        }
    }

    /// Where the chunk's first case starts. The search stays in the range, so a huge case is not scanned once
    /// for each chunk that it covers.
    pub(crate) fn first_start(&self) -> Option<usize> {
        let (text, Range { start, end }) = (self.text(), self.range.clone());
        if start == 0 || start >= end {
            return (start < end).then_some(0);
        }
        // The line that ends first may be a `$` line that began before the range.
        let newline = start - 1 + memchr::memchr(b'\n', &text[start - 1..end - 1])?;
        let last_mark = blank::trim_end(&text[..newline]).len().saturating_sub(1);
        dollar::find(text, last_mark..end).map(|line| line.end).filter(|&first| first < end)
    }

    /// How many lines of the input lie before this place in the text.
    pub(crate) fn lines_before(&self, at: usize) -> u64 {
        match &self.store {
            Store::Mapped(map) => map.lines_before(at),
            Store::Read(buffer, before) => before + count_lines(&buffer[..at]),
        }
    }

    /// Fails if the file has shrunk, so that what has been read of it may be zeros.
    pub(crate) fn check_len(&self) -> io::Result<()> {
        if let Store::Mapped(map) = &self.store { map.check_len() } else { Ok(()) }
    }

    /// Ends the chunk's use, after it was read up to `read_to`.
    pub(crate) fn release(&self, read_to: usize) {
        if let Store::Mapped(map) = &self.store {
            map.release(self.range.start..read_to.max(self.range.end));
        }
    }
}

/// The most text that one case may take. Tests make it tiny.
#[derive(Clone, Copy)]
pub struct CaseLimit(pub usize);

impl CaseLimit {
    /// The cause of the fault of a case that is past the limit.
    pub(crate) fn cause(self) -> String {
        format!("found no `$` line within {} MiB, the limit for one case", self.0 >> 20)
    }

    /// The limit with room for the blanks on the `$` line.
    pub(crate) fn with_terminator(self) -> usize {
        self.0 + self.0.min(64 << 10)
    }
}

impl Default for CaseLimit {
    fn default() -> Self {
        Self(MAX_CASE_BYTES)
    }
}

/// What stands between two `$` lines, unchecked.
#[derive(Clone, Copy)]
pub(crate) struct RawCase<'a> {
    /// Past the limit the text may be only the start of the case.
    pub(crate) text: &'a [u8],
    /// The `$` line as it stands. It is empty at the end of an input that has no last `$`.
    pub(crate) terminator: &'a [u8],
}

impl<'a> RawCase<'a> {
    /// The case that starts the text. The search ends once it is past the limit, and has covered `min_len` bytes.
    pub(crate) fn first_of(text: &'a [u8], limit: CaseLimit, min_len: usize) -> Self {
        let searched = text.len().min(min_len.max(limit.with_terminator() + 1));
        let terminator = dollar::find(text, 0..searched).unwrap_or(searched..searched);
        Self { text: &text[..terminator.start], terminator: &text[terminator] }
    }

    pub(crate) fn len(&self) -> usize {
        self.text.len() + self.terminator.len()
    }

    pub(crate) fn is_past(&self, limit: CaseLimit) -> bool {
        self.text.len() > limit.0 || self.len() > limit.with_terminator()
    }
}
