//! gridbatch and its rivals take turns as whole processes, until the ratios between their times are known.

use std::{
    num::NonZero,
    time::{Duration, Instant},
};

use gridbatch::internal::Rng;

use super::{
    BenchError, Candidate, DEFAULT_ROUNDS, Ratio, RoundInputs, Series,
    stop_rule::{StopRule, TIME_BUDGET},
};
use crate::judge::Failure;

pub(crate) struct SpeedComparison {
    /// The first candidate is gridbatch, and the others are the rivals.
    pub(super) candidates: Vec<Candidate>,
    pub(super) stop_rule: StopRule,
    pub(crate) inputs: RoundInputs,
}

impl SpeedComparison {
    pub(crate) fn gridbatch(&self) -> &Candidate {
        &self.candidates[0]
    }

    pub(crate) fn rivals(&self) -> &[Candidate] {
        &self.candidates[1..]
    }

    /// The time of a series over that of another candidate, on the same number of threads if that has it.
    /// It is `None` if the other candidate has failed.
    pub(crate) fn ratio(&self, series: &Series, other: &Candidate) -> Option<Ratio> {
        let times = series.round_times().zip(other.series_on(series.threads()).round_times());
        let rounds = times.map(|(time, other_time)| time.div_duration_f64(other_time));
        other.failed.is_none().then(|| Ratio::of(rounds, self.stop_rule.interval_kind()))
    }

    /// Runs each rival once on each number of threads, and returns the longest time of a right run.
    pub(super) fn slowest_run(&mut self) -> Result<Option<Duration>, BenchError> {
        let mut slowest = None;
        for (candidate, series) in self.all_series().into_iter().filter(|&(candidate, _)| candidate > 0) {
            let usage = self.candidates[candidate].run(series, &self.inputs.runs)?;
            slowest = slowest.max(usage.map(|usage| usage.time));
        }
        Ok(slowest)
    }

    /// Runs all rounds, each in a random order. `tick` is called with the number of each round.
    pub(super) fn run(&mut self, tick: impl Fn(usize)) -> Result<(), BenchError> {
        if self.inputs.runs.len() > 1 {
            self.shorten_rounds()?;
        }
        let (started, mut rng) = (Instant::now(), Rng::new(1, 0));
        for round in 1.. {
            tick(round);
            let mut waiting = self.all_series();
            while !waiting.is_empty() {
                let (candidate, series) = waiting.swap_remove(rng.below(waiting.len()));
                self.candidates[candidate].run_round(series, &self.inputs)?;
            }
            if self.should_stop(round, started.elapsed()) {
                break;
            }
        }
        Ok(())
    }

    /// Lists every series by the index of its candidate, and by its own index there.
    fn all_series(&self) -> Vec<(usize, usize)> {
        let counts = self.candidates.iter().map(|candidate| candidate.series.len()).enumerate();
        counts.flat_map(|(candidate, count)| (0..count).map(move |series| (candidate, series))).collect()
    }

    /// Keeps only as many inputs as fit into one round's share of the time. Finding that out takes one more round.
    fn shorten_rounds(&mut self) -> Result<(), BenchError> {
        let rounds = self.stop_rule.min_rounds.map_or(DEFAULT_ROUNDS, NonZero::get);
        let share = TIME_BUDGET.div_f64(rounds as f64 + 1.0);
        let (started, mut kept) = (Instant::now(), 0);
        while kept < self.inputs.runs.len() && (kept == 0 || started.elapsed() < share * self.time_shares()) {
            for (candidate, series) in self.all_series() {
                self.candidates[candidate].run(series, &self.inputs.runs[kept..=kept])?;
            }
            kept += 1;
        }
        self.inputs.runs.truncate(kept);
        Ok(())
    }

    /// How many times a time budget is given: once for each series of a rival that has not failed.
    /// It is 0 if a rival cannot start, since that is an error, and the others' times are not wanted.
    fn time_shares(&self) -> u32 {
        let mut failures = self.rivals().iter().filter_map(|rival| rival.failed.as_ref()?.result.failure());
        if failures.any(Failure::is_failure_to_start) {
            return 0;
        }
        self.rivals()
            .iter()
            .filter(|rival| rival.failed.is_none())
            .map(|rival| rival.series.len() as u32)
            .sum()
    }

    fn should_stop(&self, rounds: usize, time: Duration) -> bool {
        let (first, later) = self.rivals().split_first().expect("a comparison has a rival");
        let right = later.iter().filter(|rival| rival.failed.is_none());
        let ratios = right.filter_map(|rival| self.ratio(rival.main_series(), first));
        time.checked_div(self.time_shares())
            .is_none_or(|time| self.stop_rule.should_stop(rounds, time, ratios))
    }
}
