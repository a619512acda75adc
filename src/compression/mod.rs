//! The forms in which text is stored: tells them apart by their first bytes, unpacks them, and writes two of them.

#[cfg(feature = "cli")]
pub(crate) mod compressor;
mod error;
mod file_range;
mod frames;
mod gzip;
#[cfg(feature = "cli")]
pub(crate) mod names;
#[cfg(feature = "cli")]
mod pack;
mod seek_table;
mod seekable;
pub(crate) mod stream;
#[cfg(all(test, feature = "cli"))]
pub(crate) mod testing;
mod xz;
#[cfg_attr(not(feature = "zstd"), path = "no_zstd.rs")]
mod zstd;

use std::io;

use encoding_rs_io::DecodeReaderBytesBuilder;

#[cfg(feature = "cli")]
pub(crate) use self::names::{has_extension, is_named_as_archive, is_named_as_packed, without_compression};
pub(crate) use self::{
    error::{ErrorsAsDamage, as_damage, damaged, shrank, unsupported},
    file_range::FileRange,
    frames::{Frames, Packed},
    seekable::SeekTable,
    stream::{Stream, Unpack},
};

/// The most text that frames may hold, if they are to be unpacked whole and in parallel.
const MAX_FRAME_TEXT_LEN: usize = 16 << 20;

/// Smaller frames are gathered until they hold this much.
const MIN_JOB_TEXT_LEN: usize = 1 << 20;

pub(crate) const TAR_BLOCK: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Plain,
    Utf16,
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Zip,
    Tar,
    /// A format that gridbatch does not read, with its name and a command that unpacks it.
    Foreign(&'static str, &'static str),
}

impl Format {
    pub fn of(stream: &mut Stream) -> Self {
        // A program that writes a small case to a pipe may wait for its answer, so a line of text settles it.
        let mut len = 4;
        while let head = stream.peek(len)
            && (len..TAR_BLOCK).contains(&head.len())
            && head.iter().find(|&&byte| byte < b'\t' || byte == b'\n') != Some(&b'\n')
            && Self::of_head(head) == Self::Plain
        {
            len = head.len() + 1;
        }
        Self::of_head(stream.peek(0))
    }

    fn of_head(head: &[u8]) -> Self {
        match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xfd, b'7', b'z', b'X', ..] => Self::Xz,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::Utf16,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => Self::Zip,
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, 0x26, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, ..] => Self::Bzip2,
            [0x04, 0x22, 0x4d, 0x18, ..] => Self::Foreign("an lz4 file", "lz4 -dc FILE | gridbatch …"),
            [b'7', b'z', 0xbc, 0xaf, ..] => Self::Foreign("a 7z archive", "7z x FILE"),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Self::Foreign("a rar archive", "unrar x FILE"),
            _ if head.first_chunk().is_some_and(is_tar_header) => Self::Tar,
            _ => Self::Plain,
        }
    }

    pub(crate) fn is_compressed(self) -> bool {
        matches!(self, Self::Gzip | Self::Zstd | Self::Xz | Self::Bzip2)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain text",
            Self::Utf16 => "UTF-16 text",
            Self::Gzip => "a gzip archive",
            Self::Zstd => "a zstd archive",
            Self::Xz => "an xz archive",
            Self::Bzip2 => "a bzip2 archive",
            Self::Zip => "a zip archive",
            Self::Tar => "a tar archive",
            Self::Foreign(name, _) => name,
        }
    }

    /// Takes off one compression, if this is one. Damage then reads as [`io::ErrorKind::InvalidData`].
    pub(crate) fn unpack<'a>(self, stored: Stream<'a>) -> io::Result<Stream<'a>> {
        Ok(match self {
            Self::Gzip => Stream::unpacking(gzip::GzipReader::new(stored)),
            Self::Zstd => zstd::open(stored)?,
            Self::Xz => Stream::unpacking(xz::XzReader::new(stored)),
            Self::Bzip2 => Stream::new(ErrorsAsDamage(bzip2::bufread::MultiBzDecoder::new(stored))),
            _ => stored,
        })
    }

    /// Makes text of what no compression is left on. A UTF-8 BOM stays, so that offsets in a plain file hold.
    pub(crate) fn into_text<'a>(self, stream: Stream<'a>) -> io::Result<Stream<'a>> {
        let name = self.name();
        match self {
            Self::Plain => Ok(stream),
            Self::Utf16 => Ok(Stream::new(DecodeReaderBytesBuilder::new().build(stream))),
            Self::Foreign(_, command) => Err(unsupported(format!(
                "this is {name}, which gridbatch cannot read; unpack it with: {command}"
            ))),
            Self::Zip | Self::Tar => {
                Err(unsupported(format!("found {name} where one file of text is expected; unpack it first")))
            }
            _ => Err(unsupported(format!("found {name} inside another; unpack it once first"))),
        }
    }
}

/// The text of one file, however it is stored.
#[cfg(feature = "cli")]
pub fn decode<'a>(stored: impl io::Read + Send + 'a) -> io::Result<Stream<'a>> {
    let mut stored = Stream::new(stored);
    let mut unpacked = Format::of(&mut stored).unpack(stored)?;
    Format::of(&mut unpacked).into_text(unpacked)
}

/// Old tars have no magic number, but all have a sum of the header's bytes, in octal. Its own field counts as spaces.
fn is_tar_header(block: &[u8; TAR_BLOCK]) -> bool {
    let field = &block[148..156];
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let digits = field.split(|&byte| byte == 0).next().and_then(|digits| str::from_utf8(digits).ok());
    let stated = digits.and_then(|digits| u32::from_str_radix(digits.trim(), 8).ok());
    block.contains(&0) && stated == Some(sum(block) - sum(field) + sum(&[b' '; 8]))
}
