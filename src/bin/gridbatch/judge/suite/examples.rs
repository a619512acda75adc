//! Finds, for each wrong solver, a test inside the limits that it fails.
//!
//! Most mistakes show best on a tiny case, and hardly ever on a large random one. So the search starts from tiny cases,
//! and pads one that is too small for the subtask. The subtask's own random cases come next, then the puzzle's
//! extreme tests, and many small cases for what shows only now and then. The puzzle's appended tests come last, so
//! that they take the place of no example in a stored suite.
//!
//! What a solver gets depends on no seed and on no other solver. So `suite` and `audit` agree on what can show.

use std::{collections::BTreeMap, sync::LazyLock};

use gridbatch::internal::{Cases, Condition, Form, PuzzleExt, Sides, Subtask, WrongSolver};

use super::{
    cases::{DrawLimit, NamedTest, answers, draw},
    limits::Limits,
};
use crate::judge::{coverage::MAX_READABLE_LEN, parallel};

const SEED: u64 = 1;

/// Tiny cases are drawn up to each of these sides in turn, with [`TINY_CASES`] from each profile.
const TINY_SIDES: [usize; 4] = [4, 6, 8, 12];
const TINY_CASES: DrawLimit = DrawLimit { cases: 150, cells: usize::MAX };

/// At most this many tiny cases are padded for one solver.
const MAX_PADDED_PER_SOLVER: usize = 24;

/// Each profile gives this many of the subtask's own cases.
const SUBTASK_CASES: DrawLimit = DrawLimit { cases: 50, cells: 40_000 };

/// The small cases of the last try have at most this side, unless the subtask needs more.
const FALLBACK_SIDE: usize = 6;
const FALLBACK_CASES: DrawLimit = DrawLimit { cases: 8000, cells: 400_000 };

/// Where a run may have several cases, one candidate in this many has two.
const PAIR_EVERY: usize = 8;

/// A test that some solvers fail.
pub(crate) struct Example {
    /// The name of the test of the puzzle's own suite that the example comes from, if it comes from one.
    pub(super) name: Option<String>,
    /// The index of the first solver that got this example.
    pub(super) solver: usize,
    /// Whether the example comes from an appended test of the puzzle's own suite.
    pub(super) is_appended: bool,
    pub(crate) cases: Cases,
}

/// The groups of candidates, in the order in which they are searched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Tiny,
    Subtask,
    Fallback,
    Appended,
}

struct CandidateTest {
    name: Option<String>,
    cases: Cases,
    answers: Vec<u64>,
    is_allowed: bool,
}

impl CandidateTest {
    fn new(limits: &Limits, name: Option<String>, cases: Cases) -> Self {
        Self { name, answers: answers(limits.puzzle(), &cases), is_allowed: limits.allow(&cases), cases }
    }

    fn catches(&self, solver: WrongSolver) -> bool {
        solver(&self.cases).as_ref() != Ok(&self.answers)
    }
}

/// Returns an example for each solver that can be made to fail. Solvers may share one, and no two are the same.
pub(crate) fn examples(limits: &Limits, solvers: &[WrongSolver], threads: usize) -> Vec<Example> {
    if solvers.is_empty() {
        return Vec::new();
    }
    let (tiny, own) = (tiny_candidates(limits, threads), subtask_candidates(limits, threads));
    let (fallback, appended) = (LazyLock::new(|| fallback_candidates(limits)), appended_candidates(limits));
    let candidates = |group| match group {
        Group::Tiny => &tiny,
        Group::Subtask => &own,
        Group::Fallback => &*fallback,
        Group::Appended => &appended,
    };
    let search = |&solver: &WrongSolver| {
        let allowed = |group| {
            let index = candidates(group).iter().position(|it| it.is_allowed && it.catches(solver))?;
            Some((group, index, candidates(group)[index].cases.clone()))
        };
        let padded = |group| {
            let too_small =
                candidates(group).iter().enumerate().filter(|(_, it)| !it.is_allowed && it.catches(solver));
            too_small.take(MAX_PADDED_PER_SOLVER).find_map(|(index, it)| {
                let padded = CandidateTest::new(limits, None, limits.padded(&it.cases)?);
                padded.catches(solver).then_some((group, index, padded.cases))
            })
        };
        allowed(Group::Tiny)
            .or_else(|| padded(Group::Tiny))
            .or_else(|| allowed(Group::Subtask))
            .or_else(|| allowed(Group::Fallback))
            .or_else(|| allowed(Group::Appended))
            .or_else(|| padded(Group::Appended))
    };
    let (form, mut found) = (Form::of_judge(limits.puzzle()), BTreeMap::new());
    for (solver, result) in parallel::map(threads, solvers, search).into_iter().enumerate() {
        let Some((group, index, cases)) = result else { continue };
        let (name, is_appended) = (candidates(group)[index].name.clone(), group == Group::Appended);
        found.entry((group, index, form.text(&cases))).or_insert(Example {
            name,
            solver,
            is_appended,
            cases,
        });
    }
    found.into_values().collect()
}

/// Returns the small tests that the puzzle's suite has by design, and then random cases that keep to the upper limits.
fn tiny_candidates(limits: &Limits, threads: usize) -> Vec<CandidateTest> {
    let puzzle = limits.puzzle();
    let designed = puzzle
        .judging()
        .suite()
        .iter()
        .filter(|test| !test.is_appended && (test.is_written() || test.is_built()));
    let designed = designed.map(|test| NamedTest::of(test, puzzle, SEED));
    let designed =
        designed.filter(|test| test.cases.iter().all(|case| case.size().cells() <= MAX_READABLE_LEN));

    let has_condition = |field| limits.subtask.conditions().iter().any(|it| it.field == field);
    let capped = limits
        .ranges()
        .filter(|&(field, _, has_top)| has_top && !limits.subtask.is_result(field) && has_condition(field));
    let caps = Vec::from_iter(capped.map(|(field, values, _)| Condition::at_most(field, *values.end())));
    let wider = Subtask::new(puzzle, &caps).expect("it holds the subtask");
    let least = *puzzle.rules().judge_sides().start();
    let kinds =
        TINY_SIDES.iter().flat_map(|&side| limits.profiles().map(move |profile| (profile, least..=side)));
    let random = parallel::map(threads, &Vec::from_iter(kinds), |(profile, sides): &(_, Sides)| {
        candidates(limits, draw(&wider, profile, SEED, Some(sides), TINY_CASES))
    });
    let designed = designed.map(|test| CandidateTest::new(limits, Some(test.name), test.cases));
    designed.chain(random.into_iter().flatten()).collect()
}

fn appended_candidates(limits: &Limits) -> Vec<CandidateTest> {
    let puzzle = limits.puzzle();
    let appended = puzzle.judging().suite().iter().filter(|test| test.is_appended);
    appended
        .map(|test| CandidateTest::new(limits, Some(test.name.into()), test.cases(puzzle, SEED)))
        .collect()
}

fn subtask_candidates(limits: &Limits, threads: usize) -> Vec<CandidateTest> {
    let profiles = Vec::from_iter(
        limits.profiles().filter(|profile| profile.sides.start().pow(2) <= SUBTASK_CASES.cells),
    );
    let random = parallel::map(threads, &profiles, |profile| {
        candidates(limits, draw(&limits.subtask, profile, SEED, None, SUBTASK_CASES))
    });
    random.into_iter().flatten().collect()
}

fn fallback_candidates(limits: &Limits) -> Vec<CandidateTest> {
    let (puzzle, conditions) = (limits.puzzle(), limits.subtask.conditions().iter());
    // A search for the answers of thousands of cases would take long. The cases that miss them are just not allowed.
    let settable = Vec::from_iter(conditions.filter(|it| !limits.subtask.is_result(it.field)).cloned());
    let wider = Subtask::new(puzzle, &settable).expect("it holds the subtask");
    let sides = *puzzle.rules().judge_sides().start()..=FALLBACK_SIDE;
    let rare = draw(&wider, &puzzle.rules().profiles()[0], SEED + 1, Some(&sides), FALLBACK_CASES);
    let built = limits.built_tests(SEED).map(|test| CandidateTest::new(limits, None, test.cases));
    built.chain(candidates(limits, rare)).collect()
}

fn candidates(limits: &Limits, cases: Cases) -> Vec<CandidateTest> {
    let has_pairs = Form::of_judge(limits.puzzle()) == Form::Dump;
    let pairs = cases.windows(2).step_by(PAIR_EVERY).filter(|_| has_pairs);
    cases.chunks(1).chain(pairs).map(|run| CandidateTest::new(limits, None, run.to_vec())).collect()
}
