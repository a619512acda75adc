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
//! A bit of a word is a cell of an axis, or the rib that joins there; higher bits are further out. The fastbots at
//! offset `p` join in phase `p` and the robots in phase `2p - 1`, so no bot is moved along a rib: phase `p` just
//! reads the line at offset `p`. Nobody overtakes, so all that is behind junk is lost and never looked at again.
//!
//! The axes meet only on the hero's cell, where nobody crashes. They run side by side in vector lanes: east,
//! west, south, north. Ribs take eight lanes: those four above or left of their axis, then the four on the far side.
//!
//! A grid that fits one word needs none of this: see [`tiny`].

mod bot_queue;
mod cells;
mod large;
mod large_game;
mod lines;
mod ribs;
mod small;
mod stretch;
mod tiny;

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{prelude::*, u8x64, u64x8};

use self::{
    cells::{ALPHABET, Cells},
    large::LargeGrid,
    large_game::LargeGame,
    small::SmallGrid,
};
use crate::{
    bits::{
        CleanRows, NarrowRows,
        tiny::{MAX_SIDE as TINY_SIDE, TinyGrids},
    },
    puzzles::{FastSolver, Size},
    text::{Cell, MAX_SIDE},
};

pub(super) struct ArenaSolver<S: Simd> {
    simd: S,
    narrow: NarrowRows<S>,
    small: Box<SmallGrid<S>>,
    large: LargeGrid,
    large_game: LargeGame<S>,
    /// Whether the last grid was packed into `narrow`, and not into `large`.
    is_narrow: bool,
}

impl<S: Simd> ArenaSolver<S> {
    pub(super) fn new(simd: S) -> Self {
        let (narrow, small) = (NarrowRows::new(simd), Box::new(SmallGrid::new(simd)));
        Self {
            simd,
            narrow,
            small,
            large: LargeGrid::default(),
            large_game: LargeGame::new(),
            is_narrow: true,
        }
    }

    #[inline(always)]
    fn solve_narrow(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let len = self.narrow.pack(&ALPHABET, text, MAX_SIDE)?;
        let (row, col) = self.narrow.only_mark()?;
        let hero = Cell::new(row, col);
        let answer = if (self.narrow.width <= TINY_SIDE) & !self.narrow.has_row(TINY_SIDE) {
            let [first, second] = self.narrow.band(0);
            tiny::play_one([low_bytes(first), low_bytes(second)].into(), hero)
        } else if !self.narrow.has_row(small::MAX_SIDE) {
            self.small.fill_from_bands(&self.narrow);
            self.play_small(self.narrow.height(), hero)
        } else {
            self.large.fill_from_bands(self.simd, &self.narrow, hero);
            self.play_large()
        };
        Some((answer, len))
    }

    #[inline(always)]
    fn solve_wide(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let mut rows = CleanRows::new(self.simd, &ALPHABET, text, MAX_SIDE)?;
        self.large.pack(self.simd, &mut rows)?;
        let height = self.large.rows.count;
        let answer = if height.max(rows.width) <= small::MAX_SIDE {
            self.small.fill_from_lines(&self.large.rows);
            self.play_small(height, self.large.hero)
        } else {
            self.play_large()
        };
        Some((answer, text.len() - rows.rest.len()))
    }

    #[inline(never)]
    fn play_small(&mut self, height: usize, hero: Cell) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || self.small.play(self.simd, height, hero),
        )
    }

    #[inline(never)]
    fn play_large(&mut self) -> u64 {
        self.large.forget_columns();
        self.simd.vectorize(
            #[inline(always)]
            || self.large.diagonal_arrivals() + self.large_game.play(self.simd, &mut self.large),
        )
    }

    #[inline(always)]
    fn count_kind<const KIND: usize>(&self) -> u64 {
        if self.is_narrow {
            let mut counts = u64x8::splat(self.simd, 0);
            for band in self.narrow.bands() {
                counts += of_kind::<KIND, _>(self.narrow.band(band)).count_ones();
            }
            return counts.reduce_sum();
        }
        let (rows, mut count) = (&self.large.rows, 0);
        for &pair in &rows.words[..rows.count * rows.stride()] {
            count += u64::from(of_kind::<KIND, _>(pair).count_ones());
        }
        count
    }
}

/// These are the kinds of cell that are counted. Junk is not among them, because all round the grid is junk too.
const ROBOTS: usize = 0;
const FASTBOTS: usize = 1;
const ALL_BUT_JUNK: usize = 2;

#[inline(always)]
fn of_kind<const KIND: usize, T>(planes: [T; 2]) -> T
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>,
{
    let cells = Cells::from(planes);
    match KIND {
        ROBOTS => cells.robots(),
        FASTBOTS => cells.fastbots(),
        _ => !cells.junk(),
    }
}

/// The lowest byte of each lane.
#[inline(always)]
fn low_bytes<S: Simd>(rows: u64x8<S>) -> u64 {
    rows.swizzle_dyn(u8x64::from_fn(rows.simd, |byte| (byte % 8 * 8) as u8))[0]
}

impl<S: Simd> FastSolver for ArenaSolver<S> {
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let simd = self.simd;
        let narrow = simd.vectorize(
            #[inline(always)]
            || self.solve_narrow(text),
        );
        self.is_narrow = narrow.is_some();
        narrow.or_else(|| {
            simd.vectorize(
                #[inline(always)]
                || self.solve_wide(text),
            )
        })
    }

    fn size(&self) -> Size {
        match self.is_narrow {
            true => Size { rows: self.narrow.height(), cols: self.narrow.width },
            false => Size { rows: self.large.rows.count, cols: self.large.rows.len },
        }
    }

    fn count(&self, index: usize) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || match index {
                ROBOTS => self.count_kind::<ROBOTS>(),
                FASTBOTS => self.count_kind::<FASTBOTS>(),
                _ => self.size().cells() as u64 - self.count_kind::<ALL_BUT_JUNK>(),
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
