//! Smaller yards.

use crate::puzzles::{
    fenceposts::{DASH, PIPE, RUBBLE, Yard},
    judging::shrink::{ShrinkPass, clearing, cut, pass, row_and_col, rows_or_cols},
};

pub(super) fn passes(Yard(grid): &Yard) -> Vec<ShrinkPass<'_>> {
    let without = |(rows, cols)| cut(grid, &rows, &cols).map(Yard);
    vec![
        pass(rows_or_cols(grid), without),
        clearing(grid, &[PIPE, DASH], RUBBLE, |grid| Some(Yard(grid))),
        pass(row_and_col(grid), without),
    ]
}
