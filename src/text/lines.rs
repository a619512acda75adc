//! The lines of a case, trimmed, each with its position.

use bstr::ByteSlice;

use super::{Fault, blank};

/// A line without the blanks at its ends, or what is left of one.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Where `text` starts in the case.
    pub(crate) at: usize,
    pub(crate) text: &'a [u8],
}

/// Splits at LF. A line that is not text, or hides other lines behind a lone CR, is a fault.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = Result<Line<'_>, Fault>> {
    let mut next = 0;
    text.lines_with_terminator().map(move |whole| {
        let kept = blank::trim_end(whole.strip_suffix(b"\n").unwrap_or(whole));
        let line = Line { at: next, text: kept }.rest(blank::trim_start(kept));
        next += whole.len();
        let Some(stray) = memchr::memchr2(b'\r', 0, line.text) else { return Ok(line) };
        Err(match memchr::memchr(0, line.text) {
            Some(nul) => Fault::new(
                line.at + nul,
                "found a NUL byte, expected text: this is a binary file, or UTF-16 without a BOM",
            ),
            None => Fault::new(
                line.at + stray,
                "found a lone CR (carriage return), expected LF or CRLF line ends",
            ),
        })
    })
}

impl<'a> Line<'a> {
    /// Returns the end of this line that `suffix` covers, with its position.
    pub(crate) fn rest(self, suffix: &'a [u8]) -> Self {
        Self { at: self.end() - suffix.len(), text: suffix }
    }

    pub(crate) fn end(self) -> usize {
        self.at + self.text.len()
    }
}

/// Where the first byte order mark stands after the start of a case. Above a case it is a blank.
pub(crate) struct Bom(usize);

impl Bom {
    pub(crate) fn after(start: Line, text: &[u8]) -> Self {
        let mut leads =
            memchr::memchr_iter(blank::BOM.as_bytes()[0], &text[start.at..]).map(|at| start.at + at);
        Self(leads.find(|&at| text[at..].starts_with(blank::BOM.as_bytes())).unwrap_or(usize::MAX))
    }

    /// Fails if this line of the case ends after the mark.
    pub(crate) fn check(&self, line: Line) -> Result<(), Fault> {
        let cause = "found a byte order mark (BOM) inside a case: two files may have been joined, \
                     with no `$` line between them";
        if self.0 < line.end() { Err(Fault::new(self.0, cause)) } else { Ok(()) }
    }
}

/// How many lines end in the text.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
