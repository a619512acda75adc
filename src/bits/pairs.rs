//! Lines of two planes, kept side by side as pairs of words. A vector holds four.

use fearless_simd::{mask64x8, prelude::*, u8x64, u64x2, u64x8};

/// The same 64 cells in two planes.
pub(crate) type Pair = [u64; 2];

#[inline(always)]
pub(crate) fn join<S: Simd>(simd: S, [a, b, c, d]: [Pair; 4]) -> u64x8<S> {
    let low = u64x2::load_array(simd, a).combine(u64x2::load_array(simd, b));
    low.combine(u64x2::load_array(simd, c).combine(u64x2::load_array(simd, d)))
}

#[inline(always)]
pub(crate) fn part<S: Simd>(pairs: u64x8<S>) -> [Pair; 4] {
    let (low, high) = pairs.split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
}

/// The two planes of eight pairs, which `even` and `odd` give in turn.
#[inline(always)]
pub(crate) fn planes<S: Simd>(even: u64x8<S>, odd: u64x8<S>) -> [u64x8<S>; 2] {
    let is_even = mask64x8::from_bitmask(even.simd, 0b0101_0101);
    [
        is_even.select(even, odd.slide_within_blocks::<1>(odd)),
        is_even.select(even.slide_within_blocks::<1>(even), odd),
    ]
}

/// Turns 64×64 cells about their diagonal: bit `c` of row `r` becomes bit `r` of column `c`, in both planes.
/// Of the rows, only the `kept` ones count, and the others may hold anything.
///
/// Each round swaps the off-diagonal quarters of all squares of one size. A vector holds rows that are 16 apart, so
/// that one shuffle does the two largest rounds, and the other four pair whole vectors.
///
/// ```text
/// a b c d      a b i j      a e i m
/// e f g h  ->  e f m n  ->  b f j n
/// i j k l      c d k l      c g k o
/// m n o p      g h o p      d h l p
/// ```
#[inline(always)]
pub(crate) fn transpose<S: Simd>(
    simd: S,
    kept: u64,
    row: impl Fn(usize) -> Pair,
    mut column: impl FnMut(usize, Pair),
) {
    let mut lines = [u64x8::splat(simd, 0); APART];
    for (first, lines) in lines.iter_mut().enumerate() {
        let rows =
            join(simd, [row(first), row(first + APART), row(first + 2 * APART), row(first + 3 * APART)]);
        *lines = rows.swizzle_dyn(u8x64::load_array(simd, QUARTERS_SWAPPED));
    }
    swap_quarters::<S, 8>(&mut lines);
    swap_quarters::<S, 4>(&mut lines);
    swap_quarters::<S, 2>(&mut lines);
    swap_quarters::<S, 1>(&mut lines);
    for (first, &lines) in lines.iter().enumerate() {
        let [a, b, c, d] = part(lines & kept);
        column(first, a);
        column(first + APART, b);
        column(first + 2 * APART, c);
        column(first + 3 * APART, d);
    }
}

const APART: usize = 16;

/// Quarter `q` of a plane's word in pair `p` comes from quarter `p` in pair `q`.
const QUARTERS_SWAPPED: [u8; 64] = {
    let (mut sources, mut byte) = ([0; 64], 0);
    while byte < 64 {
        let (pair, plane, quarter, half) = (byte / 16, byte / 8 % 2, byte / 2 % 4, byte % 2);
        sources[byte] = (quarter * 16 + plane * 8 + pair * 2 + half) as u8;
        byte += 1;
    }
    sources
};

/// The round for squares of side `2 * HALF`.
#[inline(always)]
fn swap_quarters<S: Simd, const HALF: usize>(lines: &mut [u64x8<S>; APART]) {
    let left_halves = u64::MAX / ((1 << HALF) + 1);
    for index in 0..APART / 2 {
        let upper = index / HALF * 2 * HALF + index % HALF;
        let (above, below) = (lines[upper], lines[upper + HALF]);
        lines[upper] = above & left_halves | below << HALF as u32 & !left_halves;
        lines[upper + HALF] = above >> HALF as u32 & left_halves | below & !left_halves;
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::bits::SimdLevel;

    fn turned<S: Simd>(simd: S, kept: u64, rows: &[Pair; 64]) -> [Pair; 64] {
        let mut columns = [[0; 2]; 64];
        transpose(simd, kept, |row| rows[row], |col, pair| columns[col] = pair);
        columns
    }

    #[test]
    fn every_kept_bit_lands_across_the_diagonal() {
        for level in SimdLevel::available() {
            for (plane, row, col) in (0..2 * 64 * 64).map(|bit| (bit % 2, bit / 2 % 64, bit / 128)) {
                let (mut rows, mut expected) = ([[0; 2]; 64], [[0; 2]; 64]);
                (rows[row][plane], expected[col][plane]) = (1 << col, 1 << row);
                let dropped = (row + 1) % 64;
                rows[dropped] = [u64::MAX; 2];
                assert_eq!(
                    dispatch!(level.level, simd => turned(simd, !(1 << dropped), &rows)),
                    expected,
                    "{level}"
                );
            }
        }
    }
}
