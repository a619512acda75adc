//! Turns stored bytes into text.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use encoding_rs_io::DecodeReaderBytesBuilder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Plain,
    Gzip,
    Zstd,
    Utf16,
}

impl Packing {
    pub(super) const MAGIC_LEN: usize = 4;

    pub(super) fn of(head: &[u8]) -> Self {
        match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::Utf16,
            _ => Self::Plain,
        }
    }

    pub(crate) fn is_archive(self) -> bool {
        matches!(self, Self::Gzip | Self::Zstd)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain text",
            Self::Gzip => "a gzip archive",
            Self::Zstd => "a zstd archive",
            Self::Utf16 => "UTF-16 text",
        }
    }
}

/// Unpacks and decodes. A UTF-8 BOM stays, so that offsets in a plain file are offsets in its text.
///
/// A damaged archive reads as [`io::ErrorKind::InvalidData`].
pub(crate) fn decode<'a>(
    mut stored: impl Read + Send + 'a,
) -> io::Result<(Packing, Box<dyn Read + Send + 'a>)> {
    let mut head = Vec::new();
    stored.by_ref().take(Packing::MAGIC_LEN as u64).read_to_end(&mut head)?;
    let packing = Packing::of(&head);
    let stored = io::Cursor::new(head).chain(stored);
    let unpacked: Box<dyn Read + Send> = match packing {
        Packing::Plain => return Ok((packing, Box::new(stored))),
        Packing::Utf16 => Box::new(stored),
        Packing::Gzip => Box::new(Archive(flate2::read::MultiGzDecoder::new(stored))),
        Packing::Zstd => Box::new(Archive(zstd::Decoder::new(stored)?)),
    };
    Ok((packing, Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked))))
}

struct Archive<R>(R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::new(
                io::ErrorKind::InvalidData,
                format!("the archive is damaged or cut off: {error}"),
            ),
        })
    }
}

/// Counts the bytes read from a file.
#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<AtomicU64>);

impl Meter {
    pub(crate) fn bytes(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails if the file ends before `len` bytes, as half a grid would look like a whole one.
    pub(super) fn watch<R: Read>(&self, file: R, len: u64) -> impl Read + use<R> {
        Watched { file, len, meter: self.clone() }
    }
}

struct Watched<R> {
    file: R,
    len: u64,
    meter: Meter,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        let before = self.meter.0.fetch_add(read as u64, Ordering::Relaxed);
        if read == 0 && !buffer.is_empty() && before < self.len {
            Err(super::whole::shrank())
        } else {
            Ok(read)
        }
    }
}
