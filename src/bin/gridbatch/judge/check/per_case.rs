//! Checks a program with one run for each case. Several runs go on at once.

use std::{io, time::Duration};

use super::Verdict;
use crate::judge::{Cause, Failure, Program, RightAnswer, RunResult, Tally, parallel, program::RetryPolicy};

/// After this many time-outs the other cases are not run: a million more would take for ever.
const MAX_TIMEOUTS: u64 = 3;

/// The queue is run when it has this many cases, or this many bytes, for each thread.
const QUEUED_CASES_PER_THREAD: usize = 64;
const QUEUED_BYTES_PER_THREAD: usize = 4 << 20;

pub(super) struct PerCaseCheck {
    program: Program,
    threads: usize,
    queue: Vec<QueuedCase>,
    queued_bytes: usize,
    bad_cases: u64,
    pub(super) verdict: Verdict,
}

struct QueuedCase {
    text: Vec<u8>,
    answer: u64,
    bad_cases_before: u64,
}

impl PerCaseCheck {
    pub(super) fn new(program: Program, threads: usize) -> Self {
        let verdict = Tally::new(program.keeps_mismatches).into();
        Self {
            program: program.keeping_mismatches(false),
            threads,
            queue: Vec::new(),
            queued_bytes: 0,
            bad_cases: 0,
            verdict,
        }
    }

    pub(super) fn push(&mut self, text: &[u8], answer: RightAnswer) -> io::Result<()> {
        let RightAnswer::Number(answer) = answer else {
            self.bad_cases += 1;
            return Ok(());
        };
        if self.has_given_up() {
            self.verdict.not_run += 1;
            return Ok(());
        }
        self.queue.push(QueuedCase { text: text.to_vec(), answer, bad_cases_before: self.bad_cases });
        self.queued_bytes += text.len();
        let is_full = self.queue.len() >= QUEUED_CASES_PER_THREAD * self.threads
            || self.queued_bytes >= QUEUED_BYTES_PER_THREAD * self.threads;
        if is_full { self.run_queue() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> io::Result<Verdict> {
        self.run_queue()?;
        Ok(self.verdict)
    }

    fn has_given_up(&self) -> bool {
        self.verdict.timeouts >= MAX_TIMEOUTS
    }

    fn run_queue(&mut self) -> io::Result<()> {
        let (program, cases) = (self.program.clone(), std::mem::take(&mut self.queue));
        let run = |case: &QueuedCase| program.run_on_text(&case.text, &[case.answer]);
        // No run starts after a time-out, so that it can be confirmed on a quiet machine.
        let needs_pause = |result: &io::Result<RunResult>| {
            !result.as_ref().is_ok_and(|result| result.failure() != Some(Failure::Timeout))
        };
        let mut done = 0;
        while done < cases.len() && !self.has_given_up() {
            for result in parallel::map_until(self.threads, &cases[done..], run, needs_pause) {
                let case = &cases[done];
                let which =
                    if self.verdict.is_right() { RetryPolicy::QuickFailures } else { RetryPolicy::Timeouts };
                self.count(case, result?.confirmed(which, || run(case))?)?;
                done += 1;
                if self.has_given_up() {
                    break;
                }
            }
        }
        self.verdict.not_run += (cases.len() - done) as u64;
        self.queued_bytes = 0;
        Ok(())
    }

    fn count(&mut self, case: &QueuedCase, result: RunResult) -> io::Result<()> {
        let verdict = &mut self.verdict;
        verdict.tally.cases += 1;
        verdict.tally.left_out = case.bad_cases_before;
        verdict.transient_timeouts += u64::from(result.follows_timeout);
        *verdict.time.get_or_insert(Duration::ZERO) += result.time;
        verdict.is_flaky |= result.is_flaky;
        verdict.tally.has_bom |= result.tally.has_bom;
        let Some(failure) = result.failure() else { return Ok(()) };
        verdict.timeouts += u64::from(failure == Failure::Timeout);
        verdict.crashes += u64::from(matches!(failure, Failure::Crash(_)));
        verdict.tally.add_difference(failure, case.answer.into(), || result.got())?;
        // A line too many or too few shifts nothing into the next run.
        let cause =
            result.tally.cause.filter(|&cause| cause == Cause::Layout && failure == Failure::WrongAnswer);
        if verdict.tally.differing == 1 {
            (verdict.failure, verdict.stderr, verdict.tally.cause) = (Some(failure), result.stderr, cause);
            verdict.has_ignored_input = result.has_ignored_input;
        }
        verdict.tally.cause = verdict.tally.cause.and(cause);
        Ok(())
    }
}
