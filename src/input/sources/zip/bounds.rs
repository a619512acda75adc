//! Makes sure that a file is one whole zip. A zip is found from its end, so whatever else the file holds would be lost.

use std::{io, ops::Range};

use bstr::ByteSlice;
use rawzip::ZipArchive;

use crate::{
    compression::{FileRange, Format, damaged, unsupported},
    input::Input,
};

/// The length of a zip's end record, without its comment.
const END_RECORD_LEN: u64 = 22;
const MAX_COMMENT_LEN: u64 = u16::MAX as u64;

/// The number of bytes that zip64 puts between the list of members and the end record.
const ZIP64_RECORDS_LEN: u64 = 76;

/// These bytes start the first part of a split zip, even if that is the only part.
const SPLIT_MARK: &[u8] = b"PK\x07\x08";

const SPLIT: &str = "this is a part of a split zip; unpack it with `7z x FILE.zip`, and name the folder";

/// Refuses a file that is a part of a zip, or has one at its end. It would otherwise pass for bad text or for damage.
pub(crate) fn reject_partial(input: &mut Input) -> io::Result<()> {
    let (Some(file), Format::Plain | Format::Zip) = (&input.file, input.format) else { return Ok(()) };
    let head = input.stream.peek(0);
    // Only a file that looks binary is worth the search through a zip's comment.
    let room = END_RECORD_LEN + if head.find_byte(0).is_some() { MAX_COMMENT_LEN } else { 0 };
    let tail = file.part(file.len().saturating_sub(room)..file.len()).read_all()?;
    let end_record =
        tail.rfind(b"PK\x05\x06").and_then(|at| tail[at..].first_chunk::<{ END_RECORD_LEN as usize }>());
    // The end record has the number of the part that it stands in. Zip64 may keep that number elsewhere.
    match end_record.map(|record| u16::from_le_bytes([record[4], record[5]])) {
        Some(part) if ![0, u16::MAX].contains(&part) => Err(unsupported(SPLIT)),
        None if head.starts_with(SPLIT_MARK) => Err(unsupported(SPLIT)),
        Some(_) if input.format == Format::Plain => Err(unsupported(
            "this is a zip with other bytes before it, such as a self-extracting one; unpack it with `unzip FILE`, and name the folder",
        )),
        _ => Ok(()),
    }
}

/// Refuses other bytes before or after the zip. `used` reaches from the first member to the end of the list of members.
pub(super) fn check(archive: &ZipArchive<FileRange>, used: Range<u64>) -> io::Result<()> {
    let file = archive.get_ref();
    // Some programs fill their last block with zeros.
    let is_padded =
        || file.part(archive.end_offset()..u64::MAX).read_all().map(|rest| rest.iter().all(|&it| it == 0));
    if used.start > SPLIT_MARK.len() as u64 || used.end + ZIP64_RECORDS_LEN < archive.eocd_offset() {
        Err(damaged(
            "other bytes stand before the zip; were two of them joined, or does a cut one hold another?",
        ))
    } else if !is_padded()? {
        Err(damaged("other bytes follow the end of the zip"))
    } else {
        Ok(())
    }
}
