//! Times the solver within this process, beside a floor that only reads the dump and beside the reference engine.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io,
    num::NonZero,
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{DEFAULT_ROUNDS, Times, Workload, floor, reference, usage::Usage};
use crate::{
    BadCase, Error, Puzzle,
    batch::{Batch, Plan, Run},
    input::{Access, Name},
    parallel::Pool,
};

/// A short dump gets more rounds than were asked for, until they have taken this long.
const MIN_TOTAL_TIME: Duration = Duration::from_millis(200);

/// Why a dump gets no speed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}: {1}")]
    Unread(Name, io::Error),
    #[error("{0}:{1}")]
    BadCase(Name, BadCase),
    #[error("the input is empty: it holds no case")]
    Empty,
    #[error("wrong answers, so no speed: {0}")]
    Wrong(String),
}

impl BenchError {
    pub(super) fn of(name: &Name, error: Error) -> Self {
        match error {
            Error::Io(error) => Self::Unread(name.clone(), error),
            Error::BadCase(bad) => Self::BadCase(name.clone(), bad),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct SolverResults {
    #[serde(skip)]
    pub(crate) puzzle: Puzzle,
    /// Of the decoded text.
    pub(crate) bytes: u64,
    pub(crate) cases: u64,
    /// The reference engine on one thread, and how much of the dump it was given.
    pub(crate) reference_gb_per_s: f64,
    pub(crate) reference_cases: u64,
    pub(crate) runs: Vec<SolverTiming>,
}

/// The rounds on one number of threads. Speeds and ratios come from the medians.
#[derive(Serialize)]
pub(crate) struct SolverTiming {
    pub(crate) threads: usize,
    pub(crate) seconds: Times,
    pub(crate) floor_seconds: Times,
    pub(crate) gb_per_s: f64,
    pub(crate) cases_per_s: f64,
    /// These two are of one `gridbatch solve`, where the system tells.
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) peak_memory_bytes: Option<u64>,
    /// The speed over that of the first timing.
    pub(crate) scaling: f64,
    pub(crate) time_over_floor: f64,
    pub(crate) speed_over_reference: f64,
}

/// What one run found. Every run must find the same.
#[derive(PartialEq)]
struct SolveSummary {
    puzzle: Puzzle,
    bytes: u64,
    cases: u64,
    checksum: u64,
}

#[derive(Clone, Default)]
struct Samples {
    solver: Vec<Duration>,
    floors: [Vec<Duration>; floor::WAYS.len()],
    usage: Option<Usage>,
}

impl Workload {
    /// The contenders take turns, so that a noisy moment hits them all. `tick` is called after each round.
    pub(crate) fn measure(
        &self,
        threads: &[NonZero<usize>],
        min_rounds: Option<NonZero<usize>>,
        mut tick: impl FnMut(),
    ) -> Result<SolverResults, BenchError> {
        // This one also brings the file into the page cache.
        let first = self.solve(None)?;
        let mut rounds = vec![Samples::default(); threads.len()];
        let (started, min_rounds) = (Instant::now(), min_rounds.map_or(DEFAULT_ROUNDS, NonZero::get));
        for _ in (0..).take_while(|&round| round < min_rounds || started.elapsed() < MIN_TOTAL_TIME) {
            for (&threads, rounds) in threads.iter().zip(&mut rounds) {
                self.add_round(threads, &first, rounds)?;
            }
            tick();
        }
        for (&threads, rounds) in threads.iter().zip(&mut rounds) {
            rounds.usage = self.usage(threads)?;
        }
        let sample = reference::sample(self)?;

        let SolveSummary { puzzle, bytes, cases, .. } = first;
        let first_median = Times::of(rounds[0].solver.clone()).median;
        let timing = |(threads, rounds): (&NonZero<usize>, Samples)| {
            let seconds = Times::of(rounds.solver);
            let floors = rounds.floors.into_iter().map(Times::of);
            let floor_seconds = floors.min_by(|a, b| a.median.total_cmp(&b.median)).expect("a floor ran");
            let gb_per_s = bytes as f64 / seconds.median / 1e9;
            SolverTiming {
                threads: threads.get(),
                gb_per_s,
                cases_per_s: cases as f64 / seconds.median,
                cpu_seconds: rounds.usage.and_then(|usage| usage.cpu_time).map(|time| time.as_secs_f64()),
                peak_memory_bytes: rounds.usage.and_then(|usage| usage.peak_memory),
                scaling: first_median / seconds.median,
                time_over_floor: seconds.median / floor_seconds.median,
                speed_over_reference: gb_per_s / sample.gb_per_s,
                seconds,
                floor_seconds,
            }
        };
        let runs = threads.iter().zip(rounds).map(timing).collect();
        Ok(SolverResults {
            puzzle,
            bytes,
            cases,
            reference_gb_per_s: sample.gb_per_s,
            reference_cases: sample.cases,
            runs,
        })
    }

    fn add_round(
        &self,
        threads: NonZero<usize>,
        first: &SolveSummary,
        rounds: &mut Samples,
    ) -> Result<(), BenchError> {
        let started = Instant::now();
        let solved = self.solve(Some(threads))?;
        rounds.solver.push(started.elapsed());
        if solved != *first {
            return Err(BenchError::Wrong("two runs disagree; has the file changed?".into()));
        }
        for (way, times) in floor::WAYS.into_iter().zip(&mut rounds.floors) {
            let way = if self.access == Access::Read { Access::Read } else { way };
            let started = Instant::now();
            std::hint::black_box(floor::count_dollars(self.sources()?, way, &Pool::new(Some(threads)))?);
            times.push(started.elapsed());
        }
        Ok(())
    }

    fn solve(&self, threads: Option<NonZero<usize>>) -> Result<SolveSummary, BenchError> {
        let plan = Plan {
            puzzle: self.puzzle,
            pool: Pool::new(threads),
            simd: self.simd,
            access: self.access,
            ..Plan::default()
        };
        let mut run = Run::start(self.sources()?, plan, |batch: &Batch| batch.answers().to_vec())?;
        let (mut puzzle, mut bytes, mut cases, mut checksum) = (None, 0, 0, DefaultHasher::new());
        while let Some(input) = run.next_input() {
            let info = input.map_err(|(name, error)| BenchError::Unread(name, error))?;
            while let Some(delivery) = run.next_part() {
                // Without a length, so that it does not matter where the batches end.
                u64::hash_slice(
                    &delivery.map_err(|error| BenchError::of(&info.name, error))?.part,
                    &mut checksum,
                );
            }
            (bytes, cases) = (bytes + run.totals.offset, cases + run.totals.cases);
            puzzle = puzzle.or(Some(info.puzzle).filter(|_| cases > 0));
        }
        Ok(SolveSummary {
            puzzle: puzzle.ok_or(BenchError::Empty)?,
            bytes,
            cases,
            checksum: checksum.finish(),
        })
    }
}
