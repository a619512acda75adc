//! Compresses an output in parallel, in frames that can be read back in parallel.

use std::io::{self, Write};

use super::{
    MAX_FRAME_TEXT_LEN, MIN_JOB_TEXT_LEN, gzip, pack,
    seek_table::{self, FrameLengths, MARKER},
};
use crate::{
    parallel::{Pool, Window},
    text::dollar,
};

/// A frame ends at the first `$` line after [`MIN_JOB_TEXT_LEN`], or here.
const MAX_OWN_FRAME_LEN: usize = MAX_FRAME_TEXT_LEN / 2;

/// A compressing writer. Its bytes depend on the text alone, and not on the threads or on how it was handed over.
pub struct Compressor {
    pack: Pack,
    pending: Vec<u8>,
    /// How long `pending` was when it last had no whole frame.
    searched: usize,
    window: Window<PackedFrame>,
    /// The seek table so far. Only zstd has one.
    table: Option<Vec<FrameLengths>>,
}

type Pack = fn(&[u8]) -> io::Result<Vec<u8>>;

/// A frame, and the length of its text.
type PackedFrame = (io::Result<Vec<u8>>, usize);

impl Compressor {
    pub fn gzip(pool: &Pool) -> Self {
        Self {
            pack: pack::bgzf_blocks,
            pending: Vec::new(),
            searched: 0,
            window: Window::new(pool),
            table: None,
        }
    }

    pub fn zstd(pool: &Pool) -> Self {
        Self { pack: pack::zstd_frame, table: Some(Vec::new()), ..Self::gzip(pool) }
    }

    pub fn write(&mut self, text: &[u8], file: &mut impl Write) -> io::Result<()> {
        for part in text.chunks(MIN_JOB_TEXT_LEN) {
            self.pending.extend_from_slice(part);
            if self.pending.len() >= self.searched + MIN_JOB_TEXT_LEN {
                self.send_whole_frames(file)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self, file: &mut impl Write) -> io::Result<()> {
        self.send_whole_frames(file)?;
        let last = ((self.pack)(&self.pending), self.pending.len());
        while let Some(packed) = self.window.next() {
            self.put(packed, file)?;
        }
        self.put(last, file)?;
        match &self.table {
            Some(entries) => file.write_all(&seek_table::table(entries)?),
            None => file.write_all(&gzip::END_MARKER),
        }
    }

    fn send_whole_frames(&mut self, file: &mut impl Write) -> io::Result<()> {
        while let Some(len) = frame_len(&self.pending) {
            let rest = self.pending.split_off(len);
            let (pack, text) = (self.pack, std::mem::replace(&mut self.pending, rest));
            if let Some(oldest) = self.window.push(move || (pack(&text), text.len())) {
                self.put(oldest, file)?;
            }
        }
        self.searched = self.pending.len();
        Ok(())
    }

    fn put(&mut self, (frame, text_len): PackedFrame, file: &mut impl Write) -> io::Result<()> {
        let frame = frame?;
        if let Some(table) = &mut self.table {
            if table.is_empty() {
                file.write_all(MARKER)?;
                table.push(FrameLengths::MARKER);
            }
            table.push(FrameLengths { stored: frame.len() as u64, text: text_len as u64 });
        }
        file.write_all(&frame)
    }
}

/// The length of the first frame, if more text follows it.
fn frame_len(text: &[u8]) -> Option<usize> {
    let within = &text[..text.len().min(MAX_OWN_FRAME_LEN)];
    let line = dollar::find(within, MIN_JOB_TEXT_LEN.min(within.len())..within.len());
    Some(line.map_or(MAX_OWN_FRAME_LEN, |line| line.end)).filter(|&len| len < text.len())
}
