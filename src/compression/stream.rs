//! A reader that can look ahead.

use std::{
    io::{self, BufRead, Read},
    ops::Range,
};

use super::{Frames, Packed, error::final_error, xz::XzBlock};

/// How much the first read asks for, unless less is known to come.
const FIRST_READ_LEN: usize = 64 << 10;

/// A reader of text that may have frames.
pub(crate) trait Unpack: Send {
    /// Reads as [`Read::read`] does. As a supertrait `Read` would be compiled whole for each kind of reader.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize>;

    /// Moves the next frame to `frames`, still packed. Returns `false` where only reading will do, and where a pipe would
    /// keep the earlier frames waiting.
    fn take_frame(&mut self, _frames: &mut Frames) -> io::Result<bool> {
        Ok(false)
    }

    /// Takes the rest of the current xz block, still packed, if it is short enough to be unpacked whole.
    fn take_xz_block(&mut self) -> io::Result<Option<XzBlock>> {
        Ok(None)
    }
}

struct ReadAdapter<R>(R);

impl<R: Read + Send> Unpack for ReadAdapter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

/// A buffered reader. An error waits until all bytes before it have been read, and then stays, so that it can never
/// pass for the end.
pub struct Stream<'a> {
    reader: Box<dyn Unpack + 'a>,
    bytes: Vec<u8>,
    /// The part of `bytes` that has been looked at, and not read.
    ahead: Range<usize>,
    min_room: usize,
    end: Option<io::Result<()>>,
}

impl<'a> Stream<'a> {
    pub fn new(reader: impl Read + Send + 'a) -> Self {
        Self::unpacking(ReadAdapter(reader))
    }

    /// Makes a stream whose length is known, so that a short one takes little memory.
    pub(crate) fn of_len(reader: impl Read + Send + 'a, len: u64) -> Self {
        Self { min_room: len.min(FIRST_READ_LEN as u64) as usize + 1, ..Self::new(reader) }
    }

    pub(super) fn unpacking(reader: impl Unpack + 'a) -> Self {
        Self { reader: Box::new(reader), bytes: Vec::new(), ahead: 0..0, min_room: FIRST_READ_LEN, end: None }
    }

    /// Returns all that has been looked at: at least `len` bytes, unless the stream ends or fails before.
    pub fn peek(&mut self, len: usize) -> &[u8] {
        while self.ahead.len() < len && self.end.is_none() {
            if self.unpack_frames() {
                continue;
            }
            match self.make_room(len).and_then(|()| self.reader.read(&mut self.bytes[self.ahead.end..])) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(read) => self.ahead.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        &self.bytes[self.ahead.clone()]
    }

    /// Unpacks the next frames here, if there are any. A short frame is always taken whole, so a damaged one gives no
    /// text, wherever it stands.
    fn unpack_frames(&mut self) -> bool {
        let Some(frames) = self.gather_frames() else { return self.end.is_some() };
        self.bytes.truncate(self.ahead.end);
        self.bytes.drain(..self.ahead.start);
        let start = self.bytes.len();
        self.bytes.resize(start + frames.max_text_len(), 0);
        let (len, result) = frames.unpack(&mut self.bytes[start..]);
        self.ahead = 0..start + len;
        if result.is_err() {
            self.end = Some(result);
        }
        true
    }

    fn gather_frames(&mut self) -> Option<Frames> {
        let mut frames = Frames::default();
        while self.end.is_none() && !frames.is_worth_a_job() {
            match self.reader.take_frame(&mut frames) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => self.end = Some(Err(error)),
            }
        }
        (!frames.is_empty()).then_some(frames)
    }

    /// Room grows with the bytes that have come, and not with those that are asked for.
    fn make_room(&mut self, wanted: usize) -> io::Result<()> {
        if self.ahead.start > 0 {
            self.bytes.copy_within(self.ahead.clone(), 0);
            self.ahead = 0..self.ahead.len();
        }
        if self.ahead.end == self.bytes.len() {
            let room = (2 * self.bytes.len()).min(wanted + wanted / 4 + FIRST_READ_LEN).max(self.min_room);
            self.bytes.try_reserve_exact(room - self.bytes.len())?;
            self.bytes.resize(room, 0);
        }
        Ok(())
    }

    /// Whether all has been read, as far as is known without another read.
    pub(crate) fn is_used_up(&self) -> bool {
        self.ahead.is_empty() && matches!(self.end, Some(Ok(())))
    }

    /// Reads all that has been looked at, without a copy.
    pub(crate) fn take_ahead(&mut self) -> Option<(Vec<u8>, Range<usize>)> {
        (!self.ahead.is_empty()).then(|| (std::mem::take(&mut self.bytes), std::mem::take(&mut self.ahead)))
    }

    /// Takes the next text while it is still packed, if the format allows that and nothing of it has been looked at.
    pub(crate) fn split_off(&mut self, with_xz_blocks: bool) -> Option<Packed> {
        if !self.ahead.is_empty() {
            return None;
        }
        if with_xz_blocks && self.end.is_none() {
            match self.reader.take_xz_block() {
                Ok(Some(block)) => return Some(Packed::Xz(block)),
                Ok(None) => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        self.gather_frames().map(Packed::Frames)
    }

    fn check_end(&mut self) -> io::Result<()> {
        match &mut self.end {
            Some(Err(error)) => Err(std::mem::replace(error, final_error(error.kind(), &error))),
            _ => Ok(()),
        }
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ahead.is_empty() && self.end.is_none() && buffer.len() >= FIRST_READ_LEN {
            if self.unpack_frames() {
                continue;
            }
            match self.reader.read(buffer) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(read) => return Ok(read),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.peek(1).is_empty() {
            self.check_end()?;
        }
        Ok(self.peek(0))
    }

    fn consume(&mut self, len: usize) {
        self.ahead.start += len;
    }
}
