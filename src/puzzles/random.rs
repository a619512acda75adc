//! Random numbers, and the profiles that make random cases from them.
//!
//! A seed's bytes are a promise: every release draws the same numbers in the same order, and a golden test pins
//! them. To make other cases, add a profile.

use std::ops::RangeInclusive;

use rand_xoshiro::{
    SplitMix64, Xoshiro256PlusPlus,
    rand_core::{Rng as _, SeedableRng},
};

use super::Case;
use crate::text::{Cell, Grid};

pub type Sides = RangeInclusive<usize>;

/// A kind of case.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command lists profiles"))]
pub struct Profile {
    pub name: &'static str,
    pub about: &'static str,
    /// The sides that the cases have, unless others are asked for.
    pub sides: Sides,
    /// Whether the profile is one of the standard workloads of `bench`.
    pub is_workload: bool,
    pub(super) make: fn(&mut Rng, &Sides) -> Box<dyn Case>,
}

impl Profile {
    /// Makes case `index` of a seed, which depends on no other case.
    pub fn case(&self, seed: u64, index: u64, sides: &Sides) -> Box<dyn Case> {
        (self.make)(&mut Rng::new(seed, index), sides)
    }
}

/// A probability, stored as the highest random number at which the event happens.
#[derive(Clone, Copy)]
pub(super) struct Chance(u64);

impl Chance {
    pub(super) const fn one_in(count: u64) -> Self {
        Self(u64::MAX / count)
    }
}

/// A random number generator that uses only integer arithmetic, and so is the same on every platform.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64, index: u64) -> Self {
        // The seed is mixed first, so that neighbouring seeds do not share cases.
        let start = SplitMix64::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(start.wrapping_add(index)))
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub fn among(&mut self, range: &RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    #[inline]
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Gives the same result as [`one_in`](Self::one_in), without its multiplication.
    #[inline]
    pub(super) fn happens(&mut self, Chance(highest): Chance) -> bool {
        self.0.next_u64() <= highest
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    #[inline]
    pub(super) fn cell(&mut self, grid: &Grid) -> Cell {
        Cell::new(self.below(grid.rows), self.below(grid.cols))
    }

    /// Picks the numbers of rows and of columns.
    #[inline]
    pub(super) fn size(&mut self, sides: &Sides) -> (usize, usize) {
        (self.among(sides), self.among(sides))
    }

    /// Picks a size with one side from `sides`, and the other from 1 to 3.
    pub(super) fn strip(&mut self, sides: &Sides) -> (usize, usize) {
        let (long, short) = (self.among(sides), self.among(&(1..=3.min(*sides.end()))));
        if self.one_in(2) { (long, short) } else { (short, long) }
    }

    /// Makes a grid in which each symbol has its share of every 256 cells, and `ground` has the rest.
    pub(super) fn scatter<const N: usize>(
        &mut self,
        (rows, cols): (usize, usize),
        ground: u8,
        shares: [(u8, u8); N],
    ) -> Grid {
        // The length is rounded up to whole vectors, so that the second loop has no tail of single bytes.
        let mut cells = vec![0; (rows * cols).next_multiple_of(32)];
        for rolls in &mut cells.as_chunks_mut().0[..(rows * cols).div_ceil(8)] {
            *rolls = self.0.next_u64().to_le_bytes();
        }
        for cell in &mut cells {
            let mut roll = std::mem::replace(cell, ground);
            for (symbol, share) in shares {
                *cell = if roll < share { symbol } else { *cell };
                roll = roll.wrapping_sub(share);
            }
        }
        cells.truncate(rows * cols);
        Grid { rows, cols, cells }
    }

    /// The text of the grid with one small change: a cell, or a new row or column.
    #[cfg(feature = "cli")]
    pub(super) fn mutated(&mut self, grid: &Grid, symbols: &[u8]) -> Vec<u8> {
        let (mut grid, at, other) = (grid.clone(), self.cell(grid), self.cell(grid));
        let (is_row, is_before) = (self.one_in(2), self.one_in(2));
        match self.below(8) {
            0 => grid = Grid::from_fn(grid.cols, grid.rows, |cell| grid[Cell::new(cell.col, cell.row)]),
            1 => grid.cells.reverse(),
            2 => (grid[at], grid[other]) = (grid[other], grid[at]),
            3 => {
                let [down, right] = [is_row, !is_row].map(usize::from);
                let old = |new: usize, added: usize| new.wrapping_sub(if is_before { added } else { 0 });
                grid = Grid::from_fn(grid.rows + down, grid.cols + right, |Cell { row, col }| {
                    grid.get(Cell::new(old(row, down), old(col, right))).unwrap_or(symbols[0])
                });
            }
            _ => grid[at] = self.pick(symbols),
        }
        let mut text = Vec::new();
        grid.write(&mut text);
        text
    }

    /// Puts the symbol on `count` random cells, which need not differ.
    pub(super) fn sprinkle(&mut self, grid: &mut Grid, symbol: u8, count: usize) {
        for _ in 0..count {
            let at = self.below(grid.cells.len());
            grid.cells[at] = symbol;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_happens_on_the_same_numbers_as_one_in() {
        for count in 1..=100 {
            let product = |roll: u128| (roll * u128::from(count)) >> 64;
            let highest = u128::from(Chance::one_in(count).0);
            assert_eq!([product(highest), product(highest + 1)], [0, 1]);

            let [mut quick, mut plain] = [(); 2].map(|()| Rng::new(count, 0));
            assert!((0..500).all(|_| quick.happens(Chance::one_in(count)) == plain.one_in(count as usize)));
        }
    }
}
