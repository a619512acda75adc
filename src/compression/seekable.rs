//! zstd's seekable format: ordinary frames, and then a skippable one with a table of their lengths.
//!
//! ```text
//! [marker] [frame] [frame] … [magic, length | stored, text | stored, text | … | count, flags, magic]
//! ```
//!
//! The marker is gridbatch's own. It promises the table, so that a file that is cut between two frames is known.

use std::{
    hash::Hasher,
    io::{self, BufReader, Read},
};

use xxhash_rust::xxh3::Xxh3Default;

use super::{FileRange, Frames, MOST_TEXT, Stream, Unpack, zstd};

pub(super) const MARKER: &[u8] = b"\x5b\x2a\x4d\x18\x0c\0\0\0gridbatch 1\n";
pub(super) const TABLE_MAGIC: [u8; 4] = 0x184d_2a5e_u32.to_le_bytes();
const FOOTER_MAGIC: [u8; 4] = 0x8f92_eab1_u32.to_le_bytes();
const FOOTER: u64 = 9;
const HAS_CHECKSUMS: u8 = 0x80;

/// The lengths of one frame.
#[derive(Clone, Copy, Default)]
pub(super) struct FrameLengths {
    pub(super) stored: u64,
    pub(super) text: u64,
}

impl FrameLengths {
    pub(super) const MARKER: Self = Self { stored: MARKER.len() as u64, text: 0 };

    pub(super) fn to_bytes(self) -> [u8; 8] {
        (self.text << 32 | self.stored).to_le_bytes()
    }
}

/// The last frame of a file with these entries.
pub(super) fn table(entries: &[FrameLengths]) -> io::Result<Vec<u8>> {
    let len = u32::try_from(8 * entries.len() as u64 + FOOTER).map_err(|_| io::ErrorKind::FileTooLarge)?;
    let mut table = [TABLE_MAGIC, len.to_le_bytes()].concat();
    table.extend(entries.iter().flat_map(|entry| entry.to_bytes()));
    table.extend(footer(entries.len() as u32));
    Ok(table)
}

fn footer(count: u32) -> Vec<u8> {
    [&count.to_le_bytes()[..], &[0], &FOOTER_MAGIC].concat()
}

/// Reads such a frame, and hashes its entries. `None` if it is not one that [`table`] makes.
pub(super) fn hash_of_table(frame: &mut io::Take<impl Read>) -> io::Result<Option<u64>> {
    let (count, mut hash, mut bytes) =
        (frame.limit().saturating_sub(8 + FOOTER) / 8, Xxh3Default::new(), Vec::new());
    for entry in 0..=count {
        bytes.clear();
        frame.take(8).read_to_end(&mut bytes)?;
        if bytes.len() < 8 {
            return Ok(None);
        } else if entry > 0 {
            hash.write(&bytes);
        }
    }
    bytes.clear();
    frame.read_to_end(&mut bytes)?;
    Ok((bytes == footer(count as u32)).then(|| hash.finish()))
}

/// The way into the middle of a seekable file. The table is read anew each time, so its size costs no memory.
pub(crate) struct SeekTable {
    file: FileRange,
    entries: FileRange,
    entry_len: usize,
    pub(crate) text_len: u64,
}

impl SeekTable {
    /// `None` if the file does not end with a table of all its frames, or if those are too long.
    pub(crate) fn of(file: &FileRange) -> io::Result<Option<Self>> {
        let footer_start = file.len().saturating_sub(FOOTER);
        let footer = file.part(footer_start..u64::MAX).read_all()?;
        let Some(&[a, b, c, d, flags]) = footer.strip_suffix(&FOOTER_MAGIC) else { return Ok(None) };
        let entry_len = if flags & HAS_CHECKSUMS == 0 { 8 } else { 12 };
        let table_len = u64::from(u32::from_le_bytes([a, b, c, d])) * entry_len as u64;
        let Some(frames_end) = footer_start.checked_sub(table_len + 8) else { return Ok(None) };

        let mut table = Self {
            file: file.clone(),
            entries: file.part(frames_end + 8..footer_start),
            entry_len,
            text_len: 0,
        };
        let (mut stored_len, mut longest) = (0, 0);
        for entry in table.entries() {
            let FrameLengths { stored, text } = entry?;
            (stored_len, longest) = (stored_len + stored, stored.max(text).max(longest));
            table.text_len += text;
        }
        Ok((stored_len == frames_end && longest <= 4 * MOST_TEXT as u64).then_some(table))
    }

    fn entries(&self) -> impl Iterator<Item = io::Result<FrameLengths>> + use<> {
        let (mut entries, entry_len) =
            (BufReader::with_capacity(64 << 10, self.entries.clone()), self.entry_len);
        (0..self.entries.len() / entry_len as u64).map(move |_| {
            let mut words = [[0; 4]; 3];
            entries.read_exact(&mut words.as_flattened_mut()[..entry_len])?;
            let [stored, text, _] = words.map(|word| u32::from_le_bytes(word).into());
            Ok(FrameLengths { stored, text })
        })
    }

    /// The text from this offset on.
    pub(crate) fn open_at(&self, mut offset: u64) -> io::Result<Stream<'static>> {
        let (mut entries, mut start) = (self.entries().peekable(), 0);
        while let Some(entry) =
            entries.next_if(|entry| !entry.as_ref().is_ok_and(|entry| entry.text > offset))
        {
            let FrameLengths { stored, text } = entry?;
            (start, offset) = (start + stored, offset - text);
        }
        let stored = self.file.part(start..u64::MAX);
        let mut text = Stream::unpacking(SeekReader { entries, stored, text: io::Cursor::default() });
        io::copy(&mut text.by_ref().take(offset), &mut io::sink())?;
        Ok(text)
    }
}

/// Reads just the frames that are asked for, and checks each against its entry.
struct SeekReader<E> {
    entries: E,
    stored: FileRange,
    /// What is left of the latest frame.
    text: io::Cursor<Vec<u8>>,
}

impl<E: Iterator<Item = io::Result<FrameLengths>>> Unpack for SeekReader<E> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frames) = self.split_off()? {
            self.text = io::Cursor::new(vec![0; frames.most_text()]);
            frames.unpack(self.text.get_mut())?;
        }
        self.text.read(buffer)
    }

    fn split_off(&mut self) -> io::Result<Option<Frames>> {
        let is_read = self.text.position() == self.text.get_ref().len() as u64;
        let Some(entry) = is_read.then(|| self.entries.next()).flatten().transpose()? else {
            return Ok(None);
        };
        let stored = self.stored.part(0..entry.stored).read_all()?;
        self.stored = self.stored.part(entry.stored..u64::MAX);
        Ok(Some(Frames { stored, text_len: entry.text as usize..=entry.text as usize, unpack: zstd::unpack }))
    }
}
