//! Covers a range evenly, with no case knowing of another.
//!
//! The values are dealt like cards: each round of as many cases as there are values has every one once, in a new order.

use crate::puzzles::Dice;

/// The card of case `index`, below `cards`. Cases 0 and 1 get the two ends, so that even a few cases have them.
pub(super) fn deal(seed: u64, index: u64, cards: usize) -> usize {
    let (round, turn) = (index / cards as u64, (index % cards as u64) as usize);
    match (round, turn) {
        (0, 0) => cards - 1,
        _ if cards == 1 => 0,
        (0, 1) => 0,
        (0, _) => 1 + shuffled(Dice::new(seed, round), turn - 2, cards - 2),
        _ => shuffled(Dice::new(seed, round), turn, cards),
    }
}

/// Where the dice's permutation of `0..len` sends `place`.
fn shuffled(mut dice: Dice, place: usize, len: usize) -> usize {
    let (mask, turn) = ((len as u64).next_power_of_two() - 1, dice.below(len));
    let keys = [(); 3].map(|()| dice.below(1 << 30) as u64);
    // Each step permutes the numbers up to the mask, so going on until the result is below `len` permutes those.
    let mut place = place as u64;
    loop {
        for key in keys {
            place = (place ^ key >> 8).wrapping_mul(key | 1).wrapping_add(key >> 16) & mask;
            place ^= place >> (mask.count_ones() / 2 + 1);
        }
        if place < len as u64 {
            return (place as usize + turn) % len;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::deal;

    #[test]
    fn each_round_has_every_card_once() {
        for (cards, round) in (1..=70).chain([1000]).flat_map(|cards| (0..3).map(move |round| (cards, round)))
        {
            let mut dealt =
                Vec::from_iter((0..cards).map(|turn| deal(7, (round * cards + turn) as u64, cards)));
            assert!(round > 0 || cards == 1 || dealt[..2] == [cards - 1, 0]);
            assert!(cards < 10 || !dealt[2..].is_sorted());
            dealt.sort();
            assert!(dealt.into_iter().eq(0..cards));
        }
    }
}
