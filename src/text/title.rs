//! Tells a title from a row of cells.

use bstr::ByteSlice;

use super::{Line, blank};

/// The kind of each byte, for one puzzle's cell symbols.
pub(crate) struct Symbols([u64; 256]);

// Each kind is a 1 in a byte of its own, so the sum over a line counts them all at once.
const LETTER: u64 = 1;
const CELL: u64 = 1 << 8;
const BLANK: u64 = 1 << 16;
const CONTROL: u64 = 1 << 24;
const NOT_ASCII: u64 = 1 << 32;

impl Symbols {
    pub(crate) const fn of(mut symbols: &[u8]) -> Self {
        let (mut table, mut index) = ([0; 256], 0);
        while index < table.len() {
            table[index] = match index as u8 {
                b'a'..=b'z' | b'A'..=b'Z' => LETTER,
                b' ' | b'\t' => BLANK,
                ..b' ' | 0x7f => CONTROL,
                0x80.. => NOT_ASCII,
                _ => 0,
            };
            index += 1;
        }
        while let [symbol, rest @ ..] = symbols {
            (table[*symbol as usize], symbols) = (CELL, rest);
        }
        Self(table)
    }

    #[inline]
    pub(crate) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)] == CELL
    }

    /// Counts the text's letters, cells, blanks, controls and bytes outside ASCII.
    #[inline]
    fn count_kinds(&self, text: &[u8]) -> [usize; 5] {
        let mut counts = [0; 5];
        for part in text.chunks(u8::MAX.into()) {
            let sum: u64 = part.iter().map(|&byte| self.0[usize::from(byte)]).sum();
            counts.iter_mut().zip(sum.to_le_bytes()).for_each(|(count, more)| *count += usize::from(more));
        }
        counts
    }
}

/// A line above a case that the tolerant parser steps over.
#[derive(Clone, Copy, Default)]
pub struct Preamble {
    pub(crate) has_title: bool,
    /// Bit `w` is set if the line might hold a row of a grid that is `w` wide. The last bit stands for the rest.
    possible_row_widths: u64,
}

impl Preamble {
    /// A title that can be no part of the case.
    pub(crate) const TITLE: Self = Self { has_title: true, possible_row_widths: 0 };

    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            has_title: self.has_title | other.has_title,
            possible_row_widths: self.possible_row_widths | other.possible_row_widths,
        }
    }

    /// Whether the preamble may be skipped above a grid of this width, without a closer look.
    pub(crate) fn is_harmless(self, width: usize) -> bool {
        self.possible_row_widths & width_bit(width) == 0
    }
}

fn width_bit(width: usize) -> u64 {
    1 << width.min(63)
}

impl<'a> Line<'a> {
    pub(crate) fn is_title(self, symbols: &Symbols) -> bool {
        self.as_title(symbols).is_some()
    }

    /// Describes the line if it is a title, which does not start with a digit, and has more letters than cell
    /// `symbols`.
    #[inline]
    pub(crate) fn as_title(self, symbols: &Symbols) -> Option<Preamble> {
        // Most lines are rows, and this finds that out a vector at a time.
        let has_no_letter =
            || !self.text.iter().fold(false, |may, &byte| may | (byte >= b'A' && byte != b'|'));
        if !self.text.first()?.is_ascii_alphabetic() && (self.text[0].is_ascii_digit() || has_no_letter()) {
            return None;
        }
        let [mut letters, cells, blanks, controls, not_ascii] = symbols.count_kinds(self.text);
        let mut width = self.text.len() - blanks;
        // Only one word, or single characters with a blank between each two, can be shaped like a row.
        let mut may_be_row = blanks == 0 || width <= blanks + 1;
        if not_ascii > 0 {
            letters = self.text.chars().filter(|c| c.is_alphabetic()).count();
            may_be_row = self.is_shaped_like_a_row(symbols);
            width = if may_be_row { self.width() } else { 0 };
        }
        let up_to_cells = (width_bit(cells) - 1) | width_bit(cells);
        let possible_row_widths = up_to_cells & !0b11 | if may_be_row { width_bit(width) } else { 0 };
        (letters > cells && controls == 0).then_some(Preamble { has_title: true, possible_row_widths })
    }

    /// Whether the line is one word, or single characters with a cell among them.
    #[inline]
    pub(super) fn is_shaped_like_a_row(self, symbols: &Symbols) -> bool {
        let mut words = blank::words(self.text);
        let is_single = |word: &[u8]| word.chars().nth(1).is_none();
        match words.next() {
            Some(word) if word.len() == self.text.len() => true,
            word => {
                word.is_some_and(is_single)
                    && words.all(is_single)
                    && self.text.iter().any(|&byte| symbols.has(byte))
            }
        }
    }

    /// How many characters of the line are not blanks.
    pub(super) fn width(self) -> usize {
        blank::words(self.text).map(|word| word.chars().count()).sum()
    }

    /// The runs of exactly `width` cells among a title's words, with or without blanks between the cells.
    /// The ends of a banner, such as `--- Case one ---`, are none.
    pub(super) fn rows_among_words(self, symbols: &Symbols, width: usize) -> Vec<Line<'a>> {
        let inner = self.without_banner(symbols);
        let mut rows = Vec::new();
        for with_blanks in [false, true] {
            let mut rest = inner.text;
            while let Some(start) = rest.iter().position(|&byte| symbols.has(byte)) {
                let run = inner.rest(&rest[start..]);
                let mut cells = 0;
                rest = run.text;
                while let [byte, after @ ..] = if with_blanks { blank::trim_start(rest) } else { rest }
                    && symbols.has(*byte)
                {
                    (cells, rest) = (cells + 1, after);
                }
                let text = &run.text[..run.text.len() - rest.len()];
                if cells == width && width > 1 && with_blanks == (text.len() > width) {
                    rows.push(Line { text, ..run });
                }
            }
        }
        rows.sort_by_key(|row| row.at);
        rows
    }

    fn without_banner(self, symbols: &Symbols) -> Self {
        let Some(&symbol) = self.text.first().filter(|&&first| symbols.has(first)) else { return self };
        let head = self.text.iter().take_while(|&&byte| byte == symbol).count();
        let tail = self.text[head..].iter().rev().take_while(|&&byte| byte == symbol).count();
        let inner = &self.text[head..self.text.len() - tail];
        let stands_apart = [inner.first(), inner.last()].iter().flatten().all(|&&byte| !symbols.has(byte));
        if head.min(tail) > 1 && stands_apart { Self { at: self.at + head, text: inner } } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_found_among_words() {
        for (title, expected) in [
            ("Case 1: ..+", &["..+"][..]),
            ("Sample #1: . . +", &[". . +"]),
            ("+.. // the robot, and +++", &["+..", "+++"]),
            ("### Case number one ###", &[]),
            ("### Case number twelve: .+. ###", &[".+."]),
            ("Too wide: .... and too short: ..", &[]),
        ] {
            let (line, symbols) = (Line { at: 0, text: title.as_bytes() }, &Symbols::of(b".@+#*"));
            let rows = line.rows_among_words(symbols, 3);
            assert_eq!(Vec::from_iter(rows.iter().map(|row| row.text.as_bstr())), expected, "{title}");
            assert!(rows.is_empty() || !line.as_title(symbols).unwrap().is_harmless(3));
        }
    }
}
