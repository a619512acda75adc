//! Hands an input out in blocks, each of which one worker turns into a chunk.
//!
//! A mapped file's blocks are ranges of it. A stream's are its reads, or frames that are still packed; the cutter
//! goes from block to block like a baton, so that only the cutting is done in turn.

use std::{
    io::{self, Read},
    ops::Range,
    sync::Arc,
};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::{
    CaseLimit, Chunk, Input, Mapped,
    buffer::{Buffer, BufferPool},
    cutter::Cutter,
};
use crate::compression::{Format, Frames, Stream};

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
    Streamed(Streamed),
}

pub(crate) struct Streamed {
    content: Content,
    cutter: Receiver<Cutter>,
    to_next: Sender<Cutter>,
    buffers: BufferPool,
}

enum Content {
    /// It is empty at the end.
    Text(Buffer),
    Packed(Frames),
}

impl Block {
    /// `None` if no case ends in the block, or if an earlier one has failed.
    pub(crate) fn into_chunk(self) -> io::Result<Option<Chunk>> {
        let Streamed { content, cutter, to_next, buffers } = match self {
            Self::Streamed(streamed) => streamed,
            Self::Mapped(map, range) => {
                map.map_in(range.clone());
                return Ok(Some(Chunk::of_map(map, range)));
            }
        };
        let text = match content {
            Content::Text(text) => Some(text),
            Content::Packed(frames) => Some(buffers.fill(frames.most_text(), |room| frames.unpack(room))?)
                .filter(|text| !text.is_empty()),
        };
        let Ok(mut cutter) = cutter.recv() else { return Ok(None) };
        let chunk = text.map_or(Ok(None), |text| cutter.cut(text, &buffers))?;
        let _ = to_next.send(cutter);
        Ok(chunk)
    }
}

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
    ) -> io::Result<Box<dyn Iterator<Item = io::Result<Block>> + 'a>> {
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
        let cutter = baton(Cutter::new(position, position == 0, span.clone(), limit));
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
    cutter: Option<Receiver<Cutter>>,
    buffers: BufferPool,
}

impl Reads<'_> {
    fn next_block(&mut self) -> io::Result<Option<Block>> {
        let Some(mut cutter) = self.cutter.take() else { return Ok(None) };
        // Past the span only the last case is wanted, so each read waits to learn whether that has ended.
        if self.position >= self.span_end {
            let Some(unfinished) = cutter.recv().ok().filter(|cutter| !cutter.is_done()) else {
                return Ok(None);
            };
            cutter = baton(unfinished);
        }
        let content = self.next_content()?;
        let (len, is_last) = match &content {
            Content::Text(text) => (text.len(), text.is_empty()),
            Content::Packed(frames) => (frames.most_text(), false),
        };
        self.position += len as u64;
        let (to_next, next) = bounded(1);
        self.cutter = (!is_last).then_some(next);
        Ok(Some(Block::Streamed(Streamed { content, cutter, to_next, buffers: self.buffers.clone() })))
    }

    fn next_content(&mut self) -> io::Result<Content> {
        if self.read_len == READ_LEN
            && let Some((bytes, text)) = self.stream.take_ahead()
        {
            return Ok(Content::Text(Buffer::new(bytes, text)));
        }
        if self.stream.is_used_up() {
            return Ok(Content::Text(Buffer::default()));
        } else if let Some(frames) = self.stream.split_off()? {
            return Ok(Content::Packed(frames));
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
        Ok(Content::Text(text))
    }
}

fn baton(cutter: Cutter) -> Receiver<Cutter> {
    let (sender, receiver) = bounded(1);
    let _ = sender.send(cutter);
    receiver
}
