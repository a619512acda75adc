//! Writes text as a JSON string.

use bstr::ByteSlice;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// The text is scanned this many bytes at a time.
const BLOCK_LEN: usize = 64;

/// Appends the text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
pub(super) fn push_string(out: &mut Vec<u8>, text: &[u8]) {
    serde_json::to_writer(out, &text.to_str_lossy()).expect("a vector takes all");
}

/// Appends what [`push_string`] would, but is quick where only line ends need escaping, as in a case.
pub(super) fn push_lines(out: &mut Vec<u8>, text: &[u8]) {
    let len = out.len();
    // The copies take most of the time, so wider vectors than those that every CPU has would gain little.
    if !dispatch!(Level::baseline(), simd => try_push_lines(simd, out, text)) {
        out.truncate(len);
        push_string(out, text);
    }
}

/// Gives up and returns `false` at a byte that is neither a line end nor ASCII that stands for itself.
#[inline(always)]
fn try_push_lines<S: Simd>(simd: S, out: &mut Vec<u8>, text: &[u8]) -> bool {
    let (blocks, tail) = text.as_chunks::<BLOCK_LEN>();
    let mut last_block = [b' '; BLOCK_LEN];
    last_block[..tail.len()].copy_from_slice(tail);

    out.push(b'"');
    let mut line_start = 0;
    for (index, block) in blocks.iter().chain([&last_block]).enumerate() {
        let bytes = u8x64::from_slice(simd, block);
        let (is_line_end, is_unprintable) = (bytes.simd_eq(b'\n'), (bytes - b' ').simd_gt(b'~' - b' '));
        if (is_unprintable & !is_line_end | bytes.simd_eq(b'"') | bytes.simd_eq(b'\\')).any_true() {
            return false;
        }
        let mut line_ends = is_line_end.to_bitmask();
        while line_ends != 0 {
            let line_end = index * BLOCK_LEN + line_ends.trailing_zeros() as usize;
            push_prefix(out, &text[line_start..], line_end - line_start);
            out.extend_from_slice(br"\n");
            (line_start, line_ends) = (line_end + 1, line_ends & (line_ends - 1));
        }
    }
    out.extend_from_slice(&text[line_start..]);
    out.push(b'"');
    true
}

/// Appends `text[..len]`. A short line is copied as a whole block and then cut, which needs no loop and no call.
#[inline(always)]
fn push_prefix(out: &mut Vec<u8>, text: &[u8], len: usize) {
    match text.first_chunk::<BLOCK_LEN>().filter(|_| len <= BLOCK_LEN) {
        Some(block) => {
            let end = out.len() + len;
            out.extend_from_slice(block);
            out.truncate(end);
        }
        None => out.extend_from_slice(&text[..len]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn agree(text: &[u8]) -> bool {
        let (mut fast, mut plain) = (b"before".to_vec(), b"before".to_vec());
        push_lines(&mut fast, text);
        push_string(&mut plain, text);
        fast == plain
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn lines_are_escaped_as_any_string_is(lines in vec("[-+@#.| 0-9]{0,140}", 0..8)) {
            prop_assert!(agree(lines.join("\n").as_bytes()));
        }
    }

    #[test]
    fn every_byte_is_escaped_as_in_any_string_wherever_it_stands() {
        for byte in 0..=u8::MAX {
            for place in 0..2 * BLOCK_LEN + 2 {
                let mut text = [[b'.'; 2 * BLOCK_LEN + 2].as_slice(), b"\n"].concat();
                text[place] = byte;
                assert!(agree(&text), "byte {byte} at {place}");
            }
        }
    }
}
