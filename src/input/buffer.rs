//! The memory that text is read or unpacked into.

use std::{
    io::{self, Write},
    ops::{Deref, Range},
    sync::{Arc, Mutex},
};

/// This much is left free before the text, for the start of the case that the previous buffer ended in.
const HEADROOM: usize = 256 << 10;

/// A longer buffer is not kept: after one giant case or xz block, a short read would hold its memory.
const MAX_SPARE_LEN: usize = 17 << 20;

/// Buffers that wait to be used again. Fresh memory costs more than filling it.
#[derive(Clone, Default)]
pub(crate) struct BufferPool(Arc<Mutex<Vec<Vec<u8>>>>);

/// Text whose memory goes back to its pool.
#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    text: Range<usize>,
    buffers: Option<BufferPool>,
}

impl BufferPool {
    /// `fill` gets room for `max_len` bytes, and returns how many it has written.
    pub(super) fn fill(
        &self,
        max_len: usize,
        fill: impl FnOnce(&mut [u8]) -> io::Result<usize>,
    ) -> io::Result<Buffer> {
        let bytes = self.0.lock().ok().and_then(|mut buffers| buffers.pop()).unwrap_or_default();
        let mut buffer = Buffer { bytes, text: HEADROOM..HEADROOM, buffers: Some(self.clone()) };
        buffer.extend(max_len, fill).map(|_| buffer)
    }

    /// Copies the text. A short one gets no large buffer.
    pub(super) fn copy(&self, text: &[u8]) -> io::Result<Buffer> {
        if text.len() <= HEADROOM / 4 {
            return Ok(Buffer::new(text.to_vec(), 0..text.len()));
        }
        self.fill(text.len(), |mut room| room.write(text))
    }
}

impl Buffer {
    pub(super) fn new(bytes: Vec<u8>, text: Range<usize>) -> Self {
        Self { bytes, text, buffers: None }
    }

    /// Fills the room after the text, as [`BufferPool::fill`] does. Returns how many bytes were added.
    pub(super) fn extend(
        &mut self,
        max_len: usize,
        fill: impl FnOnce(&mut [u8]) -> io::Result<usize>,
    ) -> io::Result<usize> {
        fill(self.room(max_len)?).inspect(|len| self.text.end += len)
    }

    /// Makes room after the text, and returns it.
    fn room(&mut self, len: usize) -> io::Result<&mut [u8]> {
        let end = self.text.end + len;
        if self.bytes.capacity() < end {
            // Doubling would ask for twice the memory that the limit on a case promises.
            self.bytes.try_reserve_exact(end + self.text.len() / 4 - self.bytes.len())?;
        }
        self.bytes.resize(self.bytes.len().max(end), 0);
        Ok(&mut self.bytes[self.text.end..end])
    }

    /// Joins the two texts. If this one fits before the later one, only this one is copied.
    pub(super) fn append(&mut self, mut later: Self) -> io::Result<()> {
        if let Some(start) = later.text.start.checked_sub(self.len()) {
            later.bytes[start..later.text.start].copy_from_slice(self);
            later.text.start = start;
            *self = later;
        } else {
            self.extend(later.len(), |mut room| room.write(&later))?;
        }
        Ok(())
    }

    pub(super) fn drop_first(&mut self, len: usize) {
        self.text.start += len;
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.text.end = self.text.start + len;
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.text.clone()]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(buffers) = self.buffers.as_ref().filter(|_| self.bytes.len() <= MAX_SPARE_LEN)
            && let Ok(mut buffers) = buffers.0.lock()
        {
            buffers.push(std::mem::take(&mut self.bytes));
        }
    }
}
