//! What is done to each case.

use std::sync::Arc;

use super::BadCase;
use crate::{
    input::Piece,
    puzzles::{Case, Puzzle, Solver},
    text::{Fault, MAX_CASE_BYTES, Parsed, blank},
};

pub(crate) trait Task: Send + 'static {
    type Output: Send + 'static;

    /// A shortcut that finds the end of a clean case by itself, and gives the case's length too.
    fn clean(&mut self, _rest: &[u8]) -> Option<(Self::Output, usize)> {
        None
    }

    fn piece(&mut self, piece: &Piece) -> Result<Parsed<Self::Output>, Fault>;

    /// How much memory an output holds, so that batches stay small.
    fn weight(_output: &Self::Output) -> usize {
        0
    }
}

impl Task for Solver {
    type Output = u64;

    #[inline]
    fn clean(&mut self, rest: &[u8]) -> Option<(u64, usize)> {
        self.solve_clean(rest)
    }

    fn piece(&mut self, piece: &Piece) -> Result<Parsed<u64>, Fault> {
        self.solve(piece.text)
    }
}

/// Copies each case as it stands, good or bad, with a `$` line.
pub(crate) struct Verbatim;

impl Task for Verbatim {
    type Output = Vec<u8>;

    fn piece(&mut self, piece: &Piece) -> Result<Parsed<Vec<u8>>, Fault> {
        let mut text = Vec::with_capacity(piece.len() + 3);
        for part in [piece.text, if piece.closer.is_empty() { b"$" } else { piece.closer }] {
            text.extend_from_slice(part);
            if text.last().is_some_and(|&byte| byte != b'\n') {
                text.push(b'\n');
            }
        }
        Ok(Parsed { case: text, skipped: Default::default() })
    }

    fn weight(text: &Vec<u8>) -> usize {
        text.len()
    }
}

/// Reads each case into its puzzle's own form.
pub(crate) struct Parse(pub(crate) Puzzle);

impl Task for Parse {
    type Output = Arc<dyn Case>;

    fn piece(&mut self, piece: &Piece) -> Result<Parsed<Self::Output>, Fault> {
        self.0.rules().parse(piece.text).map(|Parsed { case, skipped }| Parsed { case: case.into(), skipped })
    }

    fn weight(case: &Self::Output) -> usize {
        case.size().cells()
    }
}

/// Does the task, within the limit on a case's size.
pub(super) fn perform<K: Task>(task: &mut K, piece: &Piece) -> Result<Parsed<K::Output>, Fault> {
    if piece.is_past_limit() {
        let limit = MAX_CASE_BYTES >> 20;
        return Err(Fault::new(0, format!("found no `$` line within {limit} MiB, the limit for one case")));
    }
    task.piece(piece).map_err(|mut fault| {
        if piece.closer.is_empty() && fault.at > 0 && fault.at >= blank::trim_end(piece.text).len() {
            fault.cause += "; the input ends here, and may be cut off";
        }
        fault
    })
}

/// Solves a text of exactly one case, with or without its `$`.
pub(crate) fn solve_one(puzzle: Puzzle, solver: &mut Solver, text: &[u8]) -> Result<u64, BadCase> {
    let piece = Piece::first_of(text);
    let solved =
        perform(solver, &piece).and_then(|answer| match puzzle.rules().is_blank(&text[piece.len()..]) {
            true => Ok(answer.case),
            false => Err(Fault::new(piece.len(), "found a second case, expected only one")),
        });
    solved.map_err(|fault| BadCase::new(fault, text, 0, Some(0)))
}
