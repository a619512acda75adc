//! What the reader should know beside the figures.

use gridbatch::{Puzzle, internal::Form};

use super::{args::Args, report::ComparisonReport};
use crate::{
    cli::findings,
    measure::{SolverResults, Times},
};

/// A shorter time of the solver is mostly the start of its threads.
const MIN_SOLVER_SECONDS: f64 = 0.002;

/// A shorter time of a process is mostly its start.
const MIN_PROCESS_SECONDS: f64 = 0.01;

pub(super) fn on_workload(
    solver: &SolverResults,
    comparison: Option<&ComparisonReport>,
    args: &Args,
) -> Vec<String> {
    let on_rivals = comparison.into_iter().flat_map(|comparison| on_rivals(comparison, args, solver.puzzle));
    on_reliability(solver, comparison).into_iter().chain(on_rivals).collect()
}

/// Notes that the workload is too small, or the machine too noisy.
fn on_reliability(solver: &SolverResults, comparison: Option<&ComparisonReport>) -> Vec<String> {
    let solver = || solver.runs.iter().map(|run| &run.seconds);
    let gridbatch = || comparison.iter().flat_map(|it| &it.gridbatch.runs).map(|run| &run.seconds);
    let rivals =
        || comparison.iter().flat_map(|it| &it.rivals).flat_map(|it| &it.runs).map(|run| &run.seconds);
    let is_short =
        |times: &Times| comparison.is_some_and(|it| !it.per_case) && times.median < MIN_PROCESS_SECONDS;
    let too_small = if rivals().any(is_short) {
        Some("too small to measure: a rival takes under 10 ms, so its time is mostly that of starting")
    } else if rivals().next().is_some() && gridbatch().any(is_short) {
        Some("too small to measure gridbatch: it takes under 10 ms, so its time is mostly that of starting")
    } else {
        solver()
            .any(|times| times.median < MIN_SOLVER_SECONDS)
            .then_some("too small to measure gridbatch: it solves this in under 2 ms")
    };
    let all = solver().filter(|times| times.median >= MIN_SOLVER_SECONDS).chain(gridbatch()).chain(rivals());
    let spread = all.filter(|times| times.is_noisy()).map(|times| times.spread).reduce(f64::max);
    let noisy = |spread: f64| {
        format!(
            "noisy: the rounds spread by up to {:.0}%; close other programs, or use a larger workload",
            spread * 100.0
        )
    };
    too_small.map(String::from).into_iter().chain(spread.map(noisy)).collect()
}

/// Notes the time-outs that did not count, and the flags that may mend a rival that is only run in the wrong way.
fn on_rivals(comparison: &ComparisonReport, args: &Args, puzzle: Puzzle) -> Vec<String> {
    let mut notes = Vec::new();
    if comparison.rivals.iter().any(|rival| rival.error.is_some()) {
        if !args.per_case && Form::of_judge(puzzle) == Form::OneCase {
            notes.push("a program that reads one case in each run needs --per-case".into());
        }
        if args.files.is_empty() && args.puzzle.is_none() {
            notes.push("a program that solves one puzzle needs --puzzle".into());
        }
    }
    if comparison.passing_timeouts > 0 {
        notes.push(findings::transient_timeouts(comparison.passing_timeouts));
    }
    notes
}
