//! Named tests, and the random cases and answers that go into them.

use std::sync::Arc;

use gridbatch::{
    Puzzle, Solver,
    internal::{Cases, GenSpec, Profile, Sides, Subtask, SuiteTest},
};

pub(crate) struct NamedTest {
    pub(crate) name: String,
    pub(crate) cases: Cases,
}

impl NamedTest {
    pub(super) fn of(test: &SuiteTest, puzzle: Puzzle, seed: u64) -> Self {
        Self { name: test.name.into(), cases: test.cases(puzzle, seed) }
    }
}

/// How many random cases to draw. Drawing ends with the case that reaches either number.
#[derive(Clone, Copy)]
pub(super) struct DrawLimit {
    pub(super) cases: u64,
    pub(super) cells: usize,
}

/// Draws random cases of the subtask. It stops at the first case that cannot be made, as each such case costs a long
/// search.
pub(super) fn draw(
    subtask: &Subtask,
    profile: &'static Profile,
    seed: u64,
    sides: Option<&Sides>,
    limit: DrawLimit,
) -> Cases {
    let Ok(spec) = GenSpec::new(subtask.clone(), profile, seed, sides) else { return Cases::new() };
    let (mut cases, mut cells, mut solver) = (Cases::new(), 0, None);
    while (cases.len() as u64) < limit.cases
        && cells < limit.cells
        && let Ok(case) = spec.searched_case(cases.len() as u64, &mut solver)
    {
        cells += case.size().cells();
        cases.push(Arc::from(case));
    }
    cases
}

pub(crate) fn answers(puzzle: Puzzle, cases: &Cases) -> Vec<u64> {
    let mut solver = Solver::new(puzzle);
    cases.iter().map(|case| solver.solve(case.text()).expect("a case is valid")).collect()
}
