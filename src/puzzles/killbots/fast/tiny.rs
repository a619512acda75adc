//! A grid of at most 8 a side: a plane is one word, with a byte for each row. All bots just step, by shifts.

use super::cells::Cells;
use crate::{bits::low_bits, text::Cell};

pub(super) const MAX_SIDE: usize = 8;

const FIRST_ROW: u64 = 0xff;
const FIRST_COLUMN: u64 = u64::from_le_bytes([1; 8]);

/// How many bots reach the hero.
#[inline(always)]
pub(super) fn play(cells: Cells<u64>, hero: Cell) -> u64 {
    let (vertical, horizontal) = (Pull::vertical(hero.row), Pull::horizontal(hero.col));
    let near_hero = vertical.within_a_step() & horizontal.within_a_step();
    let (mut bots, mut fastbots, mut junk) =
        (cells.robots() | cells.fastbots(), cells.fastbots(), cells.junk());
    // Where the bots get to, and where they crash. Two who meet halfway through a step also end it together.
    let step = |bots: u64| {
        let (halfway, met) = vertical.pull(bots & !near_hero);
        let (there, crashes) = horizontal.pull(halfway);
        (there, crashes | horizontal.pull(met).0)
    };
    let mut arrivals = 0;
    while bots != 0 {
        arrivals += (bots & near_hero).count_ones();
        let (stepped, crashes) = step(bots);
        junk |= crashes;
        fastbots = step(fastbots).0 & !junk;
        let robots = stepped & !junk & !fastbots;

        arrivals += (fastbots & near_hero).count_ones();
        let (stepped, crashes) = step(fastbots);
        junk |= crashes | stepped & robots;
        (bots, fastbots) = ((robots | stepped) & !junk, stepped & !junk);
    }
    arrivals.into()
}

/// One half of a step: towards the hero's row, or towards the hero's column.
struct Pull {
    before: u64,
    level: u64,
    after: u64,
    /// From one line to the next.
    shift: u32,
}

impl Pull {
    #[inline(always)]
    fn vertical(row: usize) -> Self {
        Self::new(low_bits(8 * row), FIRST_ROW << (8 * row), 8)
    }

    #[inline(always)]
    fn horizontal(col: usize) -> Self {
        Self::new(FIRST_COLUMN * low_bits(col), FIRST_COLUMN << col, 1)
    }

    #[inline(always)]
    fn new(before: u64, level: u64, shift: u32) -> Self {
        Self { before, level, after: !(before | level), shift }
    }

    #[inline(always)]
    fn within_a_step(&self) -> u64 {
        self.level | self.level >> self.shift & self.before | self.level << self.shift & self.after
    }

    /// Where the bots get to, and where several do.
    #[inline(always)]
    fn pull(&self, bots: u64) -> (u64, u64) {
        let (rising, falling) = ((bots & self.before) << self.shift, (bots & self.after) >> self.shift);
        let staying = bots & self.level;
        (rising | falling | staying, rising & falling | (rising | falling) & staying)
    }
}
