//! The judge's form: what a contestant's program may count on.

use crate::puzzles::{Case, Puzzle};

/// The cases as a program gets them. With `batch` it reads dumps, though the judge would give it none.
pub(crate) fn in_judge_form(puzzle: Puzzle, cases: &[impl AsRef<dyn Case>], batch: bool) -> Vec<u8> {
    let mut text = Vec::new();
    for case in cases {
        case.as_ref().write(&mut text);
        if batch || puzzle.rules().judge_reads_dumps() {
            text.extend_from_slice(b"$\n");
        }
    }
    text
}
