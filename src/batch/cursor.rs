//! Walks over the cases of one chunk.

use crate::{
    input::{Chunk, Piece},
    puzzles::Rules,
    text::{MAX_CASE_BYTES, dollar},
};

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    rules: &'static dyn Rules,
    strict: bool,
    starts_input: bool,
    /// Where the next case starts.
    pub(super) at: usize,
    /// Cases that start here or later are another chunk's.
    end: usize,
    /// The input has turned out to hold no `$` line at all.
    pub(super) no_dollars: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(chunk: &'a Chunk, rules: &'static dyn Rules, strict: bool) -> Self {
        let (text, end) = (chunk.text(), chunk.range.end);
        let at = chunk.first_start().unwrap_or(end);
        Self { text, rules, strict, starts_input: chunk.offset == 0, at, end, no_dollars: false }
    }

    /// Lets `read` take the next case straight from the text, and moves on if a clean `$` line follows.
    #[inline]
    pub(super) fn clean<T>(&mut self, read: impl FnOnce(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        if self.at >= self.end || self.no_dollars {
            return None;
        }
        let rest = &self.text[self.at..];
        let (value, len) = read(&rest[..rest.len().min(MAX_CASE_BYTES)])?;
        let is_whole_input = self.starts_input && len == self.text.len();
        self.at += len + if is_whole_input { 0 } else { dollar::next(&rest[len..])?.end };
        Some(value)
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if self.at >= self.end {
            return None;
        }
        let rest = &self.text[self.at..];
        let mut piece =
            if self.no_dollars { Piece { text: rest, closer: &[] } } else { Piece::first_of(rest) };
        if piece.is_past_limit() {
            self.end = self.at;
        } else if piece.closer.is_empty() && !self.strict {
            if self.rules.is_blank(piece.text) {
                self.at = self.text.len();
                return None;
            }
            self.no_dollars |= self.starts_input && self.at == 0;
            if self.no_dollars {
                self.end = self.text.len();
                piece.text = &rest[..self.rules.first_case_len(rest)];
            }
        }
        self.at += piece.len();
        Some(piece)
    }
}
