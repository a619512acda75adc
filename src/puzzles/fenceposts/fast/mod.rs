//! Fenceposts on bit rows, eight rows to a vector.
//!
//! Three sweeps find the real posts of one direction. For the horizontal ones:
//!
//! ```text
//! row      |--#|---|-|#--|#|--|
//! led       --  ---|-|      --|    rightwards from each pipe across dashes, and the pipes that close such runs
//! trailed      |---|-  --  |--     the same leftwards, and the pipes that open them
//! shared           |               any two of: a middle (led and trailed), a closing end, an opening end
//! real                     |       leftwards from pipe to pipe, stopped by shared cells
//! ```
//!
//! The vertical ones are the same with pipes and dashes swapped, and a shared cell may have its two roles from
//! both directions. All the first sweeps fit one pass down the grid, and all the others one pass back up.
//!
//! Grids that fit one word are also solved eight at once: see [`tiny`].

mod sweep;
mod tiny;

use fearless_simd::{prelude::*, u64x8};

use self::sweep::Sweep;
use super::{DASH, PIPE, RUBBLE};
use crate::{
    bits::{Alphabet, Classes, CleanRows, NarrowRows, prefetch, tiny::TinyGrids},
    puzzles::{FastSolver, Size},
    text::MAX_SIDE,
};

const ALPHABET: Alphabet = Alphabet::new(&[(PIPE, Alphabet::FIRST), (DASH, Alphabet::SECOND), (RUBBLE, 0)]);

/// The pass back up reads no text, and memory would stand idle. So each tile prefetches this much of the next grid.
const PREFETCH_BYTES_PER_TILE: usize = 192;

/// A tile is 64 columns of a band of eight rows.
#[derive(Clone, Copy)]
struct Tile<S: Simd> {
    pipes: u64x8<S>,
    dashes: u64x8<S>,
    /// The dashes that a pipe leads in from the left, and the pipes that a dash leads in from above.
    led: u64x8<S>,
    /// The last ends of candidates: pipes close horizontal ones, dashes vertical ones.
    closing: u64x8<S>,
}

/// The vertical sweeps through one column of tiles.
#[derive(Clone, Copy)]
struct ColumnSweeps<S: Simd> {
    led: Sweep<S>,
    trailed: Sweep<S>,
    unshared: Sweep<S>,
}

impl<S: Simd> ColumnSweeps<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let sweep = Sweep::new(simd);
        Self { led: sweep, trailed: sweep, unshared: sweep }
    }
}

pub(super) struct YardSolver<S: Simd> {
    simd: S,
    narrow: NarrowRows<S>,
    tiles: Vec<Tile<S>>,
    columns: Vec<ColumnSweeps<S>>,
    /// The size of the last grid.
    size: Size,
}

impl<S: Simd> YardSolver<S> {
    pub(super) fn new(simd: S) -> Self {
        Self {
            simd,
            narrow: NarrowRows::new(simd),
            tiles: Vec::new(),
            columns: Vec::new(),
            size: Size::default(),
        }
    }

    /// Solves a grid with one column of tiles, whose sweeps stay in registers.
    #[inline(always)]
    fn solve_narrow(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let simd = self.simd;
        let (len, mut column) = (self.narrow.pack(&ALPHABET, text, MAX_SIDE)?, [ColumnSweeps::new(simd)]);
        self.size = Size { rows: self.narrow.height(), cols: self.narrow.width };
        self.tiles.clear();
        for band in self.narrow.bands() {
            let [pipes, dashes] = self.narrow.band(band);
            let mut band = [Tile { pipes, dashes, led: pipes, closing: pipes }];
            sweep_down(simd, &mut band, &mut column);
            self.tiles.push(band[0]);
        }
        Some((count_up(simd, &self.tiles, &mut column, || {}), len))
    }

    #[inline(always)]
    fn solve_wide(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let simd = self.simd;
        let mut rows = CleanRows::new(simd, &ALPHABET, text, MAX_SIDE)?;
        let words = rows.words();
        self.size = Size { rows: pack(simd, &mut rows, &mut self.tiles, words)?, cols: rows.width };
        self.columns.clear();
        self.columns.resize(words, ColumnSweeps::new(simd));
        let tiles = &mut self.tiles[..self.size.rows.div_ceil(8) * words];
        for band in tiles.chunks_exact_mut(words) {
            sweep_down(simd, band, &mut self.columns);
        }
        let mut asked = 0;
        let read_ahead = || {
            for _ in 0..PREFETCH_BYTES_PER_TILE / 64 {
                prefetch(rows.rest, asked);
                asked += 64;
            }
        };
        Some((count_up(simd, tiles, &mut self.columns, read_ahead), text.len() - rows.rest.len()))
    }
}

impl<S: Simd> FastSolver for YardSolver<S> {
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let simd = self.simd;
        let narrow = simd.vectorize(
            #[inline(always)]
            || self.solve_narrow(text),
        );
        narrow.or_else(|| {
            simd.vectorize(
                #[inline(always)]
                || self.solve_wide(text),
            )
        })
    }

    fn size(&self) -> Size {
        self.size
    }

    /// Counts the candidates by their closing ends, since each has one of its own.
    fn count(&self, _: usize) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut candidates = u64x8::splat(self.simd, 0);
                for tile in &self.tiles[..self.size.rows.div_ceil(8) * self.size.cols.div_ceil(64)] {
                    candidates += tile.closing.count_ones();
                }
                candidates.reduce_sum()
            },
        )
    }

    fn solve_tiny(&self, text: &[u8], grids: &mut TinyGrids) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                grids.solve(
                    self.simd,
                    &ALPHABET,
                    text,
                    #[inline(always)]
                    |planes| tiny::tally(planes),
                )
            },
        );
    }
}

#[inline(always)]
fn count_up<S: Simd>(
    simd: S,
    tiles: &[Tile<S>],
    columns: &mut [ColumnSweeps<S>],
    mut each_tile: impl FnMut(),
) -> u64 {
    let mut real = u64x8::splat(simd, 0);
    for band in tiles.rchunks_exact(columns.len()) {
        real += sweep_up(simd, band, columns, &mut each_tile);
    }
    real.reduce_sum()
}

/// Checks and packs the grid, and returns the number of rows. Rows past the last are rubble.
#[inline(always)]
fn pack<S: Simd>(simd: S, rows: &mut CleanRows<S>, tiles: &mut Vec<Tile<S>>, words: usize) -> Option<usize> {
    let (none, mut seen) = (u64x8::splat(simd, 0), Classes::none(simd));
    for bands in 1..=MAX_SIDE / 8 {
        if tiles.len() < bands * words {
            tiles.resize(bands * words, Tile { pipes: none, dashes: none, led: none, closing: none });
        }
        let band = &mut tiles[(bands - 1) * words..][..words];
        for tile in &mut *band {
            (tile.pipes, tile.dashes) = (none, none);
        }
        for row in 0..8 {
            rows.pack(words, &mut seen, |word, planes| {
                [band[word].pipes[row], band[word].dashes[row]] = planes
            })?;
            if rows.finished() {
                return seen.is_plain().then_some((bands - 1) * 8 + row + 1);
            }
        }
        if !seen.is_plain() {
            break;
        }
    }
    None
}

#[inline(always)]
fn sweep_down<S: Simd>(simd: S, band: &mut [Tile<S>], columns: &mut [ColumnSweeps<S>]) {
    let mut along = Sweep::new(simd);
    for (tile, column) in band.iter_mut().zip(columns) {
        let horizontal = along.along(tile.pipes, tile.dashes);
        let vertical = column.led.down(tile.dashes, tile.pipes);
        tile.led = horizontal.crossed | vertical.crossed;
        tile.closing = (horizontal.beyond & tile.pipes) | (vertical.beyond & tile.dashes);
    }
}

/// Returns how many real posts start in each row of the band.
#[inline(always)]
fn sweep_up<S: Simd>(
    simd: S,
    band: &[Tile<S>],
    columns: &mut [ColumnSweeps<S>],
    each_tile: &mut impl FnMut(),
) -> u64x8<S> {
    let (mut trailed, mut unshared) = (Sweep::new(simd), Sweep::new(simd));
    let mut real = u64x8::splat(simd, 0);
    for (&Tile { pipes, dashes, led, closing }, column) in band.iter().zip(columns).rev() {
        each_tile();
        // A carry runs only towards higher bits, so the leftward sweeps work on mirrored rows.
        let (mirrored_pipes, mirrored_dashes) = (pipes.reverse_bits(), dashes.reverse_bits());
        let mirrored = trailed.along(mirrored_pipes, mirrored_dashes);
        let horizontal = (mirrored.crossed | (mirrored.beyond & mirrored_pipes)).reverse_bits();
        let vertical = column.trailed.up(dashes, pipes);

        let middles = led & ((horizontal & dashes) | vertical.crossed);
        let opening = (horizontal & pipes) | (vertical.beyond & dashes);
        let alone = !((middles & (opening | closing)) | (opening & closing));

        let mirrored_alone = alone.reverse_bits();
        let (ends, runs) = (mirrored_pipes & mirrored_alone, mirrored_dashes & mirrored_alone);
        let lying = unshared.along(ends, runs).beyond & ends;
        let (ends, runs) = (dashes & alone, pipes & alone);
        let standing = column.unshared.up(ends, runs).beyond & ends;
        real += lying.count_ones() + standing.count_ones();
    }
    real
}
