//! Finds the lines that hold only `$`. A line's range includes its blanks and its line end.

use std::ops::Range;

use super::blank;

/// The first `$` line whose `$` lies in `within`.
pub(crate) fn find(text: &[u8], within: Range<usize>) -> Option<Range<usize>> {
    memchr::memchr_iter(b'$', &text[within.clone()]).find_map(|at| line_around(text, within.start + at))
}

/// The last `$` line whose `$` lies in `within`.
pub(crate) fn rfind(text: &[u8], within: Range<usize>) -> Option<Range<usize>> {
    memchr::memrchr_iter(b'$', &text[within.clone()]).find_map(|at| line_around(text, within.start + at))
}

/// The `$` line that starts the text, or has only blank lines above it.
#[inline]
pub(crate) fn next(text: &[u8]) -> Option<Range<usize>> {
    match text {
        [b'$', b'\n', ..] => Some(0..2),
        [b'$', b'\r', b'\n', ..] => Some(0..3),
        [b'$', b' ', b'\n', ..] => Some(0..3),
        _ => line_around(
            text,
            text.iter().position(|byte| !b" \t\r\n".contains(byte)).filter(|&at| text[at] == b'$')?,
        ),
    }
}

/// A few bytes that stand for the start of a line: whatever follows, both become a `$` line or neither does.
pub(crate) fn squeezed(start: &[u8]) -> Vec<u8> {
    /// This many bytes are enough for a wide blank that has not ended yet.
    const KEPT: usize = 3;
    let (dollar, rest) = match blank::trim_start(start) {
        [b'$', rest @ ..] => (&b"$"[..], after_blanks(rest)),
        rest => (&b""[..], rest),
    };
    [dollar, &rest[..rest.len().min(KEPT)]].concat()
}

fn after_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        match blank::trim_start(text) {
            [b'\r', rest @ ..] => text = rest,
            rest => return rest,
        }
    }
}

fn line_around(text: &[u8], dollar: usize) -> Option<Range<usize>> {
    let before = blank::trim_end(&text[..dollar]);
    // A lone CR before the `$` is no blank: the parser has a message for it.
    if before.last().is_some_and(|&byte| byte != b'\n') || text[before.len()..dollar].contains(&b'\r') {
        return None;
    }
    match after_blanks(&text[dollar + 1..]) {
        [b'\n', rest @ ..] | rest @ [] => Some(before.len()..text.len() - rest.len()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dollar_line_holds_nothing_but_blanks() {
        let first = |text: &str| find(text.as_bytes(), 0..text.len());
        assert_eq!(first("$"), Some(0..1));
        assert_eq!(first("a$\n$$\n$.\n$\nb"), Some(9..11));
        assert_eq!(first("a\n \t$\u{a0} \r\nb"), Some(2..10));
        assert_eq!(first("a\r$\rb\r$\r"), None);
    }
}
