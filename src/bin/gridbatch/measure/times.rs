//! The times of some rounds, and whether they can be trusted.

use std::time::Duration;

use serde::Serialize;

/// Times with a larger spread are reported as noisy.
const MAX_QUIET_SPREAD: f64 = 0.5;

/// The times of all rounds, in seconds.
#[derive(Clone, Serialize)]
pub(crate) struct Times {
    pub(crate) median: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    /// The longest time minus the shortest, divided by the median.
    pub(crate) spread: f64,
    pub(crate) rounds: usize,
    /// The times in the order of the rounds.
    samples: Vec<f64>,
}

impl Times {
    /// There must be at least one time.
    pub(crate) fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let samples = Vec::from_iter(times.into_iter().map(|time| time.as_secs_f64()));
        let mut sorted = samples.clone();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        let (min, max, median) =
            (sorted[0], sorted[last], sorted[last / 2].midpoint(sorted[last.div_ceil(2)]));
        Self { median, min, max, spread: (max - min) / median, rounds: samples.len(), samples }
    }

    /// The speed of the median round, if a round reads this many bytes.
    pub(crate) fn gb_per_s(&self, bytes: u64) -> f64 {
        bytes as f64 / self.median / 1e9
    }

    pub(crate) fn is_noisy(&self) -> bool {
        self.spread > MAX_QUIET_SPREAD
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_lies_between_the_two_middle_times() {
        let times = Times::of([7, 1, 3, 5].map(Duration::from_secs));
        assert_eq!((times.median, times.min, times.max, times.spread), (4.0, 1.0, 7.0, 1.5));
        assert_eq!(times.samples, [7.0, 1.0, 3.0, 5.0]);
    }

    #[test]
    fn a_wide_spread_is_noise() {
        let is_noisy = |times: [u64; 3]| Times::of(times.map(Duration::from_millis)).is_noisy();
        assert!(is_noisy([100, 355, 100]) && !is_noisy([100, 120, 90]));
    }
}
