//! Joins the tolerant parser to the two engines.

use std::ops::Range;

use super::{Case, FastSolver, Puzzle, Rules, Size};
use crate::{
    bits::{SimdLevel, tiny::TinyGrids},
    text::{Fault, Line, Parsed, Preamble, Skipped, blank},
};

/// More bytes of blank lines and titles than this are left to the tolerant parser, which first finds the case's end.
/// They may never end.
const MAX_PREAMBLE_LEN: usize = 64 << 10;

/// Which of a puzzle's two solvers to use. They give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The solver that uses bitsets and vectors.
    #[default]
    Fast,
    /// The solver that follows the rules word for word. It is far slower.
    Reference,
}

/// Solves cases of one puzzle one after another, and keeps its buffers from each to the next.
///
/// ```
/// use gridbatch::{Puzzle, Solver};
///
/// let mut solver = Solver::new(Puzzle::Killbots);
/// assert_eq!(solver.solve("+.@.#")?, 2);
///
/// let fields = solver.fields("+ @\r\n* .\r\n")?;
/// assert_eq!((fields.rows, fields.count("junk")), (2, Some(1)));
/// # Ok::<(), gridbatch::BadCase>(())
/// ```
pub struct Solver {
    pub(crate) puzzle: Puzzle,
    rules: &'static dyn Rules,
    fast: Option<Box<dyn FastSolver>>,
    /// The last case that was parsed. Only the reference engine keeps it.
    parsed: Option<Box<dyn Case>>,
    tidied: Vec<u8>,
}

/// A case that the vector path has taken.
pub(crate) struct FastResult {
    pub(crate) answer: u64,
    /// Where the case's own lines are in the text.
    pub(crate) lines: Range<usize>,
    pub(crate) skipped: Skipped,
}

/// The methods that describe a case are about the one that was solved last.
impl Solver {
    pub(crate) fn with_engine(puzzle: Puzzle, engine: Engine, simd: SimdLevel) -> Self {
        let rules = puzzle.rules();
        let fast = (engine == Engine::Fast).then(|| rules.fast_solver(simd.level));
        Self { puzzle, rules, fast, parsed: None, tidied: Vec::new() }
    }

    /// Uses the fast engine, with the widest vectors that the CPU has.
    pub fn new(puzzle: Puzzle) -> Self {
        Self::with_engine(puzzle, Engine::Fast, SimdLevel::default())
    }

    /// Solves the first case of the text on the vector path, after stepping over what the tolerant parser would skip
    /// above it. The caller checks what follows the case.
    #[inline(always)]
    pub(crate) fn solve_fast(&mut self, text: &[u8]) -> Option<FastResult> {
        let (fast, mut start, mut preamble) = (self.fast.as_mut()?, 0, Preamble::default());
        while start <= MAX_PREAMBLE_LEN {
            let rest = &text[start..];
            match rest {
                [b'\n', ..] => start += 1,
                [b'\r', b'\n', ..] => start += 2,
                [] => return None,
                [first, ..] => {
                    if !first.is_ascii_alphabetic()
                        && let Some((answer, len)) = fast.solve(rest)
                    {
                        let skipped = Skipped { title: preamble.has_title, note: false };
                        let is_sure = !skipped.title || preamble.is_harmless(fast.size().cols);
                        return is_sure.then_some(FastResult { answer, lines: start..start + len, skipped });
                    }
                    let len = memchr::memchr(b'\n', rest)? + 1;
                    let line = Line { at: start, text: blank::trim(&rest[..len - 1]) };
                    if !line.text.is_empty() {
                        preamble = preamble.and(self.rules.preamble(line)?);
                    }
                    start += len;
                }
            }
        }
        None
    }

    /// Calls [`FastSolver::solve_tiny`]. The reference engine finds no tiny grids.
    pub(crate) fn solve_tiny(&self, text: &[u8], grids: &mut TinyGrids) {
        if let Some(fast) = &self.fast {
            fast.solve_tiny(text, grids);
        }
    }

    /// Solves exactly one case, however it is typed.
    pub(crate) fn solve_tolerantly(&mut self, text: &[u8]) -> Result<Parsed<u64>, Fault> {
        Ok(self.rules.parse(text)?.map(|case| {
            let answer = self.answer(&*case);
            self.parsed = self.fast.is_none().then_some(case);
            answer
        }))
    }

    /// Checks exactly one case and keeps it for [`Self::tidied`], without solving it.
    pub(crate) fn tidy(&mut self, text: &[u8]) -> Result<Parsed<()>, Fault> {
        Ok(self.rules.parse(text)?.map(|case| self.tidied = case.text()))
    }

    pub(crate) fn answer(&mut self, case: &dyn Case) -> u64 {
        self.tidied.clear();
        case.write(&mut self.tidied);
        let Some(fast) = &mut self.fast else { return case.answer() };
        fast.solve(&self.tidied).expect("the fast solver takes every valid case in the judge's form").0
    }

    /// The case in the judge's spelling. Call this after [`Self::solve_tolerantly`].
    pub(crate) fn tidied(&self) -> &[u8] {
        &self.tidied
    }

    /// Whether the case's own lines are in the judge's spelling. Call this after [`Self::solve_fast`].
    pub(crate) fn is_tidy(&self, lines: &[u8]) -> bool {
        self.fast.as_ref().is_some_and(|fast| fast.is_tidy(lines))
    }

    /// Whether the case keeps to the judge's limits. Call this after [`Self::solve_fast`].
    pub(crate) fn is_within_limits(&self) -> bool {
        let (sides, Size { rows, cols }) = (self.rules.judge_sides(), self.size());
        sides.contains(&rows)
            && sides.contains(&cols)
            && self.fast.as_ref().is_some_and(|fast| fast.has_numbers_within_limits())
    }

    #[inline]
    pub(crate) fn size(&self) -> Size {
        self.fast.as_ref().map_or_else(|| self.parsed().size(), |fast| fast.size())
    }

    #[inline]
    pub(crate) fn count(&self, index: usize) -> u64 {
        self.fast.as_ref().map_or_else(|| self.parsed().count(index), |fast| fast.count(index))
    }

    fn parsed(&self) -> &dyn Case {
        self.parsed.as_deref().expect("a case has been solved")
    }
}
