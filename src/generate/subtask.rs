//! A puzzle, and conditions on its cases.

use std::fmt;

use super::{Refusal, allowed::AllowedValues};
use crate::puzzles::{Bounds, Case, Condition, Field, PerField, Puzzle, Solver, ValueRange};

/// Up to this side, a generated case of any profile stays within the limit on a case's text.
pub const MAX_GENERATED_SIDE: usize = 8192;

/// A puzzle with checked conditions. Without any, it is the whole puzzle. It prints as `rows=1, cols>=900`.
#[derive(Clone, Debug)]
pub struct Subtask {
    puzzle: Puzzle,
    conditions: Vec<Condition>,
    /// The fields that have a condition, in the order of [`Field::all`].
    pub(super) fields: Vec<Field>,
    pub(super) allowed: PerField<AllowedValues>,
}

impl Subtask {
    pub fn whole(puzzle: Puzzle) -> Self {
        Self { puzzle, conditions: Vec::new(), fields: Vec::new(), allowed: PerField::default() }
    }

    /// Refuses the fields of other puzzles, `bytes` and `hash`, and conditions that plainly no case meets.
    pub fn new(puzzle: Puzzle, conditions: &[Condition]) -> Result<Self, Refusal> {
        Self::whole(puzzle).narrowed(conditions)
    }

    /// Returns the subtask with these conditions added.
    pub fn narrowed(&self, conditions: &[Condition]) -> Result<Self, Refusal> {
        let (puzzle, mut narrower) = (self.puzzle, self.clone());
        let usable = || Field::numbers_of(puzzle).filter(|&field| field != Field::Bytes);
        for condition in conditions {
            if !usable().any(|field| field == condition.field) {
                let names = Vec::from_iter(usable().map(Field::name)).join(", ");
                return Err(Refusal(match condition.field {
                    Field::Count(own, _) => {
                        format!("{} is a field of {own}; {puzzle} has {names}", condition.field)
                    }
                    field => format!("no case can be made to its {field}; the fields for that are {names}"),
                }));
            }
            narrower.conditions.push(*condition);
            for field in usable().filter(|&field| self.is_about(condition, field)) {
                condition.comparisons().for_each(|comparison| narrower.allowed[field].narrow(&comparison));
            }
        }
        narrower.fields = usable().filter(|&field| narrower.conditions_on(field).next().is_some()).collect();

        if let Some(&field) = narrower.fields.iter().find(|&&field| narrower.allowed[field].is_empty()) {
            let conditions = Vec::from_iter(narrower.conditions_on(field).map(Condition::to_string));
            return Err(Refusal(format!("no value of {field} meets {}", conditions.join(" and "))));
        }
        // Whoever makes the cases may yet ask for sides past the judge's.
        let any_side = ValueRange::new(1, MAX_GENERATED_SIDE);
        narrower.tightened(narrower.bounds(any_side, any_side))?;
        Ok(narrower)
    }

    pub fn puzzle(&self) -> Puzzle {
        self.puzzle
    }

    #[cfg(any(feature = "cli", test))]
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    pub fn is_whole(&self) -> bool {
        self.conditions.is_empty()
    }

    /// Whether the case meets the conditions. The judge's limits are not checked.
    #[cfg(any(feature = "cli", test))]
    pub fn is_met_by(&self, case: &dyn Case) -> bool {
        let values = self.measure(case, &mut None);
        self.conditions.iter().all(|condition| condition.holds(values[condition.field] as u128))
    }

    /// The least and the greatest value of a field, other than `bytes` and `hash`. An end that no condition gives
    /// comes from the judge's limits. Not every greatest answer, or count of a solved case, can be reached.
    #[cfg(any(feature = "cli", test))]
    pub fn range(&self, field: Field) -> std::ops::RangeInclusive<u64> {
        let sides = ValueRange::from(&self.puzzle.rules().judge_sides());
        let bounds = self.bounds(sides, sides);
        let range = self.allowed[field].without_excluded_ends(self.puzzle.builder().tightened(bounds)[field]);
        range.low as u64..=range.high.max(range.low) as u64
    }

    /// Whether a case has to be solved to tell if it meets the conditions.
    pub(super) fn needs_solving(&self) -> bool {
        self.fields.iter().any(|&field| self.is_result(field))
    }

    /// Whether the field is known only once a case is solved, and so cannot simply be set.
    pub fn is_result(&self, field: Field) -> bool {
        match field {
            Field::Count(_, index) => self.puzzle.builder().is_result(index),
            _ => field == Field::Answer,
        }
    }

    /// The case's values in the fields that have a condition. The solver is made when it is first needed.
    pub(super) fn measure(&self, case: &dyn Case, solver: &mut Option<Solver>) -> PerField<usize> {
        let mut values = PerField { rows: case.size().rows, cols: case.size().cols, ..PerField::default() };
        let mut solver = self.needs_solving().then(|| solver.get_or_insert_with(|| Solver::new(self.puzzle)));
        let narrow = |value: u64| usize::try_from(value).unwrap_or(usize::MAX);
        values.answer = solver.as_mut().map_or(0, |solver| narrow(solver.answer(case)));
        for &field in &self.fields {
            if let Field::Count(_, index) = field {
                values[field] = narrow(match &solver {
                    Some(solver) if self.is_result(field) => solver.count(index),
                    _ => case.count(index),
                });
            }
        }
        values
    }

    /// Whether the field's range has both its ends, from the conditions or from the judge.
    pub(super) fn is_closed(&self, field: Field) -> bool {
        self.allowed[field].is_closed() || self.puzzle.rules().judge_range(field).is_some()
    }

    /// Turns the conditions into ranges. A side without a condition gets `sides`. A side with a condition takes its
    /// missing end from `ends`.
    pub(super) fn bounds(&self, sides: ValueRange, ends: ValueRange) -> Bounds {
        let mut bounds = Bounds { rows: sides, cols: sides, ..Bounds::ANY };
        for &field in &self.fields {
            let ends = if is_side(field) {
                ends
            } else {
                self.puzzle.rules().judge_range(field).unwrap_or(ValueRange::ANY)
            };
            bounds[field] = self.allowed[field].range_or(ends);
        }
        for side in [&mut bounds.rows, &mut bounds.cols] {
            side.raise_to(1);
            side.cap_at(MAX_GENERATED_SIDE);
        }
        bounds
    }

    /// Has the puzzle tighten the bounds, and refuses if no value is left.
    pub(super) fn tightened(&self, bounds: Bounds) -> Result<Bounds, Refusal> {
        let refusal = |cause| Refusal(format!("no case can have {self}: {cause}"));
        if bounds.rows.is_empty() || bounds.cols.is_empty() {
            return Err(refusal(format!("a side is 1 to {MAX_GENERATED_SIDE}")));
        }
        let mut tight = self.puzzle.builder().tightened(bounds);
        self.fields
            .iter()
            .for_each(|&field| tight[field] = self.allowed[field].without_excluded_ends(tight[field]));
        if !tight.is_empty() {
            return Ok(tight);
        }
        let size = bounds.largest();
        let up_to = if size.rows.min(size.cols) < MAX_GENERATED_SIDE {
            format!("up to {size}, ")
        } else {
            String::new()
        };
        let blamed = self.fields.iter().find_map(|&field| match (bounds[field], tight[field]) {
            (asked, left) if left.high < asked.low => {
                Some(format!("{up_to}{field} is at most {}", left.high))
            }
            (asked, left) if left.low > asked.high => Some(format!("{field} is at least {}", left.low)),
            _ => None,
        });
        Err(refusal(blamed.unwrap_or_else(|| "these contradict each other".into())))
    }

    /// The refusal for a search whose nearest case had these values.
    pub(super) fn not_found(&self, nearest: PerField<usize>) -> Refusal {
        let (fields, PerField { rows, cols, .. }) =
            (self.fields.iter().filter(|&&field| !is_side(field)), nearest);
        let reached = Vec::from_iter(fields.map(|&field| format!("{field}={}", nearest[field]))).join(", ");
        Refusal(format!("found no case with {self}; the nearest had {reached} at {rows}x{cols}"))
    }

    fn conditions_on(&self, field: Field) -> impl Iterator<Item = &Condition> {
        self.conditions.iter().filter(move |condition| self.is_about(condition, field))
    }

    fn is_about(&self, condition: &Condition, field: Field) -> bool {
        condition.field == field
            || (is_side(condition.field) && is_side(field) && self.puzzle.builder().is_square())
    }
}

fn is_side(field: Field) -> bool {
    matches!(field, Field::Rows | Field::Cols)
}

impl fmt::Display for Subtask {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.conditions.iter().map(Condition::to_string)).join(", "))
    }
}
