//! What a puzzle provides for building cases that meet conditions: bounds, an initial case, and mutations.
//!
//! As with the profiles, a seed's bytes are a promise, and a golden test pins them.

use super::{Bounds, Case, Field, PerField, Profile, Rng, Sides, Size};
use crate::text::Grid;

/// Builds and mutates the cases of one puzzle. Every case that it is given must be of that puzzle.
pub trait CaseBuilder: Sync {
    /// Whether a case has as many rows as columns.
    fn is_square(&self) -> bool {
        false
    }

    /// Whether the count is known only once the case is solved. [`Self::initial_case`] sets the others.
    fn is_result(&self, index: usize) -> bool;

    /// Takes away values that no case inside the bounds can have. It need not find them all.
    fn tightened(&self, bounds: Bounds) -> Bounds;

    /// The rough cost of a search step, relative to one on an equally long case of the quickest puzzle.
    fn step_cost(&self) -> u64 {
        1
    }

    /// Makes a case of the profile that is as large as the bounds allow. Its counts are inside the bounds, except those
    /// that are results.
    fn initial_case(&self, rng: &mut Rng, profile: &Profile, bounds: &Bounds) -> Box<dyn Case>;

    /// Constructs a case that is as large as the bounds allow, with the lowest answer and counts inside them or values
    /// near those. It reaches extremes that mutations do not, but looks like no profile.
    fn constructed(&self, rng: &mut Rng, bounds: &Bounds) -> Option<Box<dyn Case>>;

    /// Returns the case with a few changes that may bring it nearer. Its size stays, and no count that
    /// [`Self::initial_case`] sets leaves the bounds.
    fn mutated(&self, rng: &mut Rng, case: &dyn Case, mutation: &Mutation) -> Box<dyn Case>;
}

/// What the search asks of the next mutation.
pub struct Mutation<'a> {
    pub(crate) field: Field,
    pub(crate) is_up: bool,
    /// About how much the field should change, which is at least 1.
    pub(crate) amount: usize,
    /// Whether gentle mutations have long failed. A coarse one may then be tried, though it leaves less of the profile.
    pub(crate) allows_coarse: bool,
    pub(crate) bounds: &'a Bounds,
    /// The case's current values in the fields that are bounded.
    pub(crate) values: &'a PerField<usize>,
}

/// Crops a grid of any shape from a square one that `make` gives, around the symbol that must be `kept`. This is needed
/// because a profile takes one range for both sides. A profile of strips may give no grid that is large enough.
pub(super) fn cropped_from_square(
    rng: &mut Rng,
    bounds: &Bounds,
    kept: Option<u8>,
    make: impl Fn(&mut Rng, &Sides) -> Grid,
) -> Option<Grid> {
    let size = bounds.largest();
    let side = size.rows.max(size.cols);
    // Of a strip that lies the wrong way, only a stub would be left.
    let fits = |&Grid { rows, cols, .. }: &Grid| {
        let is_long = rows.min(size.rows).max(cols.min(size.cols)) >= side.min(4);
        is_long && rows >= bounds.rows.low && cols >= bounds.cols.low
    };
    let grid = (0..16).map(|_| make(rng, &(side..=side))).find(fits)?;
    Some(crop(rng, grid, size, kept))
}

/// Works like [`cropped_from_square`] for a profile that draws each cell by itself, where a square of the same area
/// will do.
pub(super) fn reshaped_from_square(
    rng: &mut Rng,
    size: Size,
    kept: Option<u8>,
    make: impl Fn(&mut Rng, &Sides) -> Grid,
) -> Grid {
    let side = (size.cells() - 1).isqrt() + 1;
    let line = Grid { rows: 1, cols: side * side, cells: make(rng, &(side..=side)).cells };
    Grid { rows: size.rows, cols: size.cols, ..crop(rng, line, Size { rows: 1, cols: size.cells() }, kept) }
}

fn crop(rng: &mut Rng, grid: Grid, size: Size, kept: Option<u8>) -> Grid {
    let (rows, cols) = (size.rows.min(grid.rows), size.cols.min(grid.cols));
    if (rows, cols) == (grid.rows, grid.cols) {
        return grid;
    }
    let holding = kept.and_then(|symbol| grid.find(symbol)).unwrap_or_else(|| rng.cell(&grid));
    let mut start =
        |at: usize, len, whole: usize| rng.among(&((at + 1).saturating_sub(len)..=at.min(whole - len)));
    let (top, left) = (start(holding.row, rows, grid.rows), start(holding.col, cols, grid.cols));
    let parts = grid.cells.chunks(grid.cols).skip(top).take(rows).map(|row| &row[left..left + cols]);
    Grid { rows, cols, cells: Vec::from_iter(parts).concat() }
}

/// The index of a random cell that holds the symbol: the first such cell after a random index.
pub(super) fn random_index_of(rng: &mut Rng, cells: &[u8], symbol: u8) -> Option<usize> {
    let from = rng.below(cells.len());
    let (before, after) = cells.split_at(from);
    if after[0] == symbol {
        return Some(from);
    }
    memchr::memchr(symbol, after).map(|at| from + at).or_else(|| memchr::memchr(symbol, before))
}

/// Picks `count` of the items at random, or all if there are no more, and keeps their order.
pub(super) fn sample<T>(
    rng: &mut Rng,
    items: impl Iterator<Item = T> + Clone,
    count: usize,
) -> impl Iterator<Item = T> {
    let (mut left, mut wanted) = (items.clone().count(), count);
    let picked = items.filter(move |_| {
        let is_picked = rng.below(left) < wanted;
        (left, wanted) = (left - 1, wanted - usize::from(is_picked));
        is_picked
    });
    picked.take(count)
}
