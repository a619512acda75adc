//! Checks and packs the tiny grids in a stretch of a dump, so that a puzzle can solve eight at once, one in each lane.
//!
//! One by one, such grids spend their time on branches that are guessed wrong. Here no branch depends on a grid's size:
//! eight bytes from the start of each of eight rows make any grid 8×8, and a mask drops what is not its own.
//!
//! ```text
//! text     + . @ ⏎ # . . ⏎ $ ⏎ . @ ⏎      the first LF gives the width, and then the `$` gives the height
//! row 0    + . @ ⏎ # . . ⏎               1 1 1 0 0 0 0 0
//! row 1    # . . ⏎ $ ⏎ . @               1 1 1 0 0 0 0 0      the cells that are inside
//! row 2    $ ⏎ . @ ⏎ …                   0 0 0 0 0 0 0 0
//! ```

use std::num::NonZero;

use fearless_simd::{prelude::*, u8x16, u8x64, u64x8};

use super::{Alphabet, after_line_end, equal, is_full_width, low_bits, read_ahead};

/// A plane of a tiny grid is one word, with a byte for each row.
pub(crate) const MAX_SIDE: usize = 8;
pub(crate) const FIRST_ROW: u64 = 0xff;
pub(crate) const FIRST_COLUMN: u64 = u64::from_le_bytes([1; 8]);

const MAX_LINE_END: usize = 4;
const MAX_STRIDE: usize = MAX_SIDE + MAX_LINE_END;

/// This many bytes are read from a grid's start. A grid that is nearer to the end of the text is left out.
pub(crate) const TINY_READ_LEN: usize = 128;

/// A stretch ends after this many bytes, or this many grids. All its data then stays in the first-level cache.
const MAX_BYTES: usize = 8 << 10;
const MAX_GRIDS: usize = 256;

const LANES: usize = 8;

/// The alphabet's two planes, its marks, and all cells of the grid.
pub(crate) type Planes<T> = [T; 4];

/// A clean grid, right above a `$` line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(16))]
pub(crate) struct TinyGrid {
    /// The grid's offset in the text.
    pub(crate) start: u16,
    /// The length of the grid's own lines.
    pub(crate) len: u8,
    /// The length of the `$` line.
    pub(crate) terminator_len: u8,
    pub(crate) rows: u8,
    pub(crate) cols: u8,
    /// The numbers that the puzzle has worked out. None can be more than the 64 cells.
    pub(crate) tallies: [u8; 8],
}

pub struct TinyGrids {
    count: usize,
    grids: [TinyGrid; MAX_GRIDS],
    planes: Planes<[u64; MAX_GRIDS]>,
}

impl Default for TinyGrids {
    fn default() -> Self {
        Self { count: 0, grids: [TinyGrid::default(); _], planes: [[0; _]; _] }
    }
}

impl TinyGrids {
    #[inline(always)]
    pub(crate) fn all(&self) -> &[TinyGrid] {
        &self.grids[..self.count]
    }

    /// Takes the tiny grids at the start of the text, and steps over all else. If the alphabet has a mark, a grid must
    /// have exactly one. `tally` gets the planes of eight grids, and the last lanes may be all zeros.
    #[inline(always)]
    pub(crate) fn solve<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        alphabet: &Alphabet,
        text: &[u8],
        tally: impl Fn(Planes<u64x8<S>>) -> [u64x8<S>; N],
    ) {
        self.count = self.pack_all(simd, alphabet, text).unwrap_or(0);
        for plane in &mut self.planes {
            plane[self.count..self.count.next_multiple_of(LANES)].fill(0);
        }
        for first in (0..self.count).step_by(LANES) {
            let (mut planes, mut bytes) = ([u64x8::splat(simd, 0); _], u64x8::splat(simd, 0));
            for (lanes, plane) in planes.iter_mut().zip(&self.planes) {
                *lanes = u64x8::from_slice(simd, &plane[first..][..LANES]);
            }
            for tally in tally(planes).into_iter().rev() {
                bytes = bytes << 8 | tally;
            }
            for (grid, tallies) in self.grids[first..][..LANES].iter_mut().zip(bytes.to_array()) {
                grid.tallies = tallies.to_le_bytes();
            }
        }
    }

    #[inline(always)]
    fn pack_all<S: Simd>(&mut self, simd: S, alphabet: &Alphabet, text: &[u8]) -> Option<usize> {
        let text = &text[..text.len().min(MAX_BYTES + TINY_READ_LEN)];
        let line_end = LineEnd::starting(&text[memchr::memchr(b'$', text)? + 1..])?;
        let (mut at, mut count) = (0, 0);
        while count < MAX_GRIDS
            && let Some(bytes) = text.get(at..at + TINY_READ_LEN).and_then(<[u8]>::first_chunk)
        {
            read_ahead(text, at);
            let [low, high] = halves(simd, bytes);
            let dollars = u128::from(equal(high, b'$')) << 64 | u128::from(equal(low, b'$'));
            let len = dollars.trailing_zeros() as usize;
            if let Some((rows, cols, planes)) = pack(simd, alphabet, bytes, len, line_end) {
                let (start, terminator_len) = (at as u16, 1 + line_end.len as u8);
                self.grids[count] =
                    TinyGrid { start, len: len as u8, terminator_len, rows, cols, ..self.grids[count] };
                for (plane, word) in self.planes.iter_mut().zip(planes) {
                    plane[count] = word;
                }
                count += 1;
            } else if len == TINY_READ_LEN {
                at += TINY_READ_LEN;
                continue;
            }
            at += len + 1 + line_end.len;
        }
        Some(count)
    }
}

/// The line end of a stretch's first `$` line. All lines of its grids must end in the same way.
#[derive(Clone, Copy)]
struct LineEnd {
    len: usize,
    /// A word of text that starts with the line end.
    bytes: u64,
    mask: u64,
}

impl LineEnd {
    #[inline(always)]
    fn starting(text: &[u8]) -> Option<Self> {
        let word = text.first_chunk::<8>()?;
        let len = word.len() - after_line_end(word)?.len();
        (len <= MAX_LINE_END).then_some(Self { len, bytes: word_at(word, 0), mask: low_bits(8 * len) })
    }
}

/// The rows, the columns and the planes, if the first `len` bytes are a clean tiny grid, and a `$` line follows.
#[inline(always)]
fn pack<S: Simd>(
    simd: S,
    alphabet: &Alphabet,
    bytes: &[u8; TINY_READ_LEN],
    len: usize,
    line_end: LineEnd,
) -> Option<(u8, u8, Planes<u64>)> {
    let stride =
        u8x16::from_slice(simd, &bytes[..16]).simd_eq(b'\n').to_bitmask().trailing_zeros() as usize + 1;
    let cols = stride.wrapping_sub(line_end.len);
    if stride > MAX_STRIDE || !(1..=MAX_SIDE).contains(&cols) {
        return None;
    }
    let rows = HEIGHTS[stride].get(len).copied().flatten()?.get();
    let inside = ((FIRST_COLUMN << cols).wrapping_sub(FIRST_COLUMN)) & u64::MAX >> (64 - 8 * rows);

    let classes = alphabet.classes(of_each_row(simd, bytes, stride, 0).bitcast());
    let [first, second] = classes.planes();
    let marks = if alphabet.has_mark { classes.with(Alphabet::MARKED) & inside } else { 0 };
    let wrong_ends = ((of_each_row(simd, bytes, stride, cols) ^ line_end.bytes) & line_end.mask).simd_ne(0);

    let is_clean = inside & !classes.cells() == 0
        && wrong_ends.to_bitmask().trailing_zeros() >= rows.into()
        && (word_at(bytes, len + 1) ^ line_end.bytes) & line_end.mask == 0
        && marks.count_ones() == u32::from(alphabet.has_mark);
    is_clean.then_some((rows, cols as u8, [first & inside, second & inside, marks, inside]))
}

/// Eight bytes of each of eight rows, from the column `col` on.
#[inline(always)]
fn of_each_row<S: Simd>(simd: S, bytes: &[u8; TINY_READ_LEN], stride: usize, col: usize) -> u64x8<S> {
    if is_full_width::<S>() {
        let [low, high] = halves(simd, bytes);
        return low.concat_swizzle_dyn(high, u8x64::load_array(simd, PLACES[stride]) + col as u8).bitcast();
    }
    let mut words = [0; MAX_SIDE];
    for (row, word) in words.iter_mut().enumerate() {
        *word = word_at(bytes, row * stride + col);
    }
    u64x8::load_array(simd, words)
}

#[inline(always)]
fn halves<S: Simd>(simd: S, bytes: &[u8; TINY_READ_LEN]) -> [u8x64<S>; 2] {
    [u8x64::from_slice(simd, &bytes[..64]), u8x64::from_slice(simd, &bytes[64..])]
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*bytes[at..].first_chunk().expect("the word is within reach"))
}

/// For each stride, this says where the 8×8 bytes are in the text.
static PLACES: [[u8; 64]; MAX_STRIDE + 1] = {
    let (mut places, mut index) = ([[0; 64]; _], 0);
    while index < 64 * places.len() {
        let (stride, cell) = (index / 64, index % 64);
        places[stride][cell] = (cell / 8 * stride + cell % 8) as u8;
        index += 1;
    }
    places
};

/// For each stride and each length, this gives the number of rows, if they are whole and not too many.
static HEIGHTS: [[Option<NonZero<u8>>; MAX_SIDE * MAX_STRIDE + 1]; MAX_STRIDE + 1] = {
    let (mut heights, mut index) = ([[None; _]; _], 0);
    while index < MAX_SIDE * heights.len() {
        let (stride, rows) = (index / MAX_SIDE, index % MAX_SIDE + 1);
        heights[stride][stride * rows] = NonZero::new(rows as u8);
        index += 1;
    }
    heights
};
