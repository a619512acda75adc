//! A judge's tests for Fenceposts.

use crate::{
    puzzles::{
        Case, PerField,
        fenceposts::{DASH, PIPE, RUBBLE, Yard, profiles::mixed},
        judging::{
            Suite, Test,
            suite::{TestKind::*, grown},
        },
    },
    text::{Cell, Grid},
};

pub(super) const SUITE: &Suite = &Suite { tests: TESTS, padded, trimmed: |_, _| None };

const TESTS: &[Test] = &[
    Test::new("example", Written("|--|#-##\n#####|#-\n|-|-||#|\n#####-#-\n")),
    Test::new("one-cell", Written("|\n")),
    Test::new("nothing-between-the-ends", Written("||#-\n###-\n")),
    Test::new("horizontal-posts", Written("|-|#|---|\n")),
    Test::new("vertical-posts", Written("-#-\n|#|\n-#|\n##-\n")),
    Test::new("open-ends", Written("|--#--|\n")),
    Test::new("shared-end-in-a-row", Written("|-|-|\n")),
    Test::new("shared-end-in-a-column", Written("-\n|\n-\n|\n-\n")),
    Test::new("crossing", Written("#-##\n#|-|\n#-##\n")),
    Test::new("touching-is-not-sharing", Written("|-||-|\n|-|###\n")),
    Test::new("no-wrapping", Written("##|-\n-|##\n")),
    Test::new("eventful-small", Eventful("mixed", 8..=12, 1)),
    Test::new("eventful-mid-sized", Eventful("mixed", 33..=40, 1)),
    Test::new("eventful-crowded", Eventful("small", 65..=70, 1)),
    Test::new("mid-sized", Eventful("mixed", 130..=170, 1)),
    Test::new("mid-sized-crowded", Random("small", 160..=170, 1)),
    Test::new("long-posts", Random("long", 160..=170, 1)),
    Test::new("long-crossing-posts", Random("crossing", 160..=170, 1)),
    Test::new("lattice", Eventful("lattice", 40..=60, 1)),
    Test::new("widest", Built(|rng| mixed(rng, (28, 1000)))),
    Test::new("tallest", Built(|rng| mixed(rng, (1000, 28)))),
    Test::new("longest-horizontal", Built(|_| yard(1, 1000, |cell| cell.col % 999 == 0))),
    Test::new("longest-vertical", Built(|_| yard(1000, 1, |cell| cell.row % 999 != 0))),
    Test::new("largest-random", Random("large", 1000..=1000, 1)),
    Test::new("largest-long-posts", Random("long", 1000..=1000, 1)),
    Test::new("slow-most-posts", Built(|_| yard(1000, 1000, |cell| cell.col % 3 != 1))),
    Test::new("slow-most-candidates", Built(|_| yard(1000, 1000, |cell| (cell.row + cell.col) % 2 == 0))),
    Test::new("slow-longest-posts", Built(|_| yard(1000, 1000, |cell| cell.col % 999 == 0))),
];

/// Builds a yard that has dashes wherever it has no pipe.
fn yard(rows: usize, cols: usize, is_pipe: fn(Cell) -> bool) -> Box<dyn Case> {
    Box::new(Yard(Grid::from_fn(rows, cols, |cell| if is_pipe(cell) { PIPE } else { DASH })))
}

fn padded(case: &dyn Case, least: &PerField<usize>) -> Option<Box<dyn Case>> {
    Some(Box::new(Yard(grown(&case.downcast_ref::<Yard>().0, least, RUBBLE).0)))
}
