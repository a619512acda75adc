//! Reads clean lines of numbers, as many as fit 64 bytes at a time.
//!
//! Every byte is first made the value of the two digits that end in it. Compressing those at each number's
//! last digit gives its units and tens; the same two bytes earlier gives its hundreds and thousands, and so on.
//!
//! ```text
//! text           1  2  3  ␣  7  ⏎  4  5  ␣  0  ⏎  8     the block ends at its last LF
//! last digits    .  .  1  .  1  .  .  1  .  1  .
//! pairs          1 12 23  .  7  .  4 45  .  0  .        compressed: 23  7 45  0
//! two earlier    .  .  1  .  .  .  .  .  .  .  .        compressed:  1  0  0  0, times 100
//! ```

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32, u32x16};

use crate::{
    bits::{equal, load, low_bits, padding},
    puzzles::knights::duel::MAX_NUMBER,
};

/// How many numbers a batch holds. They are few enough to stay in the first-level cache.
const BATCH_LEN: usize = 1024;

/// 64 bytes hold at most this many numbers.
const MAX_NUMBERS_PER_BLOCK: usize = 32;

/// The largest number has five pairs of digits, and this is the first of them. Up to it, 32 bits cannot overflow.
const TOP_PAIR: u8 = (MAX_NUMBER / 100u32.pow(PAIRS - 1)) as u8;
const PAIRS: u32 = MAX_NUMBER.ilog10() / 2 + 1;

/// A bit that no pair of digits has. With it, one compression gives both the numbers and what follows each.
const BEFORE_SPACE: u8 = 128;

pub(super) struct NumberReader {
    batch: [u32; BATCH_LEN + MAX_NUMBERS_PER_BLOCK],
    /// Whether any line end was more than an LF.
    pub(super) met_padding: bool,
}

impl Default for NumberReader {
    fn default() -> Self {
        Self { batch: [0; _], met_padding: false }
    }
}

impl NumberReader {
    /// Reads a batch of 1 to `max_lines` lines of `K` numbers each. Returns `None` if a line is not in the judge's
    /// form, apart from its padding.
    #[inline(always)]
    pub(super) fn read<S: Simd, const K: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        at: &mut usize,
        max_lines: usize,
    ) -> Option<&[[u32; K]]> {
        let mut lines = 0;
        while lines < max_lines && lines * K <= BATCH_LEN {
            let block =
                NumberBlock::new::<K>(load(simd, text, *at), max_lines - lines, &mut self.met_padding)?;
            let [first, second] = block.values::<K>()?;
            first.store_slice(&mut self.batch[lines * K..][..16]);
            second.store_slice(&mut self.batch[lines * K + 16..][..16]);
            lines += block.lines;
            *at += block.len;
        }
        Some(&self.batch.as_chunks().0[..lines])
    }
}

/// The whole lines at the start of 64 bytes. A valid line is shorter than that, unless it has much padding.
struct NumberBlock<S: Simd> {
    bytes: u8x64<S>,
    digits: u64,
    last_digits: u64,
    /// The single spaces between two numbers.
    spaces: u64,
    lines: usize,
    len: usize,
}

impl<S: Simd> NumberBlock<S> {
    #[inline(always)]
    fn new<const K: usize>(bytes: u8x64<S>, max_lines: usize, met_padding: &mut bool) -> Option<Self> {
        let mut newlines = equal(bytes, b'\n');
        if newlines.count_ones() as usize > max_lines {
            let positions = compress(u8x64::from_fn(bytes.simd, |lane| lane as u8), newlines);
            newlines &= low_bits(usize::from(positions[max_lines % 64]));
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
        let clean = (lines > 0) & (leading_zeros == 0) & (separators.count_ones() as usize == lines * K);
        clean.then_some(Self { bytes, digits, last_digits: separators >> 1, spaces, lines, len })
    }

    /// Returns the numbers, or `None` if a line has not `K` of them, or if one is too large for 32 bits to be safe.
    #[inline(always)]
    fn values<const K: usize>(&self) -> Option<[u32x16<S>; 2]> {
        let units = keep(self.bytes - b'0', self.digits);
        let tens = units.shift_elements_right::<1>(0);
        // No byte overflows, so two can be multiplied as one.
        let mut pairs = units + (tens.bitcast::<u16x32<S>>() * 10).bitcast::<u8x64<S>>();
        let marked = mask8x64::from_bitmask(pairs.simd, self.spaces >> 1).select(pairs | BEFORE_SPACE, pairs);
        let last_pairs = compress(marked, self.last_digits);
        // Each number with no space after it ends a line. So if there are as many as LFs, no line is blank.
        let before_spaces = last_pairs.simd_ge(BEFORE_SPACE).to_bitmask();
        if before_spaces != const { spaces_in_lines_of(K) } & low_bits(self.lines * K) {
            return None;
        }
        let mut values = widen(last_pairs & !BEFORE_SPACE);

        let mut longer = self.last_digits;
        for place in 1..=PAIRS {
            longer &= self.digits << (2 * place - 1) & self.digits << (2 * place);
            if longer == 0 {
                return Some(values);
            }
            pairs = pairs.shift_elements_right::<2>(0);
            let leading = compress(keep(pairs, longer), self.last_digits);
            if place == PAIRS || (place == PAIRS - 1 && leading.simd_gt(TOP_PAIR).any_true()) {
                break;
            }
            let ([first, second], scale) = (widen(leading), 100u32.pow(place));
            values = [values[0] + first * scale, values[1] + second * scale];
        }
        None
    }
}

/// Which numbers have a space after them, in lines of `numbers` numbers.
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

/// Widens the first 32 bytes to 32 bits each.
#[inline(always)]
fn widen<S: Simd>(bytes: u8x64<S>) -> [u32x16<S>; 2] {
    bytes.widen().0.widen().into()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::{collection::vec, prelude::*, sample::select};

    use super::*;
    use crate::{bits::SimdLevel, puzzles::tests::seeded};

    /// The lines of three numbers, and their length.
    fn read_all<S: Simd>(simd: S, text: &str, count: usize) -> Option<(Vec<[u32; 3]>, usize)> {
        let (mut numbers, mut lines, mut at) = (NumberReader::default(), Vec::new(), 0);
        while lines.len() < count {
            lines.extend(numbers.read::<S, 3>(simd, text.as_bytes(), &mut at, count - lines.len())?);
        }
        Some((lines, at))
    }

    fn assert_read(text: &str, count: usize, expected: Option<(Vec<[u32; 3]>, usize)>) {
        for level in SimdLevel::available() {
            assert_eq!(
                dispatch!(level.level, simd => read_all(simd, text, count)),
                expected,
                "{level}, {text:?}"
            );
        }
    }

    fn number() -> impl Strategy<Value = u32> {
        (0..=MAX_NUMBER, 0..10u32).prop_map(|(number, dropped)| number / 10u32.pow(dropped))
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn lines_are_read_as_the_standard_library_parses_them(
            lines in vec(([number(), number(), number()], select(&["\n", "\n", "\r\n", " \t \n"][..])), 1..800),
        ) {
            let text: String = lines.iter().map(|([a, b, c], end)| format!("{a} {b} {c}{end}")).collect();
            let parsed: Vec<u32> = text.split_whitespace().map(|number| number.parse().unwrap()).collect();
            let expected = Some((parsed.as_chunks().0.to_vec(), text.len()));
            assert_read(&format!("{text}1 2 3\n"), lines.len(), expected);
        }
    }

    #[test]
    fn other_spellings_are_passed_on() {
        let lines = [
            "1 2",
            "1 2 3 4",
            " 1 2 3",
            "1  2 3",
            "1\t2 3",
            "1 2\r3",
            "1,2 3",
            "1 02 3",
            "1 -2 3",
            "1 2 3x",
            "",
            " ",
            "1 2 2200000000",
            "1 2 10000000000",
        ];
        for line in lines {
            assert_read(&format!("4 5 6\n{line}\n7 8 9\n"), 3, None);
        }
        assert_read("1 2 3", 1, None);
    }
}
