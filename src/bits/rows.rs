//! Checks and packs the rows of a clean grid: all as wide as the first, each with a line end.

use fearless_simd::{mask8x64, prelude::*, u8x16, u8x64};

use super::{after_line_end, ends_grid, equal, load, low_bits, read_ahead};

/// Classes bytes with one table lookup, by their low four bits, in which the symbols must differ.
///
/// An entry is its symbol XOR the symbol's class. XORed with the byte, that leaves the class for the symbol
/// itself, and at least [`Self::STRANGE`] for any other byte.
pub(crate) struct Alphabet([u8; 16]);

impl Alphabet {
    /// Bits of a class: the two planes, and a mark for a symbol that the caller wants to hear of.
    /// The lowest bit stays free, because LLVM may test that one a byte at a time on AVX2.
    pub(crate) const FIRST: u8 = 2;
    pub(crate) const SECOND: u8 = 4;
    pub(crate) const MARKED: u8 = 8;
    /// More than any union of classes.
    const STRANGE: u8 = 15;

    pub(crate) const fn new(mut classes: &[(u8, u8)]) -> Self {
        let (mut table, mut nibble) = ([0; 16], 0);
        while nibble < 16 {
            table[nibble] = nibble as u8 ^ Self::STRANGE;
            nibble += 1;
        }
        while let [(symbol, class), rest @ ..] = classes {
            table[*symbol as usize % 16] = *symbol ^ *class;
            classes = rest;
        }
        Self(table)
    }
}

pub(crate) struct CleanRows<'a, S: Simd> {
    table: u8x64<S>,
    /// Which bytes of a row's last word belong to the row.
    inside_last: mask8x64<S>,
    /// The text from the next row on.
    pub(crate) rest: &'a [u8],
    pub(crate) width: usize,
}

/// The union of the classes of some cells.
#[derive(Clone, Copy)]
pub(crate) struct Classes<S: Simd>(u8x64<S>);

impl<S: Simd> Classes<S> {
    #[inline(always)]
    pub(crate) fn nothing(simd: S) -> Self {
        Self(u8x64::splat(simd, 0))
    }

    /// Whether all were cells, and none of them marked.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        !self.0.simd_ge(Alphabet::MARKED).any_true()
    }

    #[inline(always)]
    pub(crate) fn has_strange_byte(self) -> bool {
        self.0.simd_ge(Alphabet::STRANGE).any_true()
    }
}

impl<'a, S: Simd> CleanRows<'a, S> {
    /// Measures the first row, which must have 1 to `max_width` bytes.
    #[inline(always)]
    pub(crate) fn new(simd: S, alphabet: &Alphabet, text: &'a [u8], max_width: usize) -> Option<Self> {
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
        let table = u8x64::block_splat(u8x16::load_array(simd, alphabet.0));
        let inside_last = mask8x64::from_bitmask(simd, low_bits((width - 1) % 64 + 1));
        Some(Self { table, inside_last, rest: text, width })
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
    /// `None` if the row does not end where it should; a row that is too short shows as a strange byte.
    ///
    /// `words` is [`Self::words`], given again so that a caller can make it a constant.
    #[inline(always)]
    pub(crate) fn pack(
        &mut self,
        words: usize,
        seen: &mut Classes<S>,
        mut store: impl FnMut(usize, [u64; 2]),
    ) -> Option<()> {
        let (simd, row, last) = (self.table.simd, self.rest, words - 1);
        self.rest = after_line_end(row.get(self.width..)?)?;
        for (word, bytes) in row[..last * 64].as_chunks().0.iter().enumerate() {
            read_ahead(row, word * 64);
            store(word, planes(self.classes(u8x64::load_array_ref(simd, bytes)), seen));
        }
        let classes = self.classes(load(simd, row, last * 64));
        store(last, planes(self.inside_last.select(classes, u8x64::splat(simd, 0)), seen));
        Some(())
    }

    #[inline(always)]
    fn classes(&self, bytes: u8x64<S>) -> u8x64<S> {
        self.table.swizzle_dyn_within_blocks(bytes & 15) ^ bytes
    }
}

#[inline(always)]
fn planes<S: Simd>(classes: u8x64<S>, seen: &mut Classes<S>) -> [u64; 2] {
    seen.0 |= classes;
    [equal(classes & Alphabet::FIRST, Alphabet::FIRST), equal(classes & Alphabet::SECOND, Alphabet::SECOND)]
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

    /// The planes of a row that holds `byte`, and whether it is marked. `None` if it is refused.
    fn packed<S: Simd>(simd: S, byte: u8) -> Option<([u64; 2], bool)> {
        let text = [b'*', b'*', b'\n', b'*', byte, b'\n'];
        let mut rows = CleanRows::new(simd, &Alphabet::new(&CLASSES), &text, 2).unwrap();
        let (mut seen, mut last) = (Classes::nothing(simd), [0; 2]);
        while !rows.finished() {
            rows.pack(1, &mut seen, |_, planes| last = planes).unwrap();
        }
        assert!(!(seen.is_plain() && seen.has_strange_byte()));
        (!seen.has_strange_byte()).then_some((last, !seen.is_plain()))
    }

    #[test]
    fn every_byte_has_its_class_or_is_strange() {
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
