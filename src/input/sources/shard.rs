//! Shares whole tests out among shards.

use std::ops::Range;

use crate::input::Shard;

pub(super) const NO_TAR: &str = "--shard cannot share out a tar, which has no list of its members and is read only from its start; unpack it and name the folder, or use a zip";
pub(super) const NO_PIPE: &str =
    "--shard shares out several inputs by their sizes, and a pipe has none; save it as a file";

/// The indices of the shard's tests, given the stored length of each test.
///
/// The tests are laid end to end, and each belongs to the shard that has its middle.
pub(super) fn tests_of(shard: Shard, lens: &[u64]) -> Range<usize> {
    let mut end = 0;
    let middles = Vec::from_iter(lens.iter().map(|&len| {
        // An empty test counts as one byte, so that it has a place too.
        end += len.max(1);
        end - len.max(1).div_ceil(2)
    }));
    let (span, tests_before) = (shard.span(end), |byte| middles.partition_point(|&middle| middle < byte));
    tests_before(span.start)..tests_before(span.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::Rng;

    fn shares(lens: &[u64], shards: usize) -> Vec<Range<usize>> {
        (1..=shards).map(|number| tests_of(format!("{number}/{shards}").parse().unwrap(), lens)).collect()
    }

    #[test]
    fn the_shards_have_every_test_once_and_in_order() {
        for seed in 0..500 {
            let mut rng = Rng::new(seed, 0);
            let lens = Vec::from_iter((0..rng.below(9)).map(|_| rng.pick(&[0, 1, 2, 7, 1 << 40])));
            let tests = shares(&lens, 1 + rng.below(12)).into_iter().flatten();
            assert!(tests.eq(0..lens.len()), "seed {seed}");
        }
    }

    #[test]
    fn tests_of_nearly_equal_length_get_a_shard_each() {
        assert_eq!(shares(&[99, 101, 98, 102], 4), [0..1, 1..2, 2..3, 3..4]);
    }
}
