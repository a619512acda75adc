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

/// The length of the `$` line that starts the text, if it has no blanks.
#[inline]
pub(crate) fn clean_line(text: &[u8]) -> Option<usize> {
    match text {
        [b'$', b'\n', ..] => Some(2),
        [b'$', b'\r', b'\n', ..] => Some(3),
        _ => None,
    }
}

fn line_around(text: &[u8], dollar: usize) -> Option<Range<usize>> {
    let before = blank::trim_end(&text[..dollar]);
    // A lone CR before the `$` is no blank: the parser has a message for it.
    if before.last().is_some_and(|&byte| byte != b'\n') || text[before.len()..dollar].contains(&b'\r') {
        return None;
    }
    let mut after = &text[dollar + 1..];
    loop {
        match blank::trim_start(after) {
            [b'\r', rest @ ..] => after = rest,
            [b'\n', rest @ ..] | rest @ [] => return Some(before.len()..text.len() - rest.len()),
            _ => return None,
        }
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
