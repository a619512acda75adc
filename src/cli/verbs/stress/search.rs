//! The two ways to a failing input: a file of the user's, and the schedule.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use anyhow::Result;

use crate::{
    cli::{cases::each_case, exit::tell, flags::Threads, output::say, progress::Progress},
    input::Source,
    judge::{
        Find, Hunt, Schedule,
        control::{Stopwatch, is_interrupted},
    },
    puzzles::{Form, judging::Cases},
    text::counted,
};

/// So many bytes of a file's cases are held at a time. A program that reads dumps gets them in one run, and the
/// judge's largest tests fit.
const HELD_OF_A_DUMP: usize = 32 << 20;
const HELD_OF_LONE_CASES: usize = 4 << 20;

/// What a parsed case takes beside its text.
const BYTES_PER_CASE: usize = 256;

/// How many runs each thread makes between two looks at the progress.
const RUNS_IN_A_ROUND: usize = 8;

/// A failure, and the words for where it came from.
pub(super) fn in_file(hunt: &Hunt, source: &Source, threads: Threads) -> Result<Option<(Find, String)>> {
    let (most_bytes, per_run) = match hunt.form {
        Form::Dump => (HELD_OF_A_DUMP, usize::MAX),
        Form::OneCase => (HELD_OF_LONE_CASES, 1),
    };
    let first_failure =
        |cases: Cases| hunt.first_failure(&Vec::from_iter(cases.chunks(per_run)), |run| Some(run.to_vec()));
    let (mut held, mut bytes) = (Cases::new(), 0);
    let found = each_case(source, hunt.puzzle, threads, |case| {
        bytes += BYTES_PER_CASE + case.text().len();
        held.push(case);
        if bytes < most_bytes {
            return Ok(ControlFlow::Continue(()));
        }
        bytes = 0;
        Ok(first_failure(std::mem::take(&mut held))?.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    })?;
    let found = if found.is_some() { found } else { first_failure(held)? };
    if found.is_none() {
        tell(format_args!("{source}: note: the program passes this test; trying others"));
    }
    Ok(found.map(|find| (find, format!("in {source}"))))
}

/// If it finds nothing, it says what it has tried.
pub(super) fn on_schedule(hunt: &Hunt, schedule: &Schedule, time: Duration) -> Result<Option<Find>> {
    let (stopwatch, progress) = (Stopwatch::start(), Progress::steps(None));
    let is_over = || stopwatch.elapsed() >= time || is_interrupted();
    let [runs, cases, side] = [0; 3].map(AtomicUsize::new);
    let input = |&run: &u64| {
        let input = (run == 0 || !is_over()).then(|| schedule.input(run))?;
        runs.fetch_add(1, Relaxed);
        cases.fetch_add(input.len(), Relaxed);
        for size in input.iter().map(|case| case.size()) {
            side.fetch_max(size.rows.max(size.cols), Relaxed);
        }
        Some(input)
    };
    let tried = || {
        format!(
            "no failure in {} and {}",
            counted(cases.load(Relaxed), "case"),
            counted(runs.load(Relaxed), "run")
        )
    };
    let mut numbers = 0..;
    loop {
        let round = Vec::from_iter(numbers.by_ref().take(RUNS_IN_A_ROUND * hunt.threads()));
        if let Some(find) = hunt.first_failure(&round, input)? {
            return Ok(Some(find));
        } else if is_over() {
            break;
        }
        progress.show(0, tried);
    }
    drop(progress);
    say(format_args!("{}, with sides up to {}; seed: {}", tried(), side.load(Relaxed), schedule.seed))?;
    Ok(None)
}
