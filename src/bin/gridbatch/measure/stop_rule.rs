//! Decides when a comparison has had enough rounds.
//!
//! Without a gate, the ratios have no say in that. With one, the comparison ends at the first verdict, so its
//! intervals must be of the kind that holds after every round.

use std::{num::NonZero, time::Duration};

use super::{
    DEFAULT_ROUNDS,
    ratio::{IntervalKind, Ratio},
};

/// The time for each rival that the default number of rounds may take.
pub(super) const TIME_BUDGET: Duration = Duration::from_secs(10);

/// Rivals that use up [`TIME_BUDGET`] get this many rounds, unless the user asks for more.
const MIN_ROUNDS: usize = 3;

/// Quick rivals get up to this many rounds, within [`QUICK_TIME_BUDGET`] for each.
const QUICK_ROUNDS: usize = 30;
const QUICK_TIME_BUDGET: Duration = Duration::from_secs(1);

/// A gate without a verdict gives up when it has had both this many rounds and [`GATE_TIME_BUDGET`] for each rival.
const GATE_ROUNDS: usize = 10;
const GATE_TIME_BUDGET: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub(crate) struct StopRule {
    pub(crate) min_rounds: Option<NonZero<usize>>,
    /// The gate: a later rival may take this many times as long as the first.
    pub(crate) max_ratio: Option<f64>,
}

impl StopRule {
    /// The kind of interval that holds under this rule.
    pub(super) fn interval_kind(self) -> IntervalKind {
        if self.max_ratio.is_some() { IntervalKind::Sequential } else { IntervalKind::Fixed }
    }

    /// `time` is the time so far for each rival, and `ratios` has each later rival's time over the first rival's.
    pub(super) fn should_stop(
        self,
        rounds: usize,
        time: Duration,
        mut ratios: impl Iterator<Item = Ratio>,
    ) -> bool {
        let default_rounds = if time < TIME_BUDGET { DEFAULT_ROUNDS } else { MIN_ROUNDS };
        let gate_may_go_on = rounds < GATE_ROUNDS || time < GATE_TIME_BUDGET;
        let is_undecided = |max_ratio| ratios.any(|ratio| ratio.may_be(max_ratio));
        rounds >= self.min_rounds.map_or(default_rounds, NonZero::get)
            && (rounds >= QUICK_ROUNDS || time >= QUICK_TIME_BUDGET)
            && !(gate_may_go_on && self.max_ratio.is_some_and(is_undecided))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use gridbatch::internal::Rng;

    const LIMIT: f64 = 1.05;
    const GATE: StopRule = StopRule { min_rounds: None, max_ratio: Some(LIMIT) };

    /// The rounds are independent on a quiet machine. On a shared one, a part of each round's noise carries over.
    const CARRY_OVERS: [f64; 2] = [0.0, 0.3];

    fn normal(rng: &mut Rng) -> f64 {
        let [radius, angle] = [(); 2].map(|()| (1 + rng.below(1 << 30)) as f64 / f64::from(1 << 30));
        (-2.0 * radius.ln()).sqrt() * (TAU * angle).cos()
    }

    /// A program's time in each round. It is about 1, with 10% of normal noise, and now and then twice as long.
    fn noisy_times(mut rng: Rng, carry_over: f64) -> impl Iterator<Item = f64> {
        let mut noise = normal(&mut rng);
        std::iter::repeat_with(move || {
            noise = carry_over * noise + (1.0 - carry_over.powi(2)).sqrt() * normal(&mut rng);
            (0.1 * noise).exp() * if rng.one_in(50) { 2.0 } else { 1.0 }
        })
    }

    /// Many gated comparisons of two programs, whose runs take this many milliseconds.
    #[derive(Clone, Copy, Debug)]
    struct Simulation {
        comparisons: u64,
        true_ratio: f64,
        milliseconds: u64,
        carry_over: f64,
    }

    impl Simulation {
        /// The share of comparisons whose last ratio meets the condition.
        fn share(self, kind: IntervalKind, condition: fn(Ratio) -> bool) -> f64 {
            let count = (0..self.comparisons).filter(|&seed| condition(self.last_ratio(seed, kind))).count();
            count as f64 / self.comparisons as f64
        }

        fn last_ratio(self, seed: u64, kind: IntervalKind) -> Ratio {
            let [first, second] = [0, 1].map(|program| noisy_times(Rng::new(seed, program), self.carry_over));
            let mut rounds = Vec::new();
            let verdict = first.zip(second).find_map(|(first, second)| {
                rounds.push(self.true_ratio * second / first);
                let ratio = Ratio::of(rounds.iter().copied(), kind);
                let time = Duration::from_millis(self.milliseconds * rounds.len() as u64);
                GATE.should_stop(rounds.len(), time, [ratio].into_iter()).then_some(ratio)
            });
            verdict.expect("the times never end")
        }
    }

    fn fails(ratio: Ratio) -> bool {
        ratio.is_surely_above(LIMIT)
    }

    #[test]
    fn a_program_at_the_limit_fails_at_most_one_gate_in_40() {
        for carry_over in CARRY_OVERS {
            for (milliseconds, comparisons) in [(100, 400), (500, 2000), (5000, 2000)] {
                let simulation = Simulation { comparisons, true_ratio: LIMIT, milliseconds, carry_over };
                let failed = simulation.share(GATE.interval_kind(), fails);
                let missed = simulation.share(GATE.interval_kind(), |ratio| !ratio.may_be(LIMIT));
                assert!(failed <= 0.025 && missed <= 0.05, "{failed} and {missed} in {simulation:?}");
            }
        }
    }

    #[test]
    fn a_fixed_interval_would_fail_it_far_more_often() {
        let simulation =
            Simulation { comparisons: 400, true_ratio: LIMIT, milliseconds: 200, carry_over: 0.0 };
        assert!(simulation.share(IntervalKind::Fixed, fails) > 0.05);
    }

    #[test]
    fn a_slower_program_fails_the_gate() {
        for carry_over in CARRY_OVERS {
            for (true_ratio, milliseconds) in [(1.15, 50), (1.15, 100), (1.3, 300), (2.0, 5000)] {
                let simulation = Simulation { comparisons: 400, true_ratio, milliseconds, carry_over };
                let failed = simulation.share(GATE.interval_kind(), fails);
                assert!(failed >= 0.95, "{failed} in {simulation:?}");
            }
        }
    }
}
