//! Files of gridbatch's own kinds, with frames as small as a test wants them.

use super::{
    gzip,
    seek_table::{self, FrameLengths},
    zstd,
};

pub(crate) fn bgzf(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| gzip::pack(part).unwrap()).chain(gzip::END_MARKER).collect()
}

pub(crate) fn zstd_frame(text: &[u8]) -> Vec<u8> {
    zstd::pack(text).unwrap()
}

pub(crate) fn seekable(parts: &[&[u8]]) -> Vec<u8> {
    let (mut file, mut entries) = (seek_table::MARKER.to_vec(), vec![FrameLengths::MARKER]);
    for part in parts {
        let frame = zstd_frame(part);
        entries.push(FrameLengths { stored: frame.len() as u64, text: part.len() as u64 });
        file.extend(frame);
    }
    [file, seek_table::table(&entries).unwrap()].concat()
}
