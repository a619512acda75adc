//! What the puzzles' property tests share.

mod engines;
pub(crate) mod tiny;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{Case, Puzzle, Sides};

/// A configuration with a fixed seed, so that a failure repeats. `PROPTEST_CASES` sets another number of cases.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let default =
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { default } else { ProptestConfig { cases, ..default } }
}

/// A case of any profile.
pub(crate) fn random_case(puzzle: Puzzle, seed: u64, sides: &Sides) -> Box<dyn Case> {
    let profiles = puzzle.rules().profiles();
    profiles[(seed % profiles.len() as u64) as usize].case(seed, 0, sides)
}

fn word_edges() -> impl Strategy<Value = usize> {
    select(&[1, 2, 7, 8, 9, 31, 32, 33, 56, 57, 61, 62, 63, 64, 65, 127, 128, 129, 193][..])
}

pub(super) fn any_sides() -> impl Strategy<Value = Sides> {
    prop_oneof![
        Just(1..=8),
        Just(1..=40),
        word_edges().prop_map(|side| side..=side),
        (word_edges(), word_edges()).prop_map(|(a, b)| a.min(b)..=a.max(b)),
    ]
}
