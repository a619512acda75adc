//! Killbots as people get it wrong.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use crate::{
    puzzles::{
        Case,
        judging::{Mistake, Reply},
        killbots::{
            Arena, JUNK,
            reference::{Bot, Game, step},
        },
    },
    text::Cell,
};

use Slip::*;

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "collide-at-hero",
        sentence: "Bots that reach the hero together collide. The hero destroys and counts each of them.",
        first_variants: &[
            |run| play(run, CollideAtHero { junk: false }),
            |run| play(run, CollideAtHero { junk: true }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "count-once",
        sentence: "Bots that reach the hero together count once. Each of them counts.",
        first_variants: &[|run| play(run, CountOnce)],
        later_variants: &[],
    },
    Mistake {
        name: "crash-leaves-no-junk",
        sentence: "A crash leaves no junk. It leaves junk, which destroys every bot that comes later.",
        first_variants: &[|run| play(run, NoJunk)],
        later_variants: &[],
    },
    Mistake {
        name: "junk-used-up",
        sentence: "Junk is used up by the bot that it destroys. Junk never disappears.",
        first_variants: &[
            |run| play(run, JunkUsedUp { by_a_crowd: true }),
            |run| play(run, JunkUsedUp { by_a_crowd: false }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "fastbot-jumps-junk",
        sentence: "A fastbot jumps over junk. Junk destroys it after either of its two steps.",
        first_variants: &[
            |run| play(run, JumpsJunk { in_a_crowd: true }),
            |run| play(run, JumpsJunk { in_a_crowd: false }),
            |run| play(run, BothStepsAtOnce),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "fastbot-passes-robot",
        sentence: "A fastbot passes through a standing robot. Both are destroyed, and leave junk.",
        first_variants: &[|run| play(run, PassesRobot)],
        later_variants: &[],
    },
    Mistake {
        name: "standing-robot-survives",
        sentence: "A standing robot survives when a fastbot hits it. Both are destroyed.",
        first_variants: &[
            |run| play(run, RobotSurvives { junk: true }),
            |run| play(run, RobotSurvives { junk: false }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "one-after-another",
        sentence: "Bots move one after another, and hit others that are about to leave. All step at the same time.",
        first_variants: &[
            |run| play(run, InTurn { resorted: false }),
            |run| play(run, InTurn { resorted: true }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "two-of-three",
        sentence: "Only two of three bots in one cell are destroyed. All of them are.",
        first_variants: &[
            |run| play(run, OnlyTwo { in_pairs: false, lingers: false }),
            |run| play(run, OnlyTwo { in_pairs: false, lingers: true }),
            |run| play(run, OnlyTwo { in_pairs: true, lingers: false }),
            |run| play(run, OnlyTwo { in_pairs: true, lingers: true }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "robots-move-twice",
        sentence: "Robots move in the second phase too. Only fastbots do.",
        first_variants: &[|run| play(run, RobotsMoveTwice)],
        later_variants: &[],
    },
    Mistake {
        name: "junk-survives-case",
        sentence: "Junk survives from one case to the next. Clear it before each case.",
        first_variants: &[
            |run| play(run, JunkStays { only_of_crashes: false }),
            |run| play(run, JunkStays { only_of_crashes: true }),
        ],
        later_variants: &[],
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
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
    /// `lingers`: a robot that is left over may stand on the new junk until it moves again.
    OnlyTwo {
        in_pairs: bool,
        lingers: bool,
    },
    RobotsMoveTwice,
    JunkStays {
        only_of_crashes: bool,
    },
}

fn play(run: &[Arc<dyn Case>], slip: Slip) -> Reply {
    let mut left_over = HashSet::new();
    let answer = |case: &Arc<dyn Case>| {
        let arena = case.known_as::<Arena>();
        let junk =
            arena.0.places().filter(|&cell| arena.0[cell] == JUNK).chain(left_over.iter().copied()).collect();
        let mut game = WrongGame { slip, hero: arena.hero(), bots: Game::new(arena).bots, junk, count: 0 };
        while !game.bots.is_empty() {
            game.play_phase(true);
            game.play_phase(false);
        }
        if let JunkStays { only_of_crashes } = slip {
            let stays = |cell: &Cell| !only_of_crashes || arena.0.get(*cell) != Some(JUNK);
            left_over.extend(game.junk.into_iter().filter(stays));
        }
        game.count
    };
    Ok(run.iter().map(answer).collect())
}

struct WrongGame {
    slip: Slip,
    hero: Cell,
    bots: Vec<Bot>,
    junk: HashSet<Cell>,
    count: u64,
}

impl WrongGame {
    fn play_phase(&mut self, is_first: bool) {
        let steps = |bot: Bot| match self.slip {
            BothStepsAtOnce => usize::from(is_first) << usize::from(bot.is_fast),
            slip => usize::from(is_first || bot.is_fast || slip == RobotsMoveTwice),
        };
        let goal = |bot: Bot| (0..steps(bot)).fold(bot.at, |at, _| step(at, self.hero));
        let moves: Vec<_> = self.bots.iter().map(|&bot| (bot, goal(bot))).collect();
        self.bots.clear();
        if let InTurn { resorted } = self.slip {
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
        match self.slip {
            CollideAtHero { junk } if cell == self.hero && (size > 1 || on_junk) => {
                (crowd, leaves_junk) = (vec![], junk)
            }
            slip if cell == self.hero => {
                self.count += if slip == CountOnce { 1 } else { size as u64 };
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
            slip => (crowd, leaves_junk) = (vec![], slip != NoJunk),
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
