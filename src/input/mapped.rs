//! A mapped file.
//!
//! A mapped file that another program shortens raises SIGBUS in the reader. The command catches that.

#![allow(unsafe_code)]

use std::{io, ops::Range, sync::Mutex};

use memmap2::{Mmap, MmapOptions};

use crate::{
    compression::{FileRange, shrank},
    parallel::lock,
    text::count_lines,
};

pub(crate) struct Mapped {
    map: Mmap,
    file: FileRange,
    /// An offset, and the number of lines before it. Counting goes on from here.
    counted: Mutex<(usize, u64)>,
}

impl Mapped {
    pub(super) fn new(file: &FileRange) -> io::Result<Self> {
        let len = usize::try_from(file.len()).map_err(io::Error::other)?;
        // SAFETY: the map is only read, through bounds-checked slices. As with every mapped file, we rely on
        // no other program writing to it meanwhile; `ReadMode::Read` is there for when that is not so.
        let map = unsafe { MmapOptions::new().len(len).map(file.file()) }?;
        Ok(Self { map, file: file.clone(), counted: Mutex::default() })
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.map
    }

    pub(crate) fn len(&self) -> u64 {
        self.file.len()
    }

    /// Takes a part's page faults now. A prefetch of a page that is not mapped is dropped, so a fault in the midst
    /// of a grid stalls the reading. `MADV_POPULATE_READ` does the same, at a cost that eats the gain.
    pub(super) fn map_in(&self, part: Range<usize>) {
        /// How much Linux maps round a fault.
        const FAULT_AROUND: usize = 64 << 10;
        self.file.count_as_read(part.len() as u64);
        for &byte in self.text()[part].iter().step_by(FAULT_AROUND) {
            std::hint::black_box(byte);
        }
    }

    /// Gives back the pages of a part that has been read, so that resident memory does not grow with the file.
    pub(super) fn release(&self, _part: Range<usize>) {
        #[cfg(unix)]
        if !_part.is_empty() {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the map is shared and read-only, so a released page reads the same the next time.
            let _ = unsafe { self.map.unchecked_advise_range(advice, _part.start, _part.len()) };
        }
    }

    /// Gives back the pages of a part, and those just before it, which reading it may have mapped anew.
    pub(crate) fn release_behind(&self, part: Range<usize>) {
        /// The most that one fault maps: a huge page.
        const FAULT_REACH: usize = 2 << 20;
        self.release(part.start.saturating_sub(FAULT_REACH)..part.end);
    }

    /// Fails if the file has shrunk. Within its last page that raises no signal, and just reads as zeros.
    pub(super) fn check_len(&self) -> io::Result<()> {
        if self.file.file().metadata()?.len() < self.file.len() { Err(shrank()) } else { Ok(()) }
    }

    pub(super) fn lines_before(&self, offset: usize) -> u64 {
        const STEP: usize = 4 << 20;
        let (known, lines) = *lock(&self.counted);
        let (start, end) = (known.min(offset), known.max(offset));
        let mut between = 0;
        for from in (start..end).step_by(STEP) {
            let part = from..(from + STEP).min(end);
            between += count_lines(&self.text()[part.clone()]);
            self.release_behind(part);
        }
        let lines = if offset < known { lines.saturating_sub(between) } else { lines + between };
        *lock(&self.counted) = (offset, lines);
        lines
    }
}
