//! What counts as a blank.

/// The no-break spaces, and the byte order mark, which `cat a.in b.in` leaves in the middle of a dump.
const WIDE_BLANKS: [&str; 4] = ["\u{a0}", "\u{2007}", "\u{202f}", BOM];

pub const BOM: &str = "\u{feff}";

/// The text after its first character, if that is a blank.
#[inline]
pub(crate) fn strip_one(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b' ' | b'\t', rest @ ..] => Some(rest),
        [0x80..=0xff, ..] => WIDE_BLANKS.iter().find_map(|blank| text.strip_prefix(blank.as_bytes())),
        _ => None,
    }
}

#[inline]
pub(crate) fn trim_start(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = strip_one(text) {
        text = rest;
    }
    text
}

/// Trims blanks, and the CR of a CRLF.
pub fn trim_end(mut text: &[u8]) -> &[u8] {
    loop {
        let rest = match text {
            [rest @ .., b' ' | b'\t' | b'\r'] => Some(rest),
            [.., 0x80..=0xff] => WIDE_BLANKS.iter().find_map(|blank| text.strip_suffix(blank.as_bytes())),
            _ => None,
        };
        let Some(rest) = rest else { return text };
        text = rest;
    }
}

pub fn trim(text: &[u8]) -> &[u8] {
    trim_start(trim_end(text))
}

/// The runs of text between blanks.
pub(crate) fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = trim_start(text);
        let len = (0..text.len()).find(|&at| strip_one(&text[at..]).is_some()).unwrap_or(text.len());
        text.split_off(..len).filter(|word| !word.is_empty())
    })
}
