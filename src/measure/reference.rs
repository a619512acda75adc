//! Times the reference engine on a dump's first cases, and checks the fast engine against its answers.

use std::{
    num::NonZero,
    time::{Duration, Instant},
};

use super::{BenchError, Workload};
use crate::{
    Engine,
    batch::{Batch, Check, Needs, Plan, Run},
    parallel::Pool,
    puzzles::Solver,
};

const SAMPLE_TIME: Duration = Duration::from_millis(500);

pub(super) struct ReferenceSpeed {
    pub(super) cases: u64,
    pub(super) gb_per_s: f64,
}

pub(super) fn sample(workload: &Workload) -> Result<ReferenceSpeed, BenchError> {
    let plan = Plan {
        puzzle: workload.puzzle,
        check: Check::Nothing,
        access: workload.access,
        needs: Needs { text: true, ..Needs::default() },
        pool: Pool::new(NonZero::new(1)),
        // Short blocks, so that copies of cases do not pile up ahead of the slow engine.
        block_len: Some(64 << 10),
        ..Plan::default()
    };
    let texts = |batch: &Batch| {
        let texts = batch.rows().map(|row| {
            let mut text = Vec::new();
            row.write_verbatim(&mut text);
            text
        });
        Vec::from_iter(texts)
    };
    let mut run = Run::start(workload.sources()?, plan, texts)?;
    let (mut cases, mut bytes, mut time) = (0, 0, Duration::ZERO);
    'sample: while let Some(Ok(info)) = run.next_input() {
        let mut solvers = [Engine::Reference, Engine::Fast]
            .map(|engine| Solver::with_engine(info.puzzle, engine, workload.simd));
        let mut solve = |engine: usize, text: &[u8]| {
            solvers[engine].solve(text).map_err(|bad| BenchError::BadCase(info.name.clone(), bad))
        };
        while let Some(delivery) = run.next_part() {
            for text in delivery.map_err(|error| BenchError::of(&info.name, error))?.part {
                let started = Instant::now();
                let expected = solve(0, &text)?;
                (cases, bytes, time) = (cases + 1, bytes + text.len(), time + started.elapsed());
                let got = solve(1, &text)?;
                if got != expected {
                    return Err(BenchError::Wrong(format!(
                        "case {cases} got {got}, but {expected} from the reference"
                    )));
                }
                if time >= SAMPLE_TIME {
                    break 'sample;
                }
            }
        }
    }
    Ok(ReferenceSpeed { cases, gb_per_s: bytes as f64 / time.as_secs_f64() / 1e9 })
}
