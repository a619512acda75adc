//! Cuts what cannot be mapped into chunks that end at a `$` line.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
};

use super::{Chunk, buffer::Buffer, decode::Meter};
use crate::text::{CASE_AND_MARGIN, MAX_CASE_BYTES, count_lines, dollar};

/// The most that one read asks for: with the case it completes, that stays in the second-level cache.
const READ_LEN: usize = 256 << 10;

pub(super) struct Stream {
    reader: Box<dyn Read + Send>,
    /// Read, and not yet handed out. Unless `skipping`, it starts with a case.
    pending: Buffer,
    /// Where `pending` starts, in bytes and in lines.
    offset: u64,
    lines: u64,
    /// How much of `pending` is whole lines, and how much of that is known to hold no `$` line.
    complete: usize,
    searched: usize,
    /// Whether the current case is being thrown away.
    skipping: bool,
    end: Option<io::Result<()>>,
}

impl Stream {
    pub(super) fn new(reader: Box<dyn Read + Send>) -> Box<Self> {
        let pending = Buffer::default();
        Box::new(Self {
            reader,
            pending,
            offset: 0,
            lines: 0,
            complete: 0,
            searched: 0,
            skipping: false,
            end: None,
        })
    }

    /// A stream that misses no case from `start` on.
    pub(super) fn seek(mut file: File, start: u64, len: u64) -> io::Result<Box<Self>> {
        let offset = start_of_line(&mut file, start - 1)?;
        file.seek(SeekFrom::Start(offset))?;
        let mut stream = Self::new(Box::new(Meter::default().watch(file, len - offset)));
        (stream.offset, stream.skipping) = (offset, true);
        Ok(stream)
    }

    pub(super) fn peek(&mut self, len: usize) -> &[u8] {
        while self.pending.len() < len && self.end.is_none() {
            self.read((len - self.pending.len()).min(self.pending.len().max(8 << 10)));
        }
        &self.pending
    }

    pub(super) fn has_ended_within(&self, len: usize) -> bool {
        self.end.is_some() && self.pending.len() <= len
    }

    pub(super) fn chunks(
        mut self: Box<Self>,
        span: Range<u64>,
        len: usize,
    ) -> impl Iterator<Item = io::Result<Chunk>> {
        std::iter::from_fn(move || {
            let (offset, lines) = (self.offset, self.lines);
            let cases = if offset < span.end { self.next_cases(len.min(READ_LEN)) } else { None };
            cases.map(|cases| cases.map(|buffer| Chunk::of_buffer(buffer, offset, lines, &span)))
        })
    }

    fn next_cases(&mut self, read_len: usize) -> Option<io::Result<Buffer>> {
        if self.skipping && (self.end.is_none() || self.complete > 0) {
            // An empty chunk after each read lets the caller stop, even if the case never ends.
            self.skip(read_len);
            return Some(Ok(Buffer::default()));
        }
        loop {
            if let Some(line) = dollar::rfind(&self.pending, self.searched..self.complete) {
                return Some(Ok(self.take(line.end)));
            }
            self.searched = self.complete;
            match self.end.take() {
                None if self.pending.len() > CASE_AND_MARGIN => {
                    self.skipping = true;
                    return Some(Ok(self.take_all_but_a_mark()));
                }
                None => self.read(read_len),
                Some(end) => {
                    self.end = Some(Ok(()));
                    let rest = self.take(self.pending.len());
                    return end.map(|()| (!rest.is_empty() && !self.skipping).then_some(rest)).transpose();
                }
            }
        }
    }

    fn skip(&mut self, read_len: usize) {
        match dollar::find(&self.pending, 0..self.complete) {
            Some(line) => {
                self.skipping = false;
                self.take(line.end);
            }
            None if self.pending.len() > CASE_AND_MARGIN => drop(self.take_all_but_a_mark()),
            None => {
                if self.complete > 0 {
                    self.take(self.complete);
                }
                if self.end.is_none() {
                    self.read(read_len);
                }
            }
        }
    }

    /// Takes a case that is past the limit. A last line that is short stays, as it may become a `$` line; of a
    /// long one a mark stays, so that it cannot.
    fn take_all_but_a_mark(&mut self) -> Buffer {
        if self.complete > MAX_CASE_BYTES {
            return self.take(self.complete);
        }
        let taken = self.take(self.pending.len() - 1);
        self.pending[0] = b'?';
        taken
    }

    fn take(&mut self, len: usize) -> Buffer {
        let taken = self.pending.split_to(len);
        self.offset += len as u64;
        self.lines += count_lines(&taken);
        (self.complete, self.searched) = (self.complete.saturating_sub(len), 0);
        taken
    }

    fn read(&mut self, len: usize) {
        let old = self.pending.len();
        match self.pending.read_from(&mut self.reader, len) {
            Ok(0) => self.end = Some(Ok(())),
            Ok(_) => {
                if let Some(newline) = memchr::memrchr(b'\n', &self.pending[old..]) {
                    self.complete = old + newline + 1;
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.end = Some(Err(error)),
        }
    }
}

/// The start of the line that holds this byte.
fn start_of_line(file: &mut File, mut at: u64) -> io::Result<u64> {
    let mut block = [0; 4096];
    while at > 0 {
        let block = &mut block[..at.min(4096) as usize];
        at = file.seek(SeekFrom::Start(at - block.len() as u64))?;
        file.read_exact(block)?;
        if let Some(newline) = memchr::memrchr(b'\n', block) {
            return Ok(at + newline as u64 + 1);
        }
    }
    Ok(0)
}
