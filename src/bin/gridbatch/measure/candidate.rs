//! One program in a comparison, and its measurements on each number of threads.

use std::{io, num::NonZero, time::Duration};

use super::{
    BenchError, RoundInputs, Times,
    error::check_interrupt,
    round::RunInput,
    usage::{self, Usage},
};
use crate::judge::{Program, RunResult};

/// One way to start a program.
#[derive(Clone)]
pub(crate) struct Invocation {
    /// The number of threads that the command asks for. It is `None` if the program chooses for itself.
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) program: Program,
}

/// gridbatch or a rival. The figures of its series have no meaning once it has failed.
pub(crate) struct Candidate {
    /// There is one series for each number of threads, and at least one.
    pub(crate) series: Vec<Series>,
    /// How many runs timed out, but not when they were repeated.
    pub(crate) passing_timeouts: u64,
    /// The first run that failed. The candidate is then not run again, on any number of threads.
    pub(crate) failed: Option<FailedRun>,
}

pub(crate) struct FailedRun {
    pub(crate) invocation: Invocation,
    pub(crate) result: RunResult,
}

/// The measurements of one invocation.
pub(crate) struct Series {
    invocation: Invocation,
    /// The invocation's program under the wrapper that measures it.
    wrapped: Program,
    /// There is one sample for each round.
    samples: Vec<Usage>,
    start_ups: Vec<Duration>,
}

impl Candidate {
    pub(super) fn new(invocations: &[Invocation]) -> io::Result<Self> {
        let wrapper = usage::wrapper()?;
        let series = invocations.iter().map(|invocation| Series {
            invocation: invocation.clone(),
            // Every program gets a shell, whose start would otherwise count only against rivals that are commands.
            wrapped: invocation.program.through_shell().under(&wrapper),
            samples: Vec::new(),
            start_ups: Vec::new(),
        });
        Ok(Self { series: series.collect(), passing_timeouts: 0, failed: None })
    }

    /// The series on the largest number of threads, by which the gate judges the candidate.
    pub(crate) fn main_series(&self) -> &Series {
        self.series.iter().max_by_key(|series| series.threads()).expect("a candidate has a series")
    }

    /// The series on this number of threads, or else the main one.
    pub(super) fn series_on(&self, threads: Option<NonZero<usize>>) -> &Series {
        self.series.iter().find(|series| series.threads() == threads).unwrap_or_else(|| self.main_series())
    }

    /// Adds one round to the series with this index.
    pub(super) fn run_round(&mut self, index: usize, inputs: &RoundInputs) -> Result<(), BenchError> {
        let Some(sample) = self.run(index, &inputs.runs)? else { return Ok(()) };
        let series = &mut self.series[index];
        series.samples.push(sample);
        if let Some(input) = &inputs.start_up {
            // That case is not the user's, so a failure on it only leaves the start-up time unknown.
            let (result, usage) = series.run_once(input)?;
            series.start_ups.extend(result.bad_ending().is_none().then_some(usage.time));
        }
        Ok(())
    }

    /// Runs the series with this index on each input, and returns the total usage.
    /// That is `None` if the candidate fails, or has failed before.
    pub(super) fn run(&mut self, index: usize, inputs: &[RunInput]) -> Result<Option<Usage>, BenchError> {
        if self.failed.is_some() {
            return Ok(None);
        }
        let (series, mut total) = (&self.series[index], None);
        for input in inputs {
            let (result, usage) = series.run_once(input)?;
            self.passing_timeouts += u64::from(result.follows_timeout);
            if result.failure().is_some() {
                self.failed = Some(FailedRun { invocation: series.invocation.clone(), result });
                return Ok(None);
            }
            total = Some(total.map_or(usage, |total: Usage| total.plus(usage)));
        }
        Ok(total)
    }
}

impl Series {
    pub(crate) fn threads(&self) -> Option<NonZero<usize>> {
        self.invocation.threads
    }

    pub(super) fn round_times(&self) -> impl Iterator<Item = Duration> {
        self.samples.iter().map(|sample| sample.time)
    }

    pub(crate) fn seconds(&self) -> Times {
        Times::of(self.round_times())
    }

    pub(crate) fn cpu_seconds(&self) -> Option<Times> {
        self.samples.iter().map(|sample| sample.cpu_time).collect::<Option<Vec<_>>>().map(Times::of)
    }

    pub(crate) fn peak_memory(&self) -> Option<u64> {
        self.samples.iter().filter_map(|sample| sample.peak_memory).max()
    }

    pub(crate) fn start_up_seconds(&self) -> Option<Times> {
        (!self.start_ups.is_empty()).then(|| Times::of(self.start_ups.iter().copied()))
    }

    fn run_once(&self, input: &RunInput) -> Result<(RunResult, Usage), BenchError> {
        let mut result = input.run(&self.wrapped)?;
        check_interrupt()?;
        let time_only = Usage { time: result.time, cpu_time: None, peak_memory: None };
        let usage = Usage::take_from(&mut result.stderr).unwrap_or(time_only);
        Ok((result, usage))
    }
}
