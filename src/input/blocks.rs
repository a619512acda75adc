//! Hands an input out in blocks, each of which one worker turns into a chunk.
//!
//! A mapped file's blocks are ranges of it. A stream's are its reads, or frames that are still packed. Those are
//! unpacked in parallel, and only cut in turn.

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
    compression::{Format, Frames, Stream},
    parallel::{Turn, Turns},
};

/// The most that one read asks for: with the case it completes, that stays in the second-level cache.
/// Up to this size, reading a file is also faster than mapping it.
const READ_LEN: usize = 256 << 10;

const LONGEST_READ: usize = 8 * READ_LEN;

/// Whether a file may be mapped.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Access {
    #[default]
    Map,
    Read,
}

/// How an input is cut.
pub(crate) struct Cut {
    /// Only the cases that start here are wanted.
    pub(crate) span: Range<u64>,
    pub(crate) block_len: usize,
    pub(crate) limit: CaseLimit,
}

pub(crate) enum Block {
    Mapped(Arc<Mapped>, Range<usize>),
    /// The text is empty at the end.
    Text(Buffer, Cutting),
    Packed(Frames, Cutting),
}

/// A block's turn at its stream's cutter.
pub(crate) struct Cutting(Turn<Cutter>, BufferPool);

impl Block {
    /// Whether the stream had little to give: it is short, or it is a pipe that has run dry.
    pub(crate) fn is_small(&self) -> bool {
        matches!(self, Self::Text(text, _) if text.len() < READ_LEN / 4)
    }

    /// The cases that end in the block, if any do, and then the damage that ends the input, if there is any.
    pub(crate) async fn into_chunk(self) -> (Option<Chunk>, io::Result<()>) {
        let (text, damage, Cutting(turn, buffers)) = match self {
            Self::Mapped(map, range) => {
                map.map_in(range.clone());
                return (Some(Chunk::of_map(map, range)), Ok(()));
            }
            Self::Text(text, cutting) => (Some(text), Ok(()), cutting),
            Self::Packed(frames, cutting) => {
                let mut damage = Ok(());
                let unpacked = cutting.1.fill(frames.most_text(), |room| {
                    let len;
                    (len, damage) = frames.unpack(room);
                    Ok(len)
                });
                match unpacked {
                    Ok(text) => (Some(text).filter(|text| !text.is_empty()), damage, cutting),
                    Err(error) => return (None, Err(error)),
                }
            }
        };
        let cut = turn.run(move |cutter| match text.map_or(Ok(None), |text| cutter.cut(text, &buffers)) {
            Ok(chunk) => (chunk, if cutter.is_done() { Ok(()) } else { damage }),
            Err(error) => (None, Err(error)),
        });
        // Without its turn, an earlier block has ended the input.
        cut.await.unwrap_or((None, Ok(())))
    }
}

pub(crate) type Blocks<'a> = Box<dyn Iterator<Item = io::Result<Block>> + Send + 'a>;

impl<'a> Input<'a> {
    /// The map, if the input is a plain file that is worth one. Mapping may fail, as under a cap on address space.
    pub(crate) fn map(&self, access: Access, block_len: Option<usize>) -> Option<Arc<Mapped>> {
        let file = self.file.as_ref().filter(|_| access == Access::Map && self.format == Format::Plain)?;
        (file.len() > block_len.unwrap_or(READ_LEN) as u64).then(|| Mapped::new(file).ok().map(Arc::new))?
    }

    pub(crate) fn into_blocks(
        self,
        map: Option<Arc<Mapped>>,
        Cut { span, block_len, limit }: Cut,
        buffers: &BufferPool,
    ) -> io::Result<Blocks<'a>> {
        if let Some(map) = map {
            let [start, end] =
                [span.start, span.end].map(|offset| offset.min(map.text().len() as u64) as usize);
            let cuts = (start / block_len * block_len..end).step_by(block_len);
            let ranges = cuts.map(move |cut| cut.max(start)..(cut + block_len).min(end));
            return Ok(Box::new(ranges.map(move |range| Ok(Block::Mapped(Arc::clone(&map), range)))));
        }
        let (position, stream) = match span.start.checked_sub(1) {
            Some(before) => self.open_at_line_of(before)?,
            None => (0, self.stream),
        };
        let cutter = Turns::new(Cutter::new(position, position == 0, span.clone(), limit));
        let read_len = block_len.min(READ_LEN);
        let mut reads = Reads {
            stream,
            position,
            span_end: span.end,
            read_len,
            cutter: Some(cutter),
            buffers: buffers.clone(),
        };
        Ok(Box::new(std::iter::from_fn(move || reads.next_block().transpose())))
    }
}

struct Reads<'a> {
    stream: Stream<'a>,
    /// In the text. It is exact where the span has an end.
    position: u64,
    span_end: u64,
    read_len: usize,
    /// `None` after the last block.
    cutter: Option<Turns<Cutter>>,
    buffers: BufferPool,
}

impl Reads<'_> {
    fn next_block(&mut self) -> io::Result<Option<Block>> {
        let Some(mut cutter) = self.cutter.take() else { return Ok(None) };
        // Past the span only the last case is wanted, so each read waits to learn whether that has ended.
        // Only an input that the reader has opened has a span.
        if self.position >= self.span_end && cutter.wait(Cutter::is_done) != Some(false) {
            return Ok(None);
        }
        let cutting = Cutting(cutter.next(), self.buffers.clone());
        let (len, block) = match self.stream.split_off() {
            Some(frames) => (frames.most_text(), Block::Packed(frames, cutting)),
            None => self.next_text().map(|text| (text.len(), Block::Text(text, cutting)))?,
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
        // A long case is read on into the same buffer, which saves the cutter a copy. An error will come again.
        let mut last = text.len();
        while last == READ_LEN
            && text.len() < LONGEST_READ
            && memchr::memchr(b'$', &text[text.len() - last..]).is_none()
        {
            last = text.extend(READ_LEN, |room| self.stream.read(room)).unwrap_or(0);
        }
        Ok(text)
    }
}
