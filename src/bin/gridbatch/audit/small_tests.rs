//! Small tests that catch the known mistakes.

use std::cmp::Reverse;

use gridbatch::internal::{Cases, Form, PuzzleExt, SolverOutput, WrongSolver};

use crate::judge::suite::{Limits, answers, examples};

/// Small tests, each with its answers. The smallest is the last.
pub(crate) struct SmallTests(Vec<(Cases, SolverOutput)>);

impl SmallTests {
    /// Finds tests inside the limits that catch as many of these solvers as can be caught there.
    pub(super) fn new(limits: &Limits, solvers: &[WrongSolver], threads: usize) -> Self {
        let (puzzle, mut tests) = (limits.puzzle(), Self(Vec::new()));
        // A subtask gets only what its suite has too, or an audit of that suite could find a survivor.
        if limits.are_the_judges() && !solvers.is_empty() {
            let naming = puzzle.judging().naming_sets().into_iter().flat_map(|set| set.runs);
            tests.extend(limits, naming.chain(puzzle.judging().written_runs()));
        }
        let is_left = |solver: &WrongSolver| tests.0.iter().all(|(run, right)| solver(run) == *right);
        let left = Vec::from_iter(solvers.iter().copied().filter(is_left));
        tests.extend(limits, examples(limits, &left, threads).into_iter().map(|example| example.cases));
        tests
    }

    fn extend(&mut self, limits: &Limits, runs: impl Iterator<Item = Cases>) {
        let form = Form::of_judge(limits.puzzle());
        for run in runs.filter(|run| limits.allow(run)) {
            let right = Ok(answers(limits.puzzle(), &run));
            self.0.push((run, right));
        }
        self.0.sort_by_cached_key(|(run, _)| Reverse(form.text(run).len()));
    }

    /// Chooses a few tests that together catch these solvers. Each is the smallest that catches the most of those left.
    pub(crate) fn catching(&self, solvers: &[WrongSolver]) -> Vec<&Cases> {
        let (mut survivors, mut chosen) = (solvers.to_vec(), Vec::new());
        loop {
            let caught = |(run, right): &(Cases, SolverOutput)| {
                survivors.iter().filter(|solver| solver(run) != *right).count()
            };
            let best = self.0.iter().max_by_key(|test| caught(test)).filter(|test| caught(test) > 0);
            let Some((run, right)) = best else { return chosen };
            survivors.retain(|solver| solver(run) == *right);
            chosen.push(run);
        }
    }
}
