//! A game with one bug.
//!
//! A long game is nearly all steps on which a bot meets nothing, and there no bug matters. So a phase is one tight
//! pass over the bots that move, which only notes who meets something. The rules are then applied to those few.

use self::Bug::*;
use crate::{
    puzzles::killbots::{Arena, FASTBOT, JUNK, ROBOT, reference::step},
    text::Cell,
};

/// The one thing that a wrong game does differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    CollideAtHero {
        junk: bool,
    },
    CountOnce,
    NoJunk,
    JunkUsedUp {
        by_a_crowd: bool,
    },
    JumpsJunk {
        in_a_crowd: bool,
    },
    BothStepsAtOnce,
    PassesRobot,
    RobotSurvives {
        junk: bool,
    },
    InTurn {
        resorted: bool,
    },
    /// With `lingers`, a robot that is left over may stand on the new junk until it moves again.
    OnlyTwo {
        in_pairs: bool,
        lingers: bool,
    },
    RobotsMoveTwice,
    JunkStays {
        only_of_crashes: bool,
    },
}

/// Returns the wrong game's answer to each case of one run.
pub(super) fn answers<'a>(run: impl Iterator<Item = &'a Arena>, bug: Bug) -> Vec<u64> {
    // This is the junk of earlier cases, row by row. Each row is as long as it was in the widest arena that had it.
    let mut old_junk: Vec<Vec<bool>> = Vec::new();
    let answer = |arena: &Arena| {
        let (Arena(grid), mut game) = (arena, WrongGame::new(arena, bug));
        let JunkStays { only_of_crashes } = bug else { return game.play() };
        old_junk.resize(old_junk.len().max(grid.rows), Vec::new());
        for (old, row) in old_junk.iter_mut().zip(game.cells.chunks_mut(grid.cols)) {
            old.resize(old.len().max(grid.cols), false);
            row.iter_mut().zip(old).for_each(|(state, old)| state.has_junk |= *old);
        }
        let count = game.play();
        for (cell, state) in grid.places().zip(&game.cells) {
            old_junk[cell.row][cell.col] |= state.has_junk && !(only_of_crashes && grid[cell] == JUNK);
        }
        count
    };
    run.map(answer).collect()
}

/// A game with one bug. Cells are indexed in reading order, and bots by their position in `bots`.
struct WrongGame {
    bug: Bug,
    /// The bots, in the reading order of the cells where they started.
    bots: Vec<Bot>,
    cells: Vec<CellState>,
    /// The bots that can meet something in the second phase by themselves: the fastbots, and the robots that have
    /// just lived through a meeting.
    active: Vec<usize>,
    /// The cell and the index of each bot that meets something in this phase.
    meetings: Vec<(u32, usize)>,
    count: u64,
}

#[derive(Clone, Copy)]
struct Bot {
    at: u32,
    is_fast: bool,
    is_alive: bool,
}

/// What a step needs to know of a cell.
struct CellState {
    /// The cell that is a step nearer the hero.
    nearer: u32,
    /// The index of a bot that stands here, if any does. It is never cleared, so it must be checked.
    occupant: u32,
    has_junk: bool,
    has_hero: bool,
}

impl CellState {
    #[inline(always)]
    fn enter(&mut self, cell: u32, place: usize, others: &[Bot], meetings: &mut Vec<(u32, usize)>) {
        let occupant = self.occupant as usize;
        if occupant != place && others.get(occupant).is_some_and(|other| other.at == cell && other.is_alive) {
            return meetings.extend([(cell, occupant), (cell, place)]);
        }
        self.occupant = place as u32;
        if self.has_junk | self.has_hero {
            meetings.push((cell, place));
        }
    }
}

impl WrongGame {
    fn new(arena: &Arena, bug: Bug) -> Self {
        let (grid, hero) = (&arena.0, arena.hero());
        let starts = grid.cells.iter().zip(0..).filter(|&(&symbol, _)| matches!(symbol, ROBOT | FASTBOT));
        let bots =
            starts.map(|(&symbol, at)| Bot { at, is_fast: symbol == FASTBOT, is_alive: true }).collect();
        let mut cells = Vec::with_capacity(grid.cells.len());
        grid.places().for_each(|cell| {
            let Cell { row, col } = step(cell, hero);
            let nearer = (row * grid.cols + col) as u32;
            cells.push(CellState {
                nearer,
                occupant: 0,
                has_junk: grid[cell] == JUNK,
                has_hero: cell == hero,
            });
        });
        Self { bug, bots, cells, active: Vec::new(), meetings: Vec::new(), count: 0 }
    }

    fn play(&mut self) -> u64 {
        if let InTurn { resorted } = self.bug {
            return self.play_in_turn(resorted);
        }
        while !self.bots.is_empty() {
            self.move_all(self.bug == BothStepsAtOnce);
            self.settle(true);
            if self.bug == RobotsMoveTwice {
                self.move_all(false);
            } else {
                self.move_fastbots(self.bug != BothStepsAtOnce);
            }
            self.settle(false);
        }
        self.count
    }

    /// Moves every bot, and closes the gaps that destroyed bots have left in the list.
    fn move_all(&mut self, fastbots_leap: bool) {
        let (bots, cells, mut moved) = (&mut self.bots[..], &mut self.cells[..], 0);
        self.active.clear();
        for place in 0..bots.len() {
            let mut bot = bots[place];
            if bot.is_alive {
                bot.at = cells[bot.at as usize].nearer;
                if bot.is_fast {
                    bot.at = if fastbots_leap { cells[bot.at as usize].nearer } else { bot.at };
                    self.active.push(moved);
                }
                cells[bot.at as usize].enter(bot.at, moved, &bots[..moved], &mut self.meetings);
                bots[moved] = bot;
                moved += 1;
            }
        }
        self.bots.truncate(moved);
    }

    /// Plays the second phase. The robots that it skips stand alone, and are still the occupants of their cells.
    fn move_fastbots(&mut self, has_steps_left: bool) {
        let (bots, cells) = (&mut self.bots[..], &mut self.cells[..]);
        self.active.retain(|&place| {
            let bot = &mut bots[place];
            if bot.is_alive && bot.is_fast && has_steps_left {
                bot.at = cells[bot.at as usize].nearer;
            }
            bot.is_alive
        });
        for &place in &self.active {
            let at = bots[place].at;
            cells[at as usize].enter(at, place, bots, &mut self.meetings);
        }
    }

    fn settle(&mut self, is_first: bool) {
        let (mut meetings, mut crowd) = (std::mem::take(&mut self.meetings), Vec::new());
        meetings.sort_unstable();
        meetings.dedup();
        for meeting in meetings.chunk_by(|a, b| a.0 == b.0) {
            crowd.extend(meeting.iter().map(|&(_, place)| place));
            crowd.iter().for_each(|&place| self.bots[place].is_alive = false);
            self.meet(meeting[0].0, &mut crowd, is_first);
            for place in crowd.drain(..) {
                self.bots[place].is_alive = true;
                self.active.extend((!self.bots[place].is_fast).then_some(place));
            }
        }
    }

    /// Settles what happens to the bots in one cell, and leaves those that live in the crowd.
    fn meet(&mut self, cell: u32, crowd: &mut Vec<usize>, is_first: bool) {
        let CellState { has_junk: ref mut junk, has_hero, .. } = self.cells[cell as usize];
        let size = crowd.len();
        let is_fast = |&bot: &usize| self.bots[bot].is_fast;
        let fastbots = crowd.iter().copied().filter(is_fast).count();
        let hits_a_robot = !is_first && fastbots > 0 && fastbots < size;
        let mut leaves_junk = size > 1;
        match self.bug {
            CollideAtHero { junk: leaves } if has_hero && (size > 1 || *junk) => {
                crowd.clear();
                leaves_junk = leaves;
            }
            bug if has_hero => {
                self.count += if bug == CountOnce { 1 } else { size as u64 };
                return crowd.clear();
            }
            JunkUsedUp { by_a_crowd } if *junk && (by_a_crowd || size == 1) => {
                *junk = false;
                return crowd.clear();
            }
            JumpsJunk { in_a_crowd } if *junk && is_first && (in_a_crowd || size == 1) => {
                crowd.retain(is_fast)
            }
            OnlyTwo { lingers: true, .. } if !is_first && fastbots == 0 => {}
            _ if *junk => crowd.clear(),
            PassesRobot if hits_a_robot && fastbots == 1 => leaves_junk = false,
            PassesRobot if hits_a_robot => crowd.retain(|bot| !is_fast(bot)),
            RobotSurvives { junk } if hits_a_robot => {
                crowd.retain(|bot| !is_fast(bot));
                leaves_junk = junk || fastbots > 1;
            }
            OnlyTwo { in_pairs, .. } => drop(crowd.drain(..if in_pairs { size / 2 * 2 } else { 2 })),
            bug => {
                crowd.clear();
                leaves_junk = bug != NoJunk;
            }
        }
        *junk |= leaves_junk;
    }

    /// Plays with one bot moving after another. A bot that is hit where it stands has junk in its cell from then on,
    /// and leaves when its turn comes.
    fn play_in_turn(&mut self, resorted: bool) -> u64 {
        let (cells, mut is_first) = (&mut self.cells[..], true);
        let mut is_taken = vec![false; cells.len()];
        self.bots.iter().for_each(|bot| is_taken[bot.at as usize] = true);
        while !self.bots.is_empty() {
            if resorted {
                self.bots.sort_by_key(|bot| bot.at);
            }
            self.bots.retain_mut(|bot| {
                let from = &cells[bot.at as usize];
                if from.has_junk || !(is_first || bot.is_fast) {
                    return !from.has_junk;
                }
                (is_taken[bot.at as usize], bot.at) = (false, from.nearer);
                let to = &mut cells[bot.at as usize];
                to.has_junk |= std::mem::replace(&mut is_taken[bot.at as usize], true);
                self.count += u64::from(to.has_hero);
                !(to.has_junk || to.has_hero)
            });
            is_first = !is_first || !self.bots.iter().any(|bot| bot.is_fast);
        }
        self.count
    }
}
