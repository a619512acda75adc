//! The fast solvers against their plain twins, at every SIMD level that the CPU has.

use std::sync::LazyLock;

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};

use super::{any_sides, random_case, seeded, word_edges};
use crate::{
    bits::SimdLevel,
    puzzles::*,
    text::{Cell, Grid},
};

/// Shared by all cases of a test, so that what one case leaves in a buffer meets the next.
fn with_fast_solvers(puzzle: Puzzle, mut check: impl FnMut(&mut Solver, SimdLevel)) {
    static LEVELS: LazyLock<Vec<SimdLevel>> = LazyLock::new(|| SimdLevel::available().collect());
    thread_local!(static SOLVERS: std::cell::RefCell<std::collections::HashMap<(Puzzle, usize), Solver>> = Default::default());
    SOLVERS.with_borrow_mut(|solvers| {
        for (index, &level) in LEVELS.iter().enumerate() {
            check(
                solvers.entry((puzzle, index)).or_insert_with(|| Solver::new(puzzle, Engine::Fast, level)),
                level,
            );
        }
    });
}

fn assert_engines_agree(puzzle: Puzzle, text: &[u8]) {
    let expected = puzzle.rules().parse(text).unwrap().case.answer();
    let crlf = text.replace("\n", "\r\n");
    with_fast_solvers(puzzle, |solver, level| {
        for text in [text, &crlf] {
            let followed = [text, b"$\n", text].concat();
            assert_eq!(solver.solve_clean(text), Some((expected, text.len())), "{level}\n{}", text.as_bstr());
            assert_eq!(solver.solve_clean(&followed), Some((expected, text.len())), "{level}");
        }
    });
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn killbots_engines_agree(seed: u64, sides in any_sides()) {
        assert_engines_agree(Puzzle::Killbots, &random_case(Puzzle::Killbots, seed, &sides).text());
    }

    #[test]
    fn fenceposts_engines_agree(seed: u64, sides in any_sides()) {
        assert_engines_agree(Puzzle::Fenceposts, &random_case(Puzzle::Fenceposts, seed, &sides).text());
    }

    #[test]
    fn knights_engines_agree(seed: u64, sides in any_sides()) {
        assert_engines_agree(Puzzle::Knights, &random_case(Puzzle::Knights, seed, &sides).text());
    }

    #[test]
    fn killbots_engines_agree_with_the_hero_on_every_edge(
        seed: u64, rows in word_edges(), cols in word_edges(), place in 0..9usize, bots in 1..200usize,
    ) {
        let (mut dice, mut grid) = (Dice::new(seed, 0), Grid::filled(rows, cols, b'.'));
        for (symbol, count) in [(b'+', bots), (b'#', bots), (b'*', bots / 16)] {
            dice.sprinkle(&mut grid, symbol, count.min(rows * cols / 8 + 1));
        }
        grid[Cell::new(place / 3 * (rows - 1) / 2, place % 3 * (cols - 1) / 2)] = b'@';
        let mut text = Vec::new();
        grid.write(&mut text);
        assert_engines_agree(Puzzle::Killbots, &text);
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    /// The vector path may pass a text on, but what it takes, the tolerant parser takes with the same answer.
    #[test]
    fn parsers_agree_on_damaged_bytes(
        puzzle in select(Puzzle::ALL), seed: u64, sides in select(&[1..=5, 1..=12, 53..=58, 62..=66][..]), edits in 1..4,
    ) {
        let (mut dice, mut text) = (Dice::new(seed, 1), random_case(puzzle, seed, &sides).text());
        for _ in 0..edits {
            let any_byte = dice.below(256) as u8;
            let byte = if dice.one_in(4) { any_byte } else { dice.pick(b".@+#*|-0123459 \r\n$,") };
            // The end of a duel, where its numbers are, gets half of the damage.
            let at = text.len() - 1 - if dice.one_in(2) { dice.below(text.len()) } else { dice.below(text.len().min(600)) };
            match dice.below(4) {
                0 => text.insert(at, byte),
                1 if text.len() > 1 => drop(text.remove(at)),
                _ => text[at] = byte,
            }
        }
        let tolerant = |text: &[u8]| puzzle.rules().parse(text).map(|parsed| parsed.case.answer());
        with_fast_solvers(puzzle, |solver, level| {
            if let Some((answer, len)) = solver.solve_clean(&text) {
                assert_eq!(tolerant(&text[..len]), Ok(answer), "{level}\n{}", text.as_bstr());
            }
        });
        assert_eq!(Solver::fast(puzzle).solve(&text).map(|parsed| parsed.case), tolerant(&text));
    }
}

#[test]
fn engines_agree_on_every_profile_at_its_own_size() {
    for &puzzle in Puzzle::ALL {
        for profile in puzzle.rules().profiles() {
            assert_engines_agree(puzzle, &profile.case(1, 0, &profile.sides).text());
        }
    }
}

/// Each width has a shuffle of its own, and the heights end a band, a word and the room for a small grid.
#[test]
fn fenceposts_engines_agree_at_every_small_width() {
    for cols in 1..=66 {
        for rows in (1..=17)
            .chain([cols + 1, cols + 2].into_iter().flat_map(|stride| 4095 / stride..=4096 / stride + 1))
        {
            let (mut dice, mut text) = (Dice::new(rows as u64, cols as u64), Vec::new());
            for _ in 0..rows {
                text.extend((0..cols).map(|_| dice.pick(b"|-#")).chain(*b"\n"));
            }
            assert_engines_agree(Puzzle::Fenceposts, &text);
        }
    }
}

#[test]
fn the_default_profiles_give_varied_answers() {
    for &puzzle in Puzzle::ALL {
        let profile = &puzzle.rules().profiles()[0];
        let mut answers: Vec<_> =
            (0..200).map(|index| profile.case(1, index, &profile.sides).answer()).collect();
        assert!(answers.iter().filter(|&&answer| answer == 0).count() < 20, "{puzzle}");
        answers.sort_unstable();
        answers.dedup();
        assert!(answers.len() > 20, "{puzzle}");
    }
}

#[test]
fn duels_take_numbers_of_every_length() {
    for health in (0..10).map(|digits| 10u32.pow(digits)).chain([99_999_999, i32::MAX as u32]) {
        let duel = format!("3 2 1\n0 0 1\n0 0 0\n0 0 0\n1 1 1 1 {health}\n1 2 1 1 {health}\n1 1\n");
        assert_engines_agree(Puzzle::Knights, duel.as_bytes());
    }
    for health in ["2147483648", "4294967297", "10000000001"] {
        let duel = format!("1 1 0\n0\n1 1 1 1 {health}\n");
        with_fast_solvers(Puzzle::Knights, |solver, _| assert!(solver.solve(duel.as_bytes()).is_err()));
    }
    assert_engines_agree(Puzzle::Knights, b"1 0 0\n2\n");
}

#[test]
fn engines_agree_where_the_knights_outgrow_a_word_and_sixteen_bits() {
    for (side, count) in [(12, 63), (12, 64), (12, 65), (200, 32_766), (200, 32_767), (200, 33_000)] {
        let mut dice = Dice::new(1, count as u64);
        let mut duel = format!("{side} {count} 300\n") + &(vec!["1"; side].join(" ") + "\n").repeat(side);
        for knight in 0..count {
            duel += &format!(
                "{} {} 1 1 {}\n",
                2 + knight / (side - 4),
                3 + knight % (side - 4),
                1 + dice.below(4)
            );
        }
        for _ in 0..300 {
            duel += &format!("{} {}\n", count - dice.below(60), dice.below(4));
        }
        assert_engines_agree(Puzzle::Knights, duel.as_bytes());
    }
}
