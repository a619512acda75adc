//! A program that the tests should catch. It is run on one test after another, until one does.

use std::{io, time::Duration};

use gridbatch::{Puzzle, internal::Form};

use crate::judge::{
    Attempt, FailingRun, Failure, Program, ProgramCheck, Schedule, SetupFault, StressTester, Verdict,
    control::Stopwatch, suite::Limits,
};

const SEED: u64 = 1;
const SHRINK_TIME: Duration = Duration::from_secs(30);

/// How many runs are made before the clock is read again.
const RUNS_PER_ROUND: usize = 8;

pub(crate) struct WrongProgram {
    /// The command as the user gave it, made safe to print.
    pub(crate) name: String,
    pub(crate) form: Form,
    /// The index of the test that caught the program, and the verdict on that test.
    pub(crate) caught: Option<(usize, Verdict)>,
    /// Why any test would have caught the program. The catch then says nothing about the tests.
    pub(crate) setup_fault: Option<SetupFault>,
    program: Program,
    puzzle: Puzzle,
    threads: usize,
    /// The check on the current test.
    check: Option<ProgramCheck>,
}

impl WrongProgram {
    pub(crate) fn new(name: String, program: Program, puzzle: Puzzle, form: Form, threads: usize) -> Self {
        Self { name, form, caught: None, setup_fault: None, program, puzzle, threads, check: None }
    }

    pub(super) fn push(&mut self, text: &[u8], answer: u64) -> io::Result<()> {
        let check = match &mut self.check {
            _ if self.caught.is_some() => return Ok(()),
            Some(check) => check,
            None => self.check.insert(ProgramCheck::new(&self.program, self.form, self.threads)?),
        };
        if check.tally().is_none_or(|tally| tally.agrees()) {
            check.push(text, answer)?;
        }
        Ok(())
    }

    pub(super) fn forget_test(&mut self) {
        self.check = None;
    }

    pub(super) fn end_test(&mut self, test: usize) -> io::Result<()> {
        let verdict = self.check.take().map(ProgramCheck::finish).transpose()?;
        let Some(verdict) = verdict.filter(|verdict| !verdict.is_right()) else { return Ok(()) };
        self.setup_fault = self.setup_fault_behind(&verdict, test)?;
        self.caught = Some((test, verdict));
        Ok(())
    }

    /// Returns the fault for which any test would have caught the program, if there is one.
    fn setup_fault_behind(&self, verdict: &Verdict, test: usize) -> io::Result<Option<SetupFault>> {
        let may_never_answer = test == 0 && !has_answered(verdict);
        // `echo 0` ignores its input on purpose: it asks whether a constant passes the tests.
        let may_never_read = verdict.has_ignored_input && !self.name.starts_with("echo ");
        let Some(failure) = verdict.failure.filter(|_| may_never_answer || may_never_read) else {
            return Ok(None);
        };
        let fault = SetupFault::behind(failure, &self.program, (self.puzzle, self.form), self.threads)?;
        Ok(fault.filter(|fault| {
            let attempt = &fault.failing.attempt;
            let prints_a_number = attempt.prints_more() || starts_with_number(&attempt.result.stdout);
            let never_answers = fault.always_ends_badly() || !prints_a_number;
            may_never_answer && never_answers || may_never_read && fault.never_reads
        }))
    }

    /// Searches as `stress` does, and then tries the whole suite, which has the largest and slowest cases.
    /// `show` is told what is being done.
    pub(crate) fn search(
        &self,
        limits: &Limits,
        time: Duration,
        show: impl Fn(String),
    ) -> io::Result<Option<FailingRun>> {
        let (puzzle, stopwatch) = (self.puzzle, Stopwatch::start());
        let tester = StressTester::new(puzzle, self.program.clone(), self.form, self.threads)
            .within(limits.subtask.clone());
        let schedule =
            Schedule::within(limits.subtask.clone(), self.form, SEED, None).map_err(io::Error::other)?;
        let (mut runs, mut found) = (0.., None);
        while found.is_none() && stopwatch.elapsed() < time {
            show(format!("searching for a test that catches {}", self.name));
            let round = Vec::from_iter(runs.by_ref().take(RUNS_PER_ROUND));
            found = tester
                .first_failure(&round, |&run| Some(schedule.input(run)).filter(|run| limits.allow(run)))?;
        }
        if found.is_none() {
            let suite = limits.suite(SEED, self.threads);
            found = tester.first_failure(&suite, |test| Some(test.cases.clone()))?;
        }
        match found {
            // The smallest input that times out would do so only now and then.
            Some(failing) if !failing.is_flaky() && failing.failure != Failure::Timeout => {
                let show = |best: &Attempt| show(format!("shrinking: {} bytes", best.text.len()));
                Ok(Some(tester.shrink(failing, SHRINK_TIME, show)?.0))
            }
            found => Ok(found),
        }
    }
}

/// Whether it is plain that the program has given a number as its answer to some case, even a constant.
fn has_answered(Verdict { tally, failure, .. }: &Verdict) -> bool {
    let has_right_answer = tally.differing + tally.missing < tally.cases;
    match failure {
        Some(Failure::WrongAnswer | Failure::TooFewAnswers) => {
            has_right_answer
                || tally.examples.iter().any(|difference| starts_with_number(difference.got.as_bytes()))
        }
        Some(Failure::TooManyLines) => true,
        _ => false,
    }
}

fn starts_with_number(output: &[u8]) -> bool {
    matches!(output.trim_ascii_start(), [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
}
