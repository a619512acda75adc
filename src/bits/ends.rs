//! Where a line and a grid end. A line end is an LF, with any *padding* before it: spaces, tabs and CRs.

use fearless_simd::{prelude::*, u8x16, u8x64};

/// A table with each byte of padding at the index of its low four bits. No other entry has the low bits of its index.
const PADDING: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\0\0\0\r\0\0";

/// The text after the line end that it starts with.
#[inline(always)]
pub(crate) fn after_line_end(mut text: &[u8]) -> Option<&[u8]> {
    while *text.first()? != b'\n' {
        text = text.split_first().filter(|&(&byte, _)| is_padding(byte))?.1;
    }
    Some(&text[1..])
}

#[inline(always)]
fn is_padding(byte: u8) -> bool {
    PADDING[usize::from(byte % 16)] == byte
}

/// Bit `i` says whether byte `i` is padding.
#[inline(always)]
pub(crate) fn padding<S: Simd>(bytes: u8x64<S>) -> u64 {
    let table = u8x64::block_splat(u8x16::load_array(bytes.simd, PADDING));
    table.swizzle_dyn_within_blocks(bytes & 15).simd_eq(bytes).to_bitmask()
}

/// Whether a grid is over before this text, which starts a line.
#[inline(always)]
pub(crate) fn ends_grid(text: &[u8]) -> bool {
    // This is a table, because comparisons would branch on whether the row starts with `#`, the byte before `$`.
    const ENDS: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 256 {
            table[byte] = matches!(byte as u8, b'$' | b'\n' | b' ' | b'\t' | b'\r');
            byte += 1;
        }
        table
    };
    text.first().is_none_or(|&byte| ENDS[usize::from(byte)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::SimdLevel;

    #[test]
    fn only_blanks_and_returns_are_padding() {
        for byte in 0..=u8::MAX {
            let is_padding = matches!(byte, b' ' | b'\t' | b'\r');
            assert_eq!(after_line_end(&[b' ', byte, b'\n']) == Some(&[]), is_padding, "{byte}");
            for level in SimdLevel::available() {
                let got = fearless_simd::dispatch!(level.level, simd => padding(u8x64::splat(simd, byte)));
                assert_eq!(got, if is_padding { u64::MAX } else { 0 }, "{level}, byte {byte}");
            }
        }
    }
}
