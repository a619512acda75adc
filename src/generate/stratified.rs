//! Stratified sampling: covers a range evenly, although no case knows of another.
//!
//! For a range of `n` values, each round of `n` cases has every value once, in a new order.

use crate::puzzles::Rng;

/// The value of case `index`, below `count`. Cases 0 and 1 get the two ends, so that even a small dump has them.
pub(super) fn stratified(seed: u64, index: u64, count: usize) -> usize {
    let (round, offset) = (index / count as u64, (index % count as u64) as usize);
    match (round, offset) {
        (0, 0) => count - 1,
        _ if count == 1 => 0,
        (0, 1) => 0,
        (0, _) => 1 + shuffled(Rng::new(seed, round), offset - 2, count - 2),
        _ => shuffled(Rng::new(seed, round), offset, count),
    }
}

/// Where a random permutation of `0..len` sends `place`.
fn shuffled(mut rng: Rng, place: usize, len: usize) -> usize {
    let (mask, offset) = ((len as u64).next_power_of_two() - 1, rng.below(len));
    let keys = [(); 3].map(|()| rng.below(1 << 30) as u64);
    // Each step permutes the numbers up to the mask, so going on until the result is below `len` permutes those.
    let mut place = place as u64;
    loop {
        for key in keys {
            place = (place ^ key >> 8).wrapping_mul(key | 1).wrapping_add(key >> 16) & mask;
            place ^= place >> (mask.count_ones() / 2 + 1);
        }
        if place < len as u64 {
            return (place as usize + offset) % len;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::stratified;

    #[test]
    fn each_round_has_every_value_once() {
        for (count, round) in (1..=70).chain([1000]).flat_map(|count| (0..3).map(move |round| (count, round)))
        {
            let mut values = Vec::from_iter(
                (0..count).map(|offset| stratified(7, (round * count + offset) as u64, count)),
            );
            assert!(round > 0 || count == 1 || values[..2] == [count - 1, 0]);
            assert!(count < 10 || !values[2..].is_sorted());
            values.sort();
            assert!(values.into_iter().eq(0..count));
        }
    }
}
