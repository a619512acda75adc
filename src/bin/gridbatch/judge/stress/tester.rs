//! Runs the program under test on cases that gridbatch has made.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use gridbatch::{
    Puzzle,
    internal::{Case, Cases, Form, PuzzleExt, Subtask},
};

use crate::judge::{
    Failure, Program, RunResult, control::is_interrupted, parallel, program::RetryPolicy, suite,
};

pub(crate) struct StressTester {
    pub(crate) puzzle: Puzzle,
    pub(crate) form: Form,
    /// The program is tried on no case outside this subtask.
    subtask: Subtask,
    program: Program,
    /// How many runs are made at once.
    pub(super) threads: usize,
    transient_timeouts: AtomicU64,
}

/// One run of the program, with its input.
pub(crate) struct Attempt {
    pub(crate) cases: Cases,
    pub(crate) text: Vec<u8>,
    pub(crate) answers: Vec<u64>,
    pub(crate) result: RunResult,
}

/// An attempt that failed.
pub(crate) struct FailingRun {
    pub(crate) attempt: Attempt,
    pub(crate) failure: Failure,
}

impl FailingRun {
    /// Whether the program was right on the same input in another run.
    pub(crate) fn is_flaky(&self) -> bool {
        self.attempt.result.is_flaky
    }
}

impl Attempt {
    pub(super) fn failed(self) -> Option<FailingRun> {
        Some(FailingRun { failure: self.result.failure()?, attempt: self })
    }
}

impl StressTester {
    pub(crate) fn new(puzzle: Puzzle, program: Program, form: Form, threads: usize) -> Self {
        Self {
            puzzle,
            form,
            subtask: Subtask::whole(puzzle),
            program,
            threads,
            transient_timeouts: AtomicU64::new(0),
        }
    }

    pub(crate) fn within(self, subtask: Subtask) -> Self {
        Self { subtask, ..self }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.subtask.is_whole()
    }

    pub(super) fn accepts(&self, run: &[Arc<dyn Case>]) -> bool {
        run.iter().all(|case| self.subtask.is_met_by(&**case))
    }

    /// Returns the inputs of all naming sets that are inside the subtask.
    pub(super) fn naming_runs(&self) -> Vec<Cases> {
        self.puzzle
            .judging()
            .naming_sets()
            .into_iter()
            .flat_map(|set| set.runs)
            .filter(|run| self.accepts(run))
            .collect()
    }

    /// How many time-outs did not repeat, and so did not count.
    pub(super) fn transient_timeouts(&self) -> u64 {
        self.transient_timeouts.load(Relaxed)
    }

    /// Runs the program on each job's input, if it has one. Returns the first confirmed failure, in the jobs' order.
    pub(crate) fn first_failure<T: Sync>(
        &self,
        mut jobs: &[T],
        input: impl Fn(&T) -> Option<Cases> + Sync,
    ) -> io::Result<Option<FailingRun>> {
        let attempt = |job: &T| self.failure_on(input(job)?).transpose();
        while !jobs.is_empty() && !is_interrupted() {
            let results = parallel::map_until(self.threads, jobs, attempt, Option::is_some);
            jobs = &jobs[results.len()..];
            for failing in results.into_iter().flatten() {
                if let Some(failing) = self.confirmed(failing?)? {
                    return Ok(Some(failing));
                }
            }
        }
        Ok(None)
    }

    /// Repeats the run on its own. Returns `None` if it was only a time-out that does not repeat.
    pub(super) fn confirmed(&self, FailingRun { attempt, .. }: FailingRun) -> io::Result<Option<FailingRun>> {
        let repeat = || self.program.run_on_text(&attempt.text, &attempt.answers);
        let result = attempt.result.confirmed(RetryPolicy::AllFailures, repeat)?;
        self.transient_timeouts.fetch_add(result.follows_timeout.into(), Relaxed);
        Ok(Attempt { result, ..attempt }.failed())
    }

    pub(super) fn failure_on(&self, cases: Cases) -> io::Result<Option<FailingRun>> {
        Ok(self.attempt(cases)?.failed())
    }

    pub(super) fn attempt(&self, cases: Cases) -> io::Result<Attempt> {
        let answers = suite::answers(self.puzzle, &cases);
        let text = self.form.text(&cases);
        let result = self.program.run_on_text(&text, &answers)?;
        Ok(Attempt { cases, text, answers, result })
    }
}
