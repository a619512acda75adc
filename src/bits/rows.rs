//! Checks and packs the rows of a clean grid: all as wide as the first, each with a line end.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::{Alphabet, Classes, after_line_end, ends_grid, load, low_bits, read_ahead};

pub(crate) struct CleanRows<'a, S: Simd> {
    simd: S,
    alphabet: &'a Alphabet,
    /// Which bytes of a row's last word belong to the row.
    inside_last: mask8x64<S>,
    /// The text from the next row on.
    pub(crate) rest: &'a [u8],
    pub(crate) width: usize,
}

impl<'a, S: Simd> CleanRows<'a, S> {
    /// Measures the first row, which must have 1 to `max_width` bytes.
    #[inline(always)]
    pub(crate) fn new(simd: S, alphabet: &'a Alphabet, text: &'a [u8], max_width: usize) -> Option<Self> {
        let mut at = 0;
        let width = loop {
            // Every symbol comes after the space, and every byte of a line end does not.
            let line_ends = load(simd, text, at).simd_le(b' ').to_bitmask();
            if line_ends != 0 {
                break at + line_ends.trailing_zeros() as usize;
            }
            at += 64;
            if at > max_width.min(text.len()) {
                return None;
            }
        };
        if !(1..=max_width).contains(&width) {
            return None;
        }
        let inside_last = mask8x64::from_bitmask(simd, low_bits((width - 1) % 64 + 1));
        Some(Self { simd, alphabet, inside_last, rest: text, width })
    }

    /// How many words a row of bits takes.
    #[inline(always)]
    pub(crate) fn words(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline(always)]
    pub(crate) fn finished(&self) -> bool {
        ends_grid(self.rest)
    }

    /// Hands each word of the next row to `store`, as two planes, and adds its cells to `seen`.
    /// Returns `None` if the row does not end where it should. A row that is too short shows as an invalid byte.
    ///
    /// `words` is [`Self::words`], given again so that a caller can make it a constant.
    #[inline(always)]
    pub(crate) fn pack(
        &mut self,
        words: usize,
        seen: &mut Classes<S>,
        mut store: impl FnMut(usize, [u64; 2]),
    ) -> Option<()> {
        let (simd, row, last) = (self.simd, self.rest, words - 1);
        self.rest = after_line_end(row.get(self.width..)?)?;
        for (word, bytes) in row[..last * 64].as_chunks().0.iter().enumerate() {
            read_ahead(row, word * 64);
            let classes = self.alphabet.classes(u8x64::load_array_ref(simd, bytes));
            seen.0 |= classes.0;
            store(word, classes.planes());
        }
        let classes = self.alphabet.classes(load(simd, row, last * 64));
        let classes = Classes(self.inside_last.select(classes.0, Classes::none(simd).0));
        seen.0 |= classes.0;
        store(last, classes.planes());
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::SimdLevel;

    const CLASSES: [(u8, u8); 4] = [
        (b'*', 0),
        (b'+', Alphabet::FIRST),
        (b'#', Alphabet::SECOND),
        (b'@', Alphabet::FIRST | Alphabet::SECOND | Alphabet::MARKED),
    ];

    /// Returns the planes of a row that holds `byte` and whether it is marked, or `None` if the row is refused.
    fn packed<S: Simd>(simd: S, byte: u8) -> Option<([u64; 2], bool)> {
        let text = [b'*', b'*', b'\n', b'*', byte, b'\n'];
        let alphabet = Alphabet::new(&CLASSES);
        let mut rows = CleanRows::new(simd, &alphabet, &text, 2).unwrap();
        let (mut seen, mut last) = (Classes::none(simd), [0; 2]);
        while !rows.finished() {
            rows.pack(1, &mut seen, |_, planes| last = planes).unwrap();
        }
        assert!(!(seen.is_plain() && seen.has_invalid_byte()));
        (!seen.has_invalid_byte()).then_some((last, !seen.is_plain()))
    }

    #[test]
    fn every_byte_has_its_class_or_is_invalid() {
        for level in SimdLevel::available() {
            for byte in 0..=u8::MAX {
                let expected = CLASSES.iter().find(|(symbol, _)| *symbol == byte).map(|(_, class)| {
                    let planes =
                        [Alphabet::FIRST, Alphabet::SECOND].map(|bit| u64::from(class & bit != 0) << 1);
                    (planes, class & Alphabet::MARKED != 0)
                });
                let got = fearless_simd::dispatch!(level.level, simd => packed(simd, byte));
                assert_eq!(got, expected, "{level}, byte {byte}");
            }
        }
    }
}
