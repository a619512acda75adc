//! Small tests that catch the known mistakes.

use std::cmp::Reverse;

use super::coverage::READABLE;
use crate::puzzles::{
    Form, Puzzle,
    judging::{Cases, Reply, WrongSolver, right_reply},
};

/// The naming runs and the suite's readable tests, each with its answers. The smallest is the last.
pub(crate) struct SmallTests(Vec<(Cases, Reply)>);

impl SmallTests {
    pub(crate) fn of(puzzle: Puzzle) -> Self {
        let bytes = |run: &Cases| Form::of_judge(puzzle).text(run).len();
        let naming = puzzle.naming_sets().into_iter().flat_map(|set| set.runs);
        let mut runs =
            Vec::from_iter(naming.chain(puzzle.judging().suite().iter().map(|test| test.cases(puzzle, 1))));
        runs.retain(|run| bytes(run) <= READABLE && run.iter().all(|case| puzzle.is_within_limits(&**case)));
        runs.sort_by_cached_key(|run| Reverse(bytes(run)));
        Self(runs.into_iter().map(|run| (run.clone(), right_reply(&run))).collect())
    }

    /// A few that between them catch all these solvers. Each is the smallest that catches the most of those left.
    pub(crate) fn catching(&self, solvers: &[WrongSolver]) -> Vec<&Cases> {
        let (mut survivors, mut chosen) = (solvers.to_vec(), Vec::new());
        loop {
            let caught = |(run, right): &(Cases, Reply)| {
                survivors.iter().filter(|solver| solver(run) != *right).count()
            };
            let best = self.0.iter().max_by_key(|test| caught(test)).filter(|test| caught(test) > 0);
            let Some((run, right)) = best else { return chosen };
            survivors.retain(|solver| solver(run) == *right);
            chosen.push(run);
        }
    }
}
