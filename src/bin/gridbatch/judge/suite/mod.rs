//! A judge's test set: the puzzle's own, or one that is made for a subtask.
//!
//! Users store suites, so a test's bytes depend only on the conditions and the seed. Effort is counted, never timed.

mod cases;
mod examples;
mod limits;
mod subtask;

pub(crate) use self::{
    cases::{NamedTest, answers},
    examples::examples,
    limits::Limits,
};

use gridbatch::internal::PuzzleExt;

use super::{Coverage, parallel};

impl Limits {
    /// Makes the test set for these limits. It starts with small tests.
    pub(crate) fn suite(&self, seed: u64, threads: usize) -> Vec<NamedTest> {
        let puzzle = self.puzzle();
        if self.are_the_judges() {
            parallel::map(threads, puzzle.judging().suite().tests, |test| NamedTest::of(test, puzzle, seed))
        } else {
            subtask::make(self, seed, threads)
        }
    }

    /// Finds out what the tests of [`Self::suite`] catch.
    pub(crate) fn coverage(&self, suite: &[NamedTest], threads: usize) -> Coverage {
        let mut coverage = Coverage::new(self.puzzle(), threads);
        for NamedTest { cases, .. } in suite {
            let answers = answers(self.puzzle(), cases);
            cases.iter().zip(answers).for_each(|(case, answer)| coverage.push(&case.text(), answer));
            coverage.end_test();
        }
        // A subtask's suite has an example of each variant that was seen to show.
        coverage.set_aside(|_| !self.are_the_judges());
        coverage
    }
}
