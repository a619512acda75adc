//! Fenceposts as people get it wrong.

mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::search::{
    Bug::{self, *},
    CandidateOrder,
};
use crate::puzzles::{
    Case,
    fenceposts::Yard,
    judging::{Mistake, Reply},
};

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "empty-post",
        sentence: "`||` counts as a candidate. A candidate has at least one piece between its ends.",
        ranking_variants: &[
            |run| count(run, Empty { upright_too: true }),
            |run| count(run, Empty { upright_too: false }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "only-crossings",
        sentence: "Only a horizontal against a vertical is checked for overlap. Two in one line share a cell too, \
                   as in `|-|-|`.",
        ranking_variants: &[|run| count(run, OnlyCrossings)],
        other_variants: &[],
    },
    Mistake {
        name: "end-used-up",
        sentence: "The scan uses up an end that the next candidate shares. `|-|-|` holds two candidates, not one.",
        ranking_variants: &[|run| count(run, EndUsedUp)],
        other_variants: &[],
    },
    Mistake {
        name: "every-candidate",
        sentence: "Every candidate counts. Only one that shares no cell with another is a real post.",
        ranking_variants: &[|run| count(run, EveryCandidate)],
        other_variants: &[],
    },
    Mistake {
        name: "one-kept",
        sentence: "One of two overlapping candidates is kept. Both are rejected.",
        ranking_variants: &[
            |run| count(run, OneKept { order: CandidateOrder::Lines, rejected_block: false }),
            |run| count(run, OneKept { order: CandidateOrder::Lines, rejected_block: true }),
            |run| count(run, OneKept { order: CandidateOrder::Reading, rejected_block: false }),
            |run| count(run, OneKept { order: CandidateOrder::Reading, rejected_block: true }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "wraps-round",
        sentence: "A run wraps round the end of a row into the next. A candidate lies within one row or one column.",
        ranking_variants: &[
            |run| count(run, Wraps { upright_too: false }),
            |run| count(run, Wraps { upright_too: true }),
        ],
        other_variants: &[],
    },
    Mistake {
        name: "only-shortest",
        sentence: "Only the shortest posts, of three cells, are found. A post may be any length.",
        ranking_variants: &[|run| count(run, OnlyShortest)],
        other_variants: &[],
    },
    Mistake {
        name: "vertical-pattern",
        sentence: "Verticals are looked for with the horizontal pattern. Down a column a post is `-`, pipes, `-`.",
        ranking_variants: &[|run| count(run, SamePattern)],
        other_variants: &[],
    },
];

fn count(run: &[Arc<dyn Case>], bug: Bug) -> Reply {
    Ok(run.iter().map(|case| search::posts(&case.known_as::<Yard>().0, bug) as u64).collect())
}
