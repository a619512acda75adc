//! A judge's tests for Killbots.

use crate::{
    puzzles::{
        Case, PerField,
        judging::{
            Suite, Test,
            suite::{TestKind::*, grown},
        },
        killbots::{Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT},
    },
    text::{Cell, Grid},
};

pub(super) const SUITE: &Suite = &Suite { tests: TESTS, padded, trimmed: |_, _| None };

const TESTS: &[Test] = &[
    Test::new(
        "example",
        Written("#.....+\n.......\n..*....\n...@.+#\n.......\n.+.....\n...#..+\n$\n+.@.#\n"),
    ),
    Test::new("hero-alone", Written("@\n")),
    Test::new("together-at-the-hero", Written("+@+\n$\n+#+\n#@#\n+#+\n")),
    Test::new("crash-leaves-junk", Written("..+.\n@..+\n..+.\n")),
    Test::new("junk-stays", Written("@*++\n")),
    Test::new("fastbot-hits-junk", Written("@*#\n$\n@*.#\n")),
    Test::new("fastbot-hits-standing-robot", Written("@..+#\n")),
    Test::new("all-step-at-once", Written("+++@###\n")),
    Test::new("three-in-a-cell", Written("..#\n@.#\n..#\n")),
    Test::new("diagonal-then-straight", Written("......+\n.......\n@.*....\n$\n...+\n....\n@.*.\n")),
    Test::new("each-case-starts-clean", Written("..+\n@..\n..+\n$\n...\n@.+\n...\n")),
    Test::new("eventful-tiny", Eventful("mixed", 3..=8, 60)),
    Test::new("eventful-small", Eventful("small", 6..=16, 20)),
    Test::new("crowds", Random("dense", 2..=12, 300)),
    Test::new("mid-sized", Random("mixed", 10..=40, 30)),
    Test::new("mid-sized-crowds", Random("small", 30..=70, 5)),
    Test::new("survivors", Random("survivors", 60..=75, 5)),
    Test::new("long-game", Random("corner", 150..=170, 1)),
    Test::new("longest-strips", Random("strips", 1000..=1000, 7)),
    Test::new("farthest-bot", Built(|_| lone_robot(1, 1000))),
    Test::new("many-cases", Random("mixed", 1..=4, 2000)),
    Test::new("largest-one-bot", Built(|_| lone_robot(1000, 1000))),
    Test::new("largest-sparse", Random("sparse", 1000..=1000, 1)),
    Test::new("largest-dense", Random("dense", 1000..=1000, 1)),
    Test::new("largest-parade", Random("parade", 1000..=1000, 1)),
    Test::new("largest-corner", Random("corner", 1000..=1000, 1)),
    Test::new("slow-swarm", Random("swarm", 1000..=1000, 1)),
    Test::new("slow-all-robots", Built(|_| arena(Grid::filled(1000, 1000, ROBOT)))),
    Test::new("slow-all-fastbots", Built(|_| arena(Grid::filled(1000, 1000, FASTBOT)))),
];

/// Builds an arena with one robot, in the corner opposite the hero.
fn lone_robot(rows: usize, cols: usize) -> Box<dyn Case> {
    let mut grid = Grid::filled(rows, cols, EMPTY);
    grid[Cell::new(rows - 1, cols - 1)] = ROBOT;
    arena(grid)
}

/// Puts the hero in a corner, which makes the longest game.
fn arena(mut grid: Grid) -> Box<dyn Case> {
    grid[Cell::default()] = HERO;
    Box::new(Arena(grid))
}

/// Pads an arena. No path leads through the new cells, and the new bots arrive late.
fn padded(case: &dyn Case, least: &PerField<usize>) -> Option<Box<dyn Case>> {
    let (mut grid, mut room) = grown(&case.downcast_ref::<Arena>().0, least, EMPTY);
    for (index, piece) in [ROBOT, FASTBOT, JUNK].into_iter().enumerate() {
        for _ in case.count(index) as usize..least.counts[index] {
            grid[room.next()?] = piece;
        }
    }
    Some(Box::new(Arena(grid)))
}
