//! A grid of any size. Its columns are made 64×64 cells at a time, and only where an open rib leads.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u64x8};

use super::{
    bot_queue::BotQueue,
    cells::{self, ALL_JUNK, Cells},
    lines::{Lines, Ray},
    stretch::RibCells,
};
use crate::{
    bits::{
        CleanRows, NarrowRows, ones,
        pairs::{self, WordPair},
    },
    text::{Cell, MAX_SIDE},
};

/// A [`RibCells`] as it is gathered: the east and south lanes, then the west and north lanes, not yet mirrored.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct GatheredLine([[WordPair; 4]; 2]);

impl GatheredLine {
    #[inline(always)]
    pub(super) fn line<S: Simd>(&self, simd: S) -> RibCells<S> {
        let [rising, falling] = &self.0;
        let (rising, falling) = (rising.as_flattened(), falling.as_flattened());
        cells::outwards(u64x8::from_slice(simd, rising), u64x8::from_slice(simd, falling)).into()
    }
}

/// The cell of an axis that is bit 0 of the first stretch. The hero's own cell is in no stretch.
pub(super) const NEAREST: usize = 1;

#[derive(Default)]
pub(super) struct LargeGrid {
    pub(super) rows: Lines,
    pub(super) hero: Cell,
    columns: Lines,
    /// Which blocks of `columns` hold this grid.
    is_transposed: Vec<bool>,
}

impl LargeGrid {
    /// Checks and packs the rows. Returns `None` if the grid is not clean.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(&mut self, simd: S, rows: &mut CleanRows<S>) -> Option<()> {
        // With a literal 1 the compiler removes the loop over the words.
        match rows.words() {
            1 => self.pack_words(simd, rows, 1),
            words => self.pack_words(simd, rows, words),
        }
    }

    #[inline(always)]
    fn pack_words<S: Simd>(&mut self, simd: S, rows: &mut CleanRows<S>, words: usize) -> Option<()> {
        let (mut row, mut hero) = (0, None);
        self.rows.len = rows.width;
        while row <= MAX_SIDE {
            self.rows.reserve(row + 64);
            let (start, end) = (self.rows.index(row, 0) - 1, self.rows.index(row + 64, 0) - 1);
            for line in self.rows.words[start..end].chunks_exact_mut(words + 1) {
                line[0] = ALL_JUNK;
                if rows.finished() {
                    (self.rows.count, self.hero) = (row, hero?);
                    return (row <= MAX_SIDE).then_some(());
                }
                cells::pack_row(simd, rows, row, &mut line[1..], &mut hero)?;
                row += 1;
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn fill_from_bands<S: Simd>(&mut self, simd: S, narrow: &NarrowRows<S>, hero: Cell) {
        (self.rows.count, self.rows.len, self.hero) = (narrow.height(), narrow.width, hero);
        self.rows.reserve(self.rows.count.next_multiple_of(8));
        self.rows.words[0] = ALL_JUNK;
        // Each row is one pair, and has a pair of junk after it.
        let (bands, junk) = (self.rows.words[1..].as_chunks_mut::<16>().0, u64x8::splat(simd, 0));
        for (band, words) in narrow.bands().zip(bands) {
            let [first, second] = narrow.band(band);
            let ((first_upper, first_lower), (second_upper, second_lower)) =
                (first.interleave(junk), second.interleave(junk));
            let (upper, lower) = (first_upper.interleave(second_upper), first_lower.interleave(second_lower));
            for (words, rows) in words
                .as_flattened_mut()
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip([upper.0, upper.1, lower.0, lower.1])
            {
                rows.store_array(words);
            }
        }
    }

    /// Marks all columns as out of date. Call this between filling the rows and the first [`Self::gather`].
    #[inline(always)]
    pub(super) fn forget_columns(&mut self) {
        (self.columns.count, self.columns.len) = (self.rows.len, self.rows.count);
        for lines in [&mut self.rows, &mut self.columns] {
            lines.reserve(lines.count.next_multiple_of(64));
        }
        self.is_transposed.clear();
        self.is_transposed.resize(self.rows.stride() * self.columns.stride(), false);
    }

    /// Counts the bots that reach the hero on the main diagonals. Each is a single file, and often delivers bots long
    /// after junk has closed the axes.
    #[inline(always)]
    pub(super) fn diagonal_arrivals(&self) -> u64 {
        let mut arrivals = 0;
        for (down, right) in [(false, false), (false, true), (true, false), (true, true)] {
            let mut file = BotQueue::default();
            for nearest in (NEAREST..).step_by(64) {
                let Some(rows) = Ray::new(self.hero.row, nearest, down, self.rows.count) else { break };
                let Some(cols) = Ray::new(self.hero.col, nearest, right, self.rows.len) else { break };
                let cells: Cells<u64> = self.rows.diagonal(&rows, &cols);
                let reach = cells.junk().wrapping_sub(1) & !cells.junk();
                if file.extend(nearest, cells.robots() & reach, cells.fastbots() & reach).is_break()
                    || reach != !0
                {
                    break;
                }
            }
            arrivals += file.arrivals;
        }
        arrivals
    }

    /// Fills the `burst` with the lines of stretch `word`, from `offset` on. A lane has junk where it leaves the grid.
    /// After that it may hold anything, and so may the lanes that are not `wanted`.
    ///
    /// A rib slants, so each lane's window slides outwards by one cell a line. With words of four bits, for the
    /// east lane of the second stretch, on the far side:
    ///
    /// ```text
    /// offset 0    @ . . . . a b c d . .
    /// offset 1    . . . . . . a b c d .    a, b, c, d: the ribs that join at distances 5 to 8
    /// offset 2    . . . . . . . a b c d
    /// ```
    #[inline(never)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        word: usize,
        offset: usize,
        wanted: u64,
        burst: &mut [GatheredLine],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                for lane in ones(wanted) {
                    let count = self.gather_lane(simd, Lane(lane % 8), word, offset, burst);
                    if let Some(outside) = burst.get_mut(count) {
                        *Lane(lane % 8).of(outside) = ALL_JUNK;
                    }
                }
            },
        );
    }

    /// Returns how many of the lines are inside the grid.
    #[inline(always)]
    fn gather_lane<S: Simd>(
        &mut self,
        simd: S,
        lane: Lane,
        word: usize,
        offset: usize,
        burst: &mut [GatheredLine],
    ) -> usize {
        let Cell { row, col } = self.hero;
        let (lines, across, along) =
            if lane.is_vertical() { (&self.columns, col, row) } else { (&self.rows, row, col) };
        let Some(line) = Ray::new(across, offset, lane.is_far_side(), lines.count) else { return 0 };
        let distance = NEAREST + 64 * word + offset;
        let Some(nearest) = Ray::new(along, distance, !lane.is_mirrored(), lines.len) else { return 0 };
        let count = line.room.min(nearest.room).min(burst.len());
        let to_end = if lane.is_mirrored() { 1 } else { 64 };
        if lane.is_vertical() {
            let (first, last) = nearest.span(count).into_inner();
            let rows = (first + to_end).saturating_sub(64)..=(last + to_end).min(lines.len) - 1;
            self.ensure_transposed(simd, rows, line.span(count));
        }
        let lines = if lane.is_vertical() { &self.columns } else { &self.rows };
        let windows = burst[..count].iter_mut().map(|windows| lane.of(windows));
        lines.slide(simd, &line, &nearest, nearest.at(0) + to_end, windows);
        count
    }

    /// Makes sure that `columns` holds these cells.
    #[inline(always)]
    fn ensure_transposed<S: Simd>(
        &mut self,
        simd: S,
        rows: RangeInclusive<usize>,
        cols: RangeInclusive<usize>,
    ) {
        for band in rows.start() / 64..rows.end() / 64 + 1 {
            for word in cols.start() / 64..cols.end() / 64 + 1 {
                if !std::mem::replace(&mut self.is_transposed[band * self.rows.stride() + word], true) {
                    self.transpose_block(simd, band, word);
                }
            }
        }
    }

    #[inline(never)]
    fn transpose_block<S: Simd>(&mut self, simd: S, band: usize, word: usize) {
        let Self { rows, columns, .. } = self;
        let (row_stride, col_stride) = (rows.stride(), columns.stride());
        let (source, height) = (&rows.words[rows.index(64 * band, word)..], rows.count - 64 * band);
        let (before_target, width) =
            (columns.index(64 * word, band) - 1, (columns.count - 64 * word).min(64));
        let target = &mut columns.words[before_target..];
        simd.vectorize(
            #[inline(always)]
            || {
                pairs::transpose(
                    simd,
                    height,
                    |row| source[row * row_stride],
                    |col, pair| target[col * col_stride + 1] = pair,
                )
            },
        );
        // The junk round the columns is set with the blocks that touch it.
        for (is_touched, junk) in [(band == 0, 0), (height <= 64, 2)] {
            if is_touched {
                (0..width).for_each(|col| target[col * col_stride + junk] = ALL_JUNK);
            }
        }
    }
}

/// One side of one axis, by its place in a [`RibCells`].
#[derive(Clone, Copy)]
struct Lane(usize);

impl Lane {
    /// Whether the axis is the west or the north one.
    fn is_mirrored(self) -> bool {
        self.0 % 2 == 1
    }

    /// Whether the axis is the south or the north one.
    fn is_vertical(self) -> bool {
        self.0 % 4 >= 2
    }

    /// Whether the lane lies below or right of its axis.
    fn is_far_side(self) -> bool {
        self.0 >= 4
    }

    #[inline(always)]
    fn of(self, windows: &mut GatheredLine) -> &mut WordPair {
        &mut windows.0[self.0 % 2][self.0 / 2]
    }
}
