//! The wrong searches, written for plainness alone. Stored suites depend on these replies, so they never change.

use proptest::prelude::*;

use super::search::{
    self,
    Bug::{self, *},
    CandidateOrder,
};
use crate::{
    puzzles::{
        Dice,
        fenceposts::{DASH, PIPE, RUBBLE},
        tests::seeded,
    },
    text::Grid,
};

fn bugs() -> Vec<Bug> {
    let pairs = [false, true].into_iter().flat_map(|flag| {
        [
            Empty { upright_too: flag },
            OneKept { order: CandidateOrder::Lines, rejected_block: flag },
            OneKept { order: CandidateOrder::Reading, rejected_block: flag },
            Wraps { upright_too: flag },
        ]
    });
    pairs.chain([OnlyCrossings, EndUsedUp, EveryCandidate, OnlyShortest, SamePattern]).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn each_wrong_search_replies_as_its_plain_twin(seed: u64, pipes in 20..128u8, dashes in 20..128u8) {
        let mut dice = Dice::new(seed, 0);
        let size = dice.size(&(1..=9));
        let grid = dice.scatter(size, RUBBLE, [(PIPE, pipes), (DASH, dashes)]);
        for bug in bugs() {
            prop_assert_eq!(search::posts(&grid, bug), posts(&grid, bug), "{:?} on {:?}", bug, grid);
        }
    }
}

struct WrongCandidate {
    upright: bool,
    /// Indices into the grid.
    cells: Vec<usize>,
}

fn posts(grid: &Grid, bug: Bug) -> usize {
    let mut found = scan(grid, false, bug);
    found.extend(scan(grid, true, bug));
    // How many horizontal and vertical candidates cover each cell.
    let mut cover = vec![[0u8; 2]; grid.cells.len()];
    let mark = |cover: &mut [[u8; 2]], post: &WrongCandidate| {
        post.cells.iter().for_each(|&at| cover[at][usize::from(post.upright)] += 1);
    };
    if let OneKept { order, rejected_block } = bug {
        found.sort_by_key(|post| (order == CandidateOrder::Reading).then_some(post.cells[0]));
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
    let is_shared = |&at: &usize| match (bug, cover[at]) {
        (EveryCandidate, _) => false,
        (OnlyCrossings, [level, upright]) => level > 0 && upright > 0,
        (_, [level, upright]) => level + upright > 1,
    };
    found.iter().filter(|post| !post.cells.iter().any(is_shared)).count()
}

fn scan(grid: &Grid, upright: bool, bug: Bug) -> Vec<WrongCandidate> {
    let &Grid { rows, cols, ref cells } = grid;
    let (order, line_len): (Vec<_>, _) = match upright {
        true => ((0..cols).flat_map(|col| (0..rows).map(move |row| row * cols + col)).collect(), rows),
        false => ((0..cells.len()).collect(), cols),
    };
    let wraps = matches!(bug, Wraps { upright_too } if upright_too || !upright);
    let (end, middle) = if upright && bug != SamePattern { (DASH, PIPE) } else { (PIPE, DASH) };
    let middles = match bug {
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
                used_up = (bug == EndUsedUp).then_some(last);
            }
        }
    }
    found
}
