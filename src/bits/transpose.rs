//! Turns a 64×64 block of bits about its diagonal.
//!
//! Six rounds swap the off-diagonal quarters of ever smaller squares. With eight rows in a vector,
//! the first three rounds pair whole vectors and the last three pair lanes.

use fearless_simd::{prelude::*, u8x64, u64x8};

/// Bit `c` of `rows[r]` becomes bit `r` of the result's word `c`.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: &[u64; 64]) -> [u64; 64] {
    let mut bands = [u64x8::splat(simd, 0); 8];
    for (band, rows) in bands.iter_mut().zip(rows.as_chunks().0) {
        *band = u64x8::load_array_ref(simd, rows);
    }
    swap_bands::<S, 32>(&mut bands);
    swap_bands::<S, 16>(&mut bands);
    swap_bands::<S, 8>(&mut bands);

    let mut columns = [0; 64];
    for (band, columns) in bands.into_iter().zip(columns.as_chunks_mut().0) {
        swap_lanes::<S, 1>(swap_lanes::<S, 2>(swap_lanes::<S, 4>(band))).store_array(columns);
    }
    columns
}

/// The columns in the left half of each square of side `2 * half`.
const fn left_halves(half: u32) -> u64 {
    u64::MAX / ((1 << half) + 1)
}

#[inline(always)]
fn swap_bands<S: Simd, const HALF: u32>(bands: &mut [u64x8<S>; 8]) {
    let apart = HALF as usize / 8;
    for upper in 0..8 {
        if upper & apart == 0 {
            let differing = ((bands[upper] >> HALF) ^ bands[upper + apart]) & left_halves(HALF);
            bands[upper] ^= differing << HALF;
            bands[upper + apart] ^= differing;
        }
    }
}

#[inline(always)]
fn swap_lanes<S: Simd, const HALF: u32>(band: u64x8<S>) -> u64x8<S> {
    let (simd, left) = (band.simd, left_halves(HALF));
    let partners = band.swizzle_dyn(u8x64::from_fn(simd, |byte| byte as u8 ^ (8 * HALF as u8)));
    let kept = u64x8::from_fn(simd, |row| if row as u32 & HALF == 0 { left } else { !left });
    let turned = kept.simd_eq(left).select(partners << HALF, partners >> HALF);
    (band & kept) | (turned & !kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::SimdLevel;

    #[test]
    fn every_bit_lands_across_the_diagonal() {
        for level in SimdLevel::available() {
            for (row, col) in (0..64).flat_map(|row| (0..64).map(move |col| (row, col))) {
                let (mut rows, mut expected) = ([0; 64], [0; 64]);
                (rows[row], expected[col]) = (1 << col, 1 << row);
                let turned = fearless_simd::dispatch!(level.level, simd => transpose(simd, &rows));
                assert_eq!(turned, expected, "{level}");
            }
        }
    }
}
