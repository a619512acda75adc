//! Counts the values of one field, in constant memory.

/// A value below this has a bucket of its own. A larger one keeps its first [`KEPT_BITS`] bits.
const EXACT_BELOW: u64 = 1 << KEPT_BITS;
const KEPT_BITS: u32 = 12;

#[derive(Clone)]
pub(super) struct Histogram {
    pub(super) least: u64,
    pub(super) greatest: u64,
    buckets: Vec<u64>,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { least: u64::MAX, greatest: 0, buckets: Vec::new() }
    }
}

/// A bin counts the values from `from` to `to`, both included.
#[derive(serde::Serialize, Debug, PartialEq)]
pub(crate) struct Bin {
    from: u64,
    to: u64,
    pub(crate) cases: u64,
}

/// A bucket's index is like a floating-point number: it has the exponent, and then the bits after the leading one.
#[inline]
fn bucket(value: u64) -> usize {
    let dropped = (u64::BITS - value.leading_zeros()).saturating_sub(KEPT_BITS);
    ((dropped as usize) << (KEPT_BITS - 1)) + (value >> dropped) as usize
}

impl Histogram {
    /// The least and the greatest of the values are given, as the caller needs them too.
    pub(super) fn add(&mut self, values: &[u64], least: u64, greatest: u64) {
        self.widen(least, greatest);
        for &value in values {
            self.buckets[bucket(value)] += 1;
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.widen(other.least, other.greatest);
        self.buckets.iter_mut().zip(&other.buckets).for_each(|(sum, count)| *sum += count);
    }

    fn widen(&mut self, least: u64, greatest: u64) {
        (self.least, self.greatest) = (self.least.min(least), self.greatest.max(greatest));
        self.buckets.resize(bucket(self.greatest) + 1, 0);
    }

    /// Yields the middle value and the count of each bucket that is not empty.
    fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.buckets.iter().enumerate().filter(|(_, count)| **count > 0).map(|(index, &count)| {
            let dropped = (index >> (KEPT_BITS - 1)).saturating_sub(1);
            let start = ((index - (dropped << (KEPT_BITS - 1))) as u64) << dropped;
            ((start + (1 << dropped >> 1)).clamp(self.least, self.greatest), count)
        })
    }

    /// Returns the median, which is the lower of two middle values.
    pub(super) fn median(&self) -> u64 {
        let mut left = self.buckets.iter().sum::<u64>().div_ceil(2);
        let is_middle = |&(_, count): &(u64, u64)| {
            left = left.saturating_sub(count);
            left == 0
        };
        self.counts().find(is_middle).map_or(0, |(value, _)| value)
    }

    /// Returns whether the buckets tell values up to this one apart.
    pub(super) fn is_exact_at(&self, value: u64) -> bool {
        value < EXACT_BELOW || self.least == self.greatest
    }

    /// Returns at most `max_bins` bins of one width, from the least value to the greatest.
    pub(super) fn bins(&self, max_bins: u64) -> Vec<Bin> {
        let width = (self.greatest - self.least) / max_bins + 1;
        let bin = |from: u64| Bin { from, to: self.greatest.min(from + (width - 1)), cases: 0 };
        let mut bins: Vec<_> =
            (0..=(self.greatest - self.least) / width).map(|index| bin(self.least + index * width)).collect();
        self.counts().for_each(|(value, count)| bins[((value - self.least) / width) as usize].cases += count);
        bins
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gridbatch::internal::Rng;

    #[test]
    fn the_median_is_exact_or_close_however_the_values_are_split() {
        for (seed, bound) in (0..40).zip([1, 7, 4096, 5000, 1 << 20, 1 << 40].into_iter().cycle()) {
            let mut rng = Rng::new(seed, 0);
            let mut values: Vec<_> = (0..=rng.below(300)).map(|_| rng.below(bound) as u64).collect();
            let mut histogram = Histogram::default();
            for part in values.chunks(70) {
                let mut own = Histogram::default();
                own.add(part, *part.iter().min().unwrap(), *part.iter().max().unwrap());
                histogram.merge(&own);
            }
            values.sort_unstable();
            let (median, expected) = (histogram.median(), values[(values.len() - 1) / 2]);
            assert!(
                median.abs_diff(expected) <= if histogram.is_exact_at(median) { 0 } else { expected / 4000 }
            );
            assert_eq!((histogram.least, histogram.greatest), (values[0], values[values.len() - 1]));

            let bins = histogram.bins(16);
            assert!(bins.len() <= 16 && bins.iter().map(|bin| bin.cases).sum::<u64>() == values.len() as u64);
            for bin in bins.iter().filter(|_| histogram.is_exact_at(histogram.greatest)) {
                assert_eq!(
                    values.iter().filter(|value| (bin.from..=bin.to).contains(value)).count() as u64,
                    bin.cases
                );
            }
        }
    }
}
