//! Reads clean lines of numbers, as many as fit 64 bytes at a time.
//!
//! Every byte is first made the value of the two digits that end in it. Compressing those at each number's
//! last digit gives its units and tens; the same two bytes earlier gives its hundreds and thousands, and so on.

use fearless_simd::{mask8x64, prelude::*, u8x64, u32x16};

use crate::bits::{equal, load, low_bits, padding};

/// Few enough to stay in the first-level cache.
const BATCH: usize = 1024;

/// 64 bytes hold at most this many numbers.
const PER_WINDOW: usize = 32;

pub(super) struct Numbers {
    batch: [u32; BATCH + PER_WINDOW],
    /// Whether any line end was more than an LF.
    pub(super) met_padding: bool,
}

impl Default for Numbers {
    fn default() -> Self {
        Self { batch: [0; _], met_padding: false }
    }
}

impl Numbers {
    /// Reads a batch of 1 to `most` lines of `K` numbers each. `None` if one is not in the judge's form.
    #[inline(always)]
    pub(super) fn read<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        at: &mut usize,
        most: usize,
    ) -> Option<&[[u32; K]]> {
        let mut lines = 0;
        while lines < most && lines * K <= BATCH {
            let window = Window::new::<K>(load(simd, text, *at), most - lines, &mut self.met_padding)?;
            let [first, second] = window.values()?;
            first.store_slice(&mut self.batch[lines * K..][..16]);
            second.store_slice(&mut self.batch[lines * K + 16..][..16]);
            lines += window.lines;
            *at += window.len;
        }
        Some(&self.batch.as_chunks().0[..lines])
    }
}

/// The whole lines at the start of 64 bytes. The longest valid line is shorter than that.
struct Window<S: Simd> {
    bytes: u8x64<S>,
    digits: u64,
    last_digits: u64,
    lines: usize,
    len: usize,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    fn new<const K: usize>(bytes: u8x64<S>, most: usize, met_padding: &mut bool) -> Option<Self> {
        let mut newlines = equal(bytes, b'\n');
        if newlines.count_ones() as usize > most {
            let positions = compress(u8x64::from_fn(bytes.simd, |lane| lane as u8), newlines);
            newlines &= low_bits(usize::from(positions[most % 64]));
        }
        let (lines, len) = (newlines.count_ones() as usize, 64 - newlines.leading_zeros() as usize);
        let inside = low_bits(len);

        let digits = (bytes - b'0').simd_lt(10).to_bitmask() & inside;
        let separators = digits << 1 & !digits;
        let spaces = equal(bytes, b' ') & separators & digits >> 1;
        let others = inside & !(digits | spaces | newlines);
        if others != 0 {
            // If no digit follows such a byte, its run goes on up to an LF.
            if others & (!padding(bytes) | digits >> 1) != 0 {
                return None;
            }
            *met_padding = true;
        }
        let leading_zeros = equal(bytes, b'0') & !(digits << 1) & digits >> 1;
        let spaces = equal(compress(keep(bytes, spaces), separators), b' ');
        // Each separator that is no space starts a line end. So if there are as many as LFs, no line is blank.
        let clean = (lines > 0)
            & (leading_zeros == 0)
            & (separators.count_ones() as usize == lines * K)
            & (spaces == const { spaces_in_lines_of(K) } & low_bits(lines * K));
        clean.then_some(Self { bytes, digits, last_digits: separators >> 1, lines, len })
    }

    /// `None` if a number is too large for 32 bits to be safe.
    #[inline(always)]
    fn values(&self) -> Option<[u32x16<S>; 2]> {
        let units = keep(self.bytes - b'0', self.digits);
        let tens = units.shift_elements_right::<1>(0);
        let mut pairs = units + tens * 10;
        let mut values = widen(compress(pairs, self.last_digits));

        let mut longer = self.last_digits;
        for place in 1..=5 {
            longer &= self.digits << (2 * place - 1) & self.digits << (2 * place);
            if longer == 0 {
                return Some(values);
            }
            pairs = pairs.shift_elements_right::<2>(0);
            let leading = compress(keep(pairs, longer), self.last_digits);
            if place == 5 || (place == 4 && leading.simd_gt(21).any_true()) {
                break;
            }
            let ([first, second], scale) = (widen(leading), 100u32.pow(place));
            values = [values[0] + first * scale, values[1] + second * scale];
        }
        None
    }
}

/// Which separators are spaces, in lines of `numbers` numbers.
const fn spaces_in_lines_of(numbers: usize) -> u64 {
    let (mut spaces, mut last) = (u64::MAX, numbers - 1);
    while last < 64 {
        spaces ^= 1 << last;
        last += numbers;
    }
    spaces
}

#[inline(always)]
fn compress<S: Simd>(bytes: u8x64<S>, lanes: u64) -> u8x64<S> {
    bytes.compress(mask8x64::from_bitmask(bytes.simd, lanes))
}

#[inline(always)]
fn keep<S: Simd>(bytes: u8x64<S>, lanes: u64) -> u8x64<S> {
    mask8x64::from_bitmask(bytes.simd, lanes).select(bytes, u8x64::splat(bytes.simd, 0))
}

/// The first 32 bytes.
#[inline(always)]
fn widen<S: Simd>(bytes: u8x64<S>) -> [u32x16<S>; 2] {
    bytes.widen().0.widen().into()
}
