//! A member of a zip, which any thread can unpack.

use std::io::{self, Read};

use deflate64::Deflate64Decoder;
use flate2::{CrcReader, bufread::DeflateDecoder};
use rawzip::{CompressionMethod, ZipFileHeaderRecord};

use crate::compression::{ErrorsAsDamage, FileRange, Format, Stream, damaged, unsupported};

#[derive(Clone)]
pub(crate) struct ZipMember {
    stored: FileRange,
    method: CompressionMethod,
    is_encrypted: bool,
    len: u64,
    checksum: u32,
}

impl ZipMember {
    pub(crate) fn new(header: &ZipFileHeaderRecord, stored: FileRange) -> Self {
        Self {
            stored,
            method: header.compression_method(),
            is_encrypted: header.flags().is_encrypted(),
            len: header.uncompressed_size_hint(),
            checksum: header.crc32(),
        }
    }

    pub(crate) fn open(&self) -> io::Result<Stream<'static>> {
        let stored = Stream::of_len(self.stored.clone(), self.stored.len());
        let unpacked: Box<dyn Read + Send> = match self.method {
            _ if self.is_encrypted => {
                return Err(unsupported(
                    "this member is encrypted; unpack the zip with its password, and name the folder",
                ));
            }
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(ErrorsAsDamage(DeflateDecoder::new(stored))),
            CompressionMethod::DEFLATE64 => Box::new(ErrorsAsDamage(Deflate64Decoder::with_buffer(stored))),
            CompressionMethod::ZSTD => Box::new(Format::Zstd.unpack(stored)?),
            CompressionMethod::BZIP2 => Box::new(Format::Bzip2.unpack(stored)?),
            CompressionMethod::XZ => Box::new(Format::Xz.unpack(stored)?),
            method => {
                let method = method.to_string().to_lowercase();
                return Err(unsupported(format!(
                    "this member is compressed with method {method}, which gridbatch cannot read; unpack the zip with `7z x`, and name the folder"
                )));
            }
        };
        Ok(Stream::of_len(
            CheckedReader { text: CrcReader::new(unpacked), left: self.len, checksum: self.checksum },
            self.len,
        ))
    }
}

struct CheckedReader {
    text: CrcReader<Box<dyn Read + Send>>,
    left: u64,
    checksum: u32,
}

impl Read for CheckedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.read(buffer)?;
        let wrong_length = || damaged("a member does not have its stated length");
        self.left = self
            .left
            .checked_sub(read as u64)
            .filter(|&left| read > 0 || left == 0)
            .ok_or_else(wrong_length)?;
        if self.left == 0 && self.text.crc().sum() != self.checksum {
            return Err(damaged("a member does not match its checksum"));
        }
        Ok(read)
    }
}
