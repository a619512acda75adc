//! What a puzzle provides for making cases to order: its sizes, and its small changes.
//!
//! As with the profiles, a seed's bytes are a promise, and a golden test pins them.

use super::{Bounds, Case, Dice, Field, PerField, Profile, Size, Span};
use crate::text::{Cell, Grid};

/// Every case that it gets is of its own puzzle.
pub(crate) trait Building: Sync {
    /// Whether a case has as many rows as columns.
    fn is_square(&self) -> bool {
        false
    }

    /// What the judge allows of the count that has this place in [`Rules::counts`](super::Rules::counts).
    fn judge_count(&self, _index: usize) -> Option<Span> {
        None
    }

    /// Whether the count is known only once the case is solved. [`Self::draft`] sets the others.
    fn is_result(&self, index: usize) -> bool;

    /// Takes away values that no case inside the bounds can have. It need not find them all.
    fn tightened(&self, bounds: Bounds) -> Bounds;

    /// About what it costs to change, write and solve one byte of a case, where a byte of a grid costs 1.
    fn byte_cost(&self) -> usize {
        1
    }

    /// A case of the profile, as large as the bounds allow, with the counts inside them that are not results.
    fn draft(&self, dice: &mut Dice, profile: &Profile, bounds: &Bounds) -> Box<dyn Case>;

    /// The case with a few changes that may bring it nearer. Its size stays, and no count that
    /// [`Self::draft`] sets leaves the bounds.
    fn changed(&self, dice: &mut Dice, case: &dyn Case, change: &Change) -> Box<dyn Case>;
}

/// What the search wants of the next change.
pub(crate) struct Change<'a> {
    pub(crate) field: Field,
    pub(crate) is_up: bool,
    /// By about how much; at least 1.
    pub(crate) amount: usize,
    pub(crate) bounds: &'a Bounds,
    /// What the case has now, in the fields that are bounded.
    pub(crate) values: &'a PerField<usize>,
}

/// A profile takes one range for both sides. So this makes a case with the longer side for both, for [`window`]
/// to cut. A profile of strips may give none that is large enough.
pub(super) fn oversized(dice: &mut Dice, profile: &Profile, bounds: &Bounds) -> Option<Box<dyn Case>> {
    let side = bounds.rows.most.max(bounds.cols.most);
    (0..16)
        .map(|_| (profile.make)(dice, &(side..=side)))
        .find(|case| case.size().rows >= bounds.rows.least && case.size().cols >= bounds.cols.least)
}

/// A part of the grid that holds this cell, and is as large as `size` allows.
pub(super) fn window(dice: &mut Dice, grid: Grid, size: Size, holding: Cell) -> Grid {
    let (rows, cols) = (size.rows.min(grid.rows), size.cols.min(grid.cols));
    if (rows, cols) == (grid.rows, grid.cols) {
        return grid;
    }
    let mut start =
        |at: usize, len, whole: usize| dice.among(&((at + 1).saturating_sub(len)..=at.min(whole - len)));
    let (top, left) = (start(holding.row, rows, grid.rows), start(holding.col, cols, grid.cols));
    let kept = grid.cells.chunks(grid.cols).skip(top).take(rows).map(|row| &row[left..left + cols]);
    Grid { rows, cols, cells: Vec::from_iter(kept).concat() }
}

/// The place of a random cell that holds the symbol: the first after a random place.
pub(super) fn any_of(dice: &mut Dice, cells: &[u8], symbol: u8) -> Option<usize> {
    let from = dice.below(cells.len());
    let (before, after) = cells.split_at(from);
    if after[0] == symbol {
        return Some(from);
    }
    memchr::memchr(symbol, after).map(|at| from + at).or_else(|| memchr::memchr(symbol, before))
}
