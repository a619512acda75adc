//! The memory that a stream reads into.

use std::{
    io::{self, Read},
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex},
};

use crate::text::CASE_AND_MARGIN;

/// Bytes whose memory goes back to the stream for another chunk.
#[derive(Default)]
pub(super) struct Buffer {
    /// Initialised past `len` too, so that it is not zeroed for each read.
    bytes: Vec<u8>,
    len: usize,
    spare: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Buffer {
    /// Appends what one read of at most `len` bytes gives, and returns how many those are.
    pub(super) fn read_from(&mut self, reader: &mut dyn Read, len: usize) -> io::Result<usize> {
        let end = self.len + len;
        if self.bytes.capacity() < end {
            // Doubling past the largest case would ask for twice the memory that the limit promises.
            let capacity = (2 * self.bytes.capacity()).min(CASE_AND_MARGIN + len).max(end);
            self.bytes.try_reserve_exact(capacity - self.bytes.len())?;
        }
        self.bytes.resize(self.bytes.len().max(end), 0);
        let read = reader.read(&mut self.bytes[self.len..end])?;
        self.len += read;
        Ok(read)
    }

    /// Hands over the first `len` bytes, and keeps the rest.
    pub(super) fn split_to(&mut self, len: usize) -> Self {
        let mut bytes = self.spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
        let rest = &self[len..];
        bytes.resize(bytes.len().max(rest.len()), 0);
        bytes[..rest.len()].copy_from_slice(rest);
        self.len -= len;
        Self { bytes: std::mem::replace(&mut self.bytes, bytes), len, spare: Arc::clone(&self.spare) }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // One giant case must not keep its memory for the rest of the run.
        if let (..=0x100_0000, Ok(mut spare)) = (self.bytes.len(), self.spare.lock()) {
            spare.push(std::mem::take(&mut self.bytes));
        }
    }
}
