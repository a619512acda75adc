//! Builds yards that meet conditions. Whether a post is real shows in its surroundings, so most mutations know their
//! effect.

use super::{DASH, Fenceposts, PIPE, RUBBLE, Yard, construct::construct, profiles, reference::Candidate};
use crate::{
    puzzles::{
        Bounds, Case, CaseBuilder, Field, Mutation, Profile, Rng, Sides, Size,
        builder::{cropped_from_square, reshaped_from_square},
    },
    text::{Cell, Grid},
};

impl CaseBuilder for Fenceposts {
    fn is_result(&self, _: usize) -> bool {
        true
    }

    fn tightened(&self, mut bounds: Bounds) -> Bounds {
        let (Size { rows, cols }, candidates) = (bounds.largest(), &mut bounds.counts[0]);
        candidates.cap_at(rows * ((cols - 1) / 2) + cols * ((rows - 1) / 2));
        bounds.answer.cap_at(candidates.high.min(rows * cols / 3));
        candidates.raise_to(bounds.answer.low);
        bounds
    }

    fn step_cost(&self) -> u64 {
        4
    }

    fn initial_case(&self, rng: &mut Rng, profile: &Profile, bounds: &Bounds) -> Box<dyn Case> {
        let size = bounds.largest();
        let make = |rng: &mut Rng, sides: &Sides| (profile.make)(rng, sides).downcast::<Yard>().0;
        let made = match profile.name {
            "mixed" => None,
            "large" | "small" => Some(reshaped_from_square(rng, size, None, make)),
            _ => cropped_from_square(rng, bounds, None, make),
        };
        made.map_or_else(|| profiles::mixed(rng, (size.rows, size.cols)), |grid| Box::new(Yard(grid)))
    }

    fn constructed(&self, rng: &mut Rng, bounds: &Bounds) -> Option<Box<dyn Case>> {
        Some(Box::new(construct(rng, &self.tightened(*bounds))))
    }

    fn mutated(&self, rng: &mut Rng, case: &dyn Case, mutation: &Mutation) -> Box<dyn Case> {
        let mut grid = case.downcast_ref::<Yard>().0.clone();
        let (is_random, longest) =
            (rng.one_in(if mutation.allows_coarse { 3 } else { 8 }), rng.pick(&[3, 4, 8, 16]));
        match (mutation.field, mutation.is_up) {
            _ if is_random => (0..mutation.amount).for_each(|_| mutate_at_random(rng, &mut grid)),
            (Field::Answer, true) if mutation.allows_coarse && rng.one_in(2) => {
                fill_with_posts(rng, &mut grid, mutation.amount)
            }
            (Field::Answer, true) => {
                (0..mutation.amount).for_each(|_| add_real_post(rng, &mut grid, longest))
            }
            (Field::Answer, false) => remove_posts(rng, &mut grid, mutation.amount, true),
            (_, true) => add_candidates(rng, &mut grid, mutation.amount, longest),
            (_, false) => remove_posts(rng, &mut grid, mutation.amount, false),
        }
        Box::new(Yard(grid))
    }
}

/// The symbol of a post's ends, and the symbol of its middle.
fn symbols(vertical: bool) -> (u8, u8) {
    if vertical { (DASH, PIPE) } else { (PIPE, DASH) }
}

/// The candidates of one direction that have this cell. The end of one may start the next.
fn candidates_through(grid: &Grid, cell: Cell, vertical: bool) -> impl Iterator<Item = Candidate> + use<> {
    let (end, middle) = symbols(vertical);
    let (start, here, len) = match vertical {
        true => (Cell::new(0, cell.col), cell.row, grid.rows),
        false => (Cell::new(cell.row, 0), cell.col, grid.cols),
    };
    let line = Candidate { start, vertical, len };
    let (stops, closes) =
        (|&at: &usize| grid[line.cell(at)] != middle, |&at: &usize| grid[line.cell(at)] == end);
    let before = || (0..here).rfind(stops).filter(closes);
    let after = || (here + 1..len).find(stops).filter(closes);
    let ends = match grid[cell] {
        RUBBLE => [None, None],
        symbol if symbol == end => [before().zip(Some(here)), Some(here).zip(after())],
        _ => [before().and_then(|first| Some((first, after()?))), None],
    };
    let posts = ends.into_iter().flatten().filter(|(first, last)| last - first > 1);
    posts.map(move |(first, last)| Candidate { start: line.cell(first), vertical, len: last - first + 1 })
}

fn is_real(grid: &Grid, post: Candidate) -> bool {
    [0, post.len - 1]
        .into_iter()
        .all(|end| candidates_through(grid, post.cell(end), post.vertical).count() == 1)
        && post.cells().all(|cell| candidates_through(grid, cell, !post.vertical).next().is_none())
}

fn random_post(rng: &mut Rng, grid: &Grid, longest: usize) -> Option<Candidate> {
    let vertical = grid.cols < 3 || (grid.rows >= 3 && rng.one_in(2));
    let (along, across) = if vertical { (grid.rows, grid.cols) } else { (grid.cols, grid.rows) };
    let len = (along >= 3).then(|| rng.among(&(3..=longest.min(along))))?;
    let (along, across) = (rng.below(along - len + 1), rng.below(across));
    let start = if vertical { Cell::new(along, across) } else { Cell::new(across, along) };
    Some(Candidate { start, vertical, len })
}

pub(super) fn draw(grid: &mut Grid, post: Candidate) {
    let (end, middle) = symbols(post.vertical);
    for (index, cell) in post.cells().enumerate() {
        grid[cell] = if index == 0 || index == post.len - 1 { end } else { middle };
    }
}

/// Makes a change whose effect is not known, which gets a search out of a dead end.
fn mutate_at_random(rng: &mut Rng, grid: &mut Grid) {
    match random_post(rng, grid, 4) {
        Some(post) if rng.one_in(2) => draw(grid, post),
        _ => {
            let cell = rng.cell(grid);
            grid[cell] = rng.pick(&[PIPE, DASH, RUBBLE]);
        }
    }
}

/// Tries a few places for a post that is real, and harms no other real one.
fn add_real_post(rng: &mut Rng, grid: &mut Grid, longest: usize) {
    for _ in 0..4 {
        let Some(post) = random_post(rng, grid, longest) else { return };
        let mut met = post.cells().flat_map(|cell| {
            candidates_through(grid, cell, false).chain(candidates_through(grid, cell, true))
        });
        if met.any(|other| is_real(grid, other)) {
            continue;
        }
        drop(met);
        let covered = Vec::from_iter(post.cells().map(|cell| (cell, grid[cell])));
        draw(grid, post);
        if is_real(grid, post) {
            return;
        }
        covered.into_iter().for_each(|(cell, symbol)| grid[cell] = symbol);
    }
}

/// Fills a patch with the shortest posts, end to end and side by side: the most real posts that there can be.
fn fill_with_posts(rng: &mut Rng, grid: &mut Grid, posts: usize) {
    let Some(mut line) = random_post(rng, grid, 3) else { return };
    let (posts, lines) = (rng.among(&(1..=4 * posts)), rng.among(&(1..=posts.isqrt() + 1)));
    for _ in 0..lines {
        let firsts = (0..posts.div_ceil(lines)).map(|nth| line.cell(3 * nth));
        for post in firsts.map(|start| Candidate { start, ..line }) {
            if grid.get(post.cell(2)).is_some() {
                draw(grid, post);
            }
        }
        line.start = Candidate { vertical: !line.vertical, ..line }.cell(1);
    }
}

/// Draws single posts, or rows of them that share their ends. Those all lie on one chequer, the densest yard.
fn add_candidates(rng: &mut Rng, grid: &mut Grid, count: usize, longest: usize) {
    if rng.one_in(2) {
        for _ in 0..count {
            if let Some(post) = random_post(rng, grid, longest) {
                draw(grid, post);
            }
        }
        return;
    }
    for _ in 0..count.div_ceil(longest / 2) {
        for cell in random_post(rng, grid, 2 * longest).into_iter().flat_map(Candidate::cells) {
            grid[cell] = [PIPE, DASH][(cell.row + cell.col) % 2];
        }
    }
}

/// Removes some candidates, or real posts. A real one is as often joined to a new candidate as it is broken.
fn remove_posts(rng: &mut Rng, grid: &mut Grid, count: usize, only_real: bool) {
    // The scan is limited, so that a step does not cost much more when there is little to find.
    let (cols, cells) = (grid.cols, grid.cells.len());
    let mut looks = 64 * count + 2048.max(cells / 4);
    for _ in 0..count {
        let from = rng.below(cells);
        let found = (from..cells).chain(0..from).take(looks).enumerate().find_map(|(looked, at)| {
            let vertical = grid.cells[at] == DASH;
            let next = *grid.cells.get(at + if vertical { cols } else { 1 })?;
            let may_start = grid.cells[at] ^ next == PIPE ^ DASH;
            let post = may_start
                .then(|| candidates_through(grid, Cell::new(at / cols, at % cols), vertical).last())??;
            (!only_real || is_real(grid, post)).then_some((looked, post))
        });
        let Some((looked, post)) = found else { return };
        looks -= looked;
        let index = rng.below(post.len);
        let vertical = if index == post.len - 1 { post.vertical } else { !post.vertical };
        let joined = Candidate { start: post.cell(index), vertical, len: 3 };
        if only_real && index > 0 && grid.get(joined.cell(2)).is_some() {
            draw(grid, joined);
        } else {
            grid[post.cell(index)] = rng.pick(&[RUBBLE, PIPE ^ DASH ^ grid[post.cell(index)]]);
        }
    }
}
