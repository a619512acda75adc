//! The members of a zip, which any thread can unpack.

use std::io::{self, Read};

use flate2::{CrcReader, bufread::DeflateDecoder};
use rawzip::{CompressionMethod, ErrorKind, ZipLocator};

use super::{
    Found, Stop, Visit,
    links::{Links, check_limits},
    member::Storage,
    pick::{Picker, sort_naturally, tidy},
};
use crate::compression::{Checked, FileRange, Format, Stream, as_damage, damaged, refusal};

/// Room for the longest header: a name, extra fields and a comment of 64 KiB each.
const HEADER_ROOM: usize = 256 << 10;

const LONGEST_LINK: u64 = 4096;

#[derive(Clone)]
pub(super) struct ZipMember {
    stored: FileRange,
    method: CompressionMethod,
    is_encrypted: bool,
    len: u64,
    checksum: u32,
}

pub(super) fn walk(file: &FileRange, mut picker: Picker, visit: Visit) -> Result<(), Stop> {
    let (mut buffer, mut local_buffer) = (vec![0; HEADER_ROOM], vec![0; HEADER_ROOM]);
    let archive = ZipLocator::new()
        .locate_in_reader(file.clone(), &mut buffer, file.len())
        .map_err(|(_, error)| zip_error(error))?;
    check_limits(archive.entries_hint(), 0)?;
    let (mut entries, mut count) = (archive.entries(&mut buffer), 0);
    let (mut links, mut link_names, mut members) = (Links::default(), Vec::new(), Vec::new());
    while let Some(header) = entries.next_entry().map_err(zip_error)? {
        count += 1;
        let (name, local) =
            (tidy(header.file_path().as_bytes()), archive.get_entry(header.wayfinder()).map_err(zip_error)?);
        // No checksum covers a name, and a damaged one would not be picked. But it stands twice.
        if name != tidy(local.local_header(&mut local_buffer).map_err(zip_error)?.file_path().as_bytes()) {
            return Err(damaged("a member has two names").into());
        }
        let (start, end) = local.compressed_data_range();
        let entry = ZipMember {
            stored: file.part(start..end),
            method: header.compression_method(),
            is_encrypted: header.flags().is_encrypted(),
            len: header.uncompressed_size_hint(),
            checksum: header.crc32(),
        };
        if header.is_dir() || header.file_path().as_bytes().ends_with(b"\\") {
            continue;
        } else if header.mode().is_symlink() {
            let mut target = Vec::new();
            entry.open()?.take(LONGEST_LINK).read_to_end(&mut target)?;
            link_names.push(name.clone());
            links.add_link(name, target)?;
        } else {
            let stored = (entry.stored.len(), Storage::Zip(entry));
            members.extend(picker.takes(&name).then(|| picker.member(&name, stored.clone())));
            links.add_file(name, stored)?;
        }
    }
    // Some programs let the count of an ordinary zip run over.
    if count as u16 != archive.entries_hint() as u16 && archive.entries_hint() != u64::from(u16::MAX) {
        return Err(damaged("its list of members is not as long as it says").into());
    }

    for name in link_names {
        for found in links.follow(&name, &mut picker)? {
            match found {
                Found::Member(member) => members.push(member),
                note => visit(note)?,
            }
        }
    }
    members.extend(picker.finish()?.and_then(|only| Some(picker.member(only, links.file(only)?))));
    drop(links);
    sort_naturally(&mut members);
    Ok(members.into_iter().map(Found::Member).try_for_each(visit)?)
}

fn zip_error(error: rawzip::Error) -> io::Error {
    let message = error.to_string();
    match error.into_kind() {
        ErrorKind::IO(error) => as_damage(error),
        _ => damaged(message),
    }
}

impl ZipMember {
    pub(super) fn open(&self) -> io::Result<Stream<'static>> {
        let stored = Stream::of_len(self.stored.clone(), self.stored.len());
        let unpacked: Box<dyn Read> = match self.method {
            _ if self.is_encrypted => {
                return Err(refusal(
                    "this member is encrypted; unpack the zip with its password, and name the folder",
                ));
            }
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(Checked(DeflateDecoder::new(stored))),
            CompressionMethod::ZSTD => Box::new(Format::Zstd.unpack(stored)?),
            CompressionMethod::XZ => Box::new(Format::Xz.unpack(stored)?),
            method => {
                let method = method.to_string().to_lowercase();
                return Err(refusal(format!(
                    "this member is compressed with method {method}, which gridbatch cannot read; unpack the zip with `7z x`, and name the folder"
                )));
            }
        };
        Ok(Stream::of_len(
            Verified { text: CrcReader::new(unpacked), left: self.len, checksum: self.checksum },
            self.len,
        ))
    }
}

struct Verified {
    text: CrcReader<Box<dyn Read>>,
    left: u64,
    checksum: u32,
}

impl Read for Verified {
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
