//! Turns a path or a pipe into chunks of whole cases. It never looks inside a case.

mod buffer;
mod chunk;
mod decode;
mod shard;
mod stream;
mod whole;

use std::{
    fs::File,
    io::{self, Read, Seek},
    ops::Range,
    path::Path,
    sync::Arc,
};

use self::stream::Stream;
pub(crate) use self::{
    chunk::{Chunk, Piece},
    decode::{Meter, Packing, decode},
    shard::Shard,
    whole::Whole,
};
use crate::text::{MAX_CASE_BYTES, dollar};

/// Up to this size, reading a file is cheaper than mapping it, and solving it is cheaper than starting threads.
const SMALL: usize = 256 << 10;

pub(crate) struct Input {
    text: Text,
    pub(crate) packing: Packing,
    /// The size on disk, if this is a file.
    pub(crate) stored_len: Option<u64>,
    /// How many stored bytes of an archive have been read.
    pub(crate) meter: Meter,
    /// Only the cases that start here are wanted.
    pub(crate) span: Range<u64>,
}

enum Text {
    Whole(Arc<Whole>),
    /// A plain file that is read and not mapped is kept, to seek in.
    Stream(Box<Stream>, Option<File>),
}

/// Whether a file may be mapped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Map,
    Read,
}

impl Input {
    pub(crate) fn open(path: &Path, access: Access) -> io::Result<Self> {
        Self::from_file(File::open(path)?, access)
    }

    pub(crate) fn from_file(mut file: File, access: Access) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if !metadata.is_file() || file.stream_position()? != 0 {
            widen_pipe(&file);
            return Self::from_reader(file);
        }
        let len = metadata.len();
        let is_small = len <= SMALL as u64;
        let head_len = if is_small { SMALL + 1 } else { Packing::MAGIC_LEN };
        let mut head = Vec::with_capacity(head_len.min(len as usize + 1));
        (&file).take(head_len as u64).read_to_end(&mut head)?;

        let packing = Packing::of(&head);
        let meter = Meter::default();
        let text = if packing == Packing::Plain && head.len() < head_len {
            Text::Whole(Whole::owned(head))
        } else if packing == Packing::Plain
            && access == Access::Map
            && !is_small
            && let Ok(whole) = Whole::mapped(&file)
        {
            Text::Whole(whole)
        } else {
            // Also where mapping failed, as under a cap on address space.
            file.rewind()?;
            let seekable = (packing == Packing::Plain).then(|| file.try_clone()).transpose()?;
            Text::Stream(Stream::new(decode(meter.watch(file, len))?.1), seekable)
        };
        Ok(Self { text, packing, stored_len: Some(len), meter, span: 0..u64::MAX })
    }

    pub(crate) fn from_reader(reader: impl Read + Send + 'static) -> io::Result<Self> {
        let (packing, reader) = decode(reader)?;
        let text = Text::Stream(Stream::new(reader), None);
        Ok(Self { text, packing, stored_len: None, meter: Meter::default(), span: 0..u64::MAX })
    }

    /// The first `len` bytes, or all if there are fewer. An error in reading them is kept for the chunks.
    pub(crate) fn head(&mut self, len: usize) -> &[u8] {
        let text = match &mut self.text {
            Text::Whole(whole) => whole.text(),
            Text::Stream(stream, _) => stream.peek(len),
        };
        &text[..len.min(text.len())]
    }

    /// The text before the first `$` line.
    pub(crate) fn first_case(&mut self) -> &[u8] {
        let mut len = SMALL;
        loop {
            let head = self.head(len);
            let end = dollar::find(head, 0..head.len()).map(|line| line.start);
            if end.is_some() || head.len() < len || len >= MAX_CASE_BYTES {
                return self.head(end.unwrap_or(len));
            }
            len *= 2;
        }
    }

    /// Whether only a part of the input is wanted. Its cases and lines then have no numbers.
    pub(crate) fn is_narrowed(&self) -> bool {
        self.span != (0..u64::MAX)
    }

    /// Keeps only the cases that start in the shard, or says what kind of input this is that has no shards.
    pub(crate) fn narrow_to_shard(&mut self, shard: Shard) -> Result<(), &'static str> {
        self.why_unseekable().map_or(Ok(()), Err)?;
        self.span = shard.span(self.stored_len.unwrap_or(0));
        Ok(())
    }

    /// Why the input can be read only from its start, if so.
    pub(crate) fn why_unseekable(&self) -> Option<&'static str> {
        match (self.packing, &self.text) {
            (Packing::Plain, Text::Stream(_, None)) => Some("a pipe"),
            (Packing::Plain, _) => None,
            (packing, _) => Some(packing.name()),
        }
    }

    /// Narrows a text that is all at hand to the case that holds this byte. Others are left as they are.
    pub(crate) fn narrow_to(&mut self, offset: u64) {
        if let Text::Whole(whole) = &self.text {
            let start = chunk::start_of_case_holding(whole.text(), offset) as u64;
            self.span = start..start + 1;
        }
    }

    /// The text, if all of it is at hand.
    pub(crate) fn whole(&self) -> Option<&Arc<Whole>> {
        match &self.text {
            Text::Whole(whole) => Some(whole),
            Text::Stream(..) => None,
        }
    }

    /// Whether what is left to do is too little to share among threads.
    pub(crate) fn is_small(&self) -> bool {
        match &self.text {
            Text::Whole(whole) => whole.text().len() <= SMALL,
            Text::Stream(stream, _) => stream.has_ended_within(SMALL),
        }
    }

    /// Chunks of about `len` bytes, in order. A pipe's are as long as its reads.
    pub(crate) fn into_chunks(
        self,
        len: usize,
    ) -> io::Result<Box<dyn Iterator<Item = io::Result<Chunk>> + Send>> {
        Ok(match self.text {
            Text::Whole(whole) => Box::new(Chunk::all_of(whole, self.span, len).map(Ok)),
            Text::Stream(stream, Some(file)) if self.span.start > 0 => {
                drop(stream);
                Box::new(
                    Stream::seek(file, self.span.start, self.stored_len.unwrap_or(0))?.chunks(self.span, len),
                )
            }
            Text::Stream(stream, _) => Box::new(stream.chunks(self.span, len)),
        })
    }
}

/// A pipe of the default 64 KiB makes its two ends take turns. Failing to widen it costs only speed.
fn widen_pipe(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}
