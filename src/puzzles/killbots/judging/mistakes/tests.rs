//! The wrong games, written for plainness alone. Stored suites depend on these replies, so they never change.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use proptest::prelude::*;

use super::Bug::{self, *};
use crate::{
    puzzles::{
        Case, Dice,
        judging::{Cases, Reply},
        killbots::{
            Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT,
            reference::{Bot, Game, step},
        },
        tests::seeded,
    },
    text::Cell,
};

fn bugs() -> Vec<Bug> {
    let pairs = [false, true].into_iter().flat_map(|flag| {
        [
            CollideAtHero { junk: flag },
            JunkUsedUp { by_a_crowd: flag },
            JumpsJunk { in_a_crowd: flag },
            RobotSurvives { junk: flag },
            InTurn { resorted: flag },
            OnlyTwo { in_pairs: flag, lingers: false },
            OnlyTwo { in_pairs: flag, lingers: true },
            JunkStays { only_of_crashes: flag },
        ]
    });
    pairs.chain([CountOnce, NoJunk, BothStepsAtOnce, PassesRobot, RobotsMoveTwice]).collect()
}

/// Any mix, from nearly empty to full, and with a kind left out.
fn random_arena(dice: &mut Dice) -> Arc<dyn Case> {
    let size = dice.size(&(1..=9));
    let shares = [(ROBOT, 115), (FASTBOT, 115), (JUNK, 25)]
        .map(|(symbol, most)| (symbol, most / 3 * dice.below(4) as u8));
    let mut grid = dice.scatter(size, EMPTY, shares);
    let hero = dice.cell(&grid);
    grid[hero] = HERO;
    Arc::new(Arena(grid))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_wrong_game_replies_as_its_plain_twin(seed: u64) {
        let mut dice = Dice::new(seed, 0);
        let run: Cases = (0..3).map(|_| random_arena(&mut dice)).collect();
        for bug in bugs() {
            prop_assert_eq!(super::play(&run, bug), play(&run, bug), "{:?} on {:?}", bug, run);
        }
    }
}

fn play(run: &[Arc<dyn Case>], bug: Bug) -> Reply {
    let mut left_over = HashSet::new();
    let answer = |case: &Arc<dyn Case>| {
        let arena = case.known_as::<Arena>();
        let junk =
            arena.0.places().filter(|&cell| arena.0[cell] == JUNK).chain(left_over.iter().copied()).collect();
        let mut game = WrongGame { bug, hero: arena.hero(), bots: Game::new(arena).bots, junk, count: 0 };
        while !game.bots.is_empty() {
            game.play_phase(true);
            game.play_phase(false);
        }
        if let JunkStays { only_of_crashes } = bug {
            let stays = |cell: &Cell| !only_of_crashes || arena.0.get(*cell) != Some(JUNK);
            left_over.extend(game.junk.into_iter().filter(stays));
        }
        game.count
    };
    Ok(run.iter().map(answer).collect())
}

struct WrongGame {
    bug: Bug,
    hero: Cell,
    bots: Vec<Bot>,
    junk: HashSet<Cell>,
    count: u64,
}

impl WrongGame {
    fn play_phase(&mut self, is_first: bool) {
        let steps = |bot: Bot| match self.bug {
            BothStepsAtOnce => usize::from(is_first) << usize::from(bot.is_fast),
            bug => usize::from(is_first || bot.is_fast || bug == RobotsMoveTwice),
        };
        let goal = |bot: Bot| (0..steps(bot)).fold(bot.at, |at, _| step(at, self.hero));
        let moves: Vec<_> = self.bots.iter().map(|&bot| (bot, goal(bot))).collect();
        self.bots.clear();
        if let InTurn { resorted } = self.bug {
            return self.move_in_turn(moves, resorted);
        }
        let mut crowds: BTreeMap<Cell, Vec<Bot>> = BTreeMap::new();
        for (bot, at) in moves {
            crowds.entry(at).or_default().push(Bot { at, ..bot });
        }
        for (cell, crowd) in crowds {
            let survivors = self.meet(cell, crowd, is_first);
            self.bots.extend(survivors);
        }
        self.bots.sort_by_key(|bot| bot.id);
    }

    /// Settles what happens to the bots in one cell, and returns those that live.
    fn meet(&mut self, cell: Cell, mut crowd: Vec<Bot>, is_first: bool) -> Vec<Bot> {
        let (size, on_junk) = (crowd.len(), self.junk.contains(&cell));
        let fastbots = crowd.iter().filter(|bot| bot.is_fast).count();
        let hits_a_robot = !is_first && fastbots > 0 && fastbots < size;
        let mut leaves_junk = size > 1;
        match self.bug {
            CollideAtHero { junk } if cell == self.hero && (size > 1 || on_junk) => {
                (crowd, leaves_junk) = (vec![], junk)
            }
            bug if cell == self.hero => {
                self.count += if bug == CountOnce { 1 } else { size as u64 };
                return Vec::new();
            }
            JunkUsedUp { by_a_crowd } if on_junk && (by_a_crowd || size == 1) => {
                self.junk.remove(&cell);
                return Vec::new();
            }
            JumpsJunk { in_a_crowd } if on_junk && is_first && (in_a_crowd || size == 1) => {
                crowd.retain(|bot| bot.is_fast)
            }
            OnlyTwo { lingers: true, .. } if !is_first && fastbots == 0 => {}
            _ if on_junk => crowd.clear(),
            _ if size == 1 => {}
            PassesRobot if hits_a_robot && fastbots == 1 => leaves_junk = false,
            PassesRobot if hits_a_robot => crowd.retain(|bot| !bot.is_fast),
            RobotSurvives { junk } if hits_a_robot => {
                crowd.retain(|bot| !bot.is_fast);
                leaves_junk = junk || fastbots > 1;
            }
            OnlyTwo { in_pairs, .. } => drop(crowd.drain(..if in_pairs { size / 2 * 2 } else { 2 })),
            bug => (crowd, leaves_junk) = (vec![], bug != NoJunk),
        }
        if leaves_junk {
            self.junk.insert(cell);
        }
        crowd
    }

    fn move_in_turn(&mut self, mut moves: Vec<(Bot, Cell)>, resorted: bool) {
        moves.sort_by_key(|(bot, _)| (resorted.then_some(bot.at), bot.id));
        let mut standing: BTreeMap<Cell, Bot> = moves.iter().map(|&(bot, _)| (bot.at, bot)).collect();
        for (bot, at) in moves {
            if at == bot.at || standing.remove(&bot.at).is_none() {
                continue;
            }
            if at == self.hero {
                self.count += 1;
            } else if standing.remove(&at).is_some() {
                self.junk.insert(at);
            } else if !self.junk.contains(&at) {
                standing.insert(at, Bot { at, ..bot });
            }
        }
        self.bots.extend(standing.into_values());
    }
}
