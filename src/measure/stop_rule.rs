//! When a race may end.
//!
//! Without a gate the ratios have no say in that. With one, the race ends at the first verdict, so its intervals
//! must be of the kind that holds after every round.

use std::{num::NonZero, time::Duration};

use super::{
    DEFAULT_ROUNDS,
    ratio::{IntervalKind, Ratio},
};

/// Slow rivals get so many, unless more are asked for.
const MIN_ROUNDS: usize = 3;

/// For each rival: the time that the usual rounds may take, and that a gate may take to come to a verdict.
pub(super) const TIME_BUDGET: Duration = Duration::from_secs(10);

/// Quick rivals get up to so many rounds, within so much time for each.
const QUICK_ROUNDS: usize = 30;
const QUICK_TIME_BUDGET: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(crate) struct StopRule {
    pub(crate) min_rounds: Option<NonZero<usize>>,
    /// The gate: how much slower than the first rival the later ones may be.
    pub(crate) max_ratio: Option<f64>,
}

impl StopRule {
    /// From the ratio of each round.
    pub(super) fn ratio(self, rounds: impl IntoIterator<Item = f64>) -> Ratio {
        Ratio::of(
            rounds,
            if self.max_ratio.is_some() { IntervalKind::Sequential } else { IntervalKind::Fixed },
        )
    }

    /// `time` is for each rival, and the ratios are of the later rivals to the first.
    pub(super) fn should_stop(
        self,
        rounds: usize,
        time: Duration,
        mut ratios: impl Iterator<Item = Ratio>,
    ) -> bool {
        let usual = if time < TIME_BUDGET { DEFAULT_ROUNDS } else { MIN_ROUNDS };
        let is_open =
            |most| (time < TIME_BUDGET || rounds < DEFAULT_ROUNDS) && ratios.any(|ratio| ratio.may_be(most));
        rounds >= self.min_rounds.map_or(usual, NonZero::get)
            && (rounds >= QUICK_ROUNDS || time >= QUICK_TIME_BUDGET)
            && !self.max_ratio.is_some_and(is_open)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::puzzles::Dice;

    const GATE: StopRule = StopRule { min_rounds: None, max_ratio: Some(1.05) };
    const RACES: usize = 400;

    /// A time of about 1: with 10% of normal noise, and now and then twice as long.
    fn noisy(dice: &mut Dice) -> f64 {
        let [radius, angle] = [(); 2].map(|()| (1 + dice.below(1 << 30)) as f64 / f64::from(1 << 30));
        let normal = (-2.0 * radius.ln()).sqrt() * (TAU * angle).cos();
        (0.1 * normal).exp() * if dice.one_in(50) { 2.0 } else { 1.0 }
    }

    /// The ratio at the end of each of many races. `ratio` works it out from the rounds.
    fn races(truth: f64, run_time: Duration, ratio: impl Fn(&[f64]) -> Ratio) -> Vec<Ratio> {
        let mut dice = Dice::new(1, 0);
        let mut race = || {
            let mut rounds = Vec::new();
            loop {
                rounds.push(truth * noisy(&mut dice) / noisy(&mut dice));
                let ratio = ratio(&rounds);
                if GATE.should_stop(rounds.len(), run_time * rounds.len() as u32, [ratio].into_iter()) {
                    return ratio;
                }
            }
        };
        (0..RACES).map(|_| race()).collect()
    }

    fn gated(truth: f64, milliseconds: u64) -> Vec<Ratio> {
        races(truth, Duration::from_millis(milliseconds), |rounds| GATE.ratio(rounds.iter().copied()))
    }

    fn stopped(races: &[Ratio]) -> usize {
        races.iter().filter(|ratio| ratio.is_surely_above(1.05)).count()
    }

    #[test]
    fn at_the_limit_the_gates_interval_holds_the_truth_19_times_in_20() {
        for milliseconds in [100, 500, 5000] {
            let races = gated(1.05, milliseconds);
            let missed = races.iter().filter(|ratio| !ratio.may_be(1.05)).count();
            assert!(missed <= RACES / 20 && stopped(&races) <= RACES / 40, "{missed} with {milliseconds} ms");
        }
    }

    #[test]
    fn an_interval_for_one_look_would_not() {
        let once = |rounds: &[f64]| Ratio::of(rounds.iter().copied(), IntervalKind::Fixed);
        assert!(stopped(&races(1.05, Duration::from_millis(200), once)) > RACES / 20);
    }

    #[test]
    fn the_gate_still_stops_a_slower_program() {
        for (truth, milliseconds) in [(1.15, 50), (1.3, 300), (2.0, 5000)] {
            let stopped = stopped(&gated(truth, milliseconds));
            assert!(stopped >= RACES * 19 / 20, "{stopped} at {truth}");
        }
    }
}
