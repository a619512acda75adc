//! One worker's share of the input.
//!
//! A case starts at the input's first byte, or right after a `$` line. It belongs to the chunk whose range holds
//! that byte, and is read to its end, however far past the range that is.

use std::{ops::Range, sync::Arc};

use super::{Whole, buffer::Buffer};
use crate::text::{CASE_AND_MARGIN, MAX_CASE_BYTES, blank, count_lines, dollar};

pub(crate) struct Chunk {
    store: Store,
    /// Where the text starts in the input.
    pub(crate) offset: u64,
    pub(crate) range: Range<usize>,
}

enum Store {
    Whole(Arc<Whole>),
    /// Whole cases, and how many lines came before them.
    Read(Buffer, u64),
}

/// What stands between two `$` lines.
pub(crate) struct Piece<'a> {
    /// It is longer than [`MAX_CASE_BYTES`] only if the case is, and is then not all of the case.
    pub(crate) text: &'a [u8],
    /// The `$` line as it stands. It is empty at the end of an input that has no last `$`.
    pub(crate) closer: &'a [u8],
}

impl Chunk {
    /// Cuts the span at the multiples of `len`.
    pub(super) fn all_of(whole: Arc<Whole>, span: Range<u64>, len: usize) -> impl Iterator<Item = Self> {
        let [start, end] =
            [span.start, span.end].map(|offset| offset.min(whole.text().len() as u64) as usize);
        let cuts = (start / len * len..end).step_by(len);
        let ranges =
            cuts.map(move |cut| cut.max(start)..(cut + len).min(end)).filter(|range| !range.is_empty());
        ranges.map(move |range| Self { store: Store::Whole(Arc::clone(&whole)), offset: 0, range })
    }

    pub(super) fn of_buffer(buffer: Buffer, offset: u64, lines_before: u64, span: &Range<u64>) -> Self {
        let [start, end] =
            [span.start, span.end].map(|at| at.saturating_sub(offset).min(buffer.len() as u64) as usize);
        Self { store: Store::Read(buffer, lines_before), offset, range: start..end }
    }

    pub(crate) fn text(&self) -> &[u8] {
        match &self.store {
            Store::Whole(whole) => whole.text(),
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
            Store::Whole(whole) => whole.lines_before(at),
            Store::Read(buffer, before) => before + count_lines(&buffer[..at]),
        }
    }

    /// Begins the chunk's use, on the thread that reads it.
    pub(crate) fn map_in(&self) {
        if let Store::Whole(whole) = &self.store {
            whole.map_in(self.range.clone());
        }
    }

    /// Ends the chunk's use, after it was read up to `read_to`.
    pub(crate) fn release(self, read_to: usize) {
        if let Store::Whole(whole) = &self.store {
            whole.release(self.range.start..read_to.max(self.range.end));
        }
    }
}

impl<'a> Piece<'a> {
    /// The piece that starts the text.
    pub(crate) fn first_of(text: &'a [u8]) -> Self {
        let searched = text.len().min(CASE_AND_MARGIN);
        let closer = dollar::find(text, 0..searched).unwrap_or(searched..searched);
        Self { text: &text[..closer.start], closer: &text[closer] }
    }

    pub(crate) fn len(&self) -> usize {
        self.text.len() + self.closer.len()
    }

    pub(crate) fn is_past_limit(&self) -> bool {
        self.text.len() > MAX_CASE_BYTES
    }
}

/// A `$` line belongs to the case that it closes.
pub(super) fn start_of_case_holding(text: &[u8], offset: u64) -> usize {
    let offset = offset.min(text.len() as u64) as usize;
    let line_start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
    dollar::rfind(text, 0..line_start).map_or(0, |line| line.end)
}
