//! The public interface for solving one case.

use std::fmt;

use super::{
    BadCase, Field,
    evaluate::{SolvedCase, within_limit},
};
use crate::{
    input::{CaseLimit, RawCase},
    puzzles::{FastResult, Solver},
    text::Fault,
};

/// What there is to know of one case. The command's `--fields` gives the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fields {
    /// The case's answer.
    pub answer: u64,
    /// The number of rows of the grid or the board.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// The length of the case as it stands, with its `$` line if it has one.
    pub bytes: usize,
    /// XXH3 of the case in the judge's form. Spelling does not change it, and neither will a later release.
    pub hash: u128,
    counts: Vec<(&'static str, u64)>,
}

impl Fields {
    /// One of the puzzle's own counts: `robots`, `fastbots` or `junk`; `candidates`; `knights`, `commands` or
    /// `survivors`. `None` for any other name.
    pub fn count(&self, name: &str) -> Option<u64> {
        self.counts.iter().find(|(own, _)| *own == name).map(|&(_, count)| count)
    }
}

impl Solver {
    /// Solves one case, which may end with a `$` line.
    ///
    /// # Errors
    ///
    /// If the text is not exactly one valid case of the puzzle.
    pub fn solve(&mut self, case: impl AsRef<[u8]>) -> Result<u64, BadCase> {
        Ok(self.evaluate(case.as_ref())?.1.answer)
    }

    /// Solves one case, and describes it.
    ///
    /// # Errors
    ///
    /// As for [`Self::solve`].
    pub fn fields(&mut self, case: impl AsRef<[u8]>) -> Result<Fields, BadCase> {
        let ((raw, case), size) = (self.evaluate(case.as_ref())?, self.size());
        let counts = self
            .puzzle
            .rules()
            .counts()
            .iter()
            .enumerate()
            .map(|(index, &name)| (name, self.count(index)))
            .collect();
        let hash = case.field(Field::Hash, raw, self, &mut Vec::new());
        Ok(Fields { answer: case.answer, rows: size.rows, cols: size.cols, bytes: raw.len(), hash, counts })
    }

    fn evaluate<'a>(&mut self, text: &'a [u8]) -> Result<(RawCase<'a>, SolvedCase), BadCase> {
        let raw = RawCase::first_of(text, CaseLimit::default(), 0);
        let evaluated = within_limit(raw, CaseLimit::default(), || match self.solve_fast(raw.text) {
            Some(FastResult { answer, lines, skipped }) if lines.end == raw.text.len() => {
                Ok(SolvedCase { answer, lines: Some(lines), skipped })
            }
            _ => self.solve_tolerantly(raw.text).map(|parsed| SolvedCase {
                answer: parsed.case,
                lines: None,
                skipped: parsed.skipped,
            }),
        });
        let alone = |case| match self.puzzle.rules().is_blank(&text[raw.len()..]) {
            true => Ok((raw, case)),
            false => Err(Fault::new(raw.len(), "found a second case, expected only one")),
        };
        evaluated.and_then(alone).map_err(|fault| BadCase::new(fault, text, 0, Some(0)))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solver").field("puzzle", &self.puzzle).finish_non_exhaustive()
    }
}
