//! Names known mistakes, but only on evidence: a false name costs more than none.
//!
//! A program often holds several mistakes, so no one wrong solver gives its answers on all inputs. Most names come from
//! stored runs, on which one mistake alone shows. If those leave the failing input unexplained, or name nothing, the
//! outputs so far suggest hypotheses, and each hypothesis is tested on fresh runs.

mod evidence;
mod fresh;
mod stored;
mod tally;
#[cfg(test)]
mod tests;
mod variant_set;

use std::{cmp::Reverse, io};

pub(super) use self::evidence::{Observation, ProgramUnderTest};
use gridbatch::{
    Puzzle,
    internal::{Cases, Mistake, PuzzleExt, Rng},
};

use self::{
    evidence::{Confirmed, Evidence, text_of},
    variant_set::Hypothesis,
};

/// At most this many hypotheses are tested, and at most [`MAX_TESTS_PER_MISTAKE`] of them for one mistake.
const MAX_TESTS: usize = 6;
const MAX_TESTS_PER_MISTAKE: usize = 3;

/// Explaining the failing input is worth this many other runs.
const FAILURE_WEIGHT: usize = 4;

/// The wrong solvers are not asked about an input with more cells.
const MAX_CELLS: usize = 10_000;

pub(super) struct Name {
    pub(super) mistake: &'static Mistake,
    /// The runs that speak for the mistake, shortest first. Beside another mistake, the program may be right on some.
    pub(super) examples: Vec<Cases>,
    /// Whether it alone gives just what the program gave on the failing input.
    pub(super) explains_failure: bool,
}

/// Names the mistakes that the evidence confirms. Those that explain the failure come first.
pub(super) fn name_mistakes(
    puzzle: Puzzle,
    program: &dyn ProgramUnderTest,
    failure: Observation,
) -> io::Result<Vec<Name>> {
    let mut evidence = Evidence::new(puzzle, program);
    let mut confirmed = evidence.name_by_stored_sets()?;
    let is_small = failure.run.iter().map(|case| case.size().cells()).sum::<usize>() <= MAX_CELLS;
    let mut explaining = puzzle.judging().variants();
    explaining.retain(|variant| is_small && failure.is_explained_by(variant.solver));
    let explains = |confirmed: &Confirmed| explaining.iter().any(|variant| variant.makes(confirmed.mistake));

    evidence.forget_long_runs();
    let failure = failure.is_short().then(|| evidence.add(failure));
    let variant_set = evidence.best_variant_set()?;
    // Several mistakes together can look like another on its set.
    confirmed.retain(|confirmed| !evidence.explains_without(&variant_set, confirmed));
    if !confirmed.iter().any(explains) {
        name_by_fresh_runs(&mut evidence, variant_set, failure, &mut confirmed)?;
    }

    let name = |mut confirmed: Confirmed| {
        confirmed.runs.sort_by_cached_key(|run| text_of(run).len());
        Name { mistake: confirmed.mistake, explains_failure: explains(&confirmed), examples: confirmed.runs }
    };
    let mut names = Vec::from_iter(confirmed.into_iter().map(name));
    names.sort_by_key(|name| !name.explains_failure);
    Ok(names)
}

/// Tests the best hypotheses, until one explains the `failure`, which is the index of an observation.
fn name_by_fresh_runs(
    evidence: &mut Evidence,
    mut variant_set: Vec<usize>,
    failure: Option<usize>,
    confirmed: &mut Vec<Confirmed>,
) -> io::Result<()> {
    let (mut tested, mut rng) = (Vec::<Hypothesis>::new(), Rng::new(0, 0));
    while tested.len() < MAX_TESTS {
        let is_open = |mistake: &&Mistake| {
            tested.iter().filter(|hypothesis| hypothesis.mistake.name == mistake.name).count()
                < MAX_TESTS_PER_MISTAKE
                && confirmed.iter().all(|confirmed| confirmed.mistake.name != mistake.name)
        };
        let open = Vec::from_iter(evidence.puzzle.judging().mistakes().iter().filter(is_open));
        let explains =
            |hypothesis: &Hypothesis| failure.is_some_and(|failure| hypothesis.support.contains(&failure));
        let score = |hypothesis: &Hypothesis| {
            let informative =
                hypothesis.support.iter().filter(|&&at| evidence.seen[at].is_informative()).count();
            (informative + FAILURE_WEIGHT * usize::from(explains(hypothesis)))
                .saturating_sub(hypothesis.against)
        };
        // Once a mistake is named, only a hypothesis that explains the failure is worth more runs and the risk.
        let is_worth_a_test = |hypothesis: &Hypothesis| {
            score(hypothesis) > 0
                && (explains(hypothesis)
                    || confirmed.is_empty()
                        && evidence.without_mistake(&variant_set, hypothesis.mistake) != variant_set)
                && tested.iter().all(|old| old.variants != hypothesis.variants)
        };
        let hypotheses = evidence.hypotheses(&variant_set, &open).into_iter().filter(is_worth_a_test);
        let Some(mut hypothesis) = hypotheses.min_by_key(|hypothesis| Reverse(score(hypothesis))) else {
            break;
        };
        hypothesis.support.sort_by_key(|&at| Some(at) != failure);
        if let Some(runs) = evidence.test(&hypothesis, &variant_set, &mut rng)? {
            confirmed.push(Confirmed { mistake: hypothesis.mistake, runs });
            if explains(&hypothesis) {
                break;
            }
        }
        tested.push(hypothesis);
        variant_set = evidence.refine(variant_set);
    }
    Ok(())
}
