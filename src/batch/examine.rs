//! What is found out about one case.

use std::ops::Range;

use bstr::ByteSlice;

use super::{Check, Field, cursor::Cursor, strict};
use crate::{
    input::{CaseLimit, Piece},
    puzzles::{Puzzle, Solver, Taken},
    text::{Fault, Parsed, Skipped, blank},
};

pub(super) struct Examined {
    pub(super) answer: u64,
    /// Where the case's own lines are in its piece, if the vector path took them from there.
    pub(super) lines: Option<Range<usize>>,
    pub(super) skipped: Skipped,
}

pub(super) struct Examiner {
    pub(super) solver: Solver,
    check: Check,
    limit: CaseLimit,
    /// The vector path and the parser see no case that is longer.
    longest: usize,
    scratch: Vec<u8>,
}

impl Examiner {
    pub(super) fn new(puzzle: Puzzle, plan: &super::Plan) -> Self {
        let (solver, longest) = (
            Solver::with_engine(puzzle, plan.engine, plan.simd),
            plan.needs.at_most_bytes.unwrap_or(plan.limit.0),
        );
        Self { solver, check: plan.check, limit: plan.limit, longest, scratch: Vec::new() }
    }

    /// Takes the cursor's next case, if the vector path can do all that is asked.
    #[inline(always)]
    pub(super) fn quickly<'a>(&mut self, cursor: &mut Cursor<'a>) -> Option<(Piece<'a>, Examined)> {
        if matches!(self.check, Check::Nothing | Check::Parse) {
            return None;
        }
        let (piece, Taken { answer, lines, skipped }) =
            cursor.peek_quickly(&mut self.solver, self.longest)?;
        if self.check != Check::Solve && !self.is_strictly_valid(piece, &lines) {
            return None;
        }
        cursor.at += piece.len();
        Some((piece, Examined { answer, lines: Some(lines), skipped }))
    }

    /// Whether the verb cannot use a case of this length, though it is within the limit.
    pub(super) fn is_too_long(&self, piece: Piece) -> bool {
        piece.text.len() > self.longest && !piece.is_past(self.limit)
    }

    fn is_strictly_valid(&self, piece: Piece, lines: &Range<usize>) -> bool {
        *lines == (0..piece.text.len())
            && piece.closer == self.closer()
            && self.solver.is_tidy(piece.text)
            && self.solver.is_within_limits()
    }

    /// What follows a case in the judge's form.
    fn closer(&self) -> &'static [u8] {
        if self.check == (Check::Strict { dump: true }) || self.solver.puzzle.rules().judge_reads_dumps() {
            b"$\n"
        } else {
            b""
        }
    }

    pub(super) fn slowly(&mut self, piece: Piece) -> Result<Examined, Fault> {
        let closer = self.closer();
        let parsed = within_limit(piece, self.limit, || match self.check {
            Check::Nothing => Ok(Parsed { case: 0, skipped: Skipped::default() }),
            Check::Parse => Ok(self.solver.tidy(piece.text)?.map(|()| 0)),
            Check::Solve => self.solver.solve_tolerantly(piece.text),
            Check::Strict { .. } => strict::check(self.solver.puzzle, piece, closer)
                .and_then(|()| self.solver.solve_tolerantly(piece.text)),
        })?;
        Ok(Examined { answer: parsed.case, lines: None, skipped: parsed.skipped })
    }

    #[inline]
    pub(super) fn field(&mut self, field: Field, piece: Piece, case: &Examined) -> u128 {
        case.field(field, piece, &self.solver, &mut self.scratch)
    }
}

impl Examined {
    /// The solver has taken no other case since. The field must apply to its puzzle.
    #[inline]
    pub(super) fn field(&self, field: Field, piece: Piece, solver: &Solver, scratch: &mut Vec<u8>) -> u128 {
        u128::from(match field {
            Field::Answer => self.answer,
            Field::Rows => solver.size().rows as u64,
            Field::Cols => solver.size().cols as u64,
            Field::Bytes => piece.len() as u64,
            Field::Count(_, index) => solver.count(index),
            Field::Hash => return self.hash(piece, solver, scratch),
        })
    }

    fn hash(&self, piece: Piece, solver: &Solver, judges: &mut Vec<u8>) -> u128 {
        judges.clear();
        match self.lines.clone().map(|lines| &piece.text[lines]) {
            Some(lines) if solver.is_tidy(lines) => judges.extend_from_slice(lines),
            Some(lines) => write_unpadded(lines, judges),
            None => judges.extend_from_slice(solver.tidied()),
        }
        if solver.puzzle.rules().judge_reads_dumps() {
            judges.extend_from_slice(b"$\n");
        }
        xxhash_rust::xxh3::xxh3_128(judges)
    }
}

/// Appends lines that the vector path took, in the judge's spelling.
pub(super) fn write_unpadded(lines: &[u8], text: &mut Vec<u8>) {
    for line in lines.lines() {
        text.extend_from_slice(line.trim_ascii_end());
        text.push(b'\n');
    }
}

pub(super) fn within_limit<T>(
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
