//! Joins the blocks of a stream, and cuts them again after a `$` line.

use std::{io, ops::Range};

use super::{
    CaseLimit, Chunk,
    buffer::{Buffer, BufferPool},
};
use crate::text::{count_lines, dollar};

/// The state between the blocks of a stream. The blocks use it one after another.
pub(crate) struct Cutter {
    /// The start of a case that has not ended yet, or when `skipping` a placeholder for the start of a line.
    pending: Buffer,
    /// Where `pending` starts, in bytes and in lines.
    offset: u64,
    lines: u64,
    /// How much of `pending` is whole lines. None of them is a `$` line.
    searched: usize,
    /// Whether the current case is being thrown away.
    skipping: bool,
    span: Range<u64>,
    limit: CaseLimit,
    buffers: BufferPool,
}

impl Cutter {
    /// The first block starts a line, at `offset`. Unless that is the input's start, the case that it is in is skipped.
    pub(super) fn new(offset: u64, span: Range<u64>, limit: CaseLimit, buffers: BufferPool) -> Self {
        Self {
            pending: Buffer::default(),
            offset,
            lines: 0,
            searched: 0,
            skipping: offset > 0,
            span,
            limit,
            buffers,
        }
    }

    /// Whether no later case starts in the span.
    pub(super) fn is_done(&self) -> bool {
        self.offset >= self.span.end
    }

    /// Returns the cases that this block completes. An empty block is the end of the text.
    pub(super) fn cut(&mut self, block: Buffer) -> io::Result<Option<Chunk>> {
        let is_last = block.is_empty();
        let last_line = memchr::memrchr(b'\n', &block).map(|newline| self.pending.len() + newline + 1);
        self.pending.append(block)?;
        let mut whole_lines = last_line.unwrap_or(self.searched);

        if self.skipping {
            let Some(terminator) = dollar::find(&self.pending, 0..whole_lines) else {
                self.skip_pending(whole_lines)?;
                return Ok(None);
            };
            self.step_over(terminator.end);
            self.pending.drop_first(terminator.end);
            (self.skipping, whole_lines) = (false, whole_lines - terminator.end);
        }

        let (offset, lines) = (self.offset, self.lines);
        let cases = match dollar::rfind(&self.pending, self.searched..whole_lines) {
            _ if is_last => std::mem::take(&mut self.pending),
            Some(terminator) => {
                self.step_over(terminator.end);
                self.searched = whole_lines - terminator.end;
                let rest = self.buffers.copy(&self.pending[terminator.end..])?;
                self.pending.truncate(terminator.end);
                std::mem::replace(&mut self.pending, rest)
            }
            None if self.pending.len() > self.limit.with_terminator() => self.skip_pending(whole_lines)?,
            None => {
                self.searched = whole_lines;
                return Ok(None);
            }
        };
        Ok(Some(Chunk::of_buffer(cases, offset, lines, &self.span)))
    }

    /// Takes the pending text, and skips the rest of its case. Its last line may yet become a `$` line, however long it
    /// is, so a short placeholder stays for that line.
    fn skip_pending(&mut self, whole_lines: usize) -> io::Result<Buffer> {
        let placeholder = self.buffers.copy(&dollar::squeezed(&self.pending[whole_lines..]))?;
        self.step_over(self.pending.len() - placeholder.len());
        (self.skipping, self.searched) = (true, 0);
        Ok(std::mem::replace(&mut self.pending, placeholder))
    }

    fn step_over(&mut self, len: usize) {
        self.offset += len as u64;
        self.lines += count_lines(&self.pending[..len]);
    }
}
