//! Smaller arenas. Cutting a row changes when bots meet, so there are also steps that keep their timing.

use crate::{
    puzzles::{
        judging::shrink::{ShrinkPass, clearing, cut, pass, row_and_col, rows_or_cols},
        killbots::{
            Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT,
            reference::{Fate, Game, step},
        },
    },
    text::{Cell, Grid},
};

pub(super) fn passes(arena: &Arena) -> Vec<ShrinkPass<'_>> {
    let grid = &arena.0;
    let without = |(rows, cols)| cut(grid, &rows, &cols).filter(|grid| grid.find(HERO).is_some()).map(Arena);
    let turns = (0..=grid.rows.max(grid.cols).ilog2()).rev().map(|power| 1 << power);
    let pieces = grid.places().filter(|&cell| matches!(grid[cell], ROBOT | FASTBOT | JUNK));
    vec![
        pass(rows_or_cols(grid), without),
        clearing(grid, &[ROBOT, FASTBOT, JUNK], EMPTY, |grid| Some(Arena(grid))),
        pass(turns, |turns| after(arena, turns)),
        pass(pieces, |cell| nearer(arena, cell)),
        clearing(grid, &[FASTBOT], ROBOT, |grid| Some(Arena(grid))),
        pass(row_and_col(grid), without),
    ]
}

/// Returns the arena after this many turns.
fn after(arena: &Arena, turns: usize) -> Option<Arena> {
    let mut game = Some(Game::new(arena)).filter(|game| !game.bots.is_empty())?;
    let mut grid: Grid = arena.0.clone();
    for bot in &game.bots {
        grid[bot.at] = EMPTY;
    }
    for (bot, fate) in (0..2 * turns).flat_map(|_| game.play_phase()) {
        if fate == Fate::Crash {
            grid[bot.at] = JUNK;
        }
    }
    for bot in &game.bots {
        grid[bot.at] = if bot.is_fast { FASTBOT } else { ROBOT };
    }
    Some(Arena(grid))
}

/// Returns the arena with the piece on this cell one step nearer the hero, if that cell is free.
fn nearer(arena: &Arena, cell: Cell) -> Option<Arena> {
    let to = step(cell, arena.hero());
    (arena.0[to] == EMPTY).then(|| {
        let mut grid = arena.0.clone();
        grid[to] = std::mem::replace(&mut grid[cell], EMPTY);
        Arena(grid)
    })
}
