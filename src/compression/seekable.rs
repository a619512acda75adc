//! Reads a seekable zstd file from any offset.

use std::io::{self, BufReader, Read};

use super::{
    FileRange, Frames, MAX_FRAME_TEXT_LEN, Stream, Unpack,
    seek_table::{FOOTER, FOOTER_MAGIC, FrameLengths, HAS_CHECKSUMS},
    zstd,
};

/// The table of a seekable file, which finds the frame of any offset. The table is read anew each time, so its size costs no memory.
pub(crate) struct SeekTable {
    file: FileRange,
    entries: FileRange,
    entry_len: usize,
    pub(crate) text_len: u64,
}

impl SeekTable {
    /// Gives `None` if the file does not end with a table of all its frames, or if those are too long.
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
        Ok((stored_len == frames_end && longest <= 4 * MAX_FRAME_TEXT_LEN as u64).then_some(table))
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
        let mut text = Stream::unpacking(SeekReader { entries, stored });
        io::copy(&mut text.by_ref().take(offset), &mut io::sink())?;
        Ok(text)
    }
}

/// Reads just the frames that are asked for, and checks each against its entry.
struct SeekReader<E> {
    entries: E,
    stored: FileRange,
}

impl<E: Iterator<Item = io::Result<FrameLengths>> + Send> Unpack for SeekReader<E> {
    /// All of its text is in frames.
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Ok(0)
    }

    fn take_frame(&mut self, frames: &mut Frames) -> io::Result<bool> {
        let Some(FrameLengths { stored, text }) = self.entries.next().transpose()? else { return Ok(false) };
        frames.push(&self.stored.part(0..stored).read_all()?, text as usize..=text as usize, zstd::unpack);
        self.stored = self.stored.part(stored..u64::MAX);
        Ok(true)
    }
}
