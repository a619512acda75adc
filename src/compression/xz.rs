//! xz, block by block.
//!
//! ```text
//! [stream header] [block] [block] … [index: the lengths of the blocks] [stream footer]
//! ```
//!
//! The decoder takes only whole streams. So each block is wrapped as a stream of its own, and the file's index is
//! checked here. A short block, as `xz -T` writes them, is read into memory, and can then move to another thread.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::Crc;

use super::{Stream, Unpack, as_damage, damaged};

/// A block that holds more than this, packed or unpacked, stays on the thread that reads the file.
const MAX_BLOCK_LEN: u64 = 32 << 20;

/// A short block is decoded in steps of this length, so damage loses the same text on whichever thread it is found.
const STEP_LEN: usize = 64 << 10;

pub(super) const MAGIC: &[u8] = b"\xfd7zXZ\0";

type StreamHeader = [u8; 12];

pub(super) struct XzReader<'a> {
    /// The state is `None` only while it changes, and after the end.
    state: Option<State<'a>>,
    /// The index that must end the current stream. It is `None` between two streams.
    index: Option<Index>,
}

enum State<'a> {
    Between(Stream<'a>),
    InShortBlock(Stream<'a>, XzBlock),
    InLongBlock(Box<lzma_rust2::XzReader<WrappedBlock<'a>>>),
}

impl<'a> XzReader<'a> {
    pub(super) fn new(stored: Stream<'a>) -> Self {
        Self { state: Some(State::Between(stored)), index: None }
    }

    /// Steps over headers, indexes and padding, and opens the block behind them.
    fn open_block(&mut self, mut stored: Stream<'a>) -> io::Result<Option<State<'a>>> {
        let index = loop {
            match &mut self.index {
                None if !skip_padding(&mut stored)? => return Ok(None),
                None => self.index = Some(Index::new(read_stream_header(&mut stored)?)),
                Some(index) if stored.fill_buf()?.first() == Some(&0) => {
                    let expected = index.with_footer();
                    if read_up_to(&mut stored, expected.len())? != expected {
                        return Err(damaged("its blocks are not those of its index"));
                    }
                    self.index = None;
                }
                Some(index) => break index,
            }
        };
        let mut block = WrappedBlock::new(stored, index.header)?;
        if !block.is_short {
            return Ok(Some(State::InLongBlock(Box::new(lzma_rust2::XzReader::new(block, false)))));
        }
        // The header may lie about the lengths. The decoder then finds the block cut off.
        let wrapped = read_up_to(&mut block, 2 * MAX_BLOCK_LEN as usize)?;
        index.add(block.lengths);
        let decoder = lzma_rust2::XzReader::new(Cursor::new(wrapped), false);
        let text = Box::new(BufReader::with_capacity(STEP_LEN, decoder));
        Ok(Some(State::InShortBlock(block.stored, XzBlock { text, left: block.lengths.text })))
    }
}

impl Unpack for XzReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(state) = &mut self.state {
            let read = match state {
                State::Between(_) => 0,
                State::InShortBlock(_, block) => block.read(buffer)?,
                State::InLongBlock(decoder) => decoder.read(buffer).map_err(as_damage)?,
            };
            if read > 0 {
                return Ok(read);
            }
            let stored = match self.state.take() {
                Some(State::Between(stored) | State::InShortBlock(stored, _)) => stored,
                Some(State::InLongBlock(decoder)) => {
                    let block = decoder.into_inner();
                    self.index.iter_mut().for_each(|index| index.add(block.lengths));
                    block.stored
                }
                None => break,
            };
            self.state = self.open_block(stored)?;
        }
        Ok(0)
    }

    fn take_xz_block(&mut self) -> io::Result<Option<XzBlock>> {
        if let Some(State::Between(stored)) = self.state.take_if(|state| matches!(state, State::Between(_))) {
            self.state = self.open_block(stored)?;
        }
        let can_move =
            |state: &mut State| matches!(state, State::InShortBlock(_, block) if block.left <= MAX_BLOCK_LEN);
        let Some(State::InShortBlock(stored, block)) = self.state.take_if(can_move) else { return Ok(None) };
        self.state = Some(State::Between(stored));
        Ok(Some(block))
    }
}

/// What is left of a short block. Any thread can unpack it.
pub(crate) struct XzBlock {
    text: Box<BufReader<lzma_rust2::XzReader<Cursor<Vec<u8>>>>>,
    left: u64,
}

impl XzBlock {
    pub(crate) fn text_len(&self) -> usize {
        self.left as usize
    }

    /// Fills `text`, which has room for [`Self::text_len`], up to any damage. Returns the text's length, and the damage.
    pub(crate) fn unpack(mut self, text: &mut [u8]) -> (usize, io::Result<()>) {
        let mut len = 0;
        loop {
            match self.read(&mut text[len..]) {
                Ok(0) if self.text.buffer().is_empty() => return (len, Ok(())),
                Ok(0) => return (len, Err(damaged("a block does not have its stated length"))),
                Ok(read) => len += read,
                Err(error) => return (len, Err(error)),
            }
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.fill_buf().map_err(as_damage)?.read(buffer)?;
        self.text.consume(read);
        self.left = self.left.saturating_sub(read as u64);
        Ok(read)
    }
}

/// The next block of a file, read as a stream that has only this block. It finds the block's end by its LZMA2 chunks.
struct WrappedBlock<'a> {
    stored: Stream<'a>,
    header: StreamHeader,
    /// Whether the block's header states that it is short.
    is_short: bool,
    /// The bytes that come before any more of `stored`: at first the headers, and at last the end of the stream.
    added: Cursor<Vec<u8>>,
    /// How much of the current chunk is left in `stored`.
    chunk_left: usize,
    has_ended: bool,
    lengths: BlockLengths,
}

impl<'a> WrappedBlock<'a> {
    fn new(mut stored: Stream<'a>, header: StreamHeader) -> io::Result<Self> {
        let words = *stored.fill_buf()?.first().ok_or_else(|| damaged("it ends before its index"))?;
        let block_header = read_up_to(&mut stored, 4 * (usize::from(words) + 1))?;
        let is_short = match &block_header[..] {
            [_, 0xc0..=0xff, numbers @ ..] => {
                let mut numbers = numbers.split_inclusive(|&byte| byte < 0x80);
                numbers
                    .by_ref()
                    .take(2)
                    .all(|number| number.len() <= 4 && decode_number(number) <= MAX_BLOCK_LEN)
            }
            _ => false,
        };
        let lengths = BlockLengths { stored: block_header.len() as u64, text: 0 };
        let added = Cursor::new([&header[..], &block_header].concat());
        Ok(Self { stored, header, is_short, added, chunk_left: 0, has_ended: false, lengths })
    }

    /// Reads the lengths of the next chunk. The decoder reports whatever is wrong with it.
    fn start_chunk(&mut self) -> io::Result<()> {
        let number = |high, low| usize::from(u16::from_be_bytes([high, low])) + 1;
        let (stored, text) = match *self.stored.peek(5) {
            [1 | 2, high, low, ..] => (3 + number(high, low), number(high, low)),
            [control @ 0x80..=0xff, text_high, text_low, high, low, ..] => (
                5 + usize::from(control >= 0xc0) + number(high, low),
                (usize::from(control & 0x1f) << 16) + number(text_high, text_low),
            ),
            _ => return self.end_block(),
        };
        self.chunk_left = stored;
        self.lengths.stored += stored as u64;
        self.lengths.text += text as u64;
        Ok(())
    }

    /// Adds the last chunk, which is one zero, then the padding and the checksum, and then an index of this block.
    fn end_block(&mut self) -> io::Result<()> {
        let checksum_len = match self.header[7] & 0xf {
            0 => 0,
            kind => 4 << ((kind - 1) / 3),
        };
        let end_len =
            ((self.lengths.stored + 1).next_multiple_of(4) - self.lengths.stored) as usize + checksum_len;
        self.lengths.stored += 1 + checksum_len as u64;
        let mut end = read_up_to(&mut self.stored, end_len)?;
        if end.len() == end_len {
            let mut index = Index::new(self.header);
            index.add(self.lengths);
            end.extend(index.with_footer());
        }
        (self.added, self.has_ended) = (Cursor::new(end), true);
        Ok(())
    }
}

impl Read for WrappedBlock<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.added.fill_buf()?.is_empty() && self.chunk_left == 0 && !self.has_ended {
            self.start_chunk()?;
        }
        if self.chunk_left == 0 {
            return self.added.read(buffer);
        }
        let len = buffer.len().min(self.chunk_left);
        self.stored.read(&mut buffer[..len]).inspect(|read| self.chunk_left -= read)
    }
}

/// What an index says of a block. The stored length does not count the padding.
#[derive(Clone, Copy)]
pub(super) struct BlockLengths {
    pub(super) stored: u64,
    pub(super) text: u64,
}

/// The index that a stream must have, made from the blocks that were read. The format allows only one spelling of it.
pub(super) struct Index {
    header: StreamHeader,
    blocks: u64,
    records: Vec<u8>,
}

impl Index {
    pub(super) fn new(header: StreamHeader) -> Self {
        Self { header, blocks: 0, records: Vec::new() }
    }

    pub(super) fn add(&mut self, block: BlockLengths) {
        self.blocks += 1;
        encode_number(block.stored, &mut self.records);
        encode_number(block.text, &mut self.records);
    }

    pub(super) fn with_footer(&self) -> Vec<u8> {
        let mut index = vec![0];
        encode_number(self.blocks, &mut index);
        index.extend(&self.records);
        index.resize(index.len().next_multiple_of(4), 0);
        let footer = [&(index.len() as u32 / 4).to_le_bytes(), &self.header[6..8]].concat();
        [&index[..], &crc32(&index), &crc32(&footer), &footer, b"YZ"].concat()
    }
}

fn read_stream_header(stored: &mut Stream) -> io::Result<StreamHeader> {
    StreamHeader::try_from(read_up_to(stored, size_of::<StreamHeader>())?)
        .ok()
        .filter(|header| header.starts_with(MAGIC) && header[8..] == crc32(&header[6..8]))
        .ok_or_else(|| damaged("expected the header of an xz stream"))
}

/// Steps over the zeros that may follow a stream, and returns whether more follows.
fn skip_padding(stored: &mut Stream) -> io::Result<bool> {
    while stored.peek(4).starts_with(&[0; 4]) {
        stored.consume(4);
    }
    Ok(!stored.fill_buf()?.is_empty())
}

fn read_up_to(reader: &mut impl Read, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(len as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// A number has seven bits in each byte, the lowest first. The top bit says that another byte follows.
pub(super) fn encode_number(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn decode_number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
}

pub(super) fn crc32(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
