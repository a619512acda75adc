//! A grid of at most 8 a side: a plane is one word, with a byte for each row. All bots just step, by shifts.
//!
//! The same steps play one grid in a word, or eight in the lanes of a vector.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::{prelude::*, u64x8};

use super::cells::Cells;
use crate::{
    bits::{
        any,
        tiny::{FIRST_COLUMN, FIRST_ROW, Planes},
    },
    text::Cell,
};

/// How many bots reach the hero.
#[inline(always)]
pub(super) fn play_one(cells: Cells<u64>, hero: Cell) -> u64 {
    let (top, left) = (8 * hero.row, hero.col);
    let vertical = Pull::new((1 << top) - 1, FIRST_ROW << top);
    let horizontal = Pull::new((FIRST_COLUMN << left) - FIRST_COLUMN, FIRST_COLUMN << left);
    let (mut game, mut arrivals) = (TinyGame::new(cells, vertical, horizontal), 0);
    while game.far_bots() != 0 {
        let [first, second] = game.turn();
        arrivals += first.count_ones() + second.count_ones();
    }
    (arrivals + game.bots.count_ones()).into()
}

/// Counts, for each of eight grids, the bots that reach the hero, and the robots, fastbots and junk that it starts
/// with.
#[inline(always)]
pub(super) fn tally<S: Simd>([first, second, hero, inside]: Planes<u64x8<S>>) -> [u64x8<S>; 4] {
    let (simd, cells, place) = (hero.simd, Cells::from([first, second]), (hero - 1).count_ones());
    let (top, left) = (place & 56, place & 7);
    let vertical = Pull::new((u64x8::splat(simd, 1) << top) - 1, u64x8::splat(simd, FIRST_ROW) << top);
    let column = u64x8::splat(simd, FIRST_COLUMN) << left;
    let mut game = TinyGame::new(cells, vertical, Pull::new(column - FIRST_COLUMN, column));
    let mut arrivals = u64x8::splat(simd, 0);
    while any(game.far_bots()) {
        let [first, second] = game.turn();
        arrivals += first.count_ones() + second.count_ones();
    }
    arrivals += game.bots.count_ones();
    [
        arrivals,
        cells.robots().count_ones(),
        cells.fastbots().count_ones(),
        (cells.junk() & inside).count_ones(),
    ]
}

/// A word, or a vector of words.
trait Plane:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl Plane for u64 {}
impl<S: Simd> Plane for u64x8<S> {}

struct TinyGame<T> {
    /// The bots of both kinds.
    bots: T,
    fastbots: T,
    junk: T,
    near_hero: T,
    vertical: Pull<T, 8>,
    horizontal: Pull<T, 1>,
}

impl<T: Plane> TinyGame<T> {
    #[inline(always)]
    fn new(cells: Cells<T>, vertical: Pull<T, 8>, horizontal: Pull<T, 1>) -> Self {
        let (fastbots, near_hero) = (cells.fastbots(), vertical.within_a_step() & horizontal.within_a_step());
        Self {
            bots: cells.robots() | fastbots,
            fastbots,
            junk: cells.junk(),
            near_hero,
            vertical,
            horizontal,
        }
    }

    /// The bots that are not yet next to the hero. All others reach the hero in the next phase.
    #[inline(always)]
    fn far_bots(&self) -> T {
        self.bots & !self.near_hero
    }

    /// Plays two phases, and returns for each the bots that reach the hero in it.
    #[inline(always)]
    fn turn(&mut self) -> [T; 2] {
        let (stepped, crashes) = self.step(self.bots);
        let junk = self.junk | crashes;
        let fastbots = self.step(self.fastbots).0 & !junk;
        let robots = stepped & !junk & !fastbots;
        let arrivals = [self.bots & self.near_hero, fastbots & self.near_hero];

        let (stepped, crashes) = self.step(fastbots);
        self.junk = junk | crashes | stepped & robots;
        (self.bots, self.fastbots) = ((robots | stepped) & !self.junk, stepped & !self.junk);
        arrivals
    }

    /// Where the bots get to, and where they crash. Two who meet halfway through a step also end it together.
    #[inline(always)]
    fn step(&self, bots: T) -> (T, T) {
        let (halfway, met) = self.vertical.pull(bots & !self.near_hero);
        let (there, crashes) = self.horizontal.pull(halfway);
        (there, crashes | self.horizontal.pull(met).0)
    }
}

/// One half of a step: towards the hero's row, or towards the hero's column. The lines are `SHIFT` bits apart.
struct Pull<T, const SHIFT: u32> {
    before: T,
    level: T,
    after: T,
}

impl<T: Plane, const SHIFT: u32> Pull<T, SHIFT> {
    #[inline(always)]
    fn new(before: T, level: T) -> Self {
        Self { before, level, after: !(before | level) }
    }

    #[inline(always)]
    fn within_a_step(&self) -> T {
        self.level | self.level >> SHIFT & self.before | self.level << SHIFT & self.after
    }

    /// Where the bots get to, and where several do.
    #[inline(always)]
    fn pull(&self, bots: T) -> (T, T) {
        let (rising, falling) = ((bots & self.before) << SHIFT, (bots & self.after) >> SHIFT);
        let staying = bots & self.level;
        (rising | falling | staying, rising & falling | (rising | falling) & staying)
    }
}
