//! Fenceposts as people get it wrong.

mod search;

use std::sync::Arc;

use self::search::{
    Bug::{self, *},
    CandidateOrder,
};
use crate::puzzles::{
    Case,
    fenceposts::Yard,
    judging::{Mistake, SolverOutput},
};

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake::new(
        "empty-post",
        "`||` counts as a candidate. A candidate has at least one piece between its ends.",
        &[|run| count(run, Empty { upright_too: true }), |run| count(run, Empty { upright_too: false })],
    ),
    Mistake::new(
        "only-crossings",
        "Only a horizontal against a vertical is checked for overlap. Two in one line share a cell too, \
         as in `|-|-|`.",
        &[|run| count(run, OnlyCrossings)],
    ),
    Mistake::new(
        "end-used-up",
        "The scan uses up an end that the next candidate shares. `|-|-|` holds two candidates, not one.",
        &[|run| count(run, EndUsedUp)],
    ),
    Mistake::new(
        "every-candidate",
        "Every candidate counts. Only one that shares no cell with another is a real post.",
        &[|run| count(run, EveryCandidate)],
    ),
    Mistake::new(
        "one-kept",
        "One of two overlapping candidates is kept. Both are rejected.",
        &[
            |run| count(run, OneKept { order: CandidateOrder::Lines, rejected_block: false }),
            |run| count(run, OneKept { order: CandidateOrder::Lines, rejected_block: true }),
            |run| count(run, OneKept { order: CandidateOrder::Reading, rejected_block: false }),
            |run| count(run, OneKept { order: CandidateOrder::Reading, rejected_block: true }),
        ],
    ),
    Mistake::new(
        "wraps-round",
        "A run wraps round the end of a row into the next. A candidate lies within one row or one column.",
        &[|run| count(run, Wraps { upright_too: false }), |run| count(run, Wraps { upright_too: true })],
    ),
    Mistake::new(
        "only-shortest",
        "Only the shortest posts, of three cells, are found. A post may be any length.",
        &[|run| count(run, OnlyShortest)],
    ),
    Mistake::new(
        "vertical-pattern",
        "Verticals are looked for with the horizontal pattern. Down a column a post is `-`, pipes, `-`.",
        &[|run| count(run, SamePattern)],
    ),
];

fn count(run: &[Arc<dyn Case>], bug: Bug) -> SolverOutput {
    Ok(run.iter().map(|case| search::posts(&case.downcast_ref::<Yard>().0, bug) as u64).collect())
}
