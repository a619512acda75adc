//! A judge's tests for Fenceposts.

use crate::{
    puzzles::{
        Case, PerField,
        fenceposts::{DASH, PIPE, RUBBLE, Yard, profiles::mixed},
        judging::{
            Suite, SuiteTest,
            suite::{TestKind::*, grown},
        },
    },
    text::{Cell, Grid},
};

pub(super) const SUITE: &Suite = &Suite { tests: TESTS, padded, trimmed: |_, _| None };

const TESTS: &[SuiteTest] = &[
    SuiteTest::new("example", Written("|--|#-##\n#####|#-\n|-|-||#|\n#####-#-\n")),
    SuiteTest::new("one-cell", Written("|\n")),
    SuiteTest::new("nothing-between-the-ends", Written("||#-\n###-\n")),
    SuiteTest::new("horizontal-posts", Written("|-|#|---|\n")),
    SuiteTest::new("vertical-posts", Written("-#-\n|#|\n-#|\n##-\n")),
    SuiteTest::new("open-ends", Written("|--#--|\n")),
    SuiteTest::new("shared-end-in-a-row", Written("|-|-|\n")),
    SuiteTest::new("shared-end-in-a-column", Written("-\n|\n-\n|\n-\n")),
    SuiteTest::new("crossing", Written("#-##\n#|-|\n#-##\n")),
    SuiteTest::new("touching-is-not-sharing", Written("|-||-|\n|-|###\n")),
    SuiteTest::new("no-wrapping", Written("##|-\n-|##\n")),
    SuiteTest::new("eventful-small", Eventful("mixed", 8..=12, 1)),
    SuiteTest::new("eventful-mid-sized", Eventful("mixed", 33..=40, 1)),
    SuiteTest::new("eventful-crowded", Eventful("small", 65..=70, 1)),
    SuiteTest::new("mid-sized", Eventful("mixed", 130..=170, 1)),
    SuiteTest::new("mid-sized-crowded", Random("small", 160..=170, 1)),
    SuiteTest::new("long-posts", Random("long", 160..=170, 1)),
    SuiteTest::new("long-crossing-posts", Random("crossing", 160..=170, 1)),
    SuiteTest::new("lattice", Eventful("lattice", 40..=60, 1)),
    SuiteTest::new("widest", Built(|rng| mixed(rng, (28, 1000)))),
    SuiteTest::new("tallest", Built(|rng| mixed(rng, (1000, 28)))),
    SuiteTest::new("longest-horizontal", Built(|_| yard(1, 1000, |cell| cell.col % 999 == 0))),
    SuiteTest::new("longest-vertical", Built(|_| yard(1000, 1, |cell| cell.row % 999 != 0))),
    SuiteTest::new("largest-random", Random("large", 1000..=1000, 1)),
    SuiteTest::new("largest-long-posts", Random("long", 1000..=1000, 1)),
    SuiteTest::new("slow-most-posts", Built(|_| yard(1000, 1000, |cell| cell.col % 3 != 1))),
    SuiteTest::new(
        "slow-most-candidates",
        Built(|_| yard(1000, 1000, |cell| (cell.row + cell.col) % 2 == 0)),
    ),
    SuiteTest::new("slow-longest-posts", Built(|_| yard(1000, 1000, |cell| cell.col % 999 == 0))),
];

/// Builds a yard that has dashes wherever it has no pipe.
fn yard(rows: usize, cols: usize, is_pipe: fn(Cell) -> bool) -> Box<dyn Case> {
    Box::new(Yard(Grid::from_fn(rows, cols, |cell| if is_pipe(cell) { PIPE } else { DASH })))
}

fn padded(case: &dyn Case, least: &PerField<usize>) -> Option<Box<dyn Case>> {
    Some(Box::new(Yard(grown(&case.downcast_ref::<Yard>().0, least, RUBBLE).0)))
}
