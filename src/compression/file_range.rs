//! A part of a regular file, with a position of its own.

use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use super::shrank;

/// A range of a file. Reading one range moves no other. A read fails if the file ends too early, as half a grid would look like a whole one.
#[derive(Clone)]
pub(crate) struct FileRange {
    shared: Arc<Shared>,
    range: Range<u64>,
}

struct Shared {
    file: File,
    len: u64,
    /// The bytes that all ranges of the file have read.
    bytes_read: AtomicU64,
    /// A counter that this file shares with the other files of a run.
    counter: OnceLock<Arc<AtomicU64>>,
}

impl FileRange {
    pub(crate) fn new(file: File, len: u64) -> Self {
        Self {
            shared: Arc::new(Shared { file, len, bytes_read: 0.into(), counter: OnceLock::new() }),
            range: 0..len,
        }
    }

    pub(crate) fn file(&self) -> &File {
        &self.shared.file
    }

    /// The number of bytes that are left to read.
    pub(crate) fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Adds what has been read of the file to the counter, and from now on each later read.
    #[cfg(feature = "cli")]
    pub(crate) fn count_into(&self, counter: &Arc<AtomicU64>) {
        if self.shared.counter.set(Arc::clone(counter)).is_ok() {
            self.count_as_read(self.shared.bytes_read.swap(0, Ordering::Relaxed));
        }
    }

    /// Takes the reads so far out of what [`Self::count_into`] will add.
    #[cfg(feature = "cli")]
    pub(crate) fn forget_reads(&self) {
        self.shared.bytes_read.store(0, Ordering::Relaxed);
    }

    /// Counts bytes for the progress of a run. Some bytes are read twice, so a file counts for its length at most.
    pub(crate) fn count_as_read(&self, len: u64) {
        let before = self.shared.bytes_read.fetch_add(len, Ordering::Relaxed);
        if let Some(counter) = self.shared.counter.get() {
            counter.fetch_add(len.min(self.shared.len.saturating_sub(before)), Ordering::Relaxed);
        }
    }

    /// The part of this range that the offsets name, as far as it lies within this range.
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
        self.count_as_read(read as u64);
        if read == 0 { Err(shrank()) } else { Ok(read) }
    }
}

#[cfg(feature = "cli")]
impl rawzip::ReaderAt for FileRange {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.part(offset..u64::MAX).read(buffer)
    }
}
