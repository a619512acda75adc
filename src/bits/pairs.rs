//! Lines of two planes, kept side by side as pairs of words. A vector holds four.

use fearless_simd::{mask64x8, prelude::*, u64x2, u64x8};

use super::low_bits;

/// The same 64 cells in two planes.
pub(crate) type WordPair = [u64; 2];

#[inline(always)]
pub(crate) fn join<S: Simd>(simd: S, [a, b, c, d]: [WordPair; 4]) -> u64x8<S> {
    let low = u64x2::load_array(simd, a).combine(u64x2::load_array(simd, b));
    low.combine(u64x2::load_array(simd, c).combine(u64x2::load_array(simd, d)))
}

#[inline(always)]
fn split<S: Simd>(pairs: u64x8<S>) -> [WordPair; 4] {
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

/// Transposes up to 64×64 cells: bit `c` of row `r` becomes bit `r` of column `c`, in both planes.
/// It may ask for rows from `height` to the next multiple of [`HALF_BLOCK`], and those may hold anything.
///
/// Each of six rounds swaps the off-diagonal quarters of all squares of one size, and their order does not matter.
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
    height: usize,
    row: impl Fn(usize) -> WordPair,
    mut column: impl FnMut(usize, WordPair),
) {
    let upper = transpose_squares(simd, low_bits(height) as u32, &row, 0);
    let lower = match height > HALF_BLOCK {
        true => transpose_squares(simd, (low_bits(height) >> HALF_BLOCK) as u32, &row, HALF_BLOCK),
        false => [u64x8::splat(simd, 0); VECTORS],
    };
    for index in 0..VECTORS {
        let (left, right) = swap_quarters::<S, HALF_BLOCK>(upper[index], lower[index]);
        for (col, columns) in [(4 * index, left), (4 * index + HALF_BLOCK, right)] {
            let [a, b, c, d] = split(columns);
            column(col, a);
            column(col + 1, b);
            column(col + 2, c);
            column(col + 3, d);
        }
    }
}

pub(crate) const HALF_BLOCK: usize = 32;

/// This many vectors hold half a block. Each has four lines in a row, so that lines side by side are one load or store.
const VECTORS: usize = HALF_BLOCK / 4;

/// Transposes the two squares that the `kept` ones of 32 rows make, each in its place.
#[inline(always)]
fn transpose_squares<S: Simd>(
    simd: S,
    kept: u32,
    row: &impl Fn(usize) -> WordPair,
    top: usize,
) -> [u64x8<S>; VECTORS] {
    let mut lines = [u64x8::splat(simd, 0); VECTORS];
    for (index, lines) in lines.iter_mut().enumerate() {
        let first = top + 4 * index;
        let rows = join(simd, [row(first), row(first + 1), row(first + 2), row(first + 3)]);
        *lines = round_within::<S, 1>(round_within::<S, 2>(rows));
    }
    round::<S, 16>(&mut lines);
    round::<S, 8>(&mut lines);
    round::<S, 4>(&mut lines);
    for lines in &mut lines {
        *lines &= u64::from(kept) << HALF_BLOCK | u64::from(kept);
    }
    lines
}

/// Does the round for the squares of side 2 or 4, whose lines are in one vector.
#[inline(always)]
fn round_within<S: Simd, const HALF: usize>(lines: u64x8<S>) -> u64x8<S> {
    let (simd, (low, high)) = (lines.simd, lines.split());
    let (partners, upper_lanes) = match HALF {
        1 => (low.slide::<2>(low).combine(high.slide::<2>(high)), 0b0011_0011),
        _ => (high.combine(low), 0b0000_1111),
    };
    let (is_upper, left) =
        (mask64x8::from_bitmask(simd, upper_lanes), u64x8::splat(simd, const { left_halves(HALF) }));
    let staying = is_upper.select(left, !left);
    lines & staying | is_upper.select(partners << HALF as u32, partners >> HALF as u32) & !staying
}

/// Does the round for the squares of side `2 * HALF`, which is 8 or more.
#[inline(always)]
fn round<S: Simd, const HALF: usize>(lines: &mut [u64x8<S>; VECTORS]) {
    let apart = HALF / 4;
    for index in 0..VECTORS / 2 {
        let upper = index / apart * 2 * apart + index % apart;
        (lines[upper], lines[upper + apart]) = swap_quarters::<S, HALF>(lines[upper], lines[upper + apart]);
    }
}

/// The bits of a word that lie in the left half of a square of side `2 * half`.
const fn left_halves(half: usize) -> u64 {
    u64::MAX / ((1 << half) + 1)
}

#[inline(always)]
fn swap_quarters<S: Simd, const HALF: usize>(upper: u64x8<S>, lower: u64x8<S>) -> (u64x8<S>, u64x8<S>) {
    let left_halves = const { left_halves(HALF) };
    (
        upper & left_halves | lower << HALF as u32 & !left_halves,
        upper >> HALF as u32 & left_halves | lower & !left_halves,
    )
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::bits::SimdLevel;

    fn transposed<S: Simd>(simd: S, height: usize, rows: &[WordPair; 64]) -> [WordPair; 64] {
        let mut columns = [[0; 2]; 64];
        transpose(simd, height, |row| rows[row], |col, pair| columns[col] = pair);
        columns
    }

    #[test]
    fn every_bit_lands_across_the_diagonal() {
        for level in SimdLevel::available() {
            for (plane, row, col) in (0..2 * 64 * 64).map(|bit| (bit % 2, bit / 2 % 64, bit / 128)) {
                let (mut rows, mut expected) = ([[0; 2]; 64], [[0; 2]; 64]);
                (rows[row][plane], expected[col][plane]) = (1 << col, 1 << row);
                let height = (row + 1 + col % 3).min(64);
                rows[height..].fill([u64::MAX; 2]);
                assert_eq!(
                    dispatch!(level.level, simd => transposed(simd, height, &rows)),
                    expected,
                    "{level}"
                );
            }
        }
    }
}
