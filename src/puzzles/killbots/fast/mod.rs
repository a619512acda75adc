//! Killbots on bitsets, phase by phase.
//!
//! A bot walks diagonally until it meets the hero's row or column, and then straight. So the paths form a
//! tree: four *axes*, each with a *rib* joining from either side at every distance.
//!
//! ```text
//!         / / / /     offset 2
//!       / / / /       offset 1
//!     @ - - - - -     the east axis; the ribs at distance 0 are main diagonals
//!       \ \ \ \       offset 1
//!         \ \ \ \     offset 2
//! ```
//!
//! Bit `i` of a word is the axis cell `i` steps from the hero, or the rib that joins there. The fastbots at
//! offset `p` join in phase `p` and the robots in phase `2p - 1`, so no bot is moved along a rib: phase `p` just
//! reads the line at offset `p`. Nobody overtakes, so all that is behind junk is lost and never looked at again.
//!
//! The axes meet only on the hero's cell, where nobody crashes. They run side by side in vector lanes: east,
//! south, west, north. Ribs take eight lanes, the same four for each side.

mod axes;
mod cells;
mod file;
mod large;
mod lines;
mod ribs;
mod small;

use fearless_simd::{mask64x8, prelude::*, u64x8};

use self::{axes::Stretch, cells::Cells};
use crate::{
    bits::CleanRows,
    puzzles::{FastSolver, Size},
    text::MAX_SIDE,
};

/// A packed grid, seen from the hero.
trait Surroundings<S: Simd> {
    /// Whether the main diagonals are played as ribs. Otherwise the grid counts their bots itself.
    const DIAGONALS_ARE_RIBS: bool;

    /// The cells at `offset` beside the axes, on the 64 ribs from distance `64 * word` on.
    /// Offset 0 is the axes themselves. Lanes that are not `wanted` may hold anything.
    ///
    /// A word's offsets are asked for in order, some twice, and a lane that is not wanted once is never wanted again.
    fn line(&mut self, offset: usize, word: usize, wanted: u64) -> Cells<u64x8<S>>;
}

/// Mirrors the west and north lanes, so that in every lane higher bits are further from the hero.
#[inline(always)]
fn outwards<S: Simd>(lines: u64x8<S>) -> u64x8<S> {
    mask64x8::from_bitmask(lines.simd, 0b1100_1100).select(lines.reverse_bits(), lines)
}

pub(super) struct Solver<S: Simd> {
    simd: S,
    small: small::Packed,
    large: large::Packed,
    stretches: Vec<Stretch<S>>,
    queues: Vec<ribs::Queue<S>>,
    /// Which of the two holds the last grid.
    is_small: bool,
}

impl<S: Simd> Solver<S> {
    pub(super) fn new(simd: S) -> Self {
        let (small, large) = Default::default();
        Self { simd, small, large, stretches: Vec::new(), queues: vec![Vec::new()], is_small: true }
    }

    /// At most 64 a side: every line is one word, and the axes stay in registers.
    #[inline(always)]
    fn solve_small(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let mut rows = CleanRows::new(self.simd, &cells::ALPHABET, text, 64)?;
        let mut grid = self.small.pack(self.simd, &mut rows)?;
        let mut stretches = [Stretch::new(&mut grid, None, 0)];
        Some((axes::play(&mut grid, &mut stretches, &mut self.queues), text.len() - rows.rest.len()))
    }

    #[inline(always)]
    fn count_where(&self, kind: impl Fn(Cells<u64>) -> u64) -> u64 {
        if self.is_small { self.small.count_where(kind) } else { self.large.count_where(kind) }
    }

    #[inline(always)]
    fn solve_large(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let mut rows = CleanRows::new(self.simd, &cells::ALPHABET, text, MAX_SIDE)?;
        let mut grid = self.large.pack(self.simd, &mut rows)?;
        self.stretches.clear();
        while self.stretches.last().is_none_or(Stretch::leads_on) {
            let word = self.stretches.len();
            let stretch = Stretch::new(&mut grid, self.stretches.last(), word);
            self.stretches.push(stretch.end_at_first_crashes(&mut grid, word));
        }
        self.queues.resize_with(self.queues.len().max(self.stretches.len()), Vec::new);
        let arrivals =
            grid.diagonal_arrivals() + axes::play(&mut grid, &mut self.stretches, &mut self.queues);
        Some((arrivals, text.len() - rows.rest.len()))
    }
}

impl<S: Simd> FastSolver for Solver<S> {
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let simd = self.simd;
        let small = simd.vectorize(
            #[inline(always)]
            || self.solve_small(text),
        );
        self.is_small = small.is_some();
        small.or_else(|| {
            simd.vectorize(
                #[inline(always)]
                || self.solve_large(text),
            )
        })
    }

    fn size(&self) -> Size {
        if self.is_small { self.small.size } else { self.large.size() }
    }

    fn count(&self, index: usize) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || match index {
                0 => self.count_where(Cells::robots),
                1 => self.count_where(Cells::fastbots),
                // All round the grid is junk too, so count the rest.
                _ => self.size().cells() as u64 - self.count_where(|cells| !cells.junk()),
            },
        )
    }
}
