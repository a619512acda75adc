//! Random arenas. Scattered bots mostly crash, so the eventful profiles place bots that are known to get through.

use super::{Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT};
use crate::{
    puzzles::{Case, Dice, Profile, random::Chance},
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
            let mut arena = ArenaBuilder::anywhere(dice.size(sides), dice);
            for side in SIDES {
                let bot = dice.pick(&[ROBOT, FASTBOT]);
                arena.file(dice, side, |_, _| bot);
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
        make: |dice, sides| ArenaBuilder::anywhere(dice.size(sides), dice).survivors(dice).finish(),
    },
    Profile {
        name: "corner",
        about: "as mixed, with the hero in a corner",
        sides: 20..=200,
        is_workload: false,
        make: |dice, sides| {
            let (rows, cols) = dice.size(sides);
            let hero = Cell::new(dice.pick(&[0, rows - 1]), dice.pick(&[0, cols - 1]));
            ArenaBuilder { grid: Grid::filled(rows, cols, EMPTY), hero }.survivors(dice).strays(dice).finish()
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
    ArenaBuilder::anywhere(size, dice).survivors(dice).strays(dice).finish()
}

fn scattered(dice: &mut Dice, size: (usize, usize), [robots, fastbots, junk]: [u8; 3]) -> Box<dyn Case> {
    let grid = dice.scatter(size, EMPTY, [(ROBOT, robots), (FASTBOT, fastbots), (JUNK, junk)]);
    with_hero(dice.cell(&grid), grid)
}

fn with_hero(hero: Cell, mut grid: Grid) -> Box<dyn Case> {
    grid[hero] = HERO;
    Box::new(Arena(grid))
}

struct ArenaBuilder {
    grid: Grid,
    hero: Cell,
}

impl ArenaBuilder {
    fn anywhere((rows, cols): (usize, usize), dice: &mut Dice) -> Self {
        let grid = Grid::filled(rows, cols, EMPTY);
        Self { hero: dice.cell(&grid), grid }
    }

    /// Asks for a bot, or `EMPTY`, at each distance in one direction. Beside an axis it goes anywhere between the
    /// diagonals.
    fn file(
        &mut self,
        dice: &mut Dice,
        (down, right): (isize, isize),
        mut bot: impl FnMut(&mut Dice, usize) -> u8,
    ) {
        let (rows, cols, Cell { row, col }) = (self.grid.rows, self.grid.cols, self.hero);
        let room = |at: usize, len: usize, step: isize| match step {
            -1 => at,
            1 => len - 1 - at,
            _ => usize::MAX,
        };
        let (len, stride) = (room(row, rows, down).min(room(col, cols, right)), down * cols as isize + right);
        let along = move |distance: usize| (row * cols + col).wrapping_add_signed(stride * distance as isize);
        let cells = &mut self.grid.cells[..];
        if down != 0 && right != 0 {
            return walk(dice, len, move |dice, distance| cells[along(distance)] = bot(dice, distance));
        }
        let (axis, lines, line_stride) = if down == 0 { (row, rows, cols) } else { (col, cols, 1) };
        walk(dice, len, move |dice, distance| {
            let bot = bot(dice, distance);
            if bot != EMPTY {
                let line =
                    dice.among(&(axis.saturating_sub(distance - 1)..=(axis + distance).min(lines) - 1));
                cells[along(distance) - axis * line_stride + line * line_stride] = bot;
            }
        });
    }

    /// Places bots that never meet, because each is due at the hero later than all nearer ones.
    fn survivors(mut self, dice: &mut Dice) -> Self {
        for &direction in [SIDES, DIAGONALS].as_flattened() {
            let (gaps, turns) =
                (dice.pick(&[1, 2, 3, 4].map(Chance::one_in)), dice.pick(&[2, 8, 64].map(Chance::one_in)));
            let (mut is_robot, mut ahead_due) = (dice.one_in(2), 0);
            self.file(dice, direction, move |dice, distance| {
                is_robot ^= dice.happens(turns);
                let due = distance + usize::from(is_robot) * (distance - 1);
                if due <= ahead_due || !dice.happens(gaps) {
                    return EMPTY;
                }
                ahead_due = due;
                if is_robot { ROBOT } else { FASTBOT }
            });
        }
        self
    }

    fn strays(mut self, dice: &mut Dice) -> Self {
        let max_count = dice.pick(&[1, 3, 1 + self.grid.cells.len().isqrt() / 2]);
        for symbol in [ROBOT, FASTBOT, JUNK] {
            let count = dice.below(max_count + 1);
            dice.sprinkle(&mut self.grid, symbol, count);
        }
        self
    }

    fn finish(self) -> Box<dyn Case> {
        with_hero(self.hero, self.grid)
    }
}

/// Visits the distances from 1 to `len`. Most of the time goes here, and in a function of its own the loop keeps the
/// generator's state in registers.
#[inline(never)]
fn walk(dice: &mut Dice, len: usize, mut visit: impl FnMut(&mut Dice, usize)) {
    for distance in 1..len + 1 {
        visit(dice, distance);
    }
}
