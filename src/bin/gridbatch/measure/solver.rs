//! Times the solver inside this process, beside a floor that only reads the workload, and beside the reference engine.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    hint::black_box,
    num::NonZero,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use gridbatch::{
    Puzzle,
    internal::{Batch, Plan, Pool, ReadMode, floor},
};
use serde::Serialize;

use super::{BenchError, DEFAULT_ROUNDS, Times, Workload, reference, usage::Usage};

/// A short workload gets more rounds than were asked for, until they have taken this long.
const MIN_TOTAL_TIME: Duration = Duration::from_millis(200);

#[derive(Serialize)]
pub(crate) struct SolverResults {
    #[serde(skip)]
    pub(crate) puzzle: Puzzle,
    /// The size of the text, after any decompression.
    pub(crate) bytes: u64,
    pub(crate) cases: u64,
    /// The speed of the reference engine on one thread.
    pub(crate) reference_gb_per_s: f64,
    /// How many of the first cases the reference engine solved.
    pub(crate) reference_cases: u64,
    pub(crate) runs: Vec<SolverTiming>,
}

/// The solver's figures on one number of threads. Speeds and ratios come from the medians.
#[derive(Serialize)]
pub(crate) struct SolverTiming {
    pub(crate) threads: usize,
    pub(crate) seconds: Times,
    pub(crate) floor_seconds: Times,
    pub(crate) gb_per_s: f64,
    pub(crate) cases_per_s: f64,
    /// The CPU time of one separate `gridbatch solve`, if the system reports it.
    pub(crate) cpu_seconds: Option<f64>,
    /// The peak memory of one separate `gridbatch solve`, if the system reports it.
    pub(crate) peak_memory_bytes: Option<u64>,
    /// The speed-up over the first number of threads.
    pub(crate) scaling: f64,
    pub(crate) time_over_floor: f64,
    pub(crate) speed_over_reference: f64,
}

/// What one pass of the solver found. Every pass must find the same.
#[derive(PartialEq)]
struct PassSummary {
    puzzle: Puzzle,
    bytes: u64,
    cases: u64,
    checksum: u64,
}

/// The raw measurements on one number of threads.
#[derive(Clone, Default)]
struct Samples {
    solver: Vec<Duration>,
    floors: [Vec<Duration>; floor::ACCESS_MODES.len()],
    usage: Option<Usage>,
}

impl SolverResults {
    /// The solver and the floor take turns, so that a noisy moment hits both. `tick` is called after each round.
    pub(crate) fn measure(
        workload: &Workload,
        threads: &[NonZero<usize>],
        min_rounds: Option<NonZero<usize>>,
        mut tick: impl FnMut(),
    ) -> Result<Self, BenchError> {
        // The first pass is not timed, as it brings the file into the page cache.
        let first = solve(workload, None)?;
        let mut samples = vec![Samples::default(); threads.len()];
        let (started, min_rounds) = (Instant::now(), min_rounds.map_or(DEFAULT_ROUNDS, NonZero::get));
        for _ in (0..).take_while(|&round| round < min_rounds || started.elapsed() < MIN_TOTAL_TIME) {
            for (&threads, samples) in threads.iter().zip(&mut samples) {
                samples.add_round(workload, threads, &first)?;
            }
            tick();
        }
        for (&threads, samples) in threads.iter().zip(&mut samples) {
            samples.usage = workload.solve_usage(threads)?;
        }
        let reference = reference::measure(workload)?;

        let PassSummary { puzzle, bytes, cases, .. } = first;
        let first_median = Times::of(samples[0].solver.clone()).median;
        let timing = |(threads, samples): (&NonZero<usize>, Samples)| {
            let seconds = Times::of(samples.solver);
            let floors = samples.floors.into_iter().map(Times::of);
            let floor_seconds = floors.min_by(|a, b| a.median.total_cmp(&b.median)).expect("a floor ran");
            let gb_per_s = seconds.gb_per_s(bytes);
            SolverTiming {
                threads: threads.get(),
                gb_per_s,
                cases_per_s: cases as f64 / seconds.median,
                cpu_seconds: samples.usage.and_then(|usage| usage.cpu_time).map(|time| time.as_secs_f64()),
                peak_memory_bytes: samples.usage.and_then(|usage| usage.peak_memory),
                scaling: first_median / seconds.median,
                time_over_floor: seconds.median / floor_seconds.median,
                speed_over_reference: gb_per_s / reference.gb_per_s,
                seconds,
                floor_seconds,
            }
        };
        Ok(Self {
            puzzle,
            bytes,
            cases,
            reference_gb_per_s: reference.gb_per_s,
            reference_cases: reference.cases,
            runs: threads.iter().zip(samples).map(timing).collect(),
        })
    }
}

impl Samples {
    fn add_round(
        &mut self,
        workload: &Workload,
        threads: NonZero<usize>,
        first: &PassSummary,
    ) -> Result<(), BenchError> {
        let started = Instant::now();
        let summary = solve(workload, Some(threads))?;
        self.solver.push(started.elapsed());
        if summary != *first {
            return Err(BenchError::WrongAnswers("two runs disagree; has the file changed?".into()));
        }
        for (access, times) in floor::ACCESS_MODES.into_iter().zip(&mut self.floors) {
            let access = if workload.access == ReadMode::Read { ReadMode::Read } else { access };
            let started = Instant::now();
            black_box(floor::count_dollars(workload.sources()?, access, &Pool::new(Some(threads)))?);
            times.push(started.elapsed());
        }
        Ok(())
    }
}

fn solve(workload: &Workload, threads: Option<NonZero<usize>>) -> Result<PassSummary, BenchError> {
    let plan = Plan { pool: Pool::new(threads), ..Plan::default() };
    let (mut puzzle, mut cases, mut checksum) = (None, 0, DefaultHasher::new());
    let answers = |batch: &Batch| batch.answers().to_vec();
    let bytes = workload.read(plan, answers, |info, answers| {
        // `hash_slice` adds no length, so it does not matter where the batches end.
        u64::hash_slice(&answers, &mut checksum);
        cases += answers.len() as u64;
        puzzle = puzzle.or((cases > 0).then_some(info.puzzle));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(PassSummary { puzzle: puzzle.ok_or(BenchError::Empty)?, bytes, cases, checksum: checksum.finish() })
}
