//! The two ways to a failing input: a test of the user's, and the schedule.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use gridbatch::internal::{Case, Cases, Form, PuzzleExt};

use super::{
    schedule::{InputOrigin, Schedule},
    tester::{FailingRun, StressTester},
};
use crate::judge::control::{Stopwatch, is_interrupted};

/// This many bytes of a test's cases are held at a time. A program that reads dumps gets them in one run, and the
/// judge's largest tests fit.
const MAX_BUFFERED_DUMP_BYTES: usize = 32 << 20;
const MAX_BUFFERED_CASE_BYTES: usize = 4 << 20;

/// The memory that a parsed case takes beside its text.
const BYTES_PER_CASE: usize = 256;

/// How many runs each thread makes between two updates of the progress.
const RUNS_PER_ROUND: usize = 8;

/// A test that the program is said to fail. It is tried part by part, as its cases come.
pub(crate) struct StartingTest<'a> {
    tester: &'a StressTester,
    buffered: Cases,
    bytes: usize,
    /// How many of its cases are outside the subtask, and so not tried.
    pub(crate) left_out: u64,
}

impl<'a> StartingTest<'a> {
    pub(crate) fn new(tester: &'a StressTester) -> Self {
        Self { tester, buffered: Cases::new(), bytes: 0, left_out: 0 }
    }

    pub(crate) fn push(&mut self, case: Arc<dyn Case>) -> io::Result<Option<FailingRun>> {
        if !self.tester.accepts(std::slice::from_ref(&case)) {
            self.left_out += 1;
            return Ok(None);
        }
        self.bytes += BYTES_PER_CASE + case.text().len();
        self.buffered.push(case);
        let room =
            if self.tester.form == Form::Dump { MAX_BUFFERED_DUMP_BYTES } else { MAX_BUFFERED_CASE_BYTES };
        if self.bytes < room { Ok(None) } else { self.flush() }
    }

    pub(crate) fn flush(&mut self) -> io::Result<Option<FailingRun>> {
        let per_run = if self.tester.form == Form::Dump { usize::MAX } else { 1 };
        let buffered = std::mem::take(&mut self.buffered);
        self.bytes = 0;
        self.tester.first_failure(&Vec::from_iter(buffered.chunks(per_run)), |run| Some(run.to_vec()))
    }
}

/// What a search has tried, and what it has not come to.
#[derive(Clone, Default)]
pub(crate) struct SearchStats {
    pub(crate) runs: usize,
    pub(crate) cases: usize,
    pub(crate) longest_side: usize,
    /// How many tests the suite has.
    pub(crate) tests: usize,
    /// How many of the suite's tests the search has not come to.
    pub(crate) tests_unreached: usize,
    /// How many of the suite's tests are too large, or outside the sides or the subtask.
    pub(crate) tests_unfit: usize,
    /// How many naming inputs the search has not come to.
    pub(crate) naming_unreached: usize,
}

impl SearchStats {
    fn add(&mut self, input: &Cases, origin: InputOrigin) {
        let sides = input.iter().map(|case| case.size().rows.max(case.size().cols));
        self.longest_side = sides.fold(self.longest_side, usize::max);
        self.runs += 1;
        self.cases += input.len();
        self.tests_unreached -=
            usize::from(matches!(origin, InputOrigin::SuiteTest | InputOrigin::UnfitTest));
        self.tests_unfit += usize::from(origin == InputOrigin::UnfitTest);
        self.naming_unreached -= usize::from(origin == InputOrigin::NamingSet);
    }
}

impl StressTester {
    /// Follows the schedule until a failure, or until the time is up.
    pub(super) fn search(
        &self,
        schedule: &Schedule,
        time: Duration,
        show: impl Fn(&SearchStats),
    ) -> io::Result<Result<FailingRun, SearchStats>> {
        let stopwatch = Stopwatch::start();
        let is_over = || stopwatch.elapsed() >= time || is_interrupted();
        let (tests, naming_unreached) = (self.puzzle.judging().suite().tests.len(), schedule.naming_runs());
        let tally = Mutex::new(SearchStats {
            tests,
            tests_unreached: tests,
            naming_unreached,
            ..SearchStats::default()
        });
        let tried = || tally.lock().expect("counting does not panic");
        let input = |&run: &u64| {
            let (input, origin) = (run == 0 || !is_over()).then(|| schedule.input_and_origin(run))?;
            tried().add(&input, origin);
            Some(input)
        };
        let mut numbers = 0..;
        loop {
            let round = Vec::from_iter(numbers.by_ref().take(RUNS_PER_ROUND * self.threads));
            if let Some(failing) = self.first_failure(&round, input)? {
                return Ok(Ok(failing));
            } else if is_over() {
                return Ok(Err(tried().clone()));
            }
            show(&tried());
        }
    }
}
