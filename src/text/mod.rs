//! Text as people save and type it: blanks, lines, `$` lines, titles, grids, and faults with a position.

pub mod blank;
pub(crate) mod dollar;
mod fault;
pub(crate) mod grid;
mod grid_reader;
mod lines;
mod title;
pub(crate) mod wording;

pub(crate) use fault::{Fault, Position};
pub(crate) use grid::{Cell, Grid};
pub(crate) use grid_reader::GridForm;
pub(crate) use lines::{Bom, Line, count_lines, lines};
pub(crate) use title::{Preamble, Symbols};
#[cfg(feature = "cli")]
pub(crate) use wording::shown;
pub(crate) use wording::{counted, describe, printable};

/// The longest side of a grid or a board.
pub(crate) const MAX_SIDE: usize = 65_536;

/// The most text that one case may take.
pub(crate) const MAX_CASE_BYTES: usize = 256 << 20;

/// A case, and what was skipped round it.
#[derive(Debug)]
pub struct Parsed<T> {
    pub case: T,
    pub(crate) skipped: Skipped,
}

impl<T> Parsed<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { case: change(self.case), skipped: self.skipped }
    }
}

/// The skipped words that get a note, as they might have been meant as a part of the case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Skipped {
    pub(crate) title: bool,
    pub(crate) note: bool,
}

impl std::ops::BitOrAssign for Skipped {
    fn bitor_assign(&mut self, other: Self) {
        self.title |= other.title;
        self.note |= other.note;
    }
}
