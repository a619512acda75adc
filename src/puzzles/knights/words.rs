//! Tells a duel's numbers from the words round them: titles, comments and notes.

use bstr::ByteSlice;

use crate::text::{Fault, Line, Preamble, Symbols, blank, lines};

/// The lines that hold more than blanks, commas and a comment, without their comments.
pub(super) fn content(text: &[u8]) -> impl Iterator<Item = Result<Line<'_>, Fault>> {
    let holds_a_token =
        |line: &Result<Line, Fault>| !matches!(line, Ok(line) if Tokens(*line).next().is_none());
    lines(text).map(|line| line.map(without_comment)).filter(holds_a_token)
}

fn without_comment(line: Line) -> Line {
    let mut marks = memchr::memchr2_iter(b'#', b'/', line.text);
    let comment = marks.find(|&at| matches!(line.text[at..], [b'#', ..] | [b'/', b'/', ..]));
    Line { text: &line.text[..comment.unwrap_or(line.text.len())], ..line }
}

/// Whether the line is whole numbers, a comment aside. `2 #|-|` is not: it is a grid's row with its number.
pub(super) fn is_numbers(line: Line) -> bool {
    if !line.text.first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let numbers = without_comment(line);
    let comment = &line.text[numbers.text.len()..];
    let is_numeric = Tokens(numbers).all(|token| token.text.iter().all(u8::is_ascii_digit));
    match Tokens(numbers).take(2).count() {
        0 => false,
        1 => is_numeric && (comment.is_empty() || comment.chars().any(char::is_alphabetic)),
        _ => is_numeric,
    }
}

/// Whether the line is a comment that holds a line of a duel.
pub(super) fn is_commented_out(line: Line) -> bool {
    let inner = line.rest(blank::trim_start(line.text.trim_start_with(|mark| "#/".contains(mark))));
    without_comment(line).text.is_empty() && is_numbers(inner) && Tokens(without_comment(inner)).count() > 1
}

/// Whether the line is a title. One that starts with a word is, however large its number, as in `Case 1000`.
pub(super) fn is_title(line: Line) -> bool {
    let starts_with_word = line.text.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
    line.is_title(if starts_with_word {
        &const { Symbols::of(b"") }
    } else {
        &const { Symbols::of(b"0123456789") }
    })
}

pub(super) fn preamble(line: Line) -> Option<Preamble> {
    // This also refuses a comment that is not text.
    match content(line.text).next() {
        Some(line) => is_title(line.ok()?).then_some(Preamble::TITLE),
        None => Some(Preamble::default()),
    }
}

/// Whether the line can be skipped below a whole duel: it is no command, no duel's start and no grid's row.
pub(super) fn is_note(line: Line) -> bool {
    !line.text[0].is_ascii_digit()
        && numbers_in(line) <= 1
        && !line.text.iter().any(|&byte| b"@|$".contains(&byte) || byte.is_ascii_control() && byte != b'\t')
}

pub(super) fn numbers_in(line: Line) -> usize {
    line.text.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty()).count()
}

/// Where the next duel starts in the text below a whole one. Notes stay with the duel above, but titles do not.
pub(super) fn next_duel(below: &[u8]) -> Option<usize> {
    let (mut start, mut has_title) = (0, false);
    for line in content(below) {
        let line = line.ok()?;
        if !is_note(line) {
            // Anything else is a line too many, and so a fault of the duel above.
            return (has_title || is_title(line) || Tokens(line).count() == 3).then_some(start);
        }
        has_title = is_title(line);
        if !has_title {
            start = after_line(line, below)?;
        }
    }
    None
}

/// Whether a later line than the first looks like a header: three numbers, and below them a row as long as the first
/// of those says. A row of a board of side 3 is none, as it has three numbers above it too.
pub(super) fn has_second_header(text: &[u8]) -> bool {
    let (mut above, mut side) = (3, None);
    content(text).flatten().filter(|&line| !is_note(line)).any(|line| {
        let count = Tokens(line).count();
        let first = || Tokens(line).next()?.text.to_str().ok()?.parse().ok();
        let header = if count == 3 && above != 3 { first() } else { None };
        let is_first_row = side == Some(count);
        (above, side) = (count, header);
        is_first_row
    })
}

/// Where the line below this one starts.
pub(super) fn after_line(line: Line, text: &[u8]) -> Option<usize> {
    Some(line.end() + text[line.end()..].find_byte(b'\n')? + 1)
}

/// The parts of a line between blanks and commas.
pub(super) struct Tokens<'a>(pub(super) Line<'a>);

impl<'a> Iterator for Tokens<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let after_separator = |text: &'a [u8]| text.strip_prefix(b",").or_else(|| blank::strip_one(text));
        let mut text = self.0.text;
        while let Some(rest) = after_separator(text) {
            text = rest;
        }
        let len = (0..text.len()).take_while(|&at| after_separator(&text[at..]).is_none()).count();
        let token = Line { text: &text[..len], ..self.0.rest(text) };
        self.0 = self.0.rest(&text[len..]);
        (len > 0).then_some(token)
    }
}
