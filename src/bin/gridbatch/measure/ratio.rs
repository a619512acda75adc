//! One program's time over another's, and how sure that is.
//!
//! Each round gives one ratio, so a slow minute that hits both programs cancels out. The highest and the lowest fifth
//! of the ratios are dropped, so a slow moment that hits only one does no harm. The estimate is the mean of the
//! others' logarithms, and the interval is Tukey and McLaughlin's for such a trimmed mean.

use serde::Serialize;

/// The number of ratios that are dropped at each end is their count divided by this.
const TRIM_DIVISOR: usize = 5;

/// The share of one round's noise that a sequential interval allows to carry over into the next round.
///
/// On a shared machine a disturbance often lasts for several rounds, so their ratios are not independent.
const CARRY_OVER: f64 = 0.3;

#[derive(Clone, Copy)]
pub(super) enum IntervalKind {
    /// An interval that is read once, after a number of rounds that does not depend on the ratios.
    Fixed,
    /// A wider interval, which may be read after every round: in 95% of all comparisons, none misses the true ratio.
    Sequential,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Ratio {
    pub(crate) estimate: f64,
    /// The 95% confidence interval. It is `None` if there were too few rounds.
    pub(crate) interval: Option<Interval>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Ratio {
    /// Estimates the true ratio from that of each round. There must be at least one round.
    pub(super) fn of(rounds: impl IntoIterator<Item = f64>, kind: IntervalKind) -> Self {
        let mut logs = Vec::from_iter(rounds.into_iter().map(f64::ln));
        logs.sort_by(f64::total_cmp);
        let dropped = logs.len() / TRIM_DIVISOR;
        let kept = &logs[dropped..logs.len() - dropped];
        let (centre, degrees) = (mean(kept), kept.len() - 1);

        // A dropped ratio still counts for the variance, as the nearest one that is kept.
        let clamped = Vec::from_iter(logs.iter().map(|log| log.clamp(kept[0], kept[degrees])));
        let clamped_mean = mean(&clamped);
        let squares: f64 = clamped.iter().map(|log| (log - clamped_mean).powi(2)).sum();
        let t = match kind {
            IntervalKind::Fixed => (degrees > 0).then(|| students_t(degrees)),
            IntervalKind::Sequential => sequential_t(degrees).map(|t| t * carry_over_factor()),
        };
        let interval = t.map(|t| {
            let margin = t * (squares / (kept.len() * degrees) as f64).sqrt();
            Interval { low: (centre - margin).exp(), high: (centre + margin).exp() }
        });
        Self { estimate: centre.exp(), interval }
    }

    pub(crate) fn is_surely_above(self, value: f64) -> bool {
        self.interval.is_some_and(|interval| interval.low > value)
    }

    /// Whether the true ratio could be this value.
    pub(crate) fn may_be(self, value: f64) -> bool {
        self.interval.is_none_or(|interval| (interval.low..=interval.high).contains(&value))
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The 97.5% point of Student's distribution. Past the table, a series in 1/degrees of freedom is right to three digits.
fn students_t(degrees: usize) -> f64 {
    const FIRST: [f64; 6] = [12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912];
    const SERIES: [f64; 5] = [1.959964, 2.372272, 2.822499, 2.555850, 1.589534];
    let by_series = || SERIES.iter().rfold(0.0, |sum, term| sum / degrees as f64 + term);
    FIRST.get(degrees - 1).copied().unwrap_or_else(by_series)
}

/// A bound on Student's t that 95% of all endless series of independent, normal values never pass.
///
/// It is the Gaussian mixture of Wang and Ramdas, "Anytime-valid t-tests and confidence sequences for Gaussian means
/// with unknown variance" (arXiv 2310.03722).
///
/// If the true ratio is the supposed one, the Bayes factor of the t-test is a martingale, and so by Ville's inequality
/// it ever reaches 20 with a chance of at most 1 in 20. This is the t at which it does.
fn sequential_t(degrees: usize) -> Option<f64> {
    const RISK: f64 = 0.05;
    /// The precision of the effect's prior. Any value is sound; this small one lets three rounds show a large difference.
    const PRECISION: f64 = 0.1;
    let count = (degrees + 1) as f64;
    let shrinkage = PRECISION / (count + PRECISION);
    let root = (RISK * RISK * shrinkage).powf(count.recip());
    (root > shrinkage).then(|| (degrees as f64 * (1.0 - root) / (root - shrinkage)).sqrt())
}

/// The factor by which [`CARRY_OVER`] raises the standard error of a long series' mean. It is about 1.36.
fn carry_over_factor() -> f64 {
    ((1.0 + CARRY_OVER) / (1.0 - CARRY_OVER)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use gridbatch::internal::Rng;

    fn figures(rounds: &[f64]) -> String {
        let ratio = Ratio::of(rounds.iter().copied(), IntervalKind::Fixed);
        let Interval { low, high } = ratio.interval.unwrap();
        format!("{low:.3} {:.3} {high:.3}", ratio.estimate)
    }

    #[test]
    fn students_t_is_that_of_the_tables() {
        for (degrees, t) in [(1, 12.706), (4, 2.776), (7, 2.365), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((students_t(degrees) - t).abs() < 1e-3, "{degrees}");
        }
    }

    #[test]
    fn fixed_samples_give_the_textbooks_intervals() {
        // The logarithms are 0, 1 and 2: their mean is 1, and its error 4.3027 / √3.
        assert_eq!(figures(&[0.0, 1.0, 2.0].map(f64::exp)), "0.227 2.718 32.594");
        // They are -0.5, 0.1, 0.2, 0.3 and 0.9, and the ends count as 0.1 and 0.3: 0.2 ± 4.3027 × √(0.04 / 6).
        assert_eq!(figures(&[0.9, 0.1, 0.3, -0.5, 0.2].map(f64::exp)), "0.860 1.221 1.736");
        assert_eq!(figures(&[1.15; 7]), "1.150 1.150 1.150");
    }

    #[test]
    fn one_slow_moment_changes_nothing() {
        let rounds = |last| [1.14, 1.16, 1.15, 1.13, 1.17, 1.15, last];
        assert_eq!(figures(&rounds(1.18)), figures(&rounds(40.0)));
        let ratio = Ratio::of(rounds(40.0), IntervalKind::Fixed);
        assert!(ratio.is_surely_above(1.05) && !ratio.may_be(1.0) && ratio.may_be(1.15));
    }

    #[test]
    fn one_round_is_sure_of_nothing() {
        for ratio in [IntervalKind::Fixed, IntervalKind::Sequential].map(|kind| Ratio::of([9.0], kind)) {
            assert!(ratio.may_be(1.0) && !ratio.is_surely_above(1.05));
        }
    }

    #[test]
    fn the_interval_holds_the_truth_19_times_in_20() {
        let mut rng = Rng::new(1, 0);
        // A time varies by some percent, and now and then a run takes twice as long.
        let mut time =
            || (1000 + rng.below(100) + rng.below(100) + 1000 * usize::from(rng.one_in(20))) as f64;
        for rounds in [3, 7, 30, 100] {
            let holds = |_: &u32| {
                Ratio::of((0..rounds).map(|_| 1.15 * time() / time()), IntervalKind::Fixed).may_be(1.15)
            };
            let held = (0..2000).filter(holds).count();
            assert!((1860..=1950).contains(&held), "{held} of 2000 with {rounds} rounds");
        }
    }
}
