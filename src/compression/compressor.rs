//! Compresses an output in parallel, in frames that can be read back in parallel.

use std::io::{self, Write};

use crossbeam_channel::{Sender, unbounded};

use super::{
    LEAST_TEXT, MOST_TEXT, gzip,
    seekable::{self, FrameLengths, MARKER},
    zstd,
};
use crate::{
    parallel::{Closed, Ordered, Outbox, Pool, Work, window_len},
    text::dollar,
};

/// A frame ends at the first `$` line after [`LEAST_TEXT`], or here.
const LONGEST_FRAME: usize = MOST_TEXT / 2;

/// The bytes depend on the text alone, and not on the threads or on how it was handed over.
pub(crate) struct Compressor {
    compress: Compress,
    pending: Vec<u8>,
    /// How long `pending` was when it last had no whole frame.
    searched: usize,
    /// Started with the first whole frame.
    pool: Option<(Sender<Vec<u8>>, Ordered<Packed>)>,
    in_flight: usize,
    /// For zstd, the frames so far.
    table: Option<Vec<FrameLengths>>,
}

/// A frame, and the length of its text.
type Packed = io::Result<(Vec<u8>, usize)>;

#[derive(Clone)]
struct Compress(fn(&[u8]) -> io::Result<Vec<u8>>, Pool);

impl Compress {
    fn frame(&self, text: &[u8]) -> Packed {
        Ok((self.1.busy(|| self.0(text))?, text.len()))
    }
}

impl Work for Compress {
    type Job = Vec<u8>;
    type Part = Packed;

    fn work(&mut self, text: Vec<u8>, send: Outbox<Packed>) -> Result<(), Closed> {
        send(self.frame(&text))
    }
}

impl Compressor {
    pub(crate) fn gzip(pool: &Pool) -> Self {
        let compress = Compress(gzip::pack, pool.clone());
        Self { compress, pending: Vec::new(), searched: 0, pool: None, in_flight: 0, table: None }
    }

    pub(crate) fn zstd(pool: &Pool) -> Self {
        Self { compress: Compress(zstd::pack, pool.clone()), table: Some(Vec::new()), ..Self::gzip(pool) }
    }

    pub(crate) fn write(&mut self, text: &[u8], file: &mut impl Write) -> io::Result<()> {
        for part in text.chunks(LEAST_TEXT) {
            self.pending.extend_from_slice(part);
            if self.pending.len() >= self.searched + LEAST_TEXT {
                self.send_whole_frames(file)?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, file: &mut impl Write) -> io::Result<()> {
        self.send_whole_frames(file)?;
        let last = self.compress.frame(&self.pending);
        self.receive_down_to(0, file)?;
        self.put(last, file)?;
        match &self.table {
            Some(entries) => file.write_all(&seekable::table(entries)?),
            None => file.write_all(&gzip::END_MARKER),
        }
    }

    fn send_whole_frames(&mut self, file: &mut impl Write) -> io::Result<()> {
        while let Some(len) = frame_len(&self.pending) {
            self.receive_down_to(window_len(&self.compress.1) - 1, file)?;
            let (texts, _) = match &mut self.pool {
                Some(pool) => pool,
                None => {
                    let (compress, (texts, listed)) = (self.compress.clone(), unbounded());
                    let list = move |submit: Outbox<Vec<u8>>| listed.iter().try_for_each(submit);
                    self.pool
                        .insert((texts, Ordered::start(&self.compress.1, move || compress.clone(), list)?))
                }
            };
            let rest = self.pending.split_off(len);
            texts.send(std::mem::replace(&mut self.pending, rest)).map_err(io::Error::other)?;
            self.in_flight += 1;
        }
        self.searched = self.pending.len();
        Ok(())
    }

    fn receive_down_to(&mut self, in_flight: usize, file: &mut impl Write) -> io::Result<()> {
        while self.in_flight > in_flight {
            let packed = self.pool.as_mut().and_then(|(_, frames)| frames.next());
            self.put(packed.expect("each text gives a frame"), file)?;
            self.in_flight -= 1;
        }
        Ok(())
    }

    fn put(&mut self, packed: Packed, file: &mut impl Write) -> io::Result<()> {
        let (frame, text_len) = packed?;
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
    let within = &text[..text.len().min(LONGEST_FRAME)];
    let line = dollar::find(within, LEAST_TEXT.min(within.len())..within.len());
    Some(line.map_or(LONGEST_FRAME, |line| line.end)).filter(|&len| len < text.len())
}
