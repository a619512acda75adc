//! The wrong solvers, the tests that catch them, and the shrinking steps.

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};

use super::{random_case, seeded};
use crate::puzzles::*;

#[test]
fn the_written_tests_catch_every_known_mistake() {
    for &puzzle in Puzzle::ALL {
        let tests = puzzle.rules().suite().iter().filter(|test| test.is_written());
        let runs: Vec<_> = tests.map(|test| test.cases(puzzle, 1)).collect();
        for mistake in puzzle.rules().mistakes() {
            let catches = |cases: &Cases| {
                mistake.is_caught_by(cases, &Vec::from_iter(cases.iter().map(|case| case.answer())))
            };
            assert!(runs.iter().any(catches), "{}", mistake.name);
        }
    }
}

/// Or `stress` could not name one of them.
#[test]
fn the_known_mistakes_can_be_told_apart() {
    for &puzzle in Puzzle::ALL {
        let random = (0..200).map(|seed| vec![random_case(puzzle, seed, &(3..=10)).into()]);
        let tests = puzzle.rules().suite().iter().filter(|test| test.is_written());
        let runs: Vec<Cases> = tests.map(|test| test.cases(puzzle, 1)).chain(random).collect();
        let mut seen = std::collections::HashMap::new();
        for mistake in puzzle.rules().mistakes() {
            for way in mistake.ways {
                let answers: Vec<_> = runs.iter().map(|cases| way(cases)).collect();
                assert_eq!(*seen.entry(answers).or_insert(mistake.name), mistake.name);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_shrinking_step_gives_another_valid_case(puzzle in select(Puzzle::ALL), seed: u64) {
        let case = random_case(puzzle, seed, &(3..=9));
        let least = *puzzle.rules().judge_sides().start();
        for smaller in case.shrinking().into_iter().flatten().filter_map(|step| step()) {
            let text = smaller.text();
            prop_assert!(puzzle.rules().parse(&text).is_ok(), "{}", text.as_bstr());
            prop_assert!(smaller.past_judge_limit().is_none() && smaller.size().rows >= least);
            prop_assert!(smaller.size().cells() <= case.size().cells() && text != case.text());
        }
    }

}
