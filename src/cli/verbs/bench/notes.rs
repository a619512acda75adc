//! What the reader should know beside the figures.

use super::{
    args::Args,
    report::{ComparisonReport, WorkloadReport},
};
use crate::{
    Puzzle,
    cli::findings,
    measure::{SolverResults, Times},
    puzzles::Form,
};

/// In a shorter time, in seconds, it is mostly the start of threads, or of a process, that is measured.
const MIN_SOLVER_SECONDS: f64 = 0.002;
const MIN_PROCESS_SECONDS: f64 = 0.01;

pub(super) fn on(WorkloadReport { figures, race, .. }: &WorkloadReport, args: &Args) -> Vec<String> {
    let on_rivals = race.iter().flat_map(|race| on_rivals(race, args, figures.puzzle));
    on_trust(figures, race.as_ref()).chain(on_rivals).collect()
}

/// Whether the dump is too small, or the machine too noisy.
fn on_trust(
    figures: &SolverResults,
    race: Option<&ComparisonReport>,
) -> impl Iterator<Item = String> + use<> {
    let own = || figures.runs.iter().map(|run| &run.seconds);
    let gridbatch = || race.iter().filter_map(|race| Some(&race.gridbatch.speed.as_ref()?.seconds));
    let rivals =
        || race.iter().flat_map(|race| &race.rivals).filter_map(|rival| Some(&rival.speed.as_ref()?.seconds));
    let is_short =
        |times: &Times| race.is_some_and(|race| !race.per_case) && times.median < MIN_PROCESS_SECONDS;
    let too_small = if rivals().any(is_short) {
        Some("too small to measure: a rival takes under 10 ms, so its time is mostly that of starting")
    } else if rivals().next().is_some() && gridbatch().any(is_short) {
        Some("too small to measure gridbatch: it takes under 10 ms, so its time is mostly that of starting")
    } else {
        own()
            .any(|times| times.median < MIN_SOLVER_SECONDS)
            .then_some("too small to measure gridbatch: it solves this in under 2 ms")
    };
    let all = own().filter(|times| times.median >= MIN_SOLVER_SECONDS).chain(gridbatch()).chain(rivals());
    let spread = all.filter(|times| times.is_noisy()).map(|times| times.spread).reduce(f64::max);
    let noisy = |spread: f64| {
        format!(
            "noisy: the rounds spread by up to {:.0}%; close other programs, or raise --rounds",
            spread * 100.0
        )
    };
    too_small.map(String::from).into_iter().chain(spread.map(noisy))
}

/// Time-outs that did not count, and what may mend a wrong rival that is only run in the wrong way.
fn on_rivals(race: &ComparisonReport, args: &Args, puzzle: Puzzle) -> Vec<String> {
    let (timeouts, any_is_wrong) =
        (race.passing_timeouts, race.rivals.iter().any(|rival| rival.error.is_some()));
    let advice = [
        (
            !args.per_case && Form::of_judge(puzzle) == Form::OneCase,
            "a program that reads one case in each run needs --per-case",
        ),
        (args.file.is_none() && args.puzzle.is_none(), "a program that solves one puzzle needs --puzzle"),
    ];
    let advice =
        advice.into_iter().filter(|&(applies, _)| any_is_wrong && applies).map(|(_, advice)| advice.into());
    advice.chain((timeouts > 0).then(|| findings::passing_timeouts(timeouts))).collect()
}
