//! The two ways to a failing input: a test of the user's, and the schedule.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use super::{
    attempts::{Find, Hunt},
    schedule::{Origin, Schedule},
};
use crate::{
    judge::control::{Stopwatch, is_interrupted},
    puzzles::{Case, Form, judging::Cases},
};

/// So many bytes of a test's cases are held at a time. A program that reads dumps gets them in one run, and the
/// judge's largest tests fit.
const HELD_OF_A_DUMP: usize = 32 << 20;
const HELD_OF_LONE_CASES: usize = 4 << 20;

/// What a parsed case takes beside its text.
const BYTES_PER_CASE: usize = 256;

/// How many runs each thread makes between two looks at the progress.
const RUNS_IN_A_ROUND: usize = 8;

/// A test that the program is said to fail. It is tried part by part, as its cases come.
pub(crate) struct KnownTest<'a> {
    hunt: &'a Hunt,
    held: Cases,
    bytes: usize,
    /// How many of its cases are outside the subtask, and so not tried.
    pub(crate) left_out: u64,
}

impl<'a> KnownTest<'a> {
    pub(crate) fn new(hunt: &'a Hunt) -> Self {
        Self { hunt, held: Cases::new(), bytes: 0, left_out: 0 }
    }

    pub(crate) fn push(&mut self, case: Arc<dyn Case>) -> io::Result<Option<Find>> {
        if !self.hunt.takes(std::slice::from_ref(&case)) {
            self.left_out += 1;
            return Ok(None);
        }
        self.bytes += BYTES_PER_CASE + case.text().len();
        self.held.push(case);
        let room = if self.hunt.form == Form::Dump { HELD_OF_A_DUMP } else { HELD_OF_LONE_CASES };
        if self.bytes < room { Ok(None) } else { self.try_held() }
    }

    pub(crate) fn try_held(&mut self) -> io::Result<Option<Find>> {
        let per_run = if self.hunt.form == Form::Dump { usize::MAX } else { 1 };
        let held = std::mem::take(&mut self.held);
        self.bytes = 0;
        self.hunt.first_failure(&Vec::from_iter(held.chunks(per_run)), |run| Some(run.to_vec()))
    }
}

/// What a search has tried, and what it has not come to.
#[derive(Clone, Default)]
pub(crate) struct Tried {
    pub(crate) runs: usize,
    pub(crate) cases: usize,
    pub(crate) longest_side: usize,
    /// The suite's tests: how many there are, how many were not reached, and how many are no input for this search.
    pub(crate) tests: usize,
    pub(crate) tests_unreached: usize,
    pub(crate) tests_unfit: usize,
    pub(crate) naming_unreached: usize,
}

impl Tried {
    fn add(&mut self, input: &Cases, origin: Origin) {
        let sides = input.iter().map(|case| case.size().rows.max(case.size().cols));
        self.longest_side = sides.fold(self.longest_side, usize::max);
        self.runs += 1;
        self.cases += input.len();
        self.tests_unreached -= usize::from(matches!(origin, Origin::Test | Origin::InPlaceOfTest));
        self.tests_unfit += usize::from(origin == Origin::InPlaceOfTest);
        self.naming_unreached -= usize::from(origin == Origin::NamingSet);
    }
}

impl Hunt {
    /// Follows the schedule until a failure, or until the time is up.
    pub(super) fn search(
        &self,
        schedule: &Schedule,
        time: Duration,
        show: impl Fn(&Tried),
    ) -> io::Result<Result<Find, Tried>> {
        let stopwatch = Stopwatch::start();
        let is_over = || stopwatch.elapsed() >= time || is_interrupted();
        let (tests, naming_unreached) = (self.puzzle.judging().suite().tests.len(), schedule.naming_runs());
        let tally = Mutex::new(Tried { tests, tests_unreached: tests, naming_unreached, ..Tried::default() });
        let tried = || tally.lock().expect("counting does not panic");
        let input = |&run: &u64| {
            let (input, origin) = (run == 0 || !is_over()).then(|| schedule.input_and_origin(run))?;
            tried().add(&input, origin);
            Some(input)
        };
        let mut numbers = 0..;
        loop {
            let round = Vec::from_iter(numbers.by_ref().take(RUNS_IN_A_ROUND * self.threads));
            if let Some(find) = self.first_failure(&round, input)? {
                return Ok(Ok(find));
            } else if is_over() {
                return Ok(Err(tried().clone()));
            }
            show(&tried());
        }
    }
}
