//! Joins the tolerant parser to the two engines.

use super::{Case, FastSolver, Puzzle, Rules};
use crate::{
    bits::SimdLevel,
    text::{Fault, Parsed},
};

/// Which of a puzzle's two solvers to use. They give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Bitsets and vectors.
    #[default]
    Fast,
    /// The rules, word for word. It is far slower.
    Reference,
}

pub(crate) struct Solver {
    rules: &'static dyn Rules,
    fast: Option<Box<dyn FastSolver>>,
    tidied: Vec<u8>,
}

impl Solver {
    pub(crate) fn new(puzzle: Puzzle, engine: Engine, simd: SimdLevel) -> Self {
        let rules = puzzle.rules();
        let fast = (engine == Engine::Fast).then(|| rules.fast_solver(simd.level));
        Self { rules, fast, tidied: Vec::new() }
    }

    pub(crate) fn fast(puzzle: Puzzle) -> Self {
        Self::new(puzzle, Engine::Fast, SimdLevel::default())
    }

    /// The answer and the length of the case that starts the text, if the vector path takes it.
    #[inline]
    pub(crate) fn solve_clean(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        self.fast.as_mut()?.solve(text)
    }

    /// Solves exactly one case, however it is typed.
    pub(crate) fn solve(&mut self, text: &[u8]) -> Result<Parsed<u64>, Fault> {
        if let Some((answer, _)) = self.solve_clean(text).filter(|&(_, len)| len == text.len()) {
            return Ok(Parsed { case: answer, skipped: Default::default() });
        }
        Ok(self.rules.parse(text)?.map(|case| self.answer(&*case)))
    }

    pub(crate) fn answer(&mut self, case: &dyn Case) -> u64 {
        let Some(fast) = &mut self.fast else { return case.answer() };
        self.tidied.clear();
        case.write(&mut self.tidied);
        fast.solve(&self.tidied).expect("the fast solver takes every valid case in the judge's form").0
    }
}
