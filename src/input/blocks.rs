//! Hands an input out in blocks, each of which one job turns into a chunk.
//!
//! A mapped file's blocks are ranges of it. A stream's blocks are its reads, or frames that are still packed. Those are
//! unpacked in parallel, and only cut in order.

use std::{
    io::{self, Read},
    ops::Range,
    sync::Arc,
};

use super::{
    CaseLimit, Chunk, Input, Mapped,
    buffer::{Buffer, BufferPool},
    cutter::Cutter,
};
use crate::{
    compression::{Format, Packed, Stream},
    parallel::{Sequencer, Ticket},
};

/// The most that one read asks for: with the case that it completes, that stays in the second-level cache.
/// Up to this size, reading a file is also faster than mapping it.
const READ_LEN: usize = 256 << 10;

/// The reads for one long case are joined up to this length.
const MAX_READ_LEN: usize = 8 * READ_LEN;

/// A block that unpacks to more than this is large: few of those are in memory at once.
const LARGE_BLOCK_LEN: usize = 8 << 20;

/// Whether a file may be mapped.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ReadMode {
    #[default]
    Map,
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "the library has `Dump::from_reader` for this")
    )]
    Read,
}

/// The thread that will take a block. A whole xz block is worth its memory only if it goes to another thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    #[cfg(feature = "cli")]
    ThisThread,
    OtherThread,
}

/// A piece of an input. The pieces of a stream come with their ticket for its cutter.
pub(crate) enum Block {
    Mapped(Arc<Mapped>, Range<usize>),
    /// The text is empty at the end of the stream.
    Text(Buffer, Ticket<Cutter>),
    Packed(Packed, BufferPool, Ticket<Cutter>),
}

impl Block {
    /// Whether the stream had little to give: it is short, or it is a pipe that has run dry.
    pub(crate) fn is_small(&self) -> bool {
        matches!(self, Self::Text(text, _) if text.len() < READ_LEN / 4)
    }

    pub(crate) fn is_large(&self) -> bool {
        matches!(self, Self::Packed(packed, ..) if packed.max_text_len() > LARGE_BLOCK_LEN)
    }

    /// Gives the cases that end in the block, if any do, and the damage that ends the input after them, if there is any.
    /// Gives `None` if an earlier block has ended the input.
    pub(crate) async fn into_chunk(self) -> Option<(Option<Chunk>, io::Result<()>)> {
        let (text, damage, ticket) = match self {
            Self::Mapped(map, range) => {
                map.map_in(range.clone());
                return Some((Some(Chunk::of_map(map, range)), Ok(())));
            }
            Self::Text(text, ticket) => (Some(text), Ok(()), ticket),
            Self::Packed(packed, buffers, ticket) => {
                let mut damage = Ok(());
                let unpacked = buffers.fill(packed.max_text_len(), |room| {
                    let len;
                    (len, damage) = packed.unpack(room);
                    Ok(len)
                });
                match unpacked {
                    Ok(text) => (Some(text).filter(|text| !text.is_empty()), damage, ticket),
                    Err(error) => return Some((None, Err(error))),
                }
            }
        };
        let cut = ticket.run(move |cutter| match text.map_or(Ok(None), |text| cutter.cut(text)) {
            Ok(chunk) => (chunk, if cutter.is_done() { Ok(()) } else { damage }),
            Err(error) => (None, Err(error)),
        });
        cut.await.ok()
    }
}

impl Input<'_> {
    /// The map, if the input is a plain file that is worth one. Mapping may fail, as under a cap on address space.
    pub(crate) fn map(&self, access: ReadMode, block_len: Option<usize>) -> Option<Arc<Mapped>> {
        let file = self.file.as_ref().filter(|_| access == ReadMode::Map && self.format == Format::Plain)?;
        (file.len() > block_len.unwrap_or(READ_LEN) as u64).then(|| Mapped::new(file).ok().map(Arc::new))?
    }
}

/// The blocks of an input that hold the cases that start in a span.
pub(crate) enum Blocks<'a> {
    Mapped { map: Arc<Mapped>, left: Range<usize>, block_len: usize },
    Stream(StreamBlocks<'a>),
}

impl<'a> Blocks<'a> {
    pub(crate) fn of_map(map: Arc<Mapped>, span: Range<u64>, block_len: usize) -> Self {
        let [start, end] = [span.start, span.end].map(|offset| offset.min(map.len()) as usize);
        Self::Mapped { map, left: start..end, block_len }
    }

    pub(crate) fn of_stream(
        input: Input<'a>,
        span: Range<u64>,
        block_len: usize,
        limit: CaseLimit,
        buffers: &BufferPool,
    ) -> io::Result<Self> {
        let (position, stream) = match span.start.checked_sub(1) {
            Some(before) => input.open_at_line_of(before)?,
            None => (0, input.stream),
        };
        Ok(Self::Stream(StreamBlocks {
            stream,
            position,
            span_end: span.end,
            read_len: block_len.min(READ_LEN),
            cutter: Some(Sequencer::new(Cutter::new(position, span, limit, buffers.clone()))),
            buffers: buffers.clone(),
        }))
    }

    /// Gives the next block, or `None` after the last.
    pub(crate) fn next(&mut self, destination: Destination) -> io::Result<Option<Block>> {
        match self {
            Self::Mapped { left, .. } if left.start >= left.end => Ok(None),
            Self::Mapped { map, left, block_len } => {
                let start = left.start;
                left.start = (start + 1).next_multiple_of(*block_len).min(left.end);
                Ok(Some(Block::Mapped(Arc::clone(map), start..left.start)))
            }
            Self::Stream(blocks) => blocks.next(destination),
        }
    }
}

pub(crate) struct StreamBlocks<'a> {
    stream: Stream<'a>,
    /// How far the text has been read. This is exact where the span has an end.
    position: u64,
    span_end: u64,
    read_len: usize,
    /// The sequencer of the cutter, until the last block has got its ticket.
    cutter: Option<Sequencer<Cutter>>,
    buffers: BufferPool,
}

impl StreamBlocks<'_> {
    fn next(&mut self, destination: Destination) -> io::Result<Option<Block>> {
        let Some(mut cutter) = self.cutter.take() else { return Ok(None) };
        // Past the span only the last case is wanted, so each read waits to learn whether that has ended.
        // Only an input that the reader has opened has a span.
        if self.position >= self.span_end && cutter.wait(Cutter::is_done) != Some(false) {
            return Ok(None);
        }
        let (len, block) = match self.stream.split_off(destination == Destination::OtherThread) {
            Some(packed) => {
                (packed.max_text_len(), Block::Packed(packed, self.buffers.clone(), cutter.next()))
            }
            None => self.next_text().map(|text| (text.len(), Block::Text(text, cutter.next())))?,
        };
        self.position += len as u64;
        self.cutter = (len > 0 || matches!(block, Block::Packed(..))).then_some(cutter);
        Ok(Some(block))
    }

    fn next_text(&mut self) -> io::Result<Buffer> {
        if self.read_len == READ_LEN
            && let Some((bytes, text)) = self.stream.take_ahead()
        {
            return Ok(Buffer::new(bytes, text));
        } else if self.stream.is_used_up() {
            return Ok(Buffer::default());
        }
        let mut text = self.buffers.fill(self.read_len, |room| self.stream.read(room))?;
        // A long case is read on into the same buffer, which saves the cutter a copy. The stream repeats an error at the next read.
        let mut last = text.len();
        while last == READ_LEN
            && text.len() < MAX_READ_LEN
            && memchr::memchr(b'$', &text[text.len() - last..]).is_none()
        {
            last = text.extend(READ_LEN, |room| self.stream.read(room)).unwrap_or(0);
        }
        Ok(text)
    }
}
