//! A small grid is packed as one string of bits, line ends and all, so that a vector of text holds several rows.
//!
//! Eight rows of `stride` bits are `stride` whole bytes. So a band starts at a byte of the string, and the same
//! shuffle and shift put its rows into lanes, band after band.

use fearless_simd::{prelude::*, u8x64, u64x8};

use crate::{
    bits::{ends_grid, equal, load, low_bits, padding},
    puzzles::{
        Size,
        fenceposts::{DASH, PIPE, RUBBLE},
    },
};

/// A row must fit a word even if it starts at the last bit of a byte.
const MAX_WIDTH: usize = 56;

/// A row and its line end.
const MAX_STRIDE: usize = 63;

/// How many words of text a small grid may take.
const WORDS: usize = 128;

/// A band is loaded as a whole vector, which reaches past the last word.
type Plane = [[u8; 8]; WORDS + 8];

pub(super) struct Packed {
    pipes: Plane,
    dashes: Plane,
}

pub(super) struct Bands<'a, S: Simd> {
    grid: &'a Packed,
    stride: usize,
    /// For each lane: the bytes that hold its row, where in the first the row starts, and the row's columns.
    bytes: u8x64<S>,
    shifts: u64x8<S>,
    columns: u64,
    pub(super) size: Size,
    /// Of the text.
    pub(super) len: usize,
}

impl Packed {
    pub(super) fn new() -> Self {
        Self { pipes: [[0; 8]; _], dashes: [[0; 8]; _] }
    }

    /// `None` if the grid is not small, not clean, or has line ends of several lengths.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(&mut self, simd: S, text: &[u8]) -> Option<Bands<'_, S>> {
        let first = load(simd, text, 0);
        let width = first.simd_le(b' ').to_bitmask().trailing_zeros() as usize;
        let stride = equal(first, b'\n').trailing_zeros() as usize + 1;
        if !(1..=MAX_WIDTH).contains(&width) || stride > MAX_STRIDE {
            return None;
        }
        let packed = match stride > width + 1 {
            true => self.pack_rows::<S, true>(simd, text, width, stride)?,
            false => self.pack_rows::<S, false>(simd, text, width, stride)?,
        };
        let (rows, len) = ((packed as u32 / stride as u32) as usize, packed);
        if !text[..len].ends_with(b"\n") || !ends_grid(&text[len..]) {
            return None;
        }
        let size = Size { rows, cols: width };
        let starts = u64x8::from_fn(simd, |row| row as u64) * stride as u64;
        let bytes = ((starts >> 3) * 0x0101_0101_0101_0101 + 0x0706_0504_0302_0100).bitcast();
        Some(Bands { grid: self, stride, bytes, shifts: starts & 7, columns: low_bits(width), size, len })
    }

    /// Packs up to the first byte that does not belong where it stands, and returns its position.
    #[inline(always)]
    fn pack_rows<S: Simd, const PADDED: bool>(
        &mut self,
        simd: S,
        text: &[u8],
        width: usize,
        stride: usize,
    ) -> Option<usize> {
        let (comb, slip) = COMBS[stride];
        let next = |places: u64| places >> slip | places << (stride as u32 - slip);
        let mut feeds = comb << (stride - 1);
        let mut pads = if PADDED { feeds.wrapping_sub(comb << width) } else { 0 };
        for word in 0..WORDS {
            let bytes = load(simd, text, word * 64);
            let (pipes, dashes) = (equal(bytes, PIPE), equal(bytes, DASH));
            let in_place = (pipes | dashes | equal(bytes, RUBBLE)) & !(feeds | pads)
                | equal(bytes, b'\n') & feeds
                | padding(bytes) & pads;
            if in_place != u64::MAX {
                let kept = in_place.trailing_ones() as usize;
                for (plane, bits) in [(&mut self.pipes, pipes), (&mut self.dashes, dashes)] {
                    plane[word] = (bits & low_bits(kept)).to_le_bytes();
                    plane[word + 1..][..8].fill([0; 8]);
                }
                return Some(word * 64 + kept);
            }
            (self.pipes[word], self.dashes[word]) = (pipes.to_le_bytes(), dashes.to_le_bytes());
            (feeds, pads) = (next(feeds), next(pads));
        }
        None
    }
}

/// For each stride: a word with every such bit set, and by how much that pattern slips from word to word.
const COMBS: [(u64, u32); MAX_STRIDE + 1] = {
    let (mut combs, mut stride) = ([(0, 0); _], 1);
    while stride < combs.len() {
        let mut bit = 0;
        while bit < 64 {
            combs[stride].0 |= 1 << bit;
            bit += stride;
        }
        combs[stride].1 = 64 % stride as u32;
        stride += 1;
    }
    combs
};

impl<S: Simd> Bands<'_, S> {
    /// The pipes and the dashes of a band. Rows past the last are rubble.
    #[inline(always)]
    pub(super) fn get(&self, band: usize) -> Option<[u64x8<S>; 2]> {
        let start = band * self.stride;
        if start * 8 >= self.len {
            return None;
        }
        Some([self.rows(&self.grid.pipes, start), self.rows(&self.grid.dashes, start)])
    }

    #[inline(always)]
    fn rows(&self, plane: &Plane, start: usize) -> u64x8<S> {
        let band = u8x64::from_slice(self.bytes.simd, &plane.as_flattened()[start..][..64]);
        band.swizzle_dyn(self.bytes).bitcast::<u64x8<S>>() >> self.shifts & self.columns
    }
}
