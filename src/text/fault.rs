//! What is wrong with a case, and where.

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

use super::{blank::BOM, printable};

/// How many characters of a line are shown on each side of a fault.
const EXCERPT_RADIUS: usize = 36;

#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// The offset in the case's text.
    pub(crate) at: usize,
    pub(crate) cause: String,
}

impl Fault {
    pub(crate) fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into() }
    }

    /// The fault of a case that has nothing but, perhaps, a title.
    pub(crate) fn no_case(title: Option<usize>, expected: &str) -> Self {
        match title {
            Some(at) => Self::new(at, format!("found a title with no case below it, expected {expected}")),
            None => Self::new(0, format!("the case is empty, expected {expected}")),
        }
    }
}

/// An offset in a text, in the form in which a person looks for it.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    /// How many lines of the text lie above.
    pub(crate) lines_above: u64,
    /// The column in characters, from 1.
    pub(crate) column: usize,
    /// The part of the line around the offset, made safe to print.
    pub(crate) excerpt: String,
    /// How many terminal cells of the excerpt lie before the offset.
    pub(crate) caret: usize,
}

impl Position {
    pub(crate) fn of(text: &[u8], at: usize) -> Self {
        let (above, below) = text.split_at(at);
        let before = &above[above.rfind_byte(b'\n').map_or(0, |newline| newline + 1)..];
        let before = before.strip_prefix(BOM.as_bytes()).unwrap_or(before);
        let after = below[..below.len().min(4 * EXCERPT_RADIUS + 4)].lines().next().unwrap_or_default();

        let start = before.char_indices().nth_back(EXCERPT_RADIUS).map_or(0, |(_, end, _)| end);
        let end = after.char_indices().nth(EXCERPT_RADIUS).map_or(after.len(), |(start, ..)| start);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let left = format!("{}{}", cut(start > 0), printable(&before[start..]));
        Self {
            lines_above: super::count_lines(above),
            column: before.chars().count() + 1,
            excerpt: format!("{left}{}{}", printable(&after[..end]), cut(end < after.len())),
            caret: left.width(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_round_the_fault() {
        let text = format!("a\n{}\x1b{}\n", "é".repeat(100), ".".repeat(100));
        let place = Position::of(text.as_bytes(), 202);
        assert_eq!((place.lines_above, place.column, place.caret), (1, 101, 37));
        assert_eq!(place.excerpt, format!("…{}\\u{{1b}}{}…", "é".repeat(36), ".".repeat(35)));
    }
}
