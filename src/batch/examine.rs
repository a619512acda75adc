//! What is found out about one case.

use std::ops::Range;

use bstr::ByteSlice;

use super::{BadCase, Check, Field, cursor::Cursor, strict};
use crate::{
    input::{CaseLimit, Piece},
    puzzles::{Puzzle, Solver},
    text::{Fault, Parsed, Skipped, blank},
};

pub(super) struct Examined {
    pub(super) answer: u64,
    /// Where the case's own lines are in its piece, if the vector path took them from there.
    pub(super) lines: Option<Range<usize>>,
    pub(super) skipped: Skipped,
}

pub(super) struct Examiner {
    pub(super) puzzle: Puzzle,
    pub(super) solver: Solver,
    check: Check,
    limit: CaseLimit,
    /// The vector path and the parser see no case that is longer.
    longest: usize,
    scratch: Vec<u8>,
}

impl Examiner {
    pub(super) fn new(puzzle: Puzzle, plan: &super::Plan) -> Self {
        let (solver, longest) =
            (Solver::new(puzzle, plan.engine, plan.simd), plan.needs.at_most_bytes.unwrap_or(plan.limit.0));
        Self { puzzle, solver, check: plan.check, limit: plan.limit, longest, scratch: Vec::new() }
    }

    /// Takes the cursor's next case. There is no result for one that is longer than the verb can use.
    #[inline]
    pub(super) fn next<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
    ) -> Option<(Piece<'a>, Option<Result<Examined, Fault>>)> {
        if self.check != Check::Nothing
            && let Some((piece, Parsed { case: (answer, lines), skipped })) =
                cursor.solve_quickly(&mut self.solver, self.longest)
        {
            let is_valid = self.check == Check::Solve || self.is_strictly_valid(piece, &lines);
            let result = if is_valid {
                Ok(Examined { answer, lines: Some(lines), skipped })
            } else {
                self.slowly(piece)
            };
            return Some((piece, Some(result)));
        }
        let piece = cursor.next()?;
        Some((
            piece,
            (piece.text.len() <= self.longest || piece.is_past(self.limit)).then(|| self.slowly(piece)),
        ))
    }

    fn is_strictly_valid(&self, piece: Piece, lines: &Range<usize>) -> bool {
        *lines == (0..piece.text.len())
            && piece.closer == self.closer()
            && self.solver.is_tidy(piece.text)
            && self.solver.is_within_limits()
    }

    /// What follows a case in the judge's form.
    fn closer(&self) -> &'static [u8] {
        if self.check == (Check::Strict { dump: true }) || self.puzzle.rules().judge_reads_dumps() {
            b"$\n"
        } else {
            b""
        }
    }

    fn slowly(&mut self, piece: Piece) -> Result<Examined, Fault> {
        let closer = self.closer();
        let parsed = within_limit(piece, self.limit, || match self.check {
            Check::Nothing => Ok(Parsed { case: 0, skipped: Skipped::default() }),
            Check::Solve => self.solver.solve(piece.text),
            Check::Strict { .. } => {
                strict::check(self.puzzle, piece, closer).and_then(|()| self.solver.solve(piece.text))
            }
        })?;
        Ok(Examined { answer: parsed.case, lines: None, skipped: parsed.skipped })
    }

    /// A field of the case that was taken last. It must apply to the puzzle.
    #[inline]
    pub(super) fn field(&mut self, field: Field, piece: Piece, case: &Examined) -> u128 {
        u128::from(match field {
            Field::Answer => case.answer,
            Field::Rows => self.solver.size().rows as u64,
            Field::Cols => self.solver.size().cols as u64,
            Field::Bytes => piece.len() as u64,
            Field::Count(_, index) => self.solver.count(index),
            Field::Hash => return self.hash(piece, case),
        })
    }

    fn hash(&mut self, piece: Piece, case: &Examined) -> u128 {
        self.scratch.clear();
        match case.lines.clone().map(|lines| &piece.text[lines]) {
            Some(lines) if self.solver.is_tidy(lines) => self.scratch.extend_from_slice(lines),
            Some(lines) => write_unpadded(lines, &mut self.scratch),
            None => self.scratch.extend_from_slice(self.solver.tidied()),
        }
        if self.puzzle.rules().judge_reads_dumps() {
            self.scratch.extend_from_slice(b"$\n");
        }
        xxhash_rust::xxh3::xxh3_128(&self.scratch)
    }
}

/// Appends lines that the vector path took, in the judge's spelling.
pub(super) fn write_unpadded(lines: &[u8], text: &mut Vec<u8>) {
    for line in lines.lines() {
        text.extend_from_slice(line.trim_ascii_end());
        text.push(b'\n');
    }
}

fn within_limit<T>(
    piece: Piece,
    limit: CaseLimit,
    read: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, Fault> {
    if piece.is_past(limit) {
        return Err(Fault::new(
            0,
            format!("found no `$` line within {} MiB, the limit for one case", limit.0 >> 20),
        ));
    }
    read().map_err(|mut fault| {
        if piece.closer.is_empty() && fault.at > 0 && fault.at >= blank::trim_end(piece.text).len() {
            fault.cause += "; the input ends here, and may be cut off";
        }
        fault
    })
}

/// Solves a text of exactly one case, with or without its `$`.
pub(crate) fn solve_one(puzzle: Puzzle, solver: &mut Solver, text: &[u8]) -> Result<u64, BadCase> {
    let limit = CaseLimit::default();
    let piece = Piece::first_of(text, limit, 0);
    let solved = within_limit(piece, limit, || match solver.solve_quickly(piece.text) {
        Some(Parsed { case: (answer, lines), .. }) if lines.end == piece.text.len() => Ok(answer),
        _ => Ok(solver.solve(piece.text)?.case),
    });
    let alone = |answer| match puzzle.rules().is_blank(&text[piece.len()..]) {
        true => Ok(answer),
        false => Err(Fault::new(piece.len(), "found a second case, expected only one")),
    };
    solved.and_then(alone).map_err(|fault| BadCase::new(fault, text, 0, Some(0)))
}
