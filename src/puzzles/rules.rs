//! What a puzzle provides for solving.

use std::{any::Any, fmt};

use fearless_simd::Level;

use super::{JudgeLimit, Profile, Sides};
use crate::{
    bits::tiny::TinyGrids,
    text::{Fault, Grid, Line, Parsed, Preamble, lines},
};

pub trait Rules: Sync {
    /// How surely the line belongs to this puzzle, where 0 means not at all. The surest puzzle gets the line's vote.
    fn vote_weight(&self, line: Line) -> u8;

    /// The bytes of which a line must have one to vote for this puzzle.
    fn signature_bytes(&self) -> &'static [u8];

    /// Reads exactly one case, however it is typed.
    fn parse(&self, text: &[u8]) -> Result<Parsed<Box<dyn Case>>, Fault>;

    /// Describes a line that is not blank, if the parser steps over it above a case.
    fn preamble(&self, line: Line) -> Option<Preamble>;

    /// Whether the text holds nothing that the parser would read.
    fn is_blank(&self, text: &[u8]) -> bool {
        lines(text).all(|line| line.is_ok_and(|line| line.text.is_empty()))
    }

    /// Whether a case says how long it is. If not, only its `$` line shows that it has not been cut off.
    fn states_case_len(&self) -> bool {
        false
    }

    /// The length of the first case in an input without any `$`.
    fn first_case_len(&self, text: &[u8]) -> usize {
        text.len()
    }

    /// Where the next case starts in what follows a whole case, in an input without any `$`.
    fn next_case(&self, _below: &[u8]) -> Option<usize> {
        None
    }

    /// Whether a bad case without any `$` seems to be several, back to back.
    fn holds_several_cases(&self, _text: &[u8]) -> bool {
        false
    }

    fn fast_solver(&self, level: Level) -> Box<dyn FastSolver>;

    /// The names of what this puzzle counts in a case.
    fn counts(&self) -> &'static [&'static str];

    /// Whether the judge's form is a dump, and not one case without `$`.
    fn judge_reads_dumps(&self) -> bool {
        false
    }

    /// The sides that the judge allows.
    fn judge_sides(&self) -> Sides {
        1..=1000
    }

    /// The judge's other limits.
    fn judge_limits(&self) -> &'static [JudgeLimit] {
        &[]
    }

    /// The kinds of random case. The first is the default.
    fn profiles(&self) -> &'static [Profile];
}

/// The vector path: it checks, packs and solves in one pass, and keeps its buffers from case to case.
///
/// The methods from [`Self::size`] to [`Self::has_numbers_within_limits`] describe the case that it has just taken, and work
/// only when they are called. After a `None` they mean nothing.
pub trait FastSolver: Send {
    /// Solves the case that starts the text, and gives its answer and its length, which is at a line's end.
    ///
    /// It takes every valid case in the judge's form, also with spaces, tabs or a CR before any LF. A duel ends where
    /// its header says. A grid ends with the text, or before a line that starts with `$`, a blank, a CR or an LF.
    /// The caller checks all that follows the case. All else gives `None`.
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)>;

    fn size(&self) -> Size;

    /// The count with this index in [`Rules::counts`].
    fn count(&self, index: usize) -> u64;

    /// Whether the case's text, as far as `solve` took it, is exactly the judge's form. The default is for grids.
    fn is_tidy(&self, case: &[u8]) -> bool {
        let Size { rows, cols } = self.size();
        case.len() == rows * (cols + 1)
    }

    /// Whether the case keeps to the judge's limits, apart from those on its sides.
    fn has_numbers_within_limits(&self) -> bool {
        true
    }

    /// Solves the tiny grids among the text's first cases, many at once. Their tallies are the answer, and then the
    /// counts. A puzzle that has no such way leaves `grids` as they are.
    fn solve_tiny(&self, _text: &[u8], _grids: &mut TinyGrids) {}
}

/// A valid case.
pub trait Case: Any + fmt::Debug + Send + Sync {
    /// The reference solver's answer.
    fn answer(&self) -> u64;

    /// Appends the case in the judge's form, without a `$`.
    fn write(&self, text: &mut Vec<u8>);

    fn size(&self) -> Size;

    /// The count with this index in `Rules::counts`.
    fn count(&self, index: usize) -> u64;

    /// Finds the first of the judge's limits that the case breaks, apart from those on its sides. Returns the line,
    /// from 0, and the cause.
    fn past_judge_limit(&self) -> Option<(usize, String)> {
        None
    }

    fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(&mut text);
        text
    }
}

impl dyn Case {
    /// The case as its own puzzle's type.
    pub(super) fn downcast_ref<T: Case>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("a puzzle gets only its own cases")
    }

    pub(super) fn downcast<T: Case>(self: Box<Self>) -> T {
        *(self as Box<dyn Any>).downcast().expect("a puzzle gets only its own cases")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub(crate) fn of(grid: &Grid) -> Self {
        Self { rows: grid.rows, cols: grid.cols }
    }

    pub fn cells(self) -> usize {
        self.rows * self.cols
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
