//! What a puzzle's vector path provides.

use super::Size;
use crate::bits::tiny::TinyGrids;

/// The vector path: it checks, packs and solves in one pass, and keeps its buffers from case to case.
///
/// The methods from [`Self::size`] to [`Self::has_numbers_within_limits`] describe the case that it has just taken, and work
/// only when they are called. After a `None` they mean nothing.
pub(crate) trait FastSolver: Send {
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
