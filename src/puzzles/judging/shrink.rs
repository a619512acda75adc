//! What the puzzles share to make a case smaller.

use std::{ops::Range, sync::Arc};

use crate::{
    puzzles::Case,
    text::{Cell, Grid},
};

/// Makes one smaller case, or `None` if that would be invalid. It is lazy, because most steps are never tried.
pub(crate) type ShrinkStep<'a> = Box<dyn Fn() -> Option<Arc<dyn Case>> + Send + Sync + 'a>;

/// The shrinking steps of one kind, with the largest cuts first.
pub(crate) type ShrinkPass<'a> = Box<dyn Iterator<Item = ShrinkStep<'a>> + 'a>;

/// Only a grid of at most this many cells gets a step for each pair of a row and a column.
const MAX_CELLS_FOR_PAIRS: usize = 400;

/// Returns a pass with one step for each choice.
pub(in crate::puzzles) fn pass<'a, T: Clone + Send + Sync + 'a, C: Case>(
    choices: impl IntoIterator<Item = T> + 'a,
    make: impl Fn(T) -> Option<C> + Clone + Send + Sync + 'a,
) -> ShrinkPass<'a> {
    Box::new(choices.into_iter().map(move |choice| {
        let make = make.clone();
        Box::new(move || Some(Arc::new(make(choice.clone())?) as Arc<dyn Case>)) as ShrinkStep
    }))
}

/// Returns the halves of `0..len`, then its quarters, and so on down to single items. Ranges of one size come from the
/// end backwards.
pub fn spans(len: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let sizes =
        std::iter::successors(Some(len.div_ceil(2).max(1)), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..len).step_by(size).rev().map(move |start| start..len.min(start + size)))
}

/// Returns the grid without these rows and columns, if anything is left.
pub(in crate::puzzles) fn cut(grid: &Grid, rows: &Range<usize>, cols: &Range<usize>) -> Option<Grid> {
    let old = |new: usize, gone: &Range<usize>| if new < gone.start { new } else { new + gone.len() };
    let smaller = Grid::from_fn(grid.rows - rows.len(), grid.cols - cols.len(), |cell| {
        grid[Cell::new(old(cell.row, rows), old(cell.col, cols))]
    });
    (!smaller.cells.is_empty()).then_some(smaller)
}

/// Returns cuts of only rows or only columns, with the largest first.
pub(in crate::puzzles) fn rows_or_cols(grid: &Grid) -> Vec<(Range<usize>, Range<usize>)> {
    let (rows, cols) = (spans(grid.rows).map(|rows| (rows, 0..0)), spans(grid.cols).map(|cols| (0..0, cols)));
    let mut cuts: Vec<_> = rows.chain(cols).collect();
    cuts.sort_by_key(|(rows, cols)| std::cmp::Reverse(rows.len() * grid.cols + cols.len() * grid.rows));
    cuts
}

/// Returns a cut of each row together with each column, if the grid is small. Such a cut keeps a diagonal whole.
pub(in crate::puzzles) fn row_and_col(
    grid: &Grid,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<> {
    let places = (grid.cells.len() <= MAX_CELLS_FOR_PAIRS).then(|| grid.places()).into_iter().flatten();
    places.map(|Cell { row, col }| (row..row + 1, col..col + 1))
}

/// Returns steps that turn some of the cells that hold one of `symbols` into `ground`.
pub(in crate::puzzles) fn clearing<'a, C: Case>(
    grid: &'a Grid,
    symbols: &[u8],
    ground: u8,
    make: impl Fn(Grid) -> Option<C> + Clone + Send + Sync + 'a,
) -> ShrinkPass<'a> {
    let places: Arc<[usize]> =
        (0..grid.cells.len()).filter(|&at| symbols.contains(&grid.cells[at])).collect();
    pass(spans(places.len()), move |span| {
        let mut cleared = grid.clone();
        for &at in &places[span] {
            cleared.cells[at] = ground;
        }
        make(cleared)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_go_from_halves_to_single_items() {
        assert_eq!(Vec::from_iter(spans(5)), [3..5, 0..3, 4..5, 2..4, 0..2, 4..5, 3..4, 2..3, 1..2, 0..1]);
        assert_eq!((spans(1).count(), spans(0).count()), (1, 0));
    }
}
