//! A cursor over the rows of a clean grid: all as wide as the first, each ending in LF or CRLF.

use fearless_simd::{prelude::*, u8x64};

use super::{equal, load, low_bits};

/// The cursor checks the grid's shape. Its caller checks the cells, and so also finds a row that is too short.
pub(crate) struct CleanRows<'a, S> {
    simd: S,
    text: &'a [u8],
    at: usize,
    pub(crate) width: usize,
}

impl<'a, S: Simd> CleanRows<'a, S> {
    /// Measures the first row, which must have 1 to `max_width` bytes.
    #[inline(always)]
    pub(crate) fn new(simd: S, text: &'a [u8], max_width: usize) -> Option<Self> {
        let mut at = 0;
        let width = loop {
            let bytes = load(simd, text, at);
            let line_ends = equal(bytes, b'\n') | equal(bytes, b'\r');
            if line_ends != 0 {
                break at + line_ends.trailing_zeros() as usize;
            }
            at += 64;
            if at > max_width.min(text.len()) {
                return None;
            }
        };
        (1..=max_width).contains(&width).then_some(Self { simd, text, at: 0, width })
    }

    /// How many words a row of bits takes.
    #[inline(always)]
    pub(crate) fn words(&self) -> usize {
        self.width.div_ceil(64)
    }

    /// Whether the grid is over: the text has ended, or a line starts with `$`.
    #[inline(always)]
    pub(crate) fn finished(&self) -> bool {
        self.text.get(self.at).is_none_or(|&byte| byte == b'$')
    }

    /// The bytes of one word of the current row, and which of them lie inside the row.
    #[inline(always)]
    pub(crate) fn word(&self, word: usize) -> (u8x64<S>, u64) {
        (load(self.simd, self.text, self.at + word * 64), low_bits(self.width - word * 64))
    }

    /// Steps to the next row, if the current one ends where it should.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Option<()> {
        let end = self.at + self.width;
        self.at = match *self.text.get(end)? {
            b'\n' => end + 1,
            b'\r' if self.text.get(end + 1) == Some(&b'\n') => end + 2,
            _ => return None,
        };
        Some(())
    }

    /// How many bytes the rows so far took.
    #[inline(always)]
    pub(crate) fn position(&self) -> usize {
        self.at
    }
}
