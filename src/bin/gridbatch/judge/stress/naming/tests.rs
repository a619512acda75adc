//! Tries the naming on simulated programs, which are the puzzles' own wrong solvers.

use std::{io, sync::Arc};

use gridbatch::{
    Puzzle,
    internal::{Case, Cases, CombinedSolver, PuzzleExt, Rng, SolverFailure, SolverOutput, right_output},
};

use super::{Observation, ProgramUnderTest, name_mistakes};

struct Simulated(CombinedSolver);

impl ProgramUnderTest for Simulated {
    fn accepts(&self, _: &Cases) -> bool {
        true
    }

    fn outputs(&self, runs: &[Cases]) -> io::Result<Vec<Option<SolverOutput>>> {
        Ok(runs.iter().map(|run| Some(self.0(run))).collect())
    }
}

/// Returns the names that the solver gets after it has failed a written test, if it fails one.
fn names(puzzle: Puzzle, solver: CombinedSolver) -> Option<Vec<&'static str>> {
    let run = puzzle.judging().written_runs().find(|run| solver(run) != right_output(run))?;
    let failure = Observation { output: Some(solver(&run)), run };
    let names = name_mistakes(puzzle, &Simulated(solver), failure).unwrap();
    Some(names.iter().map(|name| name.mistake.name).collect())
}

#[test]
fn two_mistakes_are_not_taken_for_a_third() {
    let (puzzle, made) = (Puzzle::Knights, ["dead-still-block", "dead-damage-summed"]);
    let first =
        |name| puzzle.judging().variants().iter().position(|it| it.mistake.is_some_and(|it| it.name == name));
    let names =
        names(puzzle, puzzle.judging().solver_with(&made.map(|name| first(name).unwrap())).unwrap()).unwrap();
    assert!(!names.is_empty() && names.iter().all(|name| made.contains(name)), "{names:?}");
}

#[test]
fn each_appended_variant_gets_its_own_name_and_no_other() {
    for &puzzle in Puzzle::ALL {
        for mistake in puzzle.judging().mistakes() {
            for (index, &variant) in mistake.appended_variants.iter().enumerate() {
                assert_eq!(names(puzzle, Box::new(variant)), Some(vec![mistake.name]), "variant {index}");
            }
        }
    }
}

/// Variants of `knights-for-side` crash if N is above L, or if it is below. On tiny cases, so do these programs.
#[test]
fn a_crash_at_some_number_of_knights_gets_no_name() {
    for crashing in [1..=1, 4..=30, 1..=30] {
        let counts = crashing.clone();
        let solver = move |run: &[Arc<dyn Case>]| match counts.contains(&run[0].count(0)) {
            true => Err(SolverFailure::Crash),
            false => right_output(run),
        };
        assert_eq!(names(Puzzle::Knights, Box::new(solver)), Some(vec![]), "{crashing:?}");
    }
}

/// Returns the variants of each simulated program: random mixes of two to four, or each variant alone for a puzzle that
/// cannot mix them.
fn programs(puzzle: Puzzle, mixes: usize) -> Vec<Vec<usize>> {
    let (judging, mut rng) = (puzzle.judging(), Rng::new(1, 0));
    let variants = judging.variants();
    if (1..variants.len()).all(|other| judging.solver_with(&[0, other]).is_none()) {
        return (0..variants.len()).map(|variant| vec![variant]).collect();
    }
    let draw = || Vec::from_iter((0..rng.among(&(2..=4))).map(|_| rng.below(variants.len())));
    let is_usable = |mix: &Vec<usize>| {
        mix.iter().any(|&it| variants[it].mistake.is_some()) && judging.solver_with(mix).is_some()
    };
    std::iter::repeat_with(draw).filter(is_usable).take(mixes).collect()
}

/// In each puzzle, four programs in five must get a right name, and nearly no name may be false.
fn simulate(mixes: usize) {
    for &puzzle in Puzzle::ALL {
        let (variants, programs) = (puzzle.judging().variants(), programs(puzzle, mixes));
        let (mut named, mut all_names, mut false_names) = (0, 0, Vec::new());
        for program in &programs {
            let made = Vec::from_iter(program.iter().filter_map(|&it| Some(variants[it].mistake?.name)));
            let names = names(puzzle, puzzle.judging().solver_with(program).unwrap()).unwrap_or_default();
            named += usize::from(names.iter().any(|name| made.contains(name)));
            all_names += names.len();
            let wrong = names.iter().filter(|name| !made.contains(name));
            false_names.extend(wrong.map(|name| format!("{name} for {made:?}")));
        }
        let count = programs.len();
        println!(
            "{puzzle}: {named} of {count} programs get a right name; of {all_names} names, these are false:"
        );
        println!("{false_names:#?}");
        assert!(
            count > 0 && 100 * named >= 80 * count && 100 * false_names.len() <= 3 * all_names,
            "{puzzle}"
        );
    }
}

#[test]
fn most_programs_of_each_puzzle_get_a_right_name() {
    simulate(10);
}

#[test]
#[ignore = "it takes minutes"]
fn most_of_many_programs_get_a_right_name() {
    simulate(500);
}
