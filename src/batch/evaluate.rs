//! Checks and solves one case, and works out its fields.

use std::ops::Range;

use bstr::ByteSlice;

use super::{CheckLevel, Condition, Field, cursor::Cursor, strict, tiny_cache::TinyCase};
use crate::{
    input::{CaseLimit, RawCase},
    puzzles::{FastResult, Form, Puzzle, Solver},
    text::{Fault, Parsed, Skipped, blank},
};

/// What is known of a good case.
pub(super) struct SolvedCase {
    pub(super) answer: u64,
    /// Where the case's own lines are in its raw text, if the vector path took them from there.
    pub(super) lines: Option<Range<usize>>,
    pub(super) skipped: Skipped,
}

/// A solver, with the checks that the plan asks for.
pub(super) struct CaseEvaluator {
    pub(super) solver: Solver,
    check: CheckLevel,
    limit: CaseLimit,
    /// The vector path and the parser see no case that is longer.
    max_len: usize,
    /// What must follow a case, if the check is strict.
    terminator: &'static [u8],
    /// What follows a case in the text that is hashed.
    judge_terminator: &'static [u8],
    required: Vec<Condition>,
    scratch: Vec<u8>,
}

impl CaseEvaluator {
    pub(super) fn new(puzzle: Puzzle, plan: &super::Plan) -> Self {
        let (solver, check, limit) =
            (Solver::with_engine(puzzle, plan.engine, plan.simd), plan.check, plan.limit);
        let max_len = if let CheckLevel::Parse { max_len } = check { max_len } else { limit.0 };
        let terminator = Form::chosen(puzzle, check == CheckLevel::Strict { dump: true }).terminator();
        let (judge_terminator, required) = (Form::of_judge(puzzle).terminator(), plan.required.clone());
        Self { solver, check, limit, max_len, terminator, judge_terminator, required, scratch: Vec::new() }
    }

    /// Takes the cursor's next case, if the vector path can do all that is asked.
    #[inline(always)]
    pub(super) fn fast_path<'a>(&mut self, cursor: &mut Cursor<'a>) -> Option<(RawCase<'a>, SolvedCase)> {
        if matches!(self.check, CheckLevel::Nothing | CheckLevel::Parse { .. }) {
            return None;
        }
        let (raw, FastResult { answer, lines, skipped }) =
            cursor.peek_fast(&mut self.solver, self.max_len)?;
        // The case is made anew for each use, so that it stays in registers where nothing is required.
        let case = || SolvedCase { answer, lines: Some(lines.clone()), skipped };
        let is_valid = self.check == CheckLevel::Solve || self.is_strictly_valid(raw, &lines);
        if !is_valid || !self.required.is_empty() && self.check_required(raw, &case()).is_err() {
            return None;
        }
        cursor.at += raw.len();
        Some((raw, case()))
    }

    /// Whether [`Self::fast_path`] would take the case.
    pub(super) fn accepts_tiny(&mut self, case: TinyCase, required: &[Condition]) -> bool {
        (self.check == CheckLevel::Solve || self.is_strictly_valid_tiny(case))
            && self.tiny_meets(case, required)
    }

    fn is_strictly_valid_tiny(&self, case: TinyCase) -> bool {
        let sides = self.solver.puzzle.rules().judge_sides();
        case.tidy().is_some()
            && !self.terminator.is_empty()
            && [case.grid.rows, case.grid.cols].iter().all(|&side| sides.contains(&side.into()))
    }

    #[inline(always)]
    pub(super) fn tiny_meets(&mut self, case: TinyCase, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition @ &Condition { field, .. }| {
            field.applies_to(self.solver.puzzle) && condition.holds(self.tiny_field(field, case))
        })
    }

    /// Works out a field of a tiny case. The field must apply to the puzzle.
    #[inline(always)]
    pub(super) fn tiny_field(&mut self, field: Field, case: TinyCase) -> u128 {
        u128::from(match field {
            Field::Answer => case.answer(),
            Field::Rows => case.grid.rows.into(),
            Field::Cols => case.grid.cols.into(),
            Field::Bytes => (case.end() - case.start) as u64,
            Field::Count(_, index) => case.count(index),
            Field::Hash => return xxhash_rust::xxh3::xxh3_128(self.in_judges_form(case)),
        })
    }

    #[inline(always)]
    fn in_judges_form<'a>(&'a mut self, case: TinyCase<'a>) -> &'a [u8] {
        if let Some(tidy) = case.tidy() {
            return &tidy[..case.lines().len() + self.judge_terminator.len()];
        }
        self.scratch.clear();
        write_unpadded(case.raw().text, &mut self.scratch);
        self.scratch.extend_from_slice(self.judge_terminator);
        &self.scratch
    }

    /// Whether the verb cannot use a case of this length, though it is within the limit.
    pub(super) fn is_too_long(&self, raw: RawCase) -> bool {
        raw.text.len() > self.max_len && !raw.is_past(self.limit)
    }

    fn is_strictly_valid(&self, raw: RawCase, lines: &Range<usize>) -> bool {
        *lines == (0..raw.text.len())
            && raw.terminator == self.terminator
            && self.solver.is_tidy(raw.text)
            && self.solver.is_within_limits()
    }

    pub(super) fn slow_path(&mut self, raw: RawCase) -> Result<SolvedCase, Fault> {
        let parsed = within_limit(raw, self.limit, || match self.check {
            CheckLevel::Nothing => Ok(Parsed { case: 0, skipped: Skipped::default() }),
            CheckLevel::Parse { .. } => Ok(self.solver.tidy(raw.text)?.map(|()| 0)),
            CheckLevel::Solve => self.solver.solve_tolerantly(raw.text),
            CheckLevel::Strict { .. } => strict::check(self.solver.puzzle, raw, self.terminator)
                .and_then(|()| self.solver.solve_tolerantly(raw.text)),
        })?;
        let case = SolvedCase { answer: parsed.case, lines: None, skipped: parsed.skipped };
        self.check_required(raw, &case).map(|()| case)
    }

    /// The fault of a last grid that has no `$` line, whatever the verb checks.
    pub(super) fn cut_off(&self, raw: RawCase) -> Fault {
        let mut fault =
            self.solver.puzzle.rules().parse(raw.text).err().unwrap_or_else(|| {
                Fault::new(raw.text.len(), "found the end of the input, expected a `$` line")
            });
        fault.cause += "; the input may be cut off: if it is whole, add a `$` line after this case";
        fault
    }

    fn check_required(&mut self, raw: RawCase, case: &SolvedCase) -> Result<(), Fault> {
        self.required.iter().try_for_each(|condition @ &Condition { field, .. }| {
            let puzzle = self.solver.puzzle;
            let found = match field
                .applies_to(puzzle)
                .then(|| case.field(field, raw, &self.solver, &mut self.scratch))
            {
                Some(value) if condition.holds(value) => return Ok(()),
                Some(hash) if field == Field::Hash => format!("hash={hash:032x}"),
                Some(value) => format!("{field}={value}"),
                None => format!("a case of {puzzle}, which has no field `{field}`"),
            };
            Err(Fault::new(0, format!("found {found}, expected {condition}")))
        })
    }

    #[inline]
    pub(super) fn field(&mut self, field: Field, raw: RawCase, case: &SolvedCase) -> u128 {
        case.field(field, raw, &self.solver, &mut self.scratch)
    }
}

impl SolvedCase {
    /// Works out a field, which must apply to the puzzle. The solver must have taken no other case since this one.
    #[inline]
    pub(super) fn field(&self, field: Field, raw: RawCase, solver: &Solver, scratch: &mut Vec<u8>) -> u128 {
        u128::from(match field {
            Field::Answer => self.answer,
            Field::Rows => solver.size().rows as u64,
            Field::Cols => solver.size().cols as u64,
            Field::Bytes => raw.len() as u64,
            Field::Count(_, index) => solver.count(index),
            Field::Hash => return self.hash(raw, solver, scratch),
        })
    }

    fn hash(&self, raw: RawCase, solver: &Solver, judges: &mut Vec<u8>) -> u128 {
        judges.clear();
        match self.lines.clone().map(|lines| &raw.text[lines]) {
            Some(lines) if solver.is_tidy(lines) => judges.extend_from_slice(lines),
            Some(lines) => write_unpadded(lines, judges),
            None => judges.extend_from_slice(solver.tidied()),
        }
        judges.extend_from_slice(Form::of_judge(solver.puzzle).terminator());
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

/// Reads a case unless it is past the limit. A fault at the very end of the input says that it may be cut off.
pub(super) fn within_limit<T>(
    raw: RawCase,
    limit: CaseLimit,
    read: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, Fault> {
    if raw.is_past(limit) {
        return Err(Fault::new(0, limit.cause()));
    }
    read().map_err(|mut fault| {
        if raw.terminator.is_empty() && fault.at > 0 && fault.at >= blank::trim_end(raw.text).len() {
            fault.cause += "; the input ends here, and may be cut off";
        }
        fault
    })
}
