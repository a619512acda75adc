//! Times the reference engine on a workload's first cases, and checks the fast engine against its answers.

use std::{
    num::NonZero,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use gridbatch::internal::PuzzleExt;
use gridbatch::{
    Engine,
    internal::{Batch, BatchNeeds, CheckLevel, Plan, Pool},
};

use super::{BenchError, Workload};

/// The reference engine gets no further case after this time.
const TIME_BUDGET: Duration = Duration::from_millis(500);

pub(super) struct ReferenceSpeed {
    /// How many cases the reference engine solved.
    pub(super) cases: u64,
    pub(super) gb_per_s: f64,
}

pub(super) fn measure(workload: &Workload) -> Result<ReferenceSpeed, BenchError> {
    let plan = Plan {
        check: CheckLevel::Nothing,
        needs: BatchNeeds { text: true, ..BatchNeeds::default() },
        pool: Pool::new(NonZero::new(1)),
        // The blocks are short, so that copies of cases do not pile up ahead of the slow engine.
        block_len: Some(64 << 10),
        ..Plan::default()
    };
    let (mut cases, mut bytes, mut time) = (0, 0, Duration::ZERO);
    workload.read(plan, case_texts, |info, texts| {
        let [mut reference, mut fast] =
            [Engine::Reference, Engine::Fast].map(|engine| info.puzzle.solver(engine, workload.simd));
        let bad_case = |bad| BenchError::BadCase(info.name.clone(), bad);
        for text in texts {
            let started = Instant::now();
            let expected = reference.solve(&text).map_err(bad_case)?;
            (cases, bytes, time) = (cases + 1, bytes + text.len(), time + started.elapsed());
            let got = fast.solve(&text).map_err(bad_case)?;
            if got != expected {
                let difference = format!("case {cases} got {got}, but {expected} from the reference");
                return Err(BenchError::WrongAnswers(difference));
            }
            if time >= TIME_BUDGET {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(ReferenceSpeed { cases, gb_per_s: bytes as f64 / time.as_secs_f64() / 1e9 })
}

fn case_texts(batch: &Batch) -> Vec<Vec<u8>> {
    let texts = batch.rows().map(|row| {
        let mut text = Vec::new();
        row.write_verbatim(&mut text);
        text
    });
    texts.collect()
}
