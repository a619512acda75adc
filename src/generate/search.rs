//! Builds one case that meets the conditions.
//!
//! Each closed range gives the case a target value. An attempt picks a size, gets an initial case with that size and
//! those counts from the puzzle, and then climbs: it mutates the case, solves it, and keeps the mutation if the case
//! has come nearer. An attempt that is stuck makes way for one of another size. Later attempts may stall for longer,
//! and give up their targets: first the size, then the counts, and the answer last.
//!
//! If all those attempts fail, further ones start from a case that the puzzle constructs for the wanted values. They come
//! last because such cases look like no profile, and because the bytes of the earlier attempts must never change.
//!
//! Effort is counted in steps and bytes, never in time, so a case is the same on every machine.

use std::{cmp::Ordering, ops::RangeInclusive};

use super::{GenSpec, Refusal, stratified::stratified};
use crate::puzzles::{Bounds, Case, CaseBuilder, Field, Mutation, PerField, Rng, Size, Solver, ValueRange};

/// The most that the attempts from a profile may cost, in bytes that are changed, written and solved. That is a few
/// seconds' work.
const MAX_COST: u64 = 8 << 30;
/// A step, and each mutation in it, costs as much as this many bytes.
const MUTATION_COST: u64 = 512;

/// These are the first attempts that may mutate coarsely, drop the target counts, take a new target answer, and accept
/// any allowed answer.
const COARSE_FROM: usize = 4;
const FREE_COUNTS_FROM: usize = 6;
const NEW_ANSWER_FROM: usize = 24;
const ANY_ANSWER_FROM: usize = 30;
const MAX_ATTEMPTS: usize = 40;

/// An initial case costs only a few steps, so an attempt starts from the nearest of this many.
const INITIAL_CASES: usize = 4;
/// After this many steps without a gain, a harmless mutation is kept too. Keeping it sooner would only blur the
/// profile.
const PLATEAU_STEPS: usize = 12;

/// The most that the attempts from constructed cases may cost. Constructing costs as much as 32 bytes for each cell.
const MAX_CONSTRUCTED_COST: u64 = MAX_COST / 4;
const CONSTRUCTION_COST: u64 = 32;
/// The first few of those attempts are made whatever they cost, so that one has the largest size and no targets.
const CONSTRUCTED_ATTEMPTS: RangeInclusive<usize> = 3..=128;
/// A constructed case is near its goal or hopeless, so the climb from it ends after this many steps without a gain.
const MAX_STALLED_CONSTRUCTED: usize = 32;

pub(super) struct Search<'a> {
    spec: &'a GenSpec,
    builder: &'static dyn CaseBuilder,
    index: u64,
    rng: Rng,
    solver: &'a mut Option<Solver>,
    /// The number of the current attempt, from 0.
    attempt: usize,
    spent: u64,
    /// The values of the failed attempt that came nearest to the conditions.
    nearest: Option<PerField<usize>>,
}

struct MeasuredCase {
    case: Box<dyn Case>,
    values: PerField<usize>,
}

impl<'a> Search<'a> {
    pub(super) fn new(spec: &'a GenSpec, index: u64, solver: &'a mut Option<Solver>) -> Self {
        let (builder, rng) = (spec.subtask.puzzle().builder(), Rng::new(spec.seed, index));
        Self { spec, builder, index, rng, solver, attempt: 0, spent: 0, nearest: None }
    }

    /// Explains why the attempts so far have found no case.
    pub(super) fn refusal(&self) -> Refusal {
        self.spec.subtask.not_found(self.nearest.expect("an attempt was made"))
    }

    pub(super) fn climb_from_profile(&mut self) -> Option<Box<dyn Case>> {
        let (mut size, mut answer) = (self.any_size(), self.target_of(Field::Answer));
        while self.attempt < MAX_ATTEMPTS {
            let goal = self.goal(&mut size, answer, self.attempt < FREE_COUNTS_FROM);
            let found = self.try_for(&goal);
            if self.gap(&goal, &found.values) == 0 {
                return Some(found.case);
            }
            self.note_miss(found.values);

            // Large cases run out of effort before they run out of attempts.
            self.attempt = (self.attempt + 1).max((self.spent / (MAX_COST / MAX_ATTEMPTS as u64)) as usize);
            if self.attempt >= ANY_ANSWER_FROM {
                if self.gap(&self.spec.bounds, &found.values) == 0 {
                    return Some(found.case);
                }
                answer = None;
            } else if self.attempt >= NEW_ANSWER_FROM {
                answer = answer.map(|answer| self.within_reach(answer, found.values.answer));
            }
            // A larger case helps where a field is too low, and only now and then where one is too high.
            let is_short = self.spec.subtask.fields.iter().any(|&it| found.values[it] < goal[it].low);
            size =
                if is_short || self.attempt.is_multiple_of(4) { self.grown(size) } else { self.any_size() };
        }
        None
    }

    pub(super) fn climb_from_construction(&mut self) -> Option<Box<dyn Case>> {
        let (bounds, end) = (&self.spec.bounds, self.spent + MAX_CONSTRUCTED_COST);
        for attempt in 0..*CONSTRUCTED_ATTEMPTS.end() {
            if attempt >= *CONSTRUCTED_ATTEMPTS.start() && self.spent >= end {
                break;
            }
            let (is_largest, has_targets) =
                [(false, true), (true, true), (true, false), (false, false)][attempt % 4];
            let mut size = if is_largest { bounds.largest() } else { self.any_size() };
            let answer = self.target_of(Field::Answer).filter(|_| has_targets);
            let goal = self.goal(&mut size, answer, has_targets);

            let Some(start) = self.builder.constructed(&mut self.rng, &goal) else { continue };
            self.spent += size.cells() as u64 * CONSTRUCTION_COST;
            let start = self.measured(start, 0);
            // A mutation keeps the counts inside their bounds, but cannot bring them there.
            let is_set = |&field: &Field| {
                self.spec.subtask.is_result(field) || goal[field].contains(start.values[field])
            };
            if !self.spec.subtask.fields.iter().all(is_set) {
                continue;
            }
            let found =
                self.climb(start, &goal, MAX_STALLED_CONSTRUCTED, self.spent + MAX_CONSTRUCTED_COST / 8);
            if self.gap(bounds, &found.values) == 0 {
                return Some(found.case);
            }
            self.note_miss(found.values);
        }
        None
    }

    fn note_miss(&mut self, values: PerField<usize>) {
        let distance = |values: &PerField<usize>| self.gap(&self.spec.bounds, values);
        self.nearest = self.nearest.into_iter().chain([values]).min_by_key(distance);
    }

    /// The case's target value in a field, if that field's range is to be covered evenly.
    fn target_of(&self, field: Field) -> Option<usize> {
        let GenSpec { subtask, bounds, tight, seed, .. } = self.spec;
        let (place, allowed) =
            (subtask.fields.iter().position(|&own| own == field)?, &subtask.allowed[field]);
        // Each field has a permutation of its own, and none shares its random numbers with a case.
        let seed = seed ^ (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let range = ValueRange::new(bounds[field].low, tight[field].high);
        subtask.is_closed(field).then(|| allowed.pick(range, |values| stratified(seed, self.index, values)))
    }

    /// Picks a size. The first attempt gets the target sides.
    fn any_size(&mut self) -> Size {
        let (GenSpec { subtask, sides: [rows, cols], .. }, is_square) = (self.spec, self.builder.is_square());
        let mut side = |field, range| {
            let target = self.target_of(field).filter(|_| self.attempt == 0);
            target.unwrap_or_else(|| subtask.allowed[field].pick(range, |sides| self.rng.below(sides)))
        };
        let rows = side(Field::Rows, *rows);
        Size { rows, cols: if is_square { rows } else { side(Field::Cols, *cols) } }
    }

    /// Picks a larger size, since a larger case can have whatever a small one can. A side leaves its first range only
    /// when both sides are at their ends.
    fn grown(&mut self, size: Size) -> Size {
        let GenSpec { subtask, sides: [rows, cols], bounds, .. } = self.spec;
        let is_at_end = size.rows >= rows.high && size.cols >= cols.high;
        let mut grown = |field: Field, side: usize, end: usize| {
            let high = if is_at_end { bounds[field].high.min(2 * side) } else { end };
            let larger = subtask.allowed[field].without_excluded_ends(ValueRange::new(side + 1, high));
            match larger.is_empty() {
                true => side,
                false => subtask.allowed[field].pick(larger, |sides| self.rng.below(sides)),
            }
        };
        let rows = grown(Field::Rows, size.rows, rows.high);
        Size {
            rows,
            cols: if self.builder.is_square() { rows } else { grown(Field::Cols, size.cols, cols.high) },
        }
    }

    /// The bounds that an attempt must reach: those target values that go together, in a size that has room for them.
    fn goal(&mut self, size: &mut Size, answer: Option<usize>, has_target_counts: bool) -> Bounds {
        let (GenSpec { subtask, bounds, .. }, builder) = (self.spec, self.builder);
        let (mut goal, is_possible) = (*bounds, |goal: Bounds| !builder.tightened(goal).is_empty());
        for &field in &subtask.fields {
            let value = match field {
                Field::Answer => answer,
                Field::Count(..) if has_target_counts => self.target_of(field),
                _ => None,
            };
            if let Some(value) = value.filter(|_| !goal[field].is_single()) {
                let mut narrower = goal;
                narrower[field] = ValueRange::only(value);
                goal = if is_possible(narrower) { narrower } else { goal };
            }
        }
        loop {
            // Without a condition on it, a side may be less, as in a profile of strips.
            let range =
                |field, side| ValueRange::new(if subtask.fields.contains(&field) { side } else { 1 }, side);
            (goal.rows, goal.cols) = (range(Field::Rows, size.rows), range(Field::Cols, size.cols));
            if *size == bounds.largest() || is_possible(goal) {
                return goal;
            }
            *size = self.grown(*size);
        }
    }

    /// Picks a new target answer, on the near side of where the search is stuck.
    fn within_reach(&mut self, wanted: usize, reached: usize) -> usize {
        let (all, allowed) = (self.spec.tight.answer, &self.spec.subtask.allowed.answer);
        let reached = reached.clamp(all.low, all.high);
        let near = if reached < wanted {
            ValueRange::new(all.low, reached)
        } else {
            ValueRange::new(reached, all.high)
        };
        if reached == wanted { wanted } else { allowed.pick(near, |answers| self.rng.below(answers)) }
    }

    /// The nearest case that one climb finds.
    fn try_for(&mut self, goal: &Bounds) -> MeasuredCase {
        let GenSpec { subtask, profile, .. } = self.spec;
        let tries = if subtask.fields.contains(&Field::Answer) { INITIAL_CASES } else { 1 };
        let mut best: Option<(usize, MeasuredCase)> = None;
        for _ in 0..tries {
            let start = self.builder.initial_case(&mut self.rng, profile, goal);
            let start = self.measured(start, 0);
            let gap = self.gap(goal, &start.values);
            if gap == 0 {
                return start;
            }
            best = best.into_iter().chain([(gap, start)]).min_by_key(|&(gap, _)| gap);
        }
        let (_, start) = best.expect("there is an initial case");

        // In an open range the climb goes on a little past the end.
        let (mut aim, tight) = (*goal, self.builder.tightened(*goal));
        for &field in subtask.fields.iter().filter(|&&field| subtask.is_result(field)) {
            let (value, settled) =
                (start.values[field], tight[field].settle(start.values[field], &mut self.rng));
            match settled.cmp(&value) {
                Ordering::Greater => aim[field].raise_to(settled),
                Ordering::Less => aim[field].cap_at(settled),
                Ordering::Equal => {}
            }
        }
        let is_aim_sound = self.attempt < FREE_COUNTS_FROM && !self.builder.tightened(aim).is_empty();
        let max_stalled = (48 << (self.attempt / 2).min(6)).min(64 * start.case.size().cells());
        // No attempt takes more than its share.
        let end = MAX_COST.min(self.spent + MAX_COST / 3);
        self.climb(start, if is_aim_sound { &aim } else { goal }, max_stalled, end)
    }

    /// Mutates the case until it reaches the aim, stalls, or `end` has been spent.
    fn climb(&mut self, mut best: MeasuredCase, aim: &Bounds, max_stalled: usize, end: u64) -> MeasuredCase {
        let (mut gap, mut steps, mut stalled) = (self.gap(aim, &best.values), 0, 0);
        // A climb that has come far may stall for longer.
        while gap > 0 && stalled < max_stalled + steps / 8 && self.spent < end {
            let mutation = self.next_mutation(aim, &best.values, stalled == 0);
            let (case, amount) =
                (self.builder.mutated(&mut self.rng, &*best.case, &mutation), mutation.amount);
            let mutated = self.measured(case, amount);
            let new_gap = self.gap(aim, &mutated.values);
            (steps, stalled) = (steps + 1, if new_gap < gap { 0 } else { stalled + 1 });
            if new_gap < gap || (new_gap == gap && stalled > PLATEAU_STEPS) {
                (best, gap) = (mutated, new_gap);
            }
        }
        best
    }

    /// Chooses the next mutation. After a gain it aims at the whole gap, and otherwise at a part of any order of size.
    fn next_mutation<'b>(
        &mut self,
        aim: &'b Bounds,
        values: &'b PerField<usize>,
        has_gained: bool,
    ) -> Mutation<'b> {
        let fields = &self.spec.subtask.fields;
        let from_any = fields.iter().cycle().skip(self.rng.below(fields.len())).take(fields.len());
        let field = from_any.copied().find(|&field| self.field_gap(aim, values, field) > 0).expect("a gap");
        let (range, value) = (aim[field], values[field]);
        let (gap, is_up) = match range.gap(value) {
            0 => (1, self.rng.one_in(2)),
            gap => (gap, value < range.low),
        };
        let amount = if has_gained { gap } else { gap >> self.rng.below(gap.ilog2() as usize + 1) };
        let allows_coarse = self.attempt >= COARSE_FROM || self.spent > MAX_COST / 16;
        Mutation { field, is_up, amount, allows_coarse, bounds: aim, values }
    }

    fn measured(&mut self, case: Box<dyn Case>, mutations: usize) -> MeasuredCase {
        let values = self.spec.subtask.measure(&*case, self.solver);
        let bytes = self.solver.as_ref().map_or(case.size().cells(), |solver| solver.tidied().len());
        self.spent += (bytes as u64 + (mutations as u64 + 1) * MUTATION_COST) * self.builder.step_cost();
        MeasuredCase { case, values }
    }

    /// How far the values are from the bounds. The answer outranks the counts.
    fn gap(&self, bounds: &Bounds, values: &PerField<usize>) -> usize {
        let weighted = |&field| self.field_gap(bounds, values, field) << u8::from(field == Field::Answer);
        self.spec.subtask.fields.iter().map(weighted).sum()
    }

    fn field_gap(&self, bounds: &Bounds, values: &PerField<usize>, field: Field) -> usize {
        bounds[field]
            .gap(values[field])
            .max(self.spec.subtask.allowed[field].is_excluded(values[field]).into())
    }
}
