//! Random arenas. Scattered bots mostly crash, so the eventful profiles place bots that are known to get through.

use super::{Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT, editor::reach};
use crate::{
    puzzles::{Case, Profile, Rng, Size, random::Chance},
    text::{Cell, Grid},
};

pub(super) const PROFILES: &[Profile] = &[
    Profile {
        name: "mixed",
        about: "many bots get through, and strays crash into some of them",
        sides: 4..=40,
        is_workload: false,
        make: |rng, sides| {
            let size = rng.size(sides);
            mixed(rng, size)
        },
    },
    Profile {
        name: "dense",
        about: "45% bots, some junk",
        sides: 900..=1000,
        is_workload: true,
        make: |rng, sides| {
            let size = rng.size(sides);
            scattered(rng, size, [77, 38, 3])
        },
    },
    Profile {
        name: "swarm",
        about: "half robots and no junk: the worst case for a plain simulation",
        sides: 900..=1000,
        is_workload: true,
        make: |rng, sides| {
            let size = rng.size(sides);
            scattered(rng, size, [128, 0, 0])
        },
    },
    Profile {
        name: "sparse",
        about: "0.15% bots",
        sides: 900..=1000,
        is_workload: true,
        make: |rng, sides| {
            let (rows, cols) = rng.size(sides);
            let mut grid = Grid::filled(rows, cols, EMPTY);
            for (symbol, one_in) in [(ROBOT, 1000), (FASTBOT, 2000), (JUNK, 10_000)] {
                rng.sprinkle(&mut grid, symbol, (rows * cols).div_ceil(one_in));
            }
            with_hero(rng.cell(&grid), grid)
        },
    },
    Profile {
        name: "parade",
        about: "on each side one bot at every distance, all of one kind: none ever crashes",
        sides: 1000..=1000,
        is_workload: true,
        make: |rng, sides| {
            let mut arena = ArenaBuilder::anywhere(rng.size(sides), rng);
            for side in SIDES {
                let bot = rng.pick(&[ROBOT, FASTBOT]);
                arena.file(rng, side, |_, _| bot);
            }
            arena.finish()
        },
    },
    Profile {
        name: "small",
        about: "15% bots, some junk",
        sides: 4..=40,
        is_workload: true,
        make: |rng, sides| {
            let size = rng.size(sides);
            scattered(rng, size, [26, 13, 5])
        },
    },
    Profile {
        name: "survivors",
        about: "robots and fastbots from all eight directions, and every one reaches the hero",
        sides: 20..=200,
        is_workload: false,
        make: |rng, sides| ArenaBuilder::anywhere(rng.size(sides), rng).survivors(rng).finish(),
    },
    Profile {
        name: "corner",
        about: "as mixed, with the hero in a corner",
        sides: 20..=200,
        is_workload: false,
        make: |rng, sides| {
            let (rows, cols) = rng.size(sides);
            let hero = Cell::new(rng.pick(&[0, rows - 1]), rng.pick(&[0, cols - 1]));
            ArenaBuilder { grid: Grid::filled(rows, cols, EMPTY), hero }.survivors(rng).strays(rng).finish()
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

/// The steps away from the hero, in rows and columns.
const SIDES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONALS: [(isize, isize); 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];

pub(super) fn mixed(rng: &mut Rng, size: (usize, usize)) -> Box<dyn Case> {
    ArenaBuilder::anywhere(size, rng).survivors(rng).strays(rng).finish()
}

fn scattered(rng: &mut Rng, size: (usize, usize), [robots, fastbots, junk]: [u8; 3]) -> Box<dyn Case> {
    let grid = rng.scatter(size, EMPTY, [(ROBOT, robots), (FASTBOT, fastbots), (JUNK, junk)]);
    with_hero(rng.cell(&grid), grid)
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
    fn anywhere((rows, cols): (usize, usize), rng: &mut Rng) -> Self {
        let grid = Grid::filled(rows, cols, EMPTY);
        Self { hero: rng.cell(&grid), grid }
    }

    /// Asks for a bot, or `EMPTY`, at each distance in one direction. Beside an axis it goes anywhere between the
    /// diagonals.
    fn file(
        &mut self,
        rng: &mut Rng,
        (down, right): (isize, isize),
        mut bot: impl FnMut(&mut Rng, usize) -> u8,
    ) {
        let (rows, cols, Cell { row, col }) = (self.grid.rows, self.grid.cols, self.hero);
        let len = reach(Size { rows, cols }, self.hero, (down, right));
        let stride = down * cols as isize + right;
        let along = move |distance: usize| (row * cols + col).wrapping_add_signed(stride * distance as isize);
        let cells = &mut self.grid.cells[..];
        if down != 0 && right != 0 {
            return walk(rng, len, move |rng, distance| cells[along(distance)] = bot(rng, distance));
        }
        let (axis, lines, line_stride) = if down == 0 { (row, rows, cols) } else { (col, cols, 1) };
        walk(rng, len, move |rng, distance| {
            let bot = bot(rng, distance);
            if bot != EMPTY {
                let line = rng.among(&(axis.saturating_sub(distance - 1)..=(axis + distance).min(lines) - 1));
                cells[along(distance) - axis * line_stride + line * line_stride] = bot;
            }
        });
    }

    /// Places bots that never meet, because each is due at the hero later than all nearer ones.
    fn survivors(mut self, rng: &mut Rng) -> Self {
        for &direction in [SIDES, DIAGONALS].as_flattened() {
            let (gaps, turns) =
                (rng.pick(&[1, 2, 3, 4].map(Chance::one_in)), rng.pick(&[2, 8, 64].map(Chance::one_in)));
            let (mut is_robot, mut ahead_due) = (rng.one_in(2), 0);
            self.file(rng, direction, move |rng, distance| {
                is_robot ^= rng.happens(turns);
                let due = distance + usize::from(is_robot) * (distance - 1);
                if due <= ahead_due || !rng.happens(gaps) {
                    return EMPTY;
                }
                ahead_due = due;
                if is_robot { ROBOT } else { FASTBOT }
            });
        }
        self
    }

    fn strays(mut self, rng: &mut Rng) -> Self {
        let max_count = rng.pick(&[1, 3, 1 + self.grid.cells.len().isqrt() / 2]);
        for symbol in [ROBOT, FASTBOT, JUNK] {
            let count = rng.below(max_count + 1);
            rng.sprinkle(&mut self.grid, symbol, count);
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
fn walk(rng: &mut Rng, len: usize, mut visit: impl FnMut(&mut Rng, usize)) {
    for distance in 1..len + 1 {
        visit(rng, distance);
    }
}
