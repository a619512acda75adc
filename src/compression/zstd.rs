//! zstd, frame by frame.

use std::{
    hash::Hasher,
    io::{self, BufRead, Read},
};

use xxhash_rust::xxh3::Xxh3Default;
use zstd::{
    stream::raw::{Decoder, Operation},
    zstd_safe::{DParameter, get_frame_content_size},
};

use super::{
    Frames, MAX_FRAME_TEXT_LEN, Stream, Unpack, damaged,
    seek_table::{self, FrameLengths, MARKER, TABLE_MAGIC},
};

/// The longest frame header.
const HEADER: usize = 18;

/// The most text that one block of a frame holds.
pub(super) const BLOCK_TEXT: usize = 128 << 10;

struct ZstdReader<'a> {
    stored: Stream<'a>,
    decoder: Decoder<'static>,
    /// The lengths so far of the frame that is being read.
    frame: Option<FrameLengths>,
    /// The hash so far of the seek table that must end the file, if the file is gridbatch's own.
    table: Option<Box<Xxh3Default>>,
}

pub(super) fn open(stored: Stream) -> io::Result<Stream> {
    let mut decoder = Decoder::new()?;
    decoder.set_parameter(DParameter::WindowLogMax(if usize::BITS < 64 { 30 } else { 31 }))?;
    Ok(Stream::unpacking(ZstdReader { stored, decoder, frame: None, table: None }))
}

impl ZstdReader<'_> {
    /// Steps over skippable frames. Returns whether a real one follows.
    fn find_frame(&mut self) -> io::Result<bool> {
        let mut is_announced = false;
        while let &[0x50..=0x5f, 0x2a, 0x4d, 0x18, a, b, c, d, ..] = self.stored.peek(8) {
            let len = 8 + u64::from(u32::from_le_bytes([a, b, c, d]));
            let head = self.stored.peek(MARKER.len().min(len as usize));
            let (is_marker, is_table) = (head.starts_with(MARKER), head.starts_with(&TABLE_MAGIC));
            // pzstd puts the length of each frame before it.
            is_announced = head[0] == 0x50 && len == 12;
            let mut frame = self.stored.by_ref().take(len);
            if let Some(expected) = self.table.take() {
                if !is_table || seek_table::hash_of_table(&mut frame)? != Some(expected.finish()) {
                    return Err(damaged("its frames are not those of its seek table"));
                }
            } else if is_marker {
                self.table.insert(Box::default()).write(&FrameLengths::MARKER.to_bytes());
            }
            io::copy(&mut frame, &mut io::sink())?;
            if frame.limit() > 0 {
                return Err(damaged("it ends inside a frame"));
            }
        }
        match self.stored.fill_buf()? {
            [] if is_announced || self.table.is_some() => Err(damaged("it ends before its last frame")),
            rest => Ok(!rest.is_empty()),
        }
    }

    fn count(&mut self, frame: FrameLengths) {
        if let Some(table) = &mut self.table {
            table.write(&frame.to_bytes());
        }
    }

    /// Walks the next frame's block headers. Gives its length, and the most text that it can hold, if both are short.
    fn measure_frame(&mut self) -> Option<FrameLengths> {
        let header = self.stored.peek(HEADER);
        let stated = get_frame_content_size(header).ok()?;
        let &[0x28, 0xb5, 0x2f, 0xfd, flags, ..] = header else { return None };
        let (is_one_segment, has_checksum) = (usize::from(flags >> 5 & 1), usize::from(flags >> 2 & 1));
        let (size_field, dictionary) =
            ([is_one_segment, 2, 4, 8][usize::from(flags >> 6)], [0, 1, 2, 4][usize::from(flags & 3)]);

        let (mut len, mut text) = (6 - is_one_segment + dictionary + size_field, 0);
        while stated.unwrap_or(text).max(len as u64) <= MAX_FRAME_TEXT_LEN as u64 {
            let &[a, b, c, ..] = self.stored.peek(len + 3).get(len..)? else { return None };
            let (is_last, size) = (a & 1 == 1, u32::from_le_bytes([a, b, c, 0]) as usize >> 3);
            let (block, block_text) = match a >> 1 & 3 {
                0 => (size, size),
                1 => (1, size),
                _ => (size, BLOCK_TEXT),
            };
            (len, text) = (len + 3 + block, text + block_text as u64);
            if is_last {
                return Some(FrameLengths {
                    stored: (len + 4 * has_checksum) as u64,
                    text: stated.unwrap_or(text),
                });
            }
        }
        None
    }
}

impl Unpack for ZstdReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.is_some() || self.find_frame()? {
            let status =
                self.decoder.run_on_buffers(self.stored.fill_buf()?, buffer).map_err(decoder_error)?;
            self.stored.consume(status.bytes_read);
            let mut frame = self.frame.take().unwrap_or_default();
            frame.stored += status.bytes_read as u64;
            frame.text += status.bytes_written as u64;
            match status.remaining {
                0 => self.count(frame),
                _ if status.bytes_read + status.bytes_written == 0 => {
                    return Err(damaged("it ends inside a frame"));
                }
                _ => self.frame = Some(frame),
            }
            if status.bytes_written > 0 {
                return Ok(status.bytes_written);
            }
        }
        Ok(0)
    }

    fn take_frame(&mut self, frames: &mut Frames) -> io::Result<bool> {
        let would_wait = !frames.is_empty() && self.stored.peek(0).is_empty();
        if self.frame.is_none()
            && !would_wait
            && self.find_frame()?
            && let Some(frame) = self.measure_frame()
            && let Some(bytes) = self.stored.peek(frame.stored as usize).get(..frame.stored as usize)
        {
            frames.push(bytes, 0..=frame.text as usize, unpack);
            self.stored.consume(frame.stored as usize);
            self.count(frame);
            return Ok(true);
        }
        Ok(false)
    }
}

fn decoder_error(error: io::Error) -> io::Error {
    if error.to_string().contains("memory") {
        super::unsupported(format!("cannot unpack it: {error}"))
    } else {
        damaged(error)
    }
}

pub(super) fn unpack(frames: &[u8], text: &mut [u8]) -> io::Result<usize> {
    zstd::bulk::decompress_to_buffer(frames, text)
}
