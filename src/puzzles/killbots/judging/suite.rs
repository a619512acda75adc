//! A judge's tests for Killbots.

use crate::{
    puzzles::{
        Case, PerField,
        judging::{
            Suite, SuiteTest,
            suite::{TestKind::*, grown},
        },
        killbots::{Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT},
    },
    text::{Cell, Grid},
};

pub(super) const SUITE: &Suite = &Suite { tests: TESTS, padded, trimmed: |_, _| None };

const TESTS: &[SuiteTest] = &[
    SuiteTest::new(
        "example",
        Written("#.....+\n.......\n..*....\n...@.+#\n.......\n.+.....\n...#..+\n$\n+.@.#\n"),
    ),
    SuiteTest::new("hero-alone", Written("@\n")),
    SuiteTest::new("together-at-the-hero", Written("+@+\n$\n+#+\n#@#\n+#+\n")),
    SuiteTest::new("crash-leaves-junk", Written("..+.\n@..+\n..+.\n")),
    SuiteTest::new("junk-stays", Written("@*++\n")),
    SuiteTest::new("fastbot-hits-junk", Written("@*#\n$\n@*.#\n")),
    SuiteTest::new("fastbot-hits-standing-robot", Written("@..+#\n")),
    SuiteTest::new("all-step-at-once", Written("+++@###\n")),
    SuiteTest::new("three-in-a-cell", Written("..#\n@.#\n..#\n")),
    SuiteTest::new("diagonal-then-straight", Written("......+\n.......\n@.*....\n$\n...+\n....\n@.*.\n")),
    SuiteTest::new("each-case-starts-clean", Written("..+\n@..\n..+\n$\n...\n@.+\n...\n")),
    SuiteTest::new("eventful-tiny", Eventful("mixed", 3..=8, 60)),
    SuiteTest::new("eventful-small", Eventful("small", 6..=16, 20)),
    SuiteTest::new("crowds", Random("dense", 2..=12, 300)),
    SuiteTest::new("mid-sized", Random("mixed", 10..=40, 30)),
    SuiteTest::new("mid-sized-crowds", Random("small", 30..=70, 5)),
    SuiteTest::new("survivors", Random("survivors", 60..=75, 5)),
    SuiteTest::new("long-game", Random("corner", 150..=170, 1)),
    SuiteTest::new("longest-strips", Random("strips", 1000..=1000, 7)),
    SuiteTest::new("farthest-bot", Built(|_| lone_robot(1, 1000))),
    SuiteTest::new("many-cases", Random("mixed", 1..=4, 2000)),
    SuiteTest::new("largest-one-bot", Built(|_| lone_robot(1000, 1000))),
    SuiteTest::new("largest-sparse", Random("sparse", 1000..=1000, 1)),
    SuiteTest::new("largest-dense", Random("dense", 1000..=1000, 1)),
    SuiteTest::new("largest-parade", Random("parade", 1000..=1000, 1)),
    SuiteTest::new("largest-corner", Random("corner", 1000..=1000, 1)),
    SuiteTest::new("slow-swarm", Random("swarm", 1000..=1000, 1)),
    SuiteTest::new("slow-all-robots", Built(|_| arena(Grid::filled(1000, 1000, ROBOT)))),
    SuiteTest::new("slow-all-fastbots", Built(|_| arena(Grid::filled(1000, 1000, FASTBOT)))),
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
