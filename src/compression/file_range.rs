//! A part of a regular file, with a position of its own.

use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::shrank;

/// Reading one moves no other. It fails if the file ends too early, as half a grid would look like a whole one.
#[derive(Clone)]
pub(crate) struct FileRange {
    shared: Arc<Shared>,
    range: Range<u64>,
}

struct Shared {
    file: File,
    bytes_read: AtomicU64,
}

impl FileRange {
    pub(crate) fn new(file: File, len: u64) -> Self {
        Self { shared: Arc::new(Shared { file, bytes_read: AtomicU64::new(0) }), range: 0..len }
    }

    pub(crate) fn file(&self) -> &File {
        &self.shared.file
    }

    /// What is left to read.
    pub(crate) fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// By all slices of the file.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.shared.bytes_read.load(Ordering::Relaxed)
    }

    /// As much of the range as lies within this slice.
    pub(crate) fn part(&self, range: Range<u64>) -> Self {
        let [start, end] =
            [range.start, range.end.max(range.start)].map(|at| self.range.start + at.min(self.len()));
        Self { shared: Arc::clone(&self.shared), range: start..end }
    }

    pub(crate) fn read_all(mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len() as usize];
        self.read_exact(&mut bytes).map(|()| bytes)
    }
}

impl Read for FileRange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.len().min(buffer.len() as u64) as usize;
        if len == 0 {
            return Ok(0);
        }
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(self.file(), &mut buffer[..len], self.range.start)?;
        #[cfg(windows)]
        let read =
            std::os::windows::fs::FileExt::seek_read(self.file(), &mut buffer[..len], self.range.start)?;
        self.range.start += read as u64;
        self.shared.bytes_read.fetch_add(read as u64, Ordering::Relaxed);
        if read == 0 { Err(shrank()) } else { Ok(read) }
    }
}

impl rawzip::ReaderAt for FileRange {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.part(offset..u64::MAX).read(buffer)
    }
}
