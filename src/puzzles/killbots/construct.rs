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
//! The other pieces go where no survivor passes, and behind a barrier. That is junk, or a cell of an axis where two
//! bots crash in the first phase.

use super::{
    Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT,
    editor::{PIECES, reach},
    reference::step,
};
use crate::{
    puzzles::{Bounds, Rng, Size, builder::sample},
    text::{Cell, Grid},
};

/// The order in which the directions get survivors. One axis comes last, so that it often stays free for other bots.
const DIRECTIONS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (1, 1), (1, -1), (-1, -1), (-1, 1), (-1, 0)];

/// What a cell means for the survivors.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    /// A bot from this cell would disturb the survivors, or reach the hero.
    Open,
    /// A survivor passes this cell.
    Path,
    Barrier,
    /// A bot from this cell is destroyed at a barrier or before it.
    Blocked,
}

pub(super) fn construct(rng: &mut Rng, bounds: &Bounds) -> Arena {
    let (size, answer, [robots, fastbots, junk]) = (bounds.largest(), bounds.answer.low, bounds.counts);
    let places = |len: usize| [0, len / 2, len - 1];
    let heroes = places(size.rows).map(|row| places(size.cols).map(|col| Cell::new(row, col)));
    // Fastbots take most places, so where robots are asked for, there are also plans without any.
    let max_fastbots = [fastbots.high, if robots.low > 0 { 0 } else { fastbots.high }];
    let plans = heroes
        .as_flattened()
        .iter()
        .flat_map(|&hero| max_fastbots.map(|max| Survivors::all(size, hero, max)));
    let max_answer = |plan: &Survivors| plan.robots.len().min(robots.high) + plan.fastbots.len();
    let plan =
        plans.max_by_key(|plan| (max_answer(plan).min(answer), rng.below(1 << 16))).expect("there are plans");

    // Robots that arrive need no barrier. But if some do need one, the axes had better stay free for it.
    let spare = answer.saturating_sub(fastbots.low).min(plan.robots.len());
    let slow = if robots.low <= spare { robots.low } else { 0 };
    let slow = slow.max(answer.saturating_sub(plan.fastbots.len())).min(plan.robots.len()).min(robots.high);
    let fast = (answer - slow).min(plan.fastbots.len());

    let mut others = [robots.low.saturating_sub(slow), fastbots.low.saturating_sub(fast), junk.low];
    let has_other_bots = others[0] + others[1] > 0;

    let mut grid = Grid::filled(size.rows, size.cols, EMPTY);
    let mut zones = Grid::filled(size.rows, size.cols, Zone::Open);
    (grid[plan.hero], zones[plan.hero]) = (HERO, Zone::Path);
    for (bot, cells, count) in [(ROBOT, &plan.robots, slow), (FASTBOT, &plan.fastbots, fast)] {
        // The first survivors keep to few directions, which leaves more room for other bots.
        let cells = if has_other_bots { &cells[..count] } else { cells };
        for mut cell in sample(rng, cells.iter().copied(), count) {
            grid[cell] = bot;
            while std::mem::replace(&mut zones[cell], Zone::Path) != Zone::Path {
                cell = step(cell, plan.hero);
            }
        }
    }

    add_barriers(
        &mut grid,
        &mut zones,
        plan.hero,
        &mut others,
        if has_other_bots { junk.high } else { junk.low },
    );
    for (piece, count) in PIECES.into_iter().zip(others).filter(|&(_, count)| count > 0) {
        let is_free =
            Vec::from_iter(zones.cells.iter().zip(&grid.cells).map(|cell| cell == (&Zone::Blocked, &EMPTY)));
        sample(rng, (0..is_free.len()).filter(|&at| is_free[at]), count)
            .for_each(|at| grid.cells[at] = piece);
    }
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

/// Makes barriers of the cells from which a bot would step onto a path, and marks what lies behind them. The pieces for
/// that are taken off the counts of `unplaced` ones, but there may be up to `max_junk` junk.
fn add_barriers(
    grid: &mut Grid,
    zones: &mut Grid<Zone>,
    hero: Cell,
    unplaced: &mut [usize; 3],
    mut max_junk: usize,
) {
    let outwards = |from: usize, len: usize| (from..len).chain((0..from).rev());
    for row in outwards(hero.row, grid.rows) {
        for cell in outwards(hero.col, grid.cols).map(|col| Cell::new(row, col)) {
            zones[cell] = match zones[step(cell, hero)] {
                _ if zones[cell] == Zone::Path => Zone::Path,
                Zone::Open => Zone::Open,
                Zone::Barrier | Zone::Blocked => Zone::Blocked,
                Zone::Path => match (0..2).find(|&kind| unplaced[kind] >= 2).zip(flanks(grid, hero, cell)) {
                    Some((kind, [one, other])) => {
                        (grid[one], grid[other], unplaced[kind]) =
                            (PIECES[kind], PIECES[kind], unplaced[kind] - 2);
                        Zone::Barrier
                    }
                    None if max_junk > 0 => {
                        (grid[cell], max_junk, unplaced[2]) =
                            (JUNK, max_junk - 1, unplaced[2].saturating_sub(1));
                        Zone::Barrier
                    }
                    None => Zone::Open,
                },
            };
        }
    }
}

/// The two cells beside an axis from which bots step onto this cell, if it is on an axis and the grid has them.
fn flanks(grid: &Grid, hero: Cell, Cell { row, col }: Cell) -> Option<[Cell; 2]> {
    let further = |at: usize, hero: usize| if at > hero { at + 1 } else { at.wrapping_sub(1) };
    let cells = match (row == hero.row, col == hero.col) {
        (true, _) => [row.wrapping_sub(1), row + 1].map(|row| Cell::new(row, further(col, hero.col))),
        (_, true) => [col.wrapping_sub(1), col + 1].map(|col| Cell::new(further(row, hero.row), col)),
        _ => return None,
    };
    cells.iter().all(|&cell| grid.get(cell).is_some()).then_some(cells)
}
