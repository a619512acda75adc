//! Times the reference engine on a dump's first cases, and holds the fast engine to its answers.

use std::{
    num::NonZero,
    time::{Duration, Instant},
};

use super::Failure;
use crate::{
    Engine, Puzzle,
    batch::{Plan, Run, Verbatim, solve_one},
    bits::SimdLevel,
    input::Input,
    puzzles::Solver,
};

const SAMPLE_TIME: Duration = Duration::from_millis(500);

pub(super) struct Sample {
    pub(super) cases: u64,
    pub(super) gb_per_s: f64,
}

pub(super) fn sample(input: Input, puzzle: Puzzle, simd: SimdLevel) -> Result<Sample, Failure> {
    let [mut reference, mut fast] =
        [Engine::Reference, Engine::Fast].map(|engine| Solver::new(puzzle, engine, simd));
    // Short chunks, so that the reader does not pile up copies of cases ahead of the slow engine.
    let (threads, chunk_len) = (NonZero::new(1), Some(64 << 10));
    let plan = Plan { puzzle: Some(puzzle), threads, chunk_len, ..Plan::default() };
    let (mut cases, mut bytes, mut time) = (0, 0, Duration::ZERO);
    'sample: for batch in Run::start(input, &plan, |_| Verbatim)? {
        for outcome in batch?.into_outcomes() {
            let (text, started) = (outcome.result?, Instant::now());
            let expected = solve_one(puzzle, &mut reference, &text)?;
            (cases, bytes, time) = (cases + 1, bytes + text.len(), time + started.elapsed());
            let got = solve_one(puzzle, &mut fast, &text)?;
            if got != expected {
                return Err(Failure::Wrong(format!(
                    "case {cases} got {got}, but {expected} from the reference"
                )));
            }
            if time >= SAMPLE_TIME {
                break 'sample;
            }
        }
    }
    Ok(Sample { cases, gb_per_s: bytes as f64 / time.as_secs_f64() / 1e9 })
}
