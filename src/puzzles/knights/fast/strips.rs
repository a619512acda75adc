//! A large board in bits, which fit the cache. It is cut into upright strips of 16 columns, with a word for each row of
//! a strip. So 16 cells of a row lie in two words, and 16 cells of a column in one vector. With strips of four:
//!
//! ```text
//! board                words
//! a b c d  e f g h     abcd ijkl qrst  efgh mnop uvwx
//! i j k l  m n o p          ^^^^            ^^^^          the row from k: two words, a stride apart
//! q r s t  u v w x       ^    ^    ^                      the column from c: one bit of words side by side
//! ```

use fearless_simd::{mask16x16, mask32x16, prelude::*, u16x16, u32x16};

use super::board::{BoardReader, CELLS_PER_PART, Terrain};
use crate::bits::{low_bits, prefetch};

/// A strip's width, and the most cells of a line that are read or flipped at once.
pub(super) const STRIP: usize = 16;

/// The board's first row and first column. Before them stands a strip of wall.
pub(super) const ORIGIN: usize = STRIP;

/// A row and a column.
pub(super) type RowCol = [usize; 2];

/// The cell at `along` on a `line`. That is a row for `AXIS` 0, and a column for 1.
#[inline(always)]
pub(super) fn spot<const AXIS: usize>(line: usize, along: usize) -> RowCol {
    if AXIS == 0 { [line, along] } else { [along, line] }
}

/// Where the words of the strips lie in memory.
#[derive(Clone, Copy, Default)]
pub(super) struct StripLayout {
    /// The number of words from one strip to the next.
    stride: usize,
    pub(super) words: usize,
}

impl StripLayout {
    fn new(side: usize) -> Self {
        const WORDS_PER_CACHE_LINE: usize = 32;
        // The stride is an odd number of cache lines, so that a row's words fall into different sets of the cache.
        let stride = ((ORIGIN + side + STRIP).div_ceil(WORDS_PER_CACHE_LINE) | 1) * WORDS_PER_CACHE_LINE;
        Self { stride, words: (side.next_multiple_of(CELLS_PER_PART) / STRIP + 2) * stride }
    }

    #[inline(always)]
    fn word(self, [row, col]: RowCol) -> usize {
        col / STRIP * self.stride + row
    }

    /// A number for each cell, in the order of the bits.
    #[inline(always)]
    pub(super) fn cell(self, spot: RowCol) -> usize {
        self.word(spot) * STRIP + spot[1] % STRIP
    }
}

/// The planes of a board. Only the board and the wall round it are set. Further out, the words may hold anything.
#[derive(Default)]
pub(super) struct Strips {
    pub(super) layout: StripLayout,
    walls: Vec<u16>,
    /// The cells that hold a wall or a knight.
    pub(super) taken: Vec<u16>,
    /// Each word has the traps in its low half, and in its high half how many the row has in the strips before.
    traps: Vec<u32>,
}

impl Strips {
    #[inline(always)]
    pub(super) fn read_board<S: Simd>(&mut self, board: &mut BoardReader<S>) -> Option<()> {
        self.layout = StripLayout::new(board.side);
        let (StripLayout { stride, words }, end) = (self.layout, ORIGIN + board.side);
        if self.walls.len() < words {
            (self.walls, self.traps) = (vec![0; words], vec![0; words]);
        }
        let (walls, traps) = (&mut self.walls[..words], &mut self.traps[..words]);
        for row in ORIGIN..end {
            walls[row] = u16::MAX;
            let (mut word, mut before) = (stride + row, 0);
            let mut store = |terrain: Terrain, strips: usize| {
                for strip in 0..strips {
                    let here = (terrain.traps >> (STRIP * strip)) as u16;
                    walls[word] = (terrain.walls >> (STRIP * strip)) as u16;
                    traps[word] = before << STRIP | u32::from(here);
                    (word, before) = (word + stride, before + here.count_ones());
                }
            };
            for part in 0..board.whole_parts() {
                store(board.part(part), CELLS_PER_PART / STRIP);
            }
            // The wall after the last part may start a strip of its own.
            let (last, wall) = (board.last_part()?, 1 << (board.side - board.whole_parts() * CELLS_PER_PART));
            store(Terrain { walls: last.walls | wall, ..last }, CELLS_PER_PART / STRIP + 1);
        }
        for strip in walls.chunks_exact_mut(stride) {
            (strip[ORIGIN - 1], strip[end]) = (u16::MAX, u16::MAX);
        }
        self.taken.clear();
        self.taken.extend_from_slice(walls);
        Some(())
    }

    #[inline(always)]
    pub(super) fn is_wall(&self, spot: RowCol) -> bool {
        self.walls[self.layout.word(spot)] >> (spot[1] % STRIP) & 1 == 1
    }

    /// Counts the traps in a rectangle. In each row, that is the traps before its end, less those before its start.
    #[inline(always)]
    pub(super) fn traps_under<S: Simd>(&self, simd: S, [[top, left], [bottom, right]]: [RowCol; 2]) -> u32 {
        let (mut traps, mut row) = (u32x16::splat(simd, 0), top);
        while row <= bottom {
            let inside = mask32x16::from_bitmask(simd, low_bits(bottom + 1 - row));
            let between = self.traps_before(simd, [row, right + 1]) - self.traps_before(simd, [row, left]);
            (traps, row) = (inside.select(traps + between, traps), row + STRIP);
        }
        traps.reduce_sum()
    }

    /// Counts the traps left of the spot's column, in each of the 16 rows from the spot down.
    #[inline(always)]
    fn traps_before<S: Simd>(&self, simd: S, spot: RowCol) -> u32x16<S> {
        let words = u32x16::from_slice(simd, &self.traps[self.layout.word(spot)..][..STRIP]);
        (words >> STRIP as u32) + (words & low_bits(spot[1] % STRIP) as u32).count_ones()
    }

    #[inline(always)]
    pub(super) fn prefetch_traps(&self, spot: RowCol) {
        for word in [self.layout.word(spot) - STRIP / 2, self.layout.word(spot) + STRIP / 2] {
            prefetch(&self.traps, word);
        }
    }
}

/// Up to 16 cells of a row (`AXIS` 0) or of a column (1).
#[derive(Clone, Copy)]
pub(super) struct Segment<const AXIS: usize> {
    pub(super) line: usize,
    pub(super) start: usize,
    /// A bit for each cell from `start` on.
    pub(super) cells: u16,
}

impl<const AXIS: usize> Segment<AXIS> {
    /// Returns those of the segment's cells that are set in the `plane`.
    #[inline(always)]
    pub(super) fn read<S: Simd>(self, simd: S, layout: StripLayout, plane: &[u16]) -> u16 {
        let word = layout.word(spot::<AXIS>(self.line, self.start));
        let set = if AXIS == 0 {
            ((u32::from(plane[word + layout.stride]) << STRIP | u32::from(plane[word]))
                >> (self.start % STRIP))
                .into()
        } else {
            (u16x16::from_slice(simd, &plane[word..word + STRIP]) & 1 << (self.line % STRIP))
                .simd_ne(0)
                .to_bitmask()
        };
        set as u16 & self.cells
    }

    #[inline(always)]
    pub(super) fn flip<S: Simd>(self, simd: S, layout: StripLayout, plane: &mut [u16]) {
        let word = layout.word(spot::<AXIS>(self.line, self.start));
        if AXIS == 0 {
            let cells = u32::from(self.cells) << (self.start % STRIP);
            plane[word + layout.stride] ^= (cells >> STRIP) as u16;
            plane[word] ^= cells as u16;
        } else {
            flip_rows(simd, &mut plane[word..word + STRIP], self.cells.into(), 1 << (self.line % STRIP));
        }
    }
}

/// Flips a rectangle's cells in the `plane`. Returns whether all were clear.
#[inline(always)]
pub(super) fn flip_all<S: Simd>(
    simd: S,
    layout: StripLayout,
    plane: &mut [u16],
    [[top, left], [bottom, right]]: [RowCol; 2],
) -> bool {
    let mut met = u16x16::splat(simd, 0);
    for start in (left / STRIP..right / STRIP + 1).map(|strip| strip * STRIP) {
        let (columns, mut row) =
            ((low_bits(right + 1 - start) & !low_bits(left.saturating_sub(start))) as u16, top);
        while row <= bottom {
            met |= flip_rows(
                simd,
                &mut plane[layout.word([row, start])..][..STRIP],
                low_bits(bottom + 1 - row),
                columns,
            );
            row += STRIP;
        }
    }
    !met.simd_ne(0).any_true()
}

/// Flips these `columns` in these `rows` of 16 words. Returns the cells that were set.
#[inline(always)]
fn flip_rows<S: Simd>(simd: S, words: &mut [u16], rows: u64, columns: u16) -> u16x16<S> {
    let cells =
        mask16x16::from_bitmask(simd, rows).select(u16x16::splat(simd, columns), u16x16::splat(simd, 0));
    let old = u16x16::from_slice(simd, words);
    (old ^ cells).store_slice(words);
    old & cells
}
