//! A subtask's suite: an example of each mistake, random tests, tests at the ends of the limits, and the largest.

use std::collections::HashSet;

use gridbatch::internal::{Condition, Field, Form, GenSpec, Mistake, Profile, PuzzleExt, Subtask};

use super::{
    cases::{Amount, NamedTest, draw},
    examples::examples,
    limits::Limits,
};
use crate::judge::{coverage::READABLE, parallel};

/// The most cases in a random test. Where a test has only one, it is the most eventful of as many.
const CASES: Amount = Amount { cases: 40, cells: READABLE / 2 };

/// How many values next to an end are tried, where the other conditions plainly rule out the end itself.
const NEAR_AN_END: usize = 1000;

/// How a random test is made.
struct Recipe {
    name: String,
    subtask: Subtask,
    profile: &'static Profile,
}

pub(super) fn make(limits: &Limits, seed: u64, threads: usize) -> Vec<NamedTest> {
    let (puzzle, form) = (limits.puzzle(), Form::of_judge(limits.puzzle()));
    let variants = |mistake: &'static Mistake| mistake.variants().map(|solver| (mistake.name, solver));
    let (names, solvers): (Vec<_>, Vec<_>) = puzzle.judging().mistakes().iter().flat_map(variants).unzip();
    let examples = examples(limits, &solvers, threads).into_iter().map(|example| NamedTest {
        name: example.name.unwrap_or_else(|| names[example.solver].into()),
        cases: example.cases,
    });
    let random = parallel::map(threads, &recipes(limits), |recipe| recipe.test(form, seed));
    let built = limits.built_tests(seed);

    let (all, mut seen) = (examples.chain(random.into_iter().flatten()).chain(built), HashSet::new());
    all.filter(|test| limits.allow(&test.cases) && seen.insert(form.text(&test.cases))).collect()
}

fn recipes(limits: &Limits) -> Vec<Recipe> {
    let (subtask, usual) = (&limits.subtask, &limits.puzzle().rules().profiles()[0]);
    let of_profiles = |kind: &str, subtask: &Subtask| {
        let recipe = |profile: &'static Profile| Recipe {
            name: format!("{kind}-{}", profile.name),
            subtask: subtask.clone(),
            profile,
        };
        Vec::from_iter(limits.profiles().map(recipe))
    };
    let (mut recipes, mut largest) = (of_profiles("random", subtask), subtask.clone());
    for (field, values, has_both_ends) in
        limits.ranges().filter(|(_, values, _)| values.start() < values.end())
    {
        let least = at_first(subtask, field, values.clone());
        let most = at_first(subtask, field, values.clone().rev()).filter(|_| has_both_ends);
        for (end, subtask) in [("least", least), ("most", most)] {
            recipes.extend(subtask.map(|subtask| Recipe {
                name: format!("{end}-{field}"),
                subtask,
                profile: usual,
            }));
        }
        if has_both_ends && !limits.subtask.is_result(field) {
            largest = at_first(&largest, field, values.rev()).unwrap_or(largest);
        }
    }
    recipes.extend(of_profiles("largest", &largest));
    recipes
}

/// The subtask with the field held at the first of these values that is not plainly impossible.
fn at_first(subtask: &Subtask, field: Field, values: impl Iterator<Item = u64>) -> Option<Subtask> {
    let usual = &subtask.puzzle().rules().profiles()[0];
    let held =
        values.take(NEAR_AN_END).filter_map(|value| subtask.narrowed(&[Condition::equal(field, value)]).ok());
    held.into_iter().find(|held| GenSpec::new(held.clone(), usual, 0, None).is_ok())
}

impl Recipe {
    /// `None` if no such case is found.
    fn test(&self, form: Form, seed: u64) -> Option<NamedTest> {
        // From the name, so that no two tests share their cases.
        let seed = seed ^ xxhash_rust::xxh3::xxh3_64(self.name.as_bytes());
        let cases =
            Some(draw(&self.subtask, self.profile, seed, None, CASES)).filter(|cases| !cases.is_empty())?;
        let is_one_of_many = form == Form::OneCase && cases.len() > 1;
        let cases = if is_one_of_many {
            vec![self.subtask.puzzle().judging().most_eventful(cases.into_iter())]
        } else {
            cases
        };
        Some(NamedTest { name: self.name.clone(), cases })
    }
}
