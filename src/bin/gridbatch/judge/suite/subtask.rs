//! A subtask's suite: an example of each mistake, random tests, tests at the ends of the limits, and the largest.

use std::collections::HashSet;

use gridbatch::internal::{Condition, Field, Form, GenSpec, Profile, PuzzleExt, Subtask};

use super::{
    cases::{DrawLimit, NamedTest, draw},
    examples::{Example, examples},
    limits::Limits,
};
use crate::judge::{coverage::MAX_READABLE_LEN, parallel};

/// A random test has at most this many cases. Where it may have only one, that is the most eventful of this many.
const RANDOM_TEST_CASES: DrawLimit = DrawLimit { cases: 40, cells: MAX_READABLE_LEN / 2 };

/// At most this many values next to an end are tried, where the other conditions plainly rule out the end itself.
const MAX_VALUES_NEAR_END: usize = 1000;

/// How a random test is made.
struct RandomTestSpec {
    name: String,
    subtask: Subtask,
    profile: &'static Profile,
}

pub(super) fn make(limits: &Limits, seed: u64, threads: usize) -> Vec<NamedTest> {
    let form = Form::of_judge(limits.puzzle());
    let [leading, appended] = example_tests(limits, threads);
    let random = parallel::map(threads, &random_test_specs(limits), |spec| spec.test(form, seed));
    let built = limits.built_tests(seed);

    let (all, mut seen) = (
        leading.into_iter().chain(random.into_iter().flatten()).chain(built).chain(appended),
        HashSet::new(),
    );
    all.filter(|test| limits.allow(&test.cases) && seen.insert(form.text(&test.cases))).collect()
}

/// Returns the examples of the known mistakes: those for the start of the suite, and those for its end.
fn example_tests(limits: &Limits, threads: usize) -> [Vec<NamedTest>; 2] {
    let mistakes = limits.puzzle().judging().mistakes().iter();
    let leading = mistakes.clone().flat_map(|it| it.leading_variants().map(|solver| (it.name, solver)));
    let appended = mistakes.flat_map(|it| it.appended_variants.iter().map(|&solver| (it.name, solver)));
    let leading_count = leading.clone().count();
    let (names, solvers): (Vec<_>, Vec<_>) = leading.chain(appended).unzip();

    let (mut start, mut end) = (Vec::new(), Vec::new());
    for Example { name, solver, is_appended, cases } in examples(limits, &solvers, threads) {
        let tests = if is_appended || solver >= leading_count { &mut end } else { &mut start };
        tests.push(NamedTest { name: name.unwrap_or_else(|| names[solver].into()), cases });
    }
    [start, end]
}

fn random_test_specs(limits: &Limits) -> Vec<RandomTestSpec> {
    let (subtask, usual) = (&limits.subtask, &limits.puzzle().rules().profiles()[0]);
    let of_profiles = |kind: &str, subtask: &Subtask| {
        let spec = |profile: &'static Profile| RandomTestSpec {
            name: format!("{kind}-{}", profile.name),
            subtask: subtask.clone(),
            profile,
        };
        Vec::from_iter(limits.profiles().map(spec))
    };
    let (mut random_test_specs, mut largest) = (of_profiles("random", subtask), subtask.clone());
    for (field, values, has_both_ends) in
        limits.ranges().filter(|(_, values, _)| values.start() < values.end())
    {
        let least = fixed_at_first(subtask, field, values.clone());
        let most = fixed_at_first(subtask, field, values.clone().rev()).filter(|_| has_both_ends);
        for (end, subtask) in [("least", least), ("most", most)] {
            random_test_specs.extend(subtask.map(|subtask| RandomTestSpec {
                name: format!("{end}-{field}"),
                subtask,
                profile: usual,
            }));
        }
        if has_both_ends && !limits.subtask.is_result(field) {
            largest = fixed_at_first(&largest, field, values.rev()).unwrap_or(largest);
        }
    }
    random_test_specs.extend(of_profiles("largest", &largest));
    random_test_specs
}

/// Returns the subtask with the field fixed at the first of these values that is not plainly impossible.
fn fixed_at_first(subtask: &Subtask, field: Field, values: impl Iterator<Item = u64>) -> Option<Subtask> {
    let usual = &subtask.puzzle().rules().profiles()[0];
    let held = values
        .take(MAX_VALUES_NEAR_END)
        .filter_map(|value| subtask.narrowed(&[Condition::equal(field, value)]).ok());
    held.into_iter().find(|held| GenSpec::new(held.clone(), usual, 0, None).is_ok())
}

impl RandomTestSpec {
    /// Makes the test, unless no case is found for it.
    fn test(&self, form: Form, seed: u64) -> Option<NamedTest> {
        // The seed depends on the name, so that no two tests share their cases.
        let seed = seed ^ xxhash_rust::xxh3::xxh3_64(self.name.as_bytes());
        let cases = Some(draw(&self.subtask, self.profile, seed, None, RANDOM_TEST_CASES))
            .filter(|cases| !cases.is_empty())?;
        let is_one_of_many = form == Form::OneCase && cases.len() > 1;
        let cases = if is_one_of_many {
            vec![self.subtask.puzzle().judging().most_eventful(cases.into_iter())]
        } else {
            cases
        };
        Some(NamedTest { name: self.name.clone(), cases })
    }
}
