//! gzip, and its form BGZF: members of at most 64 KiB that state their length, and an empty one at the end.

use std::io::{self, BufRead, Read};

use flate2::bufread;

use super::{Frames, Stream, Unpack, as_damage, damaged};

/// The length of a BGZF header. It ends with the block's length, which is its only extra field.
pub(super) const BLOCK_HEADER: usize = 18;

pub(super) const END_MARKER: [u8; 28] =
    [0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff, 6, 0, b'B', b'C', 2, 0, 27, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0];

pub(super) struct GzipReader<'a> {
    /// The phase is `None` only while it changes.
    phase: Option<Phase<'a>>,
    /// Whether the latest member was a BGZF block with text.
    awaits_end_marker: bool,
}

enum Phase<'a> {
    Between(Stream<'a>),
    InMember(Box<bufread::GzDecoder<Stream<'a>>>),
}

impl<'a> GzipReader<'a> {
    pub(super) fn new(stored: Stream<'a>) -> Self {
        Self { phase: Some(Phase::Between(stored)), awaits_end_marker: false }
    }

    /// Steps over the zeros that a tape or `dd` pads with. Returns whether a member follows.
    fn find_member(&mut self, stored: &mut Stream) -> io::Result<bool> {
        while let zeros @ 1.. = stored.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
            stored.consume(zeros);
        }
        let header = stored.peek(BLOCK_HEADER);
        match block_len(header) {
            Some(len) => self.awaits_end_marker = len > END_MARKER.len(),
            None if self.awaits_end_marker => return Err(damaged("the end marker of BGZF is missing")),
            None => {}
        }
        Ok(!header.is_empty())
    }
}

impl Unpack for GzipReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let mut member = match self.phase.take() {
                Some(Phase::InMember(member)) => member,
                Some(Phase::Between(mut stored)) => match self.find_member(&mut stored)? {
                    true => Box::new(bufread::GzDecoder::new(stored)),
                    false => return Ok(0),
                },
                None => return Ok(0),
            };
            match member.read(buffer).map_err(as_damage)? {
                0 => self.phase = Some(Phase::Between(member.into_inner())),
                read => {
                    self.phase = Some(Phase::InMember(member));
                    return Ok(read);
                }
            }
        }
    }

    fn take_frame(&mut self, frames: &mut Frames) -> io::Result<bool> {
        if let Some(Phase::Between(stored)) = &mut self.phase
            && (frames.is_empty() || !stored.peek(0).is_empty())
            && let Some(len) = block_len(stored.peek(BLOCK_HEADER))
            && let Some(block) = stored.peek(len).get(..len)
            && let Some(stated @ ..=0x1_0000) = block.last_chunk().copied().map(u32::from_le_bytes)
        {
            frames.push(block, stated as usize..=stated as usize, unpack);
            self.awaits_end_marker = len > END_MARKER.len();
            stored.consume(len);
            return Ok(true);
        }
        Ok(false)
    }
}

fn block_len(header: &[u8]) -> Option<usize> {
    match *header {
        [0x1f, 0x8b, 8, 4, _, _, _, _, _, _, 6, 0, b'B', b'C', 2, 0, low, high, ..] => {
            Some(usize::from(u16::from_le_bytes([low, high])) + 1)
        }
        _ => None,
    }
}

fn unpack(blocks: &[u8], text: &mut [u8]) -> io::Result<usize> {
    let mut decoder = bufread::MultiGzDecoder::new(blocks);
    decoder.read_exact(text)?;
    // The last checksum is tried only by a read at the end.
    Ok(text.len() + decoder.read(&mut [0])?)
}
