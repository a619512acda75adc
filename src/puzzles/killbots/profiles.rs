//! Random arenas. Scattered bots mostly crash, so the eventful profiles place bots that are known to get through.

use super::{Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT};
use crate::{
    puzzles::{Case, Dice, Profile},
    text::{Cell, Grid},
};

pub(super) const PROFILES: &[Profile] = &[
    Profile {
        name: "mixed",
        about: "many bots get through, and strays crash into some of them",
        sides: 4..=40,
        is_workload: false,
        make: |dice, sides| {
            let size = dice.size(sides);
            mixed(dice, size)
        },
    },
    Profile {
        name: "dense",
        about: "45% bots, some junk",
        sides: 900..=1000,
        is_workload: true,
        make: |dice, sides| {
            let size = dice.size(sides);
            scattered(dice, size, [77, 38, 3])
        },
    },
    Profile {
        name: "swarm",
        about: "half robots and no junk: the worst case for a plain simulation",
        sides: 900..=1000,
        is_workload: true,
        make: |dice, sides| {
            let size = dice.size(sides);
            scattered(dice, size, [128, 0, 0])
        },
    },
    Profile {
        name: "sparse",
        about: "0.15% bots",
        sides: 900..=1000,
        is_workload: true,
        make: |dice, sides| {
            let (rows, cols) = dice.size(sides);
            let mut grid = Grid::filled(rows, cols, EMPTY);
            for (symbol, one_in) in [(ROBOT, 1000), (FASTBOT, 2000), (JUNK, 10_000)] {
                dice.sprinkle(&mut grid, symbol, (rows * cols).div_ceil(one_in));
            }
            with_hero(dice.cell(&grid), grid)
        },
    },
    Profile {
        name: "parade",
        about: "on each side one bot at every distance, all of one kind: none ever crashes",
        sides: 1000..=1000,
        is_workload: true,
        make: |dice, sides| {
            let mut arena = Parade::anywhere(dice.size(sides), dice);
            for side in SIDES {
                let bot = dice.pick(&[ROBOT, FASTBOT]);
                arena.file(dice, side, |_, _| Some(bot));
            }
            arena.finish()
        },
    },
    Profile {
        name: "small",
        about: "15% bots, some junk",
        sides: 4..=40,
        is_workload: true,
        make: |dice, sides| {
            let size = dice.size(sides);
            scattered(dice, size, [26, 13, 5])
        },
    },
    Profile {
        name: "survivors",
        about: "robots and fastbots from all eight directions, and every one reaches the hero",
        sides: 20..=200,
        is_workload: false,
        make: |dice, sides| Parade::anywhere(dice.size(sides), dice).survivors(dice).finish(),
    },
    Profile {
        name: "corner",
        about: "as mixed, with the hero in a corner",
        sides: 20..=200,
        is_workload: false,
        make: |dice, sides| {
            let (rows, cols) = dice.size(sides);
            let hero = Cell::new(dice.pick(&[0, rows - 1]), dice.pick(&[0, cols - 1]));
            Parade { grid: Grid::filled(rows, cols, EMPTY), hero }.survivors(dice).strays(dice).finish()
        },
    },
    Profile {
        name: "strips",
        about: "as mixed, with one side of 1 to 3",
        sides: 100..=1000,
        is_workload: false,
        make: |dice, sides| {
            let size = dice.strip(sides);
            mixed(dice, size)
        },
    },
];

/// The steps away from the hero, in rows and columns.
const SIDES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONALS: [(isize, isize); 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];

pub(super) fn mixed(dice: &mut Dice, size: (usize, usize)) -> Box<dyn Case> {
    Parade::anywhere(size, dice).survivors(dice).strays(dice).finish()
}

fn scattered(dice: &mut Dice, size: (usize, usize), [robots, fastbots, junk]: [u8; 3]) -> Box<dyn Case> {
    let grid = dice.scatter(size, EMPTY, [(ROBOT, robots), (FASTBOT, fastbots), (JUNK, junk)]);
    with_hero(dice.cell(&grid), grid)
}

fn with_hero(hero: Cell, mut grid: Grid) -> Box<dyn Case> {
    grid[hero] = HERO;
    Box::new(Arena(grid))
}

struct Parade {
    grid: Grid,
    hero: Cell,
}

impl Parade {
    fn anywhere((rows, cols): (usize, usize), dice: &mut Dice) -> Self {
        let grid = Grid::filled(rows, cols, EMPTY);
        Self { hero: dice.cell(&grid), grid }
    }

    /// Asks for a bot at each distance in one direction. Beside an axis it goes anywhere between the diagonals.
    fn file(
        &mut self,
        dice: &mut Dice,
        (down, right): (isize, isize),
        mut bot: impl FnMut(&mut Dice, usize) -> Option<u8>,
    ) {
        for distance in 1.. {
            let away = |from: usize, step: isize| from.wrapping_add_signed(step * distance as isize);
            let mut cell = Cell::new(away(self.hero.row, down), away(self.hero.col, right));
            if self.grid.get(cell).is_none() {
                return;
            }
            let Some(bot) = bot(dice, distance) else { continue };
            let mut aside = |at: usize, len: usize| {
                dice.among(&(at.saturating_sub(distance - 1)..=(at + distance).min(len) - 1))
            };
            match (down, right) {
                (0, _) => cell.row = aside(cell.row, self.grid.rows),
                (_, 0) => cell.col = aside(cell.col, self.grid.cols),
                _ => {}
            }
            self.grid[cell] = bot;
        }
    }

    /// Bots that are each due at the hero later than all nearer ones never meet.
    fn survivors(mut self, dice: &mut Dice) -> Self {
        for direction in SIDES.into_iter().chain(DIAGONALS) {
            let (gaps, turns) = (dice.among(&(1..=4)), dice.pick(&[2, 8, 64]));
            let (mut bot, mut ahead_due) = (dice.pick(&[ROBOT, FASTBOT]), 0);
            self.file(dice, direction, |dice, distance| {
                if dice.one_in(turns) {
                    bot ^= ROBOT ^ FASTBOT;
                }
                let due = if bot == ROBOT { 2 * distance - 1 } else { distance };
                (due > ahead_due && dice.one_in(gaps)).then(|| {
                    ahead_due = due;
                    bot
                })
            });
        }
        self
    }

    fn strays(mut self, dice: &mut Dice) -> Self {
        let most = dice.pick(&[1, 3, 1 + self.grid.cells.len().isqrt() / 2]);
        for symbol in [ROBOT, FASTBOT, JUNK] {
            let count = dice.below(most + 1);
            dice.sprinkle(&mut self.grid, symbol, count);
        }
        self
    }

    fn finish(self) -> Box<dyn Case> {
        with_hero(self.hero, self.grid)
    }
}
