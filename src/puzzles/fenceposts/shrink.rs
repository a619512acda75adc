//! Smaller fields.

use super::{DASH, Field, PIPE, RUBBLE};
use crate::puzzles::shrink::{Pass, clearing, cut, pass, row_and_col, rows_or_cols};

pub(super) fn passes(Field(grid): &Field) -> Vec<Pass<'_>> {
    let without = |(rows, cols)| cut(grid, &rows, &cols).map(Field);
    vec![
        pass(rows_or_cols(grid), without),
        clearing(grid, &[PIPE, DASH], RUBBLE, |grid| Some(Field(grid))),
        pass(row_and_col(grid), without),
    ]
}
