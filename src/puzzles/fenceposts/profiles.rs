//! Random yards. Scattered cells make only short posts, so the other profiles plant whole ones.

use std::hint::select_unpredictable;

use super::{DASH, PIPE, RUBBLE, Yard, reference::Candidate};
use crate::{
    puzzles::{Case, Profile, Rng, Sides},
    text::{Cell, Grid},
};

pub(super) const PROFILES: &[Profile] = &[
    Profile {
        name: "mixed",
        about: "posts of every length among loose pieces",
        sides: 4..=40,
        is_workload: false,
        make: |rng, sides| {
            let size = rng.size(sides);
            mixed(rng, size)
        },
    },
    Profile {
        name: "large",
        about: "40% to 90% pipes and dashes",
        sides: 900..=1000,
        is_workload: true,
        make: rubble,
    },
    Profile {
        name: "small",
        about: "40% to 90% pipes and dashes",
        sides: 4..=40,
        is_workload: true,
        make: rubble,
    },
    Profile {
        name: "long",
        about: "a few posts that span much of the grid",
        sides: 100..=1000,
        is_workload: false,
        make: |rng, sides| {
            let (rows, cols) = rng.size(sides);
            let mut grid = Grid::filled(rows, cols, RUBBLE);
            let vertical = rng.one_in(2);
            for _ in 0..=if vertical { cols } else { rows } / 4 {
                plant_anywhere(rng, &mut grid, vertical, usize::MAX);
            }
            plant_anywhere(rng, &mut grid, !vertical, usize::MAX);
            Box::new(Yard(grid))
        },
    },
    Profile {
        name: "crossing",
        about: "long posts that meet end to end, and end to middle",
        sides: 20..=200,
        is_workload: false,
        make: |rng, sides| {
            let (rows, cols) = rng.size(sides);
            let mut grid = Grid::filled(rows, cols, RUBBLE);
            for _ in 0..=(rows + cols) / 6 {
                let vertical = rng.one_in(2);
                let Some(post) = plant_anywhere(rng, &mut grid, vertical, usize::MAX) else { continue };
                let (start, vertical) = match rng.below(3) {
                    0 => (post.cell(post.len - 1), vertical),
                    1 => (post.cell(rng.among(&(1..=post.len - 2))), !vertical),
                    _ => continue,
                };
                plant(rng, &mut grid, start, vertical, usize::MAX);
            }
            Box::new(Yard(grid))
        },
    },
    Profile {
        name: "lattice",
        about: "pipes and dashes in a chequer, with some rubble: the most candidates",
        sides: 100..=1000,
        is_workload: false,
        make: |rng, sides| {
            let (rows, cols) = rng.size(sides);
            let mut grid = Grid::from_fn(rows, cols, |cell| [PIPE, DASH][(cell.row + cell.col) % 2]);
            let holes = rng.below(rows * cols / 2 + 1);
            rng.sprinkle(&mut grid, RUBBLE, holes);
            Box::new(Yard(grid))
        },
    },
    Profile {
        name: "strips",
        about: "as mixed, with one side of 1 to 3",
        sides: 100..=1000,
        is_workload: false,
        make: |rng, sides| {
            let size = rng.strip(sides);
            mixed(rng, size)
        },
    },
];

fn rubble(rng: &mut Rng, sides: &Sides) -> Box<dyn Case> {
    let (size, share) = (rng.size(sides), rng.among(&(51..=115)) as u8);
    Box::new(Yard(rng.scatter(size, RUBBLE, [(PIPE, share), (DASH, share)])))
}

pub(super) fn mixed(rng: &mut Rng, size: (usize, usize)) -> Box<dyn Case> {
    let (share, longest) = (rng.pick(&[10, 40, 80]), rng.pick(&[4, 8, 64]));
    let mut grid = rng.scatter(size, RUBBLE, [(PIPE, share), (DASH, share)]);
    for _ in 0..2 + grid.cells.len() / (6 * longest) {
        let vertical = rng.one_in(2);
        plant_anywhere(rng, &mut grid, vertical, longest);
    }
    Box::new(Yard(grid))
}

fn plant_anywhere(rng: &mut Rng, grid: &mut Grid, vertical: bool, longest: usize) -> Option<Candidate> {
    let start = rng.cell(grid);
    plant(rng, grid, start, vertical, longest)
}

/// Draws a post over whatever is there, if one fits. Its direction is a toss of a coin, so nothing branches on it.
#[inline]
fn plant(rng: &mut Rng, grid: &mut Grid, start: Cell, vertical: bool, longest: usize) -> Option<Candidate> {
    let room = longest.min(select_unpredictable(vertical, grid.rows - start.row, grid.cols - start.col));
    let post = Candidate { start, vertical, len: (room >= 3).then(|| rng.among(&(3..=room)))? };
    let (end, stride) = select_unpredictable(vertical, (DASH, grid.cols), (PIPE, 1));
    let (cells, last) = (&mut grid.cells[start.row * grid.cols + start.col..], (post.len - 1) * stride);
    for index in 1..post.len - 1 {
        cells[index * stride] = end ^ PIPE ^ DASH;
    }
    (cells[0], cells[last]) = (end, end);
    Some(post)
}
