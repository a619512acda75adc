//! Constructs a yard with a given answer and a given number of candidates, without a search.
//!
//! The real posts stand in slots of three cells. A column of slots holds only pipes or only dashes, so nothing crosses
//! them, and a slot without a post can hold loose pieces. The other candidates come from a chequer, in which all overlap.
//!
//! ```text
//! |-||#||-|-
//! #-||-||-||    slots, with upright ones in the columns that are left over
//! |-|##||-#-
//! ##########
//! ####|-|-|-    the chequer grows from the last cell, by at most one candidate with each cell
//! ```

use super::{DASH, PIPE, RUBBLE, Yard, builder::draw, reference::Candidate};
use crate::{
    puzzles::{Bounds, Rng, Size, builder::sample},
    text::{Cell, Grid},
};

pub(super) fn construct(rng: &mut Rng, bounds: &Bounds) -> Yard {
    // The slots and the chequer share out the rows, so there should be many of those.
    let Size { rows, cols } = bounds.largest();
    let is_transposed = cols > rows || (cols == rows && rng.one_in(2));
    let mut grid = Grid::filled(rows.max(cols), rows.min(cols), RUBBLE);

    let (real, overlapping) =
        match (bounds.answer.low, bounds.counts[0].low.saturating_sub(bounds.answer.low)) {
            // One candidate alone cannot overlap.
            (real, 1) if bounds.answer.contains(real + 1) => (real + 1, 0),
            (real, 1) => (real, 2),
            both => both,
        };
    let free_cells = match overlapping {
        0 => grid.cells.len(),
        _ => draw_chequer(&mut grid, overlapping, rng.below(2)).saturating_sub(grid.cols),
    };

    let slots = slots(Size::of(&grid), free_cells);
    for slot in slots.clone() {
        draw(&mut grid, slot);
        let (broken, also_broken) = (slot.cell(rng.below(3)), slot.cell(rng.below(3)));
        (grid[broken], grid[also_broken]) = (RUBBLE, RUBBLE);
    }
    sample(rng, slots, real).for_each(|slot| draw(&mut grid, slot));

    Yard(if is_transposed { transposed(&grid) } else { grid })
}

/// Fills cells from the end until they make this many candidates. Returns the index of the first filled cell.
fn draw_chequer(grid: &mut Grid, mut candidates: usize, parity: usize) -> usize {
    let mut at = grid.cells.len();
    while candidates > 0 && at > 0 {
        at -= 1;
        let (row, col) = (at / grid.cols, at % grid.cols);
        let is_pipe = (row + col) % 2 == parity;
        grid.cells[at] = if is_pipe { PIPE } else { DASH };
        candidates -= usize::from(if is_pipe { col + 2 < grid.cols } else { row + 2 < grid.rows });
    }
    at
}

/// The slots that lie within the first `cells` cells.
fn slots(Size { rows, cols }: Size, cells: usize) -> impl Iterator<Item = Candidate> + Clone {
    let slot = |row, col, vertical| Candidate { start: Cell::new(row, col), vertical, len: 3 };
    let lying = (0..rows).flat_map(move |row| (0..cols / 3).map(move |nth| slot(row, 3 * nth, false)));
    let upright =
        (0..rows / 3).flat_map(move |nth| (cols / 3 * 3..cols).map(move |col| slot(3 * nth, col, true)));
    lying.chain(upright).filter(move |slot| slot.cell(2).row * cols + slot.cell(2).col < cells)
}

/// Swaps rows with columns and pipes with dashes, which keeps every post.
fn transposed(grid: &Grid) -> Grid {
    Grid::from_fn(grid.cols, grid.rows, |Cell { row, col }| match grid[Cell::new(col, row)] {
        PIPE => DASH,
        DASH => PIPE,
        rubble => rubble,
    })
}
