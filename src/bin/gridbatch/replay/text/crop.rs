//! Chooses the part of a large board, and the steps of a long game, that a terminal gets.

use std::{cmp::Reverse, ops::Range};

use gridbatch::internal::{Cell, Grid, Step};

/// A board up to this side is shown whole.
const MAX_UNCROPPED_SIDE: usize = 40;
/// A larger board is cropped to this side.
const VIEWPORT_SIDE: usize = 24;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Viewport {
    pub(super) rows: Range<usize>,
    pub(super) cols: Range<usize>,
}

impl Viewport {
    pub(super) fn whole(ground: &Grid) -> Self {
        Self { rows: 0..ground.rows, cols: 0..ground.cols }
    }

    pub(super) fn centered_on(centre: Cell, ground: &Grid) -> Self {
        let span = |at: usize, len: usize| {
            let side = if len <= MAX_UNCROPPED_SIDE { len } else { VIEWPORT_SIDE };
            let start = at.saturating_sub(side / 2).min(len - side);
            start..start + side
        };
        Self { rows: span(centre.row, ground.rows), cols: span(centre.col, ground.cols) }
    }

    /// The viewport moves only when it must, so that frames can be compared.
    pub(super) fn following(self, action: Cell, ground: &Grid) -> Self {
        if self.contains(action) { self } else { Self::centered_on(action, ground) }
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.rows.contains(&cell.row) && self.cols.contains(&cell.col)
    }
}

/// Picks the first and the last step, then those that change the score, then those with the most events.
pub(super) fn key_steps(steps: &[Step], limit: usize) -> Vec<u32> {
    let weight = |index: usize| {
        let is_an_end = index == 0 || index == steps.len() - 1;
        (is_an_end, is_an_end || steps[index].score != steps[index - 1].score, steps[index].events.len())
    };
    let mut chosen: Vec<_> = (0..steps.len() as u32).collect();
    chosen.sort_by_key(|&index| Reverse(weight(index as usize)));
    chosen.truncate(limit);
    chosen.sort_unstable();
    chosen
}
