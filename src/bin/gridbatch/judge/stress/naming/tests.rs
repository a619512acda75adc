//! A simulation: the program is a wrong solver with several slips.

use std::io;

use gridbatch::{
    Puzzle,
    internal::{Cases, CombinedSolver, PuzzleExt, Rng, SolverOutput, right_output},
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

/// The names that it gets, after it has failed a written test.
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

/// Of so many programs with two to four slips, one at least with a name, four in five get a right name. Nearly no name
/// is false.
fn simulate(programs: usize) {
    let (mut named, mut all_names, mut false_names) = (0, 0, Vec::new());
    let puzzles = Puzzle::ALL.iter().copied().cycle();
    let tried = puzzles.zip(0..).filter_map(|(puzzle, seed)| {
        let (variants, mut rng) = (puzzle.judging().variants(), Rng::new(seed, 0));
        let slips = Vec::from_iter((0..rng.among(&(2..=4))).map(|_| rng.below(variants.len())));
        let made = Vec::from_iter(slips.iter().filter_map(|&slip| Some(variants[slip].mistake?.name)));
        let solver = puzzle.judging().solver_with(&slips).filter(|_| !made.is_empty())?;
        Some((names(puzzle, solver)?, made))
    });
    for (names, made) in tried.take(programs) {
        named += usize::from(names.iter().any(|name| made.contains(name)));
        all_names += names.len();
        false_names.extend(
            names.iter().filter(|name| !made.contains(name)).map(|name| format!("{name} for {made:?}")),
        );
    }
    println!(
        "{named} of {programs} programs get a right name; of {all_names} names, these are false: {false_names:#?}"
    );
    assert!(100 * named >= 80 * programs && 100 * false_names.len() <= 3 * all_names);
}

#[test]
fn most_programs_with_several_slips_get_a_right_name() {
    simulate(10);
}

#[test]
#[ignore = "it takes minutes"]
fn most_of_many_programs_with_several_slips_get_a_right_name() {
    simulate(500);
}
