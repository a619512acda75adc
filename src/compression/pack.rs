//! Packs one piece of an output.

use std::io::{self, Write};

use flate2::{Compression, GzBuilder};
use zstd::{
    bulk::Compressor,
    zstd_safe::{CParameter, ParamSwitch},
};

use super::{gzip::BLOCK_HEADER, zstd::BLOCK_TEXT};

/// Text of this length fits a BGZF block even if it does not shrink.
const BGZF_TEXT_LEN: usize = 0xff00;

/// Packs the text as BGZF blocks.
pub(super) fn bgzf_blocks(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut blocks = Vec::new();
    for part in text.chunks(BGZF_TEXT_LEN) {
        let start = blocks.len();
        let mut encoder = GzBuilder::new().extra(*b"BC\x02\0\0\0").write(&mut blocks, Compression::new(2));
        encoder.write_all(part)?;
        encoder.finish()?;
        let stated = u16::try_from(blocks.len() - start - 1).map_err(io::Error::other)?;
        blocks[start + BLOCK_HEADER - 2..][..2].copy_from_slice(&stated.to_le_bytes());
    }
    Ok(blocks)
}

/// Packs the text as one zstd frame, with a checksum.
///
/// Random grids have no repeats worth finding: Huffman codes alone make them smaller, and unpack over twice as fast.
/// Sparse grids need the repeats. A sample decides.
pub(super) fn zstd_frame(text: &[u8]) -> io::Result<Vec<u8>> {
    const SAMPLE_LEN: usize = 32 << 10;
    let [mut codes, mut repeats] = [Compressor::new(1)?, Compressor::new(1)?];
    for parameter in [
        CParameter::MinMatch(7),
        CParameter::HashLog(6),
        CParameter::TargetLength(BLOCK_TEXT as u32),
        CParameter::LiteralCompressionMode(ParamSwitch::Enable),
    ] {
        codes.set_parameter(parameter)?;
    }
    let middle = &text[text.len().saturating_sub(SAMPLE_LEN) / 2..][..text.len().min(SAMPLE_LEN)];
    let repeats_pay = 3 * repeats.compress(middle)?.len() < 2 * codes.compress(middle)?.len();
    let mut compressor = if repeats_pay { repeats } else { codes };
    compressor.set_parameter(CParameter::ChecksumFlag(true))?;
    compressor.compress(text)
}
