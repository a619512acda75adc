//! Reads the headers of a tar. The `tar` crate's own walk fails on a label, and cuts pax records at newlines.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;
use tar::{GnuExtSparseHeader, Header};

use crate::{
    compression::{Stream, TAR_BLOCK, as_damage, damaged},
    input::sources::{
        member::ExactLenReader,
        name::{is_named_as_folder, normalize},
    },
};

/// A long name, or a list of pax records, is held in memory, and may have this many bytes.
const MAX_EXTENSION_LEN: u64 = 1 << 20;

const SPARSE: &str = "the tar holds this as a sparse file; unpack the tar, and name the folder";
const CONTINUED: &str = "this file starts in another volume of the tar; unpack them all, and name the folder";

pub(super) struct Entry {
    pub(super) name: Vec<u8>,
    pub(super) kind: EntryKind,
    /// The number of bytes that follow the entry's header.
    pub(super) len: u64,
}

pub(super) enum EntryKind {
    File,
    /// A file that cannot be read, with the reason.
    Unreadable(&'static str),
    HardLink(Vec<u8>),
    Symlink(Vec<u8>),
    Special,
    /// A folder, a label or a global header.
    Nothing,
}

/// The facts that earlier headers give about the next entry.
#[derive(Default)]
struct Extensions {
    name: Option<Vec<u8>>,
    target: Option<Vec<u8>>,
    len: Option<u64>,
    is_sparse: bool,
    /// The real name of a sparse file. Its other names are made up.
    sparse_name: Option<Vec<u8>>,
}

pub(super) struct HeaderReader<'a> {
    pub(super) stream: Stream<'a>,
    /// The offset in the stream of the next header, or of the current entry's bytes.
    pub(super) position: u64,
}

impl HeaderReader<'_> {
    /// Reads the next entry's headers. The stream is then at the entry's bytes, and [`Self::skip`] must follow.
    pub(super) fn next(&mut self) -> io::Result<Option<Entry>> {
        let mut extensions = Extensions::default();
        loop {
            let mut header = Header::new_old();
            self.read_block(header.as_mut_bytes())?;
            if header.as_bytes() == &[0; TAR_BLOCK] {
                return self.check_end().map(|()| None);
            }
            check_sum(&header)?;
            let flag = header.entry_type().as_byte();
            let len =
                if header.as_old().size == [0; 12] { 0 } else { header.entry_size().map_err(as_damage)? };
            match flag {
                b'L' => extensions.name = Some(until_nul(self.read_extension(len)?)),
                b'K' => extensions.target = Some(until_nul(self.read_extension(len)?)),
                b'x' | b'X' => extensions
                    .add_records(&self.read_extension(len)?)
                    .ok_or_else(|| damaged("a pax header is malformed"))?,
                _ => {
                    let mut has_map = flag == b'S' && header.as_gnu().is_some_and(|gnu| gnu.is_extended());
                    while has_map {
                        let mut map = GnuExtSparseHeader::new();
                        self.read_block(map.as_mut_bytes())?;
                        has_map = map.is_extended();
                    }
                    return Ok(Some(extensions.entry(&header, len)));
                }
            }
        }
    }

    /// Moves on to the next header. `unread` of the entry's `len` bytes are still in the stream.
    pub(super) fn skip(&mut self, len: u64, unread: u64) -> io::Result<()> {
        let padding = len.wrapping_neg() % TAR_BLOCK as u64;
        let mut left = unread.saturating_add(padding);
        while left > 0 {
            let step = left.min(self.stream.fill_buf()?.len() as u64);
            if step == 0 {
                return Err(damaged("it ends inside a member"));
            }
            self.stream.consume(step as usize);
            left -= step;
        }
        self.position += len + padding;
        Ok(())
    }

    fn read_block(&mut self, block: &mut [u8; TAR_BLOCK]) -> io::Result<()> {
        self.position += TAR_BLOCK as u64;
        self.stream.read_exact(block).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged("the tar's end blocks are missing"),
            _ => error,
        })
    }

    fn read_extension(&mut self, len: u64) -> io::Result<Vec<u8>> {
        if len > MAX_EXTENSION_LEN {
            return Err(damaged("a member's header is too long"));
        }
        let mut bytes = Vec::new();
        ExactLenReader(self.stream.by_ref().take(len)).read_to_end(&mut bytes)?;
        self.skip(len, 0).map(|()| bytes)
    }

    /// A second block of zeros must follow the first, and nothing else.
    fn check_end(&mut self) -> io::Result<()> {
        let mut zeros = 0;
        while let bytes @ [_, ..] = self.stream.fill_buf()? {
            if bytes.iter().any(|&byte| byte != 0) {
                return Err(damaged("more follows the end of the tar; were two of them joined?"));
            }
            let len = bytes.len();
            self.stream.consume(len);
            zeros += len;
        }
        if zeros < TAR_BLOCK { Err(damaged("the tar's end blocks are missing")) } else { Ok(()) }
    }
}

impl Extensions {
    /// Each record is `LENGTH KEY=VALUE\n`, and only its length tells where it ends.
    fn add_records(&mut self, mut records: &[u8]) -> Option<()> {
        while records.first().is_some_and(|&byte| byte != 0) {
            let (digits, _) = records.split_once_str(" ")?;
            let record = records.split_off(..digits.to_str().ok()?.parse().ok()?)?;
            let (key, value) = record.get(digits.len() + 1..)?.strip_suffix(b"\n")?.split_once_str("=")?;
            self.is_sparse |= key.starts_with(b"GNU.sparse.");
            match key {
                b"path" => self.name = Some(value.into()),
                b"linkpath" => self.target = Some(value.into()),
                b"size" => self.len = Some(value.to_str().ok()?.parse().ok()?),
                b"GNU.sparse.name" => self.sparse_name = Some(value.into()),
                _ => {}
            }
        }
        Some(())
    }

    fn entry(self, header: &Header, len: u64) -> Entry {
        let name = self.sparse_name.or(self.name).unwrap_or_else(|| header.path_bytes().into());
        let target = || self.target.unwrap_or_else(|| header.link_name_bytes().unwrap_or_default().into());
        let kind = match header.entry_type().as_byte() {
            b'1' => EntryKind::HardLink(normalize(&target())),
            b'2' => EntryKind::Symlink(target()),
            b'3' | b'4' | b'6' => EntryKind::Special,
            b'5' | b'D' | b'V' | b'g' => EntryKind::Nothing,
            b'M' => EntryKind::Unreadable(CONTINUED),
            flag if flag == b'S' || self.is_sparse => EntryKind::Unreadable(SPARSE),
            _ if is_named_as_folder(&name) && len == 0 => EntryKind::Nothing,
            _ => EntryKind::File,
        };
        Entry { name: normalize(&name), kind, len: self.len.unwrap_or(len) }
    }
}

/// Checks a header's sum, which takes its own field as blanks. Some old programs add signed bytes.
fn check_sum(header: &Header) -> io::Result<()> {
    let mut bytes = *header.as_bytes();
    bytes[148..156].fill(b' ');
    let stated = header.cksum().map_err(as_damage)?;
    let is_right = stated == bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>()
        || stated as i32 == bytes.iter().map(|&byte| i32::from(byte as i8)).sum::<i32>();
    if is_right { Ok(()) } else { Err(damaged("a header does not match its checksum")) }
}

fn until_nul(mut name: Vec<u8>) -> Vec<u8> {
    name.truncate(name.find_byte(0).unwrap_or(name.len()));
    name
}
