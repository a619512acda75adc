//! Writes text as a JSON string.

use bstr::ByteSlice;

/// Most lines of a grid are shorter than this. A copy of a fixed length needs no loop and no call.
const COPY_LEN: usize = 64;

/// Appends the text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
pub(super) fn push_string(out: &mut Vec<u8>, text: &[u8]) {
    serde_json::to_writer(out, &text.to_str_lossy()).expect("a vector takes all");
}

/// Appends what [`push_string`] would, but is quick where only line ends need escaping, as in a case.
pub(super) fn push_lines(out: &mut Vec<u8>, text: &[u8]) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n') && byte != b'"' && byte != b'\\';
    // Unlike `all`, a fold has no early exit, and so compiles to vector code.
    if !text.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        return push_string(out, text);
    }
    out.push(b'"');
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        match text[start..].first_chunk::<COPY_LEN>().filter(|_| end - start <= COPY_LEN) {
            Some(chunk) => {
                let len = out.len() + end - start;
                out.extend_from_slice(chunk);
                out.truncate(len);
            }
            None => out.extend_from_slice(&text[start..end]),
        }
        out.extend_from_slice(br"\n");
        start = end + 1;
    }
    out.extend_from_slice(&text[start..]);
    out.push(b'"');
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
            for place in 0..2 * COPY_LEN + 2 {
                let mut text = [[b'.'; 2 * COPY_LEN + 2].as_slice(), b"\n"].concat();
                text[place] = byte;
                assert!(agree(&text), "byte {byte} at {place}");
            }
        }
    }
}
