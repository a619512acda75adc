//! A search for posts with one bug.

use self::Bug::*;
use crate::{
    puzzles::fenceposts::{DASH, PIPE},
    text::Grid,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    Empty { upright_too: bool },
    OnlyCrossings,
    EndUsedUp,
    EveryCandidate,
    OneKept { order: CandidateOrder, rejected_block: bool },
    Wraps { upright_too: bool },
    OnlyShortest,
    SamePattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CandidateOrder {
    /// The horizontals come row by row, and then the verticals column by column.
    Lines,
    /// The candidates come in the reading order of their first cells.
    Reading,
}

/// A candidate that may go on from the end of one line into the next. Cells are indexed in reading order.
struct WrongCandidate {
    upright: bool,
    start: usize,
    len: usize,
}

impl WrongCandidate {
    fn cells(&self, grid: &Grid) -> impl Iterator<Item = usize> {
        let (stride, all) = (if self.upright { grid.cols } else { 1 }, grid.cells.len());
        let next =
            move |&at: &usize| Some(if at + stride < all { at + stride } else { at + stride + 1 - all });
        std::iter::successors(Some(self.start), next).take(self.len)
    }
}

pub(super) fn posts(grid: &Grid, bug: Bug) -> usize {
    let mut found = Vec::new();
    scan(grid, false, bug, &mut found);
    scan(grid, true, bug, &mut found);
    // This counts the horizontal and the vertical candidates that cover each cell.
    let mut cover = vec![[0u8; 2]; grid.cells.len()];
    let mark = |cover: &mut [[u8; 2]], post: &WrongCandidate| {
        post.cells(grid).for_each(|at| cover[at][usize::from(post.upright)] += 1);
    };
    if let OneKept { order, rejected_block } = bug {
        if order == CandidateOrder::Reading {
            found.sort_by_key(|post| post.start);
        }
        found.retain(|post| {
            let is_kept = post.cells(grid).all(|at| cover[at] == [0, 0]);
            if is_kept || rejected_block {
                mark(&mut cover, post);
            }
            is_kept
        });
        return found.len();
    }
    found.iter().for_each(|post| mark(&mut cover, post));
    let is_shared = |at: usize| match (bug, cover[at]) {
        (EveryCandidate, _) => false,
        (OnlyCrossings, [level, upright]) => level > 0 && upright > 0,
        (_, [level, upright]) => level + upright > 1,
    };
    found.iter().filter(|post| !post.cells(grid).any(is_shared)).count()
}

/// Adds the candidates of one direction, line by line.
fn scan(grid: &Grid, upright: bool, bug: Bug, found: &mut Vec<WrongCandidate>) {
    let &Grid { rows, cols, ref cells } = grid;
    let (lines, line_len, line_stride, stride) =
        if upright { (cols, rows, 1, cols) } else { (rows, cols, cols, 1) };
    let wraps = matches!(bug, Wraps { upright_too } if upright_too || !upright);
    let (end, middle) = if upright && bug != SamePattern { (DASH, PIPE) } else { (PIPE, DASH) };
    let lens = match bug {
        Empty { upright_too } if upright_too || !upright => 2..=usize::MAX,
        OnlyShortest => 3..=3,
        _ => 3..=usize::MAX,
    };

    // `start` is the last end that has only middles after it, and `len` counts from there. It is 0 if there is no such
    // end.
    let (mut start, mut len) = (0, 0);
    for line in 0..lines {
        for at in (0..line_len).map(|place| line * line_stride + place * stride) {
            let (is_end, is_middle) = (cells[at] == end, cells[at] == middle);
            let is_found = is_end & lens.contains(&(len + 1));
            if is_found {
                found.push(WrongCandidate { upright, start, len: len + 1 });
            }
            let opens = is_end & !(is_found && bug == EndUsedUp);
            start = if opens { at } else { start };
            len = if is_middle & (len > 0) { len + 1 } else { usize::from(opens) };
        }
        if !wraps {
            len = 0;
        }
    }
}
