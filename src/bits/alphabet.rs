//! Checks and classes 64 cells at once, with one table lookup.

use fearless_simd::{prelude::*, u8x16, u8x64};

use super::equal;

/// A grid's symbols, which must differ in their low four bits.
///
/// Those bits pick an entry, which is its symbol XOR the symbol's class. XORed with the byte, that leaves the class
/// for the symbol itself, and at least [`Self::INVALID`] for any other byte.
///
/// ```text
/// byte    '+' 0010_1011    ';' 0011_1011    ',' 0010_1100
/// entry       0010_1001        0010_1001        0000_0011    no symbol ends in 1100
/// XOR         0000_0010        0001_0010        0010_1111
///             FIRST            invalid          invalid
/// ```
pub(crate) struct Alphabet {
    table: [u8; 16],
    pub(super) has_mark: bool,
}

impl Alphabet {
    /// These are the bits of a class: the two planes, and a mark for a symbol that the caller must find.
    /// The lowest bit stays free, because LLVM may test that one a byte at a time on AVX2.
    pub(crate) const FIRST: u8 = 2;
    pub(crate) const SECOND: u8 = 4;
    pub(crate) const MARKED: u8 = 8;
    /// The least class of a byte that is no symbol. It is greater than any union of valid classes.
    const INVALID: u8 = 15;

    pub(crate) const fn new(mut classes: &[(u8, u8)]) -> Self {
        let (mut table, mut nibble, mut has_mark) = ([0; 16], 0, false);
        while nibble < 16 {
            table[nibble] = nibble as u8 ^ Self::INVALID;
            nibble += 1;
        }
        while let [(symbol, class), rest @ ..] = classes {
            assert!(*symbol > b' ', "a row ends at the first byte that is a space or less");
            table[*symbol as usize % 16] = *symbol ^ *class;
            has_mark |= *class & Self::MARKED != 0;
            classes = rest;
        }
        Self { table, has_mark }
    }

    #[inline(always)]
    pub(super) fn classes<S: Simd>(&self, bytes: u8x64<S>) -> Classes<S> {
        let table = u8x64::block_splat(u8x16::load_array(bytes.simd, self.table));
        Classes(table.swizzle_dyn_within_blocks(bytes & 15) ^ bytes)
    }
}

/// The classes of 64 bytes, or the union of several such.
#[derive(Clone, Copy)]
pub(crate) struct Classes<S: Simd>(pub(super) u8x64<S>);

impl<S: Simd> Classes<S> {
    #[inline(always)]
    pub(crate) fn none(simd: S) -> Self {
        Self(u8x64::splat(simd, 0))
    }

    /// Whether all the bytes are cells, and none of them is marked.
    #[inline(always)]
    pub(crate) fn is_plain(self) -> bool {
        !self.0.simd_ge(Alphabet::MARKED).any_true()
    }

    #[inline(always)]
    pub(crate) fn has_invalid_byte(self) -> bool {
        self.0.simd_ge(Alphabet::INVALID).any_true()
    }

    #[inline(always)]
    pub(super) fn cells(self) -> u64 {
        self.0.simd_lt(Alphabet::INVALID).to_bitmask()
    }

    #[inline(always)]
    pub(super) fn planes(self) -> [u64; 2] {
        [self.with(Alphabet::FIRST), self.with(Alphabet::SECOND)]
    }

    #[inline(always)]
    pub(super) fn with(self, bit: u8) -> u64 {
        equal(self.0 & bit, bit)
    }
}
