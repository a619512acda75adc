//! The wrong solvers, the tests that catch them, and the shrinking steps.

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};

use crate::puzzles::{
    Rng,
    judging::*,
    tests::{random_case, seeded},
    *,
};

/// Returns the known mistakes that the wanted tests miss. `is_caught` is told, for each variant, whether it fails one.
fn missed_by(is_wanted: fn(&SuiteTest) -> bool, is_caught: fn(Vec<bool>) -> bool) -> Vec<&'static str> {
    let missed = |&puzzle: &Puzzle| {
        let tests =
            puzzle.judging().suite().iter().filter(|test| is_wanted(test)).map(|test| test.cases(puzzle, 1));
        let runs: Vec<_> = tests.filter(|run| run.iter().all(|case| case.size().cells() <= 1600)).collect();
        let fails = move |variant: WrongSolver| runs.iter().any(|run| variant(run) != right_output(run));
        puzzle
            .judging()
            .mistakes()
            .iter()
            .filter(move |mistake| !is_caught(mistake.variants().map(&fails).collect()))
    };
    Puzzle::ALL.iter().flat_map(missed).map(|mistake| mistake.name).collect()
}

#[test]
fn a_written_test_catches_each_known_mistake_but_the_slow_one() {
    assert_eq!(missed_by(SuiteTest::is_written, |variants| variants.contains(&true)), ["no-visited-set"]);
}

#[test]
fn the_small_tests_catch_every_variant() {
    assert_eq!(missed_by(|_| true, |variants| !variants.contains(&false)), [""; 0]);
}

/// Returns the written tests and some random runs, on which the variants' outputs are pinned.
fn pinned_runs(puzzle: Puzzle, count: u64) -> Vec<Cases> {
    let cases_per_run = if Form::of_judge(puzzle) == Form::Dump { 3 } else { 1 };
    let small = *puzzle.rules().judge_sides().start()..=10;
    let random = (0..count).map(|nth| (nth, small.clone())).chain([(0, 90..=90)]).map(|(nth, sides)| {
        let seeds = nth * cases_per_run..(nth + 1) * cases_per_run;
        seeds.map(|seed| random_case(puzzle, seed, &sides).into()).collect()
    });
    let written = puzzle.judging().suite().iter().filter(|test| test.is_written() && !test.is_appended);
    written.map(|test| test.cases(puzzle, 1)).chain(random).collect()
}

/// These outputs choose the tests of a suite, and users store suites. Each hash is also that of plain wrong solvers,
/// which were written without any of the speed-ups.
#[test]
fn the_leading_variants_give_their_pinned_outputs() {
    for &puzzle in Puzzle::ALL {
        let (random_runs, pinned) = match puzzle {
            Puzzle::Killbots => (300, 0xcba997e37698f9f3),
            Puzzle::Fenceposts => (1000, 0xa32a726627a17ee0),
            Puzzle::Knights => (60, 0x1dd7c4abbacf0626),
        };
        let runs = pinned_runs(puzzle, random_runs);
        let variants = puzzle.judging().mistakes().iter().flat_map(Mistake::leading_variants);
        let outputs = variants.flat_map(|variant| runs.iter().map(move |run| variant(run)));
        let numbers = outputs.flat_map(|output| match output {
            Ok(answers) => answers.iter().map(|answer| answer + 2).collect(),
            Err(failure) => vec![failure as u64],
        });
        let hash = numbers.fold(0_u64, |hash, number| hash.wrapping_mul(1_000_003).wrapping_add(number));
        assert_eq!(hash, pinned, "{puzzle}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_shrinking_step_gives_another_valid_case(puzzle in select(Puzzle::ALL), seed: u64) {
        let case = random_case(puzzle, seed, &(3..=9));
        let least = *puzzle.rules().judge_sides().start();
        for smaller in puzzle.judging().shrink_passes(&*case).into_iter().flatten().filter_map(|step| step()) {
            let text = smaller.text();
            prop_assert!(puzzle.rules().parse(&text).is_ok(), "{}", text.as_bstr());
            prop_assert!(smaller.past_judge_limit().is_none() && smaller.size().rows >= least);
            prop_assert!(smaller.size().cells() <= case.size().cells() && text != case.text());
        }
    }

    #[test]
    fn every_wrong_solver_has_an_output_for_any_case(puzzle in select(Puzzle::ALL), seed: u64) {
        let run: Cases = vec![random_case(puzzle, seed, &(3..=9)).into()];
        let (count, mut rng) = (puzzle.judging().variants().len(), Rng::new(seed, 1));
        for variant in 0..count {
            let others = [variant, rng.below(count), rng.below(count), rng.below(count)];
            for solver in [1, 4].into_iter().filter_map(|len| puzzle.judging().solver_with(&others[..len])) {
                prop_assert!(solver(&run).map_or(true, |answers| answers.len() == 1));
            }
        }
    }
}
