//! The tests of a judge's test set.

use std::sync::Arc;

use super::Judging;
use crate::{
    puzzles::{Case, PerField, Puzzle, Rng, Sides},
    text::{Cell, Grid},
};

/// This many cases are drawn for each eventful case that is kept.
const DRAWS_PER_CASE: u64 = 40;

/// What a puzzle provides for test sets.
pub struct Suite {
    /// The tests of the whole puzzle, in the order in which they are numbered.
    pub tests: &'static [SuiteTest],
    /// Grows a case to at least these sides and counts, if there is room for them. What is added lies below and right
    /// of the case, and should change its game as little as it can. Stored suites depend on these bytes.
    pub padded: Resize,
    /// Cuts a built test down to at most these sides, counts and answer, if what is left is still of use. Stored suites
    /// depend on these bytes too.
    pub trimmed: Resize,
}

type Resize = fn(&dyn Case, &PerField<usize>) -> Option<Box<dyn Case>>;

impl Suite {
    pub fn iter(&self) -> impl Iterator<Item = &'static SuiteTest> + Clone + use<> {
        self.tests.iter()
    }
}

/// Returns the grid grown to at least these sides, and the new cells, the farthest first.
pub(in crate::puzzles) fn grown(
    grid: &Grid,
    least: &PerField<usize>,
    ground: u8,
) -> (Grid, impl Iterator<Item = Cell> + use<>) {
    let (old_rows, old_cols) = (grid.rows, grid.cols);
    let (rows, cols) = (old_rows.max(least.rows), old_cols.max(least.cols));
    let backwards = (0..rows).rev().flat_map(move |row| (0..cols).rev().map(move |col| Cell { row, col }));
    let new = backwards.filter(move |cell| cell.row >= old_rows || cell.col >= old_cols);
    (Grid::from_fn(rows, cols, |cell| grid.get(cell).unwrap_or(ground)), new)
}

pub struct SuiteTest {
    pub name: &'static str,
    pub(in crate::puzzles) kind: TestKind,
    /// Whether a subtask's suite may use the test only at its end, where it changes no other test's number.
    pub is_appended: bool,
}

pub(in crate::puzzles) enum TestKind {
    /// The test is this text, which has `$` lines between its cases.
    Written(&'static str),
    /// The test has this many cases of the profile. Each is the most eventful of several that were drawn.
    Eventful(&'static str, Sides, u64),
    /// The test has this many random cases of the profile.
    Random(&'static str, Sides, u64),
    Built(fn(&mut Rng) -> Box<dyn Case>),
}

/// The cases that a program reads in one run.
pub type Cases = Vec<Arc<dyn Case>>;

impl SuiteTest {
    pub(in crate::puzzles) const fn new(name: &'static str, kind: TestKind) -> Self {
        Self { name, kind, is_appended: false }
    }

    /// Returns a written test that [is appended](Self::is_appended).
    pub(in crate::puzzles) const fn appended(name: &'static str, text: &'static str) -> Self {
        Self { name, kind: TestKind::Written(text), is_appended: true }
    }

    /// Whether this is one of the small tests that show one rule each. No seed changes those.
    pub fn is_written(&self) -> bool {
        matches!(self.kind, TestKind::Written(_))
    }

    /// Whether this test is built to reach a limit, or to be slow.
    pub fn is_built(&self) -> bool {
        matches!(self.kind, TestKind::Built(_))
    }

    pub fn cases(&self, puzzle: Puzzle, seed: u64) -> Cases {
        let rules = puzzle.rules();
        let profile = |name| rules.profiles().iter().find(|profile| profile.name == name).expect("a profile");
        // The index comes from the name, so that a new test does not change the others.
        let index =
            self.name.bytes().fold(0, |index: u64, byte| index.wrapping_mul(1_000_003) ^ u64::from(byte));
        let draw = |name, sides, nth: u64| profile(name).case(seed, index.wrapping_add(nth), sides).into();
        match self.kind {
            TestKind::Written(text) => puzzle.judging().parse_run(text),
            TestKind::Eventful(name, ref sides, count) => (0..count)
                .map(|kept| {
                    puzzle.judging().most_eventful(
                        (0..DRAWS_PER_CASE).map(|nth| draw(name, sides, kept * DRAWS_PER_CASE + nth)),
                    )
                })
                .collect(),
            TestKind::Random(name, ref sides, count) => {
                (0..count).map(|nth| draw(name, sides, nth)).collect()
            }
            TestKind::Built(build) => vec![build(&mut Rng::new(seed, index)).into()],
        }
    }
}

impl dyn Judging {
    /// Parses cases that stand in the source code, with `$` lines between them.
    pub(super) fn parse_run(&self, text: &str) -> Cases {
        let parse = |case: &str| self.parse(case.as_bytes()).expect("a valid case").case.into();
        text.split("$\n").map(parse).collect()
    }

    /// Returns the cases of each of the suite's written tests.
    pub fn written_runs(&self) -> impl Iterator<Item = Cases> {
        self.suite().iter().filter_map(|test| match test.kind {
            TestKind::Written(text) => Some(self.parse_run(text)),
            _ => None,
        })
    }

    /// Returns the case in which the most rules matter: the one that the most ranking variants fail. The larger answer
    /// breaks a tie.
    pub fn most_eventful(&self, cases: impl Iterator<Item = Arc<dyn Case>>) -> Arc<dyn Case> {
        let events = |case: &Arc<dyn Case>| {
            let (answer, run) = (case.answer(), std::slice::from_ref(case));
            let variants = self.mistakes().iter().flat_map(|mistake| mistake.ranking_variants);
            (variants.filter(|variant| variant(run) != Ok(vec![answer])).count(), answer)
        };
        cases.max_by_key(events).expect("there is a case to choose")
    }
}
