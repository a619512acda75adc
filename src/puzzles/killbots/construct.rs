//! Constructs an arena with a given answer and given counts of pieces, without a search.
//!
//! In each direction a fastbot can arrive from every distance. If they keep beside the axis for as long as they can,
//! they pass the robots on its outer half, which then arrive too. Any subset of these *survivors* arrives.
//!
//! ```text
//! . . . . . . #
//! . . . . . # .
//! . . . . # . .
//! . . . # . . .
//! . . # . . . .
//! @ # . . . + +
//! ```
//!
//! The other pieces go where no survivor passes, and behind junk.

use super::{
    Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT,
    editor::{DIRECTIONS, PIECES, reach},
    reference::step,
};
use crate::{
    puzzles::{Bounds, Rng, Size, builder::sample},
    text::{Cell, Grid},
};

pub(super) fn construct(rng: &mut Rng, bounds: &Bounds) -> Arena {
    let (size, answer, [robots, fastbots, junk]) = (bounds.largest(), bounds.answer.low, bounds.counts);
    let places = |len: usize| [0, len / 2, len - 1];
    let heroes = places(size.rows).map(|row| places(size.cols).map(|col| Cell::new(row, col)));
    let plans = heroes.as_flattened().iter().map(|&hero| Survivors::all(size, hero, fastbots.high));
    let max_answer = |plan: &Survivors| plan.robots.len().min(robots.high) + plan.fastbots.len();
    let plan =
        plans.max_by_key(|plan| (max_answer(plan).min(answer), rng.below(1 << 16))).expect("there are nine");

    // A survivor also counts as a piece, so each kind of bot first gets as many survivors as it must have.
    let slow =
        robots.low.min(answer.saturating_sub(fastbots.low)).max(answer.saturating_sub(plan.fastbots.len()));
    let slow = slow.min(plan.robots.len()).min(robots.high);
    let fast = (answer - slow).min(plan.fastbots.len());

    let mut grid = Grid::filled(size.rows, size.cols, EMPTY);
    let mut paths = Grid::filled(size.rows, size.cols, false);
    (grid[plan.hero], paths[plan.hero]) = (HERO, true);
    for (bot, cells, count) in [(ROBOT, &plan.robots, slow), (FASTBOT, &plan.fastbots, fast)] {
        for mut cell in sample(rng, cells.iter().copied(), count) {
            grid[cell] = bot;
            while !std::mem::replace(&mut paths[cell], true) {
                cell = step(cell, plan.hero);
            }
        }
    }

    let [robots, fastbots] = [robots.low.saturating_sub(slow), fastbots.low.saturating_sub(fast)];
    let max_junk = if robots + fastbots > 0 { junk.high } else { junk.low };
    let (blocked, junk_used) = block_other_paths(&mut grid, plan.hero, &paths, max_junk);
    scatter(rng, &mut grid, &blocked, [robots, fastbots, junk.low.saturating_sub(junk_used)]);
    Arena(grid)
}

/// The starting cells of bots that all reach the hero.
struct Survivors {
    hero: Cell,
    robots: Vec<Cell>,
    fastbots: Vec<Cell>,
}

impl Survivors {
    fn all(size: Size, hero: Cell, max_fastbots: usize) -> Self {
        let (mut robots, mut fastbots) = (Vec::new(), Vec::new());
        for (down, right) in DIRECTIONS {
            let sides = [(right, down), (-right, -down)].map(|side| (reach(size, hero, side), side));
            let (width, side) = if down == 0 || right == 0 { sides[0].max(sides[1]) } else { (0, (0, 0)) };
            let cell = |distance: usize, offset: usize| {
                let moved = |from: usize, along: isize, across: isize| {
                    from.wrapping_add_signed(along * distance as isize + across * offset as isize)
                };
                Cell::new(moved(hero.row, down, side.0), moved(hero.col, right, side.1))
            };
            let offset = |distance: usize| distance.saturating_sub(1).min(width);

            let len = reach(size, hero, (down, right));
            let last_fast = len.min(max_fastbots - fastbots.len());
            fastbots.extend((1..=last_fast).map(|distance| cell(distance, offset(distance))));
            // A robot is safe if it is still behind the last fastbot when that one joins the axis.
            robots.extend((last_fast - offset(last_fast) / 2 + 1..=len).map(|distance| cell(distance, 0)));
        }
        Self { hero, robots, fastbots }
    }
}

/// Puts junk on up to `max_junk` cells from which a bot would step onto the survivors' `paths`. Returns the cells behind
/// that junk, and how much junk there is.
fn block_other_paths(
    grid: &mut Grid,
    hero: Cell,
    paths: &Grid<bool>,
    max_junk: usize,
) -> (Grid<bool>, usize) {
    let (mut blocked, mut junk) = (Grid::filled(grid.rows, grid.cols, false), 0);
    let outwards = |from: usize, len: usize| (from..len).chain((0..from).rev());
    for row in outwards(hero.row, grid.rows) {
        for cell in outwards(hero.col, grid.cols).map(|col| Cell::new(row, col)).filter(|&cell| !paths[cell])
        {
            let next = step(cell, hero);
            if !paths[next] {
                blocked[cell] = blocked[next] || grid[next] == JUNK;
            } else if junk < max_junk {
                (grid[cell], junk) = (JUNK, junk + 1);
            }
        }
    }
    (blocked, junk)
}

/// Puts these numbers of robots, fastbots and junk on random ones of the `cells`, as far as there is room.
fn scatter(rng: &mut Rng, grid: &mut Grid, cells: &Grid<bool>, counts: [usize; 3]) {
    let mut free = cells.cells.clone();
    for (piece, count) in PIECES.into_iter().zip(counts) {
        sample(rng, (0..free.len()).filter(|&at| free[at]), count).for_each(|at| grid.cells[at] = piece);
        free.iter_mut().zip(&grid.cells).for_each(|(is_free, &cell)| *is_free &= cell == EMPTY);
    }
}
