//! Fenceposts on bit rows, eight rows to a vector.
//!
//! Three sweeps find the real posts of one direction. For the horizontal ones:
//!
//! ```text
//! row      |--#|---|-|#|--|
//! led       --  --- -   --    rightwards from each pipe, across dashes
//! middles       --- -   --    leftwards from each pipe that closes such a run, across it
//! shared           |          where two candidates of either direction meet
//! real                 |      leftwards again, stopped by shared cells: the first ends that are reached
//! ```
//!
//! The vertical ones are the same with pipes and dashes swapped. All the first sweeps fit one pass down the
//! grid, and all the others one pass back up.

mod sweep;

use fearless_simd::{prelude::*, u64x8};

use self::sweep::Sweep;
use super::{DASH, PIPE, RUBBLE};
use crate::{
    bits::{Alphabet, CleanRows, Seen},
    puzzles::FastSolver,
    text::MAX_SIDE,
};

const ALPHABET: Alphabet = Alphabet::new(&[(PIPE, Alphabet::FIRST), (DASH, Alphabet::SECOND), (RUBBLE, 0)]);

/// 64 columns of a band of eight rows.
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
struct Strip<S: Simd> {
    led: Sweep<S>,
    middles: Sweep<S>,
    unshared: Sweep<S>,
}

pub(super) struct Solver<S: Simd> {
    simd: S,
    tiles: Vec<Tile<S>>,
    strips: Vec<Strip<S>>,
}

impl<S: Simd> Solver<S> {
    pub(super) fn new(simd: S) -> Self {
        Self { simd, tiles: Vec::new(), strips: Vec::new() }
    }
}

impl<S: Simd> FastSolver for Solver<S> {
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let mut rows = CleanRows::new(simd, &ALPHABET, text, MAX_SIDE)?;
                let sweep = Sweep::new(simd);
                let strip = Strip { led: sweep, middles: sweep, unshared: sweep };
                // A grid of one strip gets its own instance, with the sweeps in registers.
                let real = if rows.words() == 1 {
                    count(simd, &mut rows, &mut self.tiles, &mut [strip])
                } else {
                    self.strips.clear();
                    self.strips.resize(rows.words(), strip);
                    count(simd, &mut rows, &mut self.tiles, &mut self.strips)
                };
                Some((real?, text.len() - rows.rest.len()))
            },
        )
    }
}

#[inline(always)]
fn count<S: Simd>(
    simd: S,
    rows: &mut CleanRows<S>,
    tiles: &mut Vec<Tile<S>>,
    strips: &mut [Strip<S>],
) -> Option<u64> {
    let words = strips.len();
    let bands = pack(simd, rows, tiles, words)?;
    for band in 0..bands {
        sweep_down(simd, &mut tiles[band * words..][..words], strips);
    }
    let mut real = u64x8::splat(simd, 0);
    for band in (0..bands).rev() {
        real += sweep_up(simd, &tiles[band * words..][..words], strips);
    }
    Some(real.reduce_sum())
}

/// Checks and packs the grid, and returns the number of bands. Rows past the last are rubble.
#[inline(always)]
fn pack<S: Simd>(simd: S, rows: &mut CleanRows<S>, tiles: &mut Vec<Tile<S>>, words: usize) -> Option<usize> {
    let (none, mut seen) = (u64x8::splat(simd, 0), Seen::nothing(simd));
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
                return seen.is_plain().then_some(bands);
            }
        }
        if !seen.is_plain() {
            break;
        }
    }
    None
}

#[inline(always)]
fn sweep_down<S: Simd>(simd: S, band: &mut [Tile<S>], strips: &mut [Strip<S>]) {
    let mut along = Sweep::new(simd);
    for (tile, strip) in band.iter_mut().zip(strips) {
        let horizontal = along.along(tile.pipes, tile.dashes);
        let vertical = strip.led.down(tile.dashes, tile.pipes);
        tile.led = horizontal.crossed | vertical.crossed;
        tile.closing = (horizontal.beyond & tile.pipes) | (vertical.beyond & tile.dashes);
    }
}

/// Returns how many real posts start in each row of the band.
#[inline(always)]
fn sweep_up<S: Simd>(simd: S, band: &[Tile<S>], strips: &mut [Strip<S>]) -> u64x8<S> {
    let (mut middles, mut unshared) = (Sweep::new(simd), Sweep::new(simd));
    let mut real = u64x8::splat(simd, 0);
    for (&Tile { pipes, dashes, led, closing }, strip) in band.iter().zip(strips).rev() {
        // A carry runs only towards higher bits, so the leftward sweeps work on mirrored rows.
        let mirrored_ends = (closing & pipes).reverse_bits();
        let mirrored = middles.along(mirrored_ends, (led & dashes).reverse_bits());
        let vertical = strip.middles.up(closing & dashes, led & pipes);

        // Each candidate marks its last end in `closing`, and its other cells in one of these two.
        let in_horizontal = (mirrored.crossed | mirrored.beyond).reverse_bits();
        let in_vertical = vertical.crossed | vertical.beyond;
        let alone = !((in_horizontal & in_vertical) | (closing & (in_horizontal | in_vertical)));

        let mirrored_alone = alone.reverse_bits();
        let horizontal = unshared.along(mirrored_ends & mirrored_alone, mirrored.crossed & mirrored_alone);
        let upright = strip.unshared.up(closing & dashes & alone, vertical.crossed & alone);
        real += (horizontal.beyond & !mirrored.crossed & mirrored_alone).count_ones();
        real += (upright.beyond & dashes & alone).count_ones();
    }
    real
}
