//! zstd's seekable format: ordinary frames, and then a skippable one with a table of their lengths.
//!
//! ```text
//! [marker] [frame] [frame] … [magic, length | stored, text | stored, text | … | count, flags, magic]
//! ```
//!
//! The marker is gridbatch's own. It promises the table, so that a file that is cut between two frames is known.

#[cfg(feature = "zstd")]
use std::{
    hash::Hasher,
    io::{self, Read},
};

#[cfg(feature = "zstd")]
use xxhash_rust::xxh3::Xxh3Default;

#[cfg(feature = "zstd")]
pub(super) const MARKER: &[u8] = b"\x5b\x2a\x4d\x18\x0c\0\0\0gridbatch 1\n";
#[cfg(feature = "zstd")]
pub(super) const TABLE_MAGIC: [u8; 4] = 0x184d_2a5e_u32.to_le_bytes();
pub(super) const FOOTER_MAGIC: [u8; 4] = 0x8f92_eab1_u32.to_le_bytes();
pub(super) const FOOTER: u64 = 9;
pub(super) const HAS_CHECKSUMS: u8 = 0x80;

/// The lengths of one frame.
#[derive(Clone, Copy, Default)]
pub(super) struct FrameLengths {
    pub(super) stored: u64,
    pub(super) text: u64,
}

#[cfg(feature = "zstd")]
impl FrameLengths {
    pub(super) const MARKER: Self = Self { stored: MARKER.len() as u64, text: 0 };

    pub(super) fn to_bytes(self) -> [u8; 8] {
        (self.text << 32 | self.stored).to_le_bytes()
    }
}

/// The last frame of a file with these entries.
#[cfg(feature = "cli")]
pub(super) fn table(entries: &[FrameLengths]) -> io::Result<Vec<u8>> {
    let len = u32::try_from(8 * entries.len() as u64 + FOOTER).map_err(|_| io::ErrorKind::FileTooLarge)?;
    let mut table = [TABLE_MAGIC, len.to_le_bytes()].concat();
    table.extend(entries.iter().flat_map(|entry| entry.to_bytes()));
    table.extend(footer(entries.len() as u32));
    Ok(table)
}

#[cfg(feature = "zstd")]
fn footer(count: u32) -> Vec<u8> {
    [&count.to_le_bytes()[..], &[0], &FOOTER_MAGIC].concat()
}

/// Reads such a frame, and hashes its entries. `None` if it is not one that [`table`] makes.
#[cfg(feature = "zstd")]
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
