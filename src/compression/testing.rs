//! Makes files whose frames or blocks are as small as a test wants them.

use std::io::Write;

use lzma_rust2::{Lzma2Options, Lzma2Writer};

use super::{
    gzip, pack,
    seek_table::{self, FrameLengths},
    xz,
};

pub(crate) fn bgzf(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| pack::bgzf_blocks(part).unwrap()).chain(gzip::END_MARKER).collect()
}

pub(crate) fn zstd_frame(text: &[u8]) -> Vec<u8> {
    pack::zstd_frame(text).unwrap()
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

/// An xz file with a block for each part. Only some of the blocks state their lengths, as all do after `xz -T`.
pub(crate) fn xz_blocks(parts: &[&[u8]], states_lengths: impl Fn(usize) -> bool) -> Vec<u8> {
    const CRC32_FLAGS: [u8; 2] = [0, 1];
    const LZMA2_FILTER: [u8; 3] = [0x21, 1, 16];
    let mut file = [xz::MAGIC, &CRC32_FLAGS, &xz::crc32(&CRC32_FLAGS)].concat();
    let mut index = xz::Index::new(file[..].try_into().unwrap());
    for (number, part) in parts.iter().enumerate() {
        let mut encoder = Lzma2Writer::new(Vec::new(), Lzma2Options::with_preset(0));
        encoder.write_all(part).unwrap();
        let (chunks, mut header) = (encoder.finish().unwrap(), vec![0, 0]);
        if states_lengths(number) {
            header[1] = 0xc0;
            xz::encode_number(chunks.len() as u64, &mut header);
            xz::encode_number(part.len() as u64, &mut header);
        }
        header.extend(LZMA2_FILTER);
        header.resize(header.len().next_multiple_of(4), 0);
        header[0] = (header.len() / 4) as u8;
        let block = [&header[..], &xz::crc32(&header), &chunks].concat();
        index.add(xz::BlockLengths { stored: block.len() as u64 + 4, text: part.len() as u64 });
        file.extend(block);
        file.resize(file.len().next_multiple_of(4), 0);
        file.extend(xz::crc32(part));
    }
    [file, index.with_footer()].concat()
}
