//! Fenceposts as people get it wrong.

use std::sync::Arc;

use crate::{
    puzzles::{
        Case,
        fenceposts::{DASH, PIPE, Yard},
        judging::{Mistake, Reply},
    },
    text::Grid,
};

use Slip::*;

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "empty-post",
        sentence: "`||` counts as a candidate. A candidate has at least one piece between its ends.",
        first_variants: &[
            |run| count(run, Empty { upright_too: true }),
            |run| count(run, Empty { upright_too: false }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "only-crossings",
        sentence: "Only a horizontal against a vertical is checked for overlap. Two in one line share a cell too, \
                   as in `|-|-|`.",
        first_variants: &[|run| count(run, OnlyCrossings)],
        later_variants: &[],
    },
    Mistake {
        name: "end-used-up",
        sentence: "The scan uses up an end that the next candidate shares. `|-|-|` holds two candidates, not one.",
        first_variants: &[|run| count(run, EndUsedUp)],
        later_variants: &[],
    },
    Mistake {
        name: "every-candidate",
        sentence: "Every candidate counts. Only one that shares no cell with another is a real post.",
        first_variants: &[|run| count(run, EveryCandidate)],
        later_variants: &[],
    },
    Mistake {
        name: "one-kept",
        sentence: "One of two overlapping candidates is kept. Both are rejected.",
        first_variants: &[
            |run| count(run, OneKept { order: ScanOrder::Lines, rejected_block: false }),
            |run| count(run, OneKept { order: ScanOrder::Lines, rejected_block: true }),
            |run| count(run, OneKept { order: ScanOrder::Reading, rejected_block: false }),
            |run| count(run, OneKept { order: ScanOrder::Reading, rejected_block: true }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "wraps-round",
        sentence: "A run wraps round the end of a row into the next. A candidate lies within one row or one column.",
        first_variants: &[
            |run| count(run, Wraps { upright_too: false }),
            |run| count(run, Wraps { upright_too: true }),
        ],
        later_variants: &[],
    },
    Mistake {
        name: "only-shortest",
        sentence: "Only the shortest posts, of three cells, are found. A post may be any length.",
        first_variants: &[|run| count(run, OnlyShortest)],
        later_variants: &[],
    },
    Mistake {
        name: "vertical-pattern",
        sentence: "Verticals are looked for with the horizontal pattern. Down a column a post is `-`, pipes, `-`.",
        first_variants: &[|run| count(run, SamePattern)],
        later_variants: &[],
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    Empty { upright_too: bool },
    OnlyCrossings,
    EndUsedUp,
    EveryCandidate,
    OneKept { order: ScanOrder, rejected_block: bool },
    Wraps { upright_too: bool },
    OnlyShortest,
    SamePattern,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ScanOrder {
    /// Row by row, then column by column.
    Lines,
    /// By their first cells.
    Reading,
}

struct WrongCandidate {
    upright: bool,
    /// Indices into the grid.
    cells: Vec<usize>,
}

fn count(run: &[Arc<dyn Case>], slip: Slip) -> Reply {
    Ok(run.iter().map(|case| posts(&case.known_as::<Yard>().0, slip) as u64).collect())
}

fn posts(grid: &Grid, slip: Slip) -> usize {
    let mut found = scan(grid, false, slip);
    found.extend(scan(grid, true, slip));
    // How many horizontal and vertical candidates cover each cell.
    let mut cover = vec![[0u8; 2]; grid.cells.len()];
    let mark = |cover: &mut [[u8; 2]], post: &WrongCandidate| {
        post.cells.iter().for_each(|&at| cover[at][usize::from(post.upright)] += 1);
    };
    if let OneKept { order, rejected_block } = slip {
        found.sort_by_key(|post| (order == ScanOrder::Reading).then_some(post.cells[0]));
        found.retain(|post| {
            let is_kept = post.cells.iter().all(|&at| cover[at] == [0, 0]);
            if is_kept || rejected_block {
                mark(&mut cover, post);
            }
            is_kept
        });
        return found.len();
    }
    found.iter().for_each(|post| mark(&mut cover, post));
    let is_shared = |&at: &usize| match (slip, cover[at]) {
        (EveryCandidate, _) => false,
        (OnlyCrossings, [level, upright]) => level > 0 && upright > 0,
        (_, [level, upright]) => level + upright > 1,
    };
    found.iter().filter(|post| !post.cells.iter().any(is_shared)).count()
}

fn scan(grid: &Grid, upright: bool, slip: Slip) -> Vec<WrongCandidate> {
    let &Grid { rows, cols, ref cells } = grid;
    let (order, line_len): (Vec<_>, _) = match upright {
        true => ((0..cols).flat_map(|col| (0..rows).map(move |row| row * cols + col)).collect(), rows),
        false => ((0..cells.len()).collect(), cols),
    };
    let wraps = matches!(slip, Wraps { upright_too } if upright_too || !upright);
    let (end, middle) = if upright && slip != SamePattern { (DASH, PIPE) } else { (PIPE, DASH) };
    let middles = match slip {
        Empty { upright_too } if upright_too || !upright => 0..=usize::MAX,
        OnlyShortest => 1..=1,
        _ => 1..=usize::MAX,
    };

    let mut found = Vec::new();
    for line in order.chunks(if wraps { order.len() } else { line_len }) {
        let mut used_up = None;
        for start in (0..line.len()).filter(|&start| cells[line[start]] == end) {
            let last = start + 1 + line[start + 1..].iter().take_while(|&&at| cells[at] == middle).count();
            let is_closed = line.get(last).is_some_and(|&at| cells[at] == end);
            if is_closed && middles.contains(&(last - start - 1)) && used_up != Some(start) {
                found.push(WrongCandidate { upright, cells: line[start..=last].to_vec() });
                used_up = (slip == EndUsedUp).then_some(last);
            }
        }
    }
    found
}
