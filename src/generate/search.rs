//! Builds one case that meets the conditions.
//!
//! Each closed range deals the case a value. An attempt draws a size, has the puzzle draft a case with that size and
//! those counts, and then climbs: it makes a small change, solves the case, and keeps the change if it has come nearer.
//! An attempt that is stuck makes way for one of another size. Later attempts are more patient, and give up what was dealt:
//! first the size, then the counts, and the answer last.
//!
//! Effort is counted in steps and bytes, never in time, so a case is the same on every machine.

use std::cmp::Ordering;

use super::{Order, Refusal, deal::deal};
use crate::puzzles::{Bounds, Building, Case, Change, Dice, Field, PerField, Size, Solver, Span};

/// What one case may cost, in bytes of a grid that are changed, written and solved. It is a few seconds' work.
const EFFORT: u64 = 8 << 30;
/// A step, and each change in it, costs as much as so many bytes.
const CHANGE_BYTES: u64 = 512;

/// The first attempts with coarse changes, without the dealt counts, with a new answer, and with any answer; and their end.
const HARD: usize = 4;
const FREE_COUNTS: usize = 6;
const NEW_ANSWER: usize = 24;
const ANY_ANSWER: usize = 30;
const ATTEMPTS: usize = 40;

/// A draft costs only a few steps, so an attempt starts from the nearest of some.
const DRAFTS: usize = 4;
/// After so many steps without a gain, a change that does no harm is kept too. Sooner, it would only blur the profile.
const DRIFT_AFTER: usize = 12;

pub(super) struct Search<'a> {
    order: &'a Order,
    building: &'static dyn Building,
    index: u64,
    dice: Dice,
    solver: &'a mut Option<Solver>,
    /// From 0.
    attempt: usize,
    spent: u64,
}

struct Measured {
    case: Box<dyn Case>,
    values: PerField<usize>,
}

impl<'a> Search<'a> {
    pub(super) fn new(order: &'a Order, index: u64, solver: &'a mut Option<Solver>) -> Self {
        let (building, dice) = (order.subtask.puzzle().building(), Dice::new(order.seed, index));
        Self { order, building, index, dice, solver, attempt: 0, spent: 0 }
    }

    pub(super) fn run(mut self) -> Result<Box<dyn Case>, Refusal> {
        let (mut size, mut answer) = (self.any_size(), self.dealt(Field::Answer));
        let mut nearest: Option<PerField<usize>> = None;
        while self.attempt < ATTEMPTS {
            let goal = self.goal(&mut size, answer);
            let found = self.try_for(&goal);
            if self.gap(&goal, &found.values) == 0 {
                return Ok(found.case);
            }
            let distance = |values: &PerField<usize>| self.gap(&self.order.bounds, values);
            nearest = nearest.into_iter().chain([found.values]).min_by_key(distance);

            // Large cases run out of effort before they run out of attempts.
            self.attempt = (self.attempt + 1).max((self.spent / (EFFORT / ATTEMPTS as u64)) as usize);
            if self.attempt >= ANY_ANSWER {
                if self.gap(&self.order.bounds, &found.values) == 0 {
                    return Ok(found.case);
                }
                answer = None;
            } else if self.attempt >= NEW_ANSWER {
                answer = answer.map(|answer| self.within_reach(answer, found.values.answer));
            }
            // Room helps to get more of something, and only now and then to get less.
            let is_short = self.order.subtask.fields.iter().any(|&it| found.values[it] < goal[it].least);
            size =
                if is_short || self.attempt.is_multiple_of(4) { self.grown(size) } else { self.any_size() };
        }
        Err(self.order.subtask.missed(nearest.expect("an attempt was made")))
    }

    /// The case's value of a field whose range is to be covered evenly.
    fn dealt(&self, field: Field) -> Option<usize> {
        let Order { subtask, bounds, tight, seed, .. } = self.order;
        let (place, allowed) =
            (subtask.fields.iter().position(|&own| own == field)?, &subtask.allowed[field]);
        // Each field has a pack of its own, and none shares its dice with a case.
        let seed = seed ^ (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let span = Span::new(bounds[field].least, tight[field].most);
        subtask.is_closed(field).then(|| allowed.pick(span, |values| deal(seed, self.index, values)))
    }

    /// The first attempt has the dealt sides.
    fn any_size(&mut self) -> Size {
        let (Order { subtask, sides: [rows, cols], .. }, is_square) = (self.order, self.building.is_square());
        let mut side = |field, span| {
            let dealt = self.dealt(field).filter(|_| self.attempt == 0);
            dealt.unwrap_or_else(|| subtask.allowed[field].pick(span, |sides| self.dice.below(sides)))
        };
        let rows = side(Field::Rows, *rows);
        Size { rows, cols: if is_square { rows } else { side(Field::Cols, *cols) } }
    }

    /// What a small case can have, a larger one can have too. A side leaves its first range only when both are at
    /// their ends.
    fn grown(&mut self, size: Size) -> Size {
        let Order { subtask, sides: [rows, cols], bounds, .. } = self.order;
        let is_at_end = size.rows >= rows.most && size.cols >= cols.most;
        let mut grown = |field: Field, side: usize, end: usize| {
            let most = if is_at_end { bounds[field].most.min(2 * side) } else { end };
            let larger = subtask.allowed[field].without_holes(Span::new(side + 1, most));
            match larger.is_empty() {
                true => side,
                false => subtask.allowed[field].pick(larger, |sides| self.dice.below(sides)),
            }
        };
        let rows = grown(Field::Rows, size.rows, rows.most);
        Size {
            rows,
            cols: if self.building.is_square() { rows } else { grown(Field::Cols, size.cols, cols.most) },
        }
    }

    /// What an attempt must reach: the dealt values that go together, in a size that has room for them.
    fn goal(&mut self, size: &mut Size, answer: Option<usize>) -> Bounds {
        let (Order { subtask, bounds, .. }, building) = (self.order, self.building);
        let (mut goal, is_possible) = (*bounds, |goal: Bounds| !building.tightened(goal).is_empty());
        for &field in &subtask.fields {
            let value = match field {
                Field::Answer => answer,
                Field::Count(..) if self.attempt < FREE_COUNTS => self.dealt(field),
                _ => None,
            };
            if let Some(value) = value.filter(|_| !goal[field].is_single()) {
                let mut narrower = goal;
                narrower[field] = Span::only(value);
                goal = if is_possible(narrower) { narrower } else { goal };
            }
        }
        loop {
            // Without a condition on it, a side may be less, as in a profile of strips.
            let span = |field, side| Span::new(if subtask.fields.contains(&field) { side } else { 1 }, side);
            (goal.rows, goal.cols) = (span(Field::Rows, size.rows), span(Field::Cols, size.cols));
            if *size == bounds.largest() || is_possible(goal) {
                return goal;
            }
            *size = self.grown(*size);
        }
    }

    /// A new answer, on the near side of where the search is stuck.
    fn within_reach(&mut self, wanted: usize, reached: usize) -> usize {
        let (all, allowed) = (self.order.tight.answer, &self.order.subtask.allowed.answer);
        let reached = reached.clamp(all.least, all.most);
        let near =
            if reached < wanted { Span::new(all.least, reached) } else { Span::new(reached, all.most) };
        if reached == wanted { wanted } else { allowed.pick(near, |answers| self.dice.below(answers)) }
    }

    /// The nearest case that one climb finds.
    fn try_for(&mut self, goal: &Bounds) -> Measured {
        let Order { subtask, profile, .. } = self.order;
        let drafts = if subtask.fields.contains(&Field::Answer) { DRAFTS } else { 1 };
        let mut best: Option<(usize, Measured)> = None;
        for _ in 0..drafts {
            let draft = self.building.draft(&mut self.dice, profile, goal);
            let draft = self.measured(draft, 0);
            let gap = self.gap(goal, &draft.values);
            if gap == 0 {
                return draft;
            }
            best = best.into_iter().chain([(gap, draft)]).min_by_key(|&(gap, _)| gap);
        }
        let (_, start) = best.expect("there is a draft");

        // In an open range the climb goes on a little past the end.
        let (mut aim, tight) = (*goal, self.building.tightened(*goal));
        for &field in subtask.fields.iter().filter(|&&field| subtask.is_result(field)) {
            let (value, settled) =
                (start.values[field], tight[field].settle(start.values[field], &mut self.dice));
            match settled.cmp(&value) {
                Ordering::Greater => aim[field].raise_to(settled),
                Ordering::Less => aim[field].cap_at(settled),
                Ordering::Equal => {}
            }
        }
        let is_aim_sound = self.attempt < FREE_COUNTS && !self.building.tightened(aim).is_empty();
        let patience = (48 << (self.attempt / 2).min(6)).min(64 * start.case.size().cells());
        self.climb(start, if is_aim_sound { &aim } else { goal }, patience)
    }

    fn climb(&mut self, mut best: Measured, aim: &Bounds, patience: usize) -> Measured {
        let (mut gap, mut steps, mut stalled) = (self.gap(aim, &best.values), 0, 0);
        // No attempt takes more than its share, and one that has come far may stall for longer.
        let end = EFFORT.min(self.spent + EFFORT / 3);
        while gap > 0 && stalled < patience + steps / 8 && self.spent < end {
            let change = self.next_change(aim, &best.values, stalled == 0);
            let (case, amount) = (self.building.changed(&mut self.dice, &*best.case, &change), change.amount);
            let changed = self.measured(case, amount);
            let new_gap = self.gap(aim, &changed.values);
            (steps, stalled) = (steps + 1, if new_gap < gap { 0 } else { stalled + 1 });
            if new_gap < gap || (new_gap == gap && stalled > DRIFT_AFTER) {
                (best, gap) = (changed, new_gap);
            }
        }
        best
    }

    /// After a gain it tries for the whole gap at once, and else for a part of any order of size.
    fn next_change<'b>(
        &mut self,
        aim: &'b Bounds,
        values: &'b PerField<usize>,
        has_gained: bool,
    ) -> Change<'b> {
        let fields = &self.order.subtask.fields;
        let from_any = fields.iter().cycle().skip(self.dice.below(fields.len())).take(fields.len());
        let field = from_any.copied().find(|&field| self.field_gap(aim, values, field) > 0).expect("a gap");
        let (span, value) = (aim[field], values[field]);
        let (gap, is_up) = match span.gap(value) {
            0 => (1, self.dice.one_in(2)),
            gap => (gap, value < span.least),
        };
        let amount = if has_gained { gap } else { gap >> self.dice.below(gap.ilog2() as usize + 1) };
        let is_hard = self.attempt >= HARD || self.spent > EFFORT / 16;
        Change { field, is_up, amount, is_hard, bounds: aim, values }
    }

    fn measured(&mut self, case: Box<dyn Case>, changes: usize) -> Measured {
        let values = self.order.subtask.measure(&*case, self.solver);
        let bytes = self.solver.as_ref().map_or(case.size().cells(), |solver| solver.tidied().len());
        self.spent += (bytes as u64 + (changes as u64 + 1) * CHANGE_BYTES) * self.building.step_cost();
        Measured { case, values }
    }

    /// How far the values are from the bounds. The answer outranks the counts.
    fn gap(&self, bounds: &Bounds, values: &PerField<usize>) -> usize {
        let weighted = |&field| self.field_gap(bounds, values, field) << u8::from(field == Field::Answer);
        self.order.subtask.fields.iter().map(weighted).sum()
    }

    fn field_gap(&self, bounds: &Bounds, values: &PerField<usize>, field: Field) -> usize {
        bounds[field].gap(values[field]).max(self.order.subtask.allowed[field].is_hole(values[field]).into())
    }
}
