//! Text as people save and type it: blanks, lines, `$` lines, titles, grids, and faults with a position.

pub(crate) mod blank;
pub(crate) mod dollar;
mod fault;
mod grid;
mod grid_reader;
mod lines;
mod wording;

pub(crate) use fault::{Fault, Place};
pub(crate) use grid::{Cell, Grid};
pub(crate) use grid_reader::GridForm;
pub(crate) use lines::{Line, count_lines, lines};
pub(crate) use wording::{counted, describe, printable};

/// The longest side of a grid or a board.
pub(crate) const MAX_SIDE: usize = 65_536;

/// The most text that one case may take.
pub(crate) const MAX_CASE_BYTES: usize = 256 << 20;

/// Room for the blanks before a `$` that closes a case of the largest size.
pub(crate) const CASE_AND_MARGIN: usize = MAX_CASE_BYTES + (64 << 10);

/// A case, and whether a title above it was skipped.
#[derive(Debug)]
pub(crate) struct Parsed<T> {
    pub(crate) case: T,
    pub(crate) titled: bool,
}
