//! The reference solver, which follows the rules of Killbots word for word.

use super::{Arena, FASTBOT, JUNK, ROBOT};
use crate::text::{Cell, Grid};

pub(super) fn answer(arena: &Arena) -> u64 {
    let mut game = Game::new(arena);
    while !game.bots.is_empty() {
        game.play_phase();
    }
    game.destroyed_by_hero
}

#[derive(Clone, Copy)]
pub(super) struct Bot {
    /// The bot's rank in reading order at the start.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "replays read it"))]
    pub(super) id: usize,
    pub(super) at: Cell,
    pub(super) is_fast: bool,
}

/// How a bot is destroyed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Hero,
    Crash,
    Junk,
}

pub(super) struct Game {
    pub(super) bots: Vec<Bot>,
    pub(super) phases_played: usize,
    pub(super) destroyed_by_hero: u64,
    pub(super) junk: Grid<bool>,
    hero: Cell,
    /// How many bots stand in each cell. All counts are zero between phases.
    crowd: Grid<u8>,
}

impl Game {
    pub(super) fn new(arena: &Arena) -> Self {
        let grid = &arena.0;
        let starts = grid.places().filter(|&cell| matches!(grid[cell], ROBOT | FASTBOT));
        Self {
            bots: starts.enumerate().map(|(id, at)| Bot { id, at, is_fast: grid[at] == FASTBOT }).collect(),
            phases_played: 0,
            destroyed_by_hero: 0,
            hero: arena.hero(),
            junk: Grid::from_fn(grid.rows, grid.cols, |cell| grid[cell] == JUNK),
            crowd: Grid::filled(grid.rows, grid.cols, 0),
        }
    }

    /// Plays one phase, and returns the bots that it destroyed.
    pub(super) fn play_phase(&mut self) -> Vec<(Bot, Fate)> {
        self.phases_played += 1;
        let robots_step = self.phases_played % 2 == 1;
        for bot in &mut self.bots {
            if bot.is_fast || robots_step {
                bot.at = step(bot.at, self.hero);
            }
            self.crowd[bot.at] += 1;
        }

        let mut destroyed = Vec::new();
        self.bots.retain(|&bot| {
            let fate = if bot.at == self.hero {
                Fate::Hero
            } else if self.junk[bot.at] {
                Fate::Junk
            } else if self.crowd[bot.at] > 1 {
                Fate::Crash
            } else {
                self.crowd[bot.at] = 0;
                return true;
            };
            destroyed.push((bot, fate));
            false
        });

        for &(bot, fate) in &destroyed {
            self.crowd[bot.at] = 0;
            match fate {
                Fate::Hero => self.destroyed_by_hero += 1,
                Fate::Crash => self.junk[bot.at] = true,
                Fate::Junk => {}
            }
        }
        destroyed
    }
}

/// The cell that is one step from `cell` towards the hero.
pub(super) fn step(cell: Cell, hero: Cell) -> Cell {
    let towards = |from: usize, to: usize| from + usize::from(to > from) - usize::from(to < from);
    Cell::new(towards(cell.row, hero.row), towards(cell.col, hero.col))
}
