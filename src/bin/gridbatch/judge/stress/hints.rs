//! What a shrunk input tells about where to look, whether or not the mistake has a name.

use std::io;

use gridbatch::internal::{Case, PuzzleExt};

use super::tester::{FailingRun, StressTester};
use crate::judge::{Failure, control::is_interrupted};

/// At most this many steps of a replay are tried as a fresh start.
const MAX_STEPS: usize = 12;

/// An array that is a little too short fails this near the limit.
const NEAR_LIMIT: usize = 2;

pub(crate) enum Hint {
    /// The program is right if it starts from the right position after this step of the replay.
    RightAfter(usize),
    /// The input could not be shrunk away from one of the judge's limits.
    AtLimit { noun: &'static str, count: usize, most: usize },
}

impl StressTester {
    /// Returns the hints for a shrunk input. `is_smallest` says that no single step makes it smaller.
    pub(super) fn hints(&self, failing: &FailingRun, is_smallest: bool) -> io::Result<Vec<Hint>> {
        let cases = &failing.attempt.cases[..];
        let mut hints = Vec::new();
        if failing.failure == Failure::Timeout {
            return Ok(hints);
        } else if is_smallest {
            hints.extend(cases.iter().find_map(|case| self.at_limit(&**case)));
        }
        if let ([case], true) = (cases, hints.is_empty()) {
            hints.extend(self.right_after(&**case)?);
        }
        Ok(hints)
    }

    fn at_limit(&self, case: &dyn Case) -> Option<Hint> {
        let (size, side) = (case.size(), *self.puzzle.rules().judge_sides().end());
        let limits = self.puzzle.rules().judge_limits().iter();
        let others = limits.filter_map(|limit| {
            Some((limit.noun, (limit.counts)(case).into_iter().max()?, *limit.allowed.end()))
        });
        let mut counts = [("row", size.rows, side), ("column", size.cols, side)].into_iter().chain(others);
        let (noun, count, most) =
            counts.find(|&(_, count, most)| (most - NEAR_LIMIT..=most).contains(&count))?;
        // The conditions of a subtask, and not the mistake, may be what keeps the case large.
        let mut smaller =
            self.puzzle.judging().shrink_passes(case).into_iter().flatten().filter_map(|step| step());
        (self.is_whole() || smaller.all(|case| self.accepts(&[case]))).then_some(Hint::AtLimit {
            noun,
            count,
            most,
        })
    }

    fn right_after(&self, case: &dyn Case) -> io::Result<Option<Hint>> {
        for (step, rest) in
            (1..=MAX_STEPS).map_while(|step| Some((step, self.puzzle.judging().remaining_after(case, step)?)))
        {
            let rest = vec![rest];
            if !self.accepts(&rest) {
                break;
            } else if self.failure_on(rest)?.is_none() {
                return Ok((!is_interrupted()).then_some(Hint::RightAfter(step)));
            }
        }
        Ok(None)
    }
}
