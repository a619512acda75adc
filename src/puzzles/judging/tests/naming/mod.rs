//! What must hold of the stored naming sets, and the search that writes them.

mod search;

use std::collections::HashSet;

use bstr::ByteSlice;

use self::search::{Annealer, text_of};
use crate::puzzles::{
    judging::{naming::NamingSet, *},
    *,
};

/// Returns the inputs of a set that are not controls and do not give 0, each with the variant's output.
fn informative(set: &NamingSet) -> Vec<(&Cases, SolverOutput)> {
    set.runs
        .iter()
        .map(|run| (run, (set.variant)(run)))
        .filter(|(run, output)| *output != right_output(run) && *output != Ok(vec![0]))
        .collect()
}

/// Whether the set would name a program that behaves as this wrong solver.
fn serves(set: &NamingSet, variant: WrongSolver) -> bool {
    informative(set).into_iter().all(|(run, output)| variant(run) == output)
}

/// Returns the variants that need a set, each with its number. One that always gives 0 cannot be told from a constant.
fn variants_to_name(puzzle: Puzzle, mistake: &Mistake) -> impl Iterator<Item = (WrongSolver, usize)> {
    let runs: Vec<_> = puzzle.judging().written_runs().collect();
    mistake.variants().zip(1..).filter(move |(variant, _)| runs.iter().any(|run| variant(run) != Ok(vec![0])))
}

#[test]
fn each_variant_has_a_set_that_no_constant_and_no_other_mistake_explains() {
    let mut flaws = Vec::new();
    for &puzzle in Puzzle::ALL {
        let sets = puzzle.judging().naming_sets();
        for mistake in puzzle.judging().mistakes() {
            let own = || sets.iter().filter(|set| set.mistake.name == mistake.name);
            let unserved = variants_to_name(puzzle, mistake)
                .filter(|&(variant, _)| !own().any(|set| serves(set, variant)));
            flaws
                .extend(unserved.map(|(_, number)| format!("{}: variant {number} has no set", mistake.name)));
        }
        for set in &sets {
            let (name, informative) = (set.mistake.name, informative(set));
            assert_eq!(HashSet::<_>::from_iter(set.runs.iter().map(text_of)).len(), set.runs.len(), "{name}");
            let is_constant =
                informative.iter().all(|(_, output)| output.is_ok() && *output == informative[0].1);
            if is_constant || 2 * informative.len() < set.runs.len() {
                flaws.push(format!("{name}: too few runs tell it from a constant"));
                continue;
            }
            for (index, variant) in
                puzzle.judging().variants().into_iter().enumerate().filter(|(_, it)| !it.makes(set.mistake))
            {
                let (rival, is_nameless) = (variant.solver, variant.mistake.is_none());
                let agreed = informative.iter().filter(|(run, output)| rival(run) == *output).count();
                // A crash has no answer to tell it by. A rival's is told by crashing on other runs too.
                let crashes_elsewhere = || {
                    let is_crash = |output| output == Err(SolverFailure::Crash);
                    let mut all_runs = sets.iter().flat_map(|set| &set.runs);
                    informative[0].1.is_err()
                        && all_runs.any(|run| is_crash(rival(run)) && !is_crash((set.variant)(run)))
                };
                // A nameless rival that differs on many inputs of the other sets is told apart by those.
                let shows_elsewhere = || {
                    let all_runs = Vec::from_iter(sets.iter().flat_map(|set| &set.runs));
                    let differs = |run: &&&Cases| rival(run) != (set.variant)(run);
                    is_nameless && 10 * all_runs.iter().filter(differs).count() > all_runs.len()
                };
                if 10 * agreed > 7 * informative.len() && !crashes_elsewhere() && !shows_elsewhere() {
                    flaws.push(format!("{name}: rival {index} agrees on {agreed}"));
                }
            }
            for case in set.runs.iter().flatten() {
                let side = case.size().rows.min(case.size().cols);
                assert!(case.past_judge_limit().is_none() && puzzle.rules().judge_sides().contains(&side));
            }
        }
    }
    assert_eq!(flaws, [""; 0]);
}

/// Writes each puzzle's `naming.txt`, in some minutes. `ONLY` may hold the puzzles and mistakes whose stored sets
/// are to be improved. A set that is missing is always searched for.
#[test]
#[ignore = "it rewrites source files"]
fn search_for_naming_sets() {
    let only = std::env::var("ONLY").ok();
    let is_wanted = |name: &str| only.as_ref().is_none_or(|only| only.split(' ').any(|word| word == name));
    for &puzzle in Puzzle::ALL {
        let (stored, mut text) = (puzzle.judging().naming_text(), String::new());
        let old_sets = puzzle.judging().naming_sets();
        let old_titles: Vec<_> = stored.lines().filter(|line| line.starts_with("= ")).collect();
        for mistake in puzzle.judging().mistakes() {
            let mut sets: Vec<NamingSet> = Vec::new();
            for (variant, number) in variants_to_name(puzzle, mistake) {
                if sets.iter().any(|set| serves(set, variant)) {
                    continue;
                }
                let title = format!("= {} {number}", mistake.name);
                let old =
                    old_titles.iter().position(|old| *old == title).map_or(&[][..], |at| &old_sets[at].runs);
                // The runs for a time-out are written with their controls, and not searched for.
                let is_written = old.first().is_some_and(|run| variant(run) == Err(SolverFailure::Timeout));
                let runs = match !is_written
                    && (old.is_empty() || is_wanted(puzzle.name()) || is_wanted(mistake.name))
                {
                    true => Annealer::new(puzzle, mistake, variant, text.len() as u64).runs(old),
                    false => old.to_vec(),
                };
                text += &format!("{title}\n");
                for run in &runs {
                    text += &format!("{}\n", text_of(run).as_bstr());
                }
                sets.push(NamingSet { mistake, variant, runs });
            }
        }
        std::fs::write(format!("src/puzzles/{puzzle}/judging/naming.txt"), text).unwrap();
    }
}
