//! What the tests are like: the limits that they reach, their duplicates, and their answers of 0.

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::RangeInclusive,
};

use gridbatch::internal::{Batch, BatchNeeds, Condition, Field, Part, PuzzleExt};
use xxhash_rust::xxh3::Xxh3Default;

use crate::judge::{CleanCases, TestCase, suite::Limits};

/// At most this many different cases are remembered.
const MAX_CASES: usize = 1_000_000;

/// What a worker finds out about a batch.
pub(crate) struct AuditBatch {
    pub(crate) cases: CleanCases,
    /// Whether every case meets the conditions.
    pub(super) is_inside: bool,
    hashes: Vec<u128>,
    /// The cases' values for each quantity that may have a limit, by that quantity's name.
    values: HashMap<&'static str, Vec<u64>>,
}

impl AuditBatch {
    fn fields(conditions: &[Condition]) -> Vec<Field> {
        let has_condition = |field| conditions.iter().any(|condition| condition.field == field);
        let is_wanted =
            |&field: &Field| matches!(field, Field::Rows | Field::Cols | Field::Hash) || has_condition(field);
        Field::all().filter(is_wanted).collect()
    }

    pub(crate) fn needs(conditions: &[Condition]) -> BatchNeeds {
        BatchNeeds { text: true, fields: Self::fields(conditions), ..BatchNeeds::default() }
    }

    pub(crate) fn of(batch: &Batch, conditions: &[Condition]) -> Self {
        let (puzzle, cases) = (batch.info.puzzle, CleanCases::of(batch));
        let column = |field| batch.column(field).unwrap_or_default();
        let numbers = Self::fields(conditions).into_iter().filter(|&field| field != Field::Hash);
        let mut values = HashMap::from_iter(numbers.map(|field| (field.name(), column(field).to_vec())));
        let holds = |condition: &Condition| {
            let mut values = values.get(condition.field.name()).into_iter().flatten();
            values.all(|&value: &u64| condition.holds(value.into()))
        };
        let is_inside = conditions.iter().all(holds);

        let limits = puzzle.rules().judge_limits();
        let mut counts = vec![Vec::new(); limits.len()];
        for (text, _) in cases.iter().take_while(|_| !limits.is_empty()) {
            let case = puzzle.rules().parse(text).expect("a solved case is valid").case;
            for (counts, limit) in counts.iter_mut().zip(limits) {
                counts.extend((limit.counts)(&*case).into_iter().map(|count| count as u64));
            }
        }
        values.extend(limits.iter().map(|limit| limit.noun).zip(counts));
        Self { cases, is_inside, hashes: batch.rows().map(|row| row.hash()).collect(), values }
    }
}

impl Part for AuditBatch {
    fn bytes(&self) -> usize {
        self.cases.bytes() + self.hashes.bytes() + self.values.values().map(Part::bytes).sum::<usize>()
    }
}

/// How near the cases come to the two ends of one limit.
#[derive(Clone)]
pub(crate) struct LimitCoverage {
    /// The quantity's key in [`AuditBatch::values`].
    key: &'static str,
    pub(crate) name: String,
    pub(crate) allowed: RangeInclusive<u64>,
    /// The least and the greatest value.
    pub(crate) found: Option<(u64, u64)>,
    /// Whether each end of what is allowed is among the values.
    pub(crate) ends: [bool; 2],
}

impl LimitCoverage {
    fn add(&mut self, value: u64) {
        self.found =
            Some(self.found.map_or((value, value), |(least, most)| (least.min(value), most.max(value))));
        self.ends[0] |= value == *self.allowed.start();
        self.ends[1] |= value == *self.allowed.end();
    }
}

/// What is summed over the cases.
#[derive(Clone, Default)]
pub(crate) struct CaseTotals {
    pub(crate) cases: u64,
    pub(crate) zeros: u64,
    pub(crate) limits_reached: Vec<LimitCoverage>,
    pub(crate) duplicate_cases: u64,
    /// The first case that repeats an earlier one, and that earlier one.
    pub(crate) first_duplicate_case: Option<[TestCase; 2]>,
}

#[derive(Default)]
pub(crate) struct TestStats {
    /// The totals of the tests that have ended.
    pub(crate) totals: CaseTotals,
    /// Each pair is a test that repeats an earlier one, and that earlier one.
    pub(crate) duplicate_tests: Vec<[usize; 2]>,
    /// The totals with the current test included.
    running: CaseTotals,
    /// Cases and tests are known by their hashes. A test's hash comes from those of its cases, so spelling makes no
    /// difference.
    seen_cases: HashMap<u128, TestCase>,
    seen_tests: HashMap<u128, usize>,
    test_hash: Xxh3Default,
}

impl TestStats {
    pub(super) fn new(limits: &Limits) -> Self {
        let uncovered =
            |key, name, allowed| LimitCoverage { key, name, allowed, found: None, ends: [false; 2] };
        let fields = limits.ranges().filter(|(.., has_both_ends)| *has_both_ends);
        let mut limits_reached = Vec::from_iter(fields.map(|(field, allowed, _)| {
            uncovered(
                field.name(),
                if field == Field::Cols { "columns" } else { field.name() }.into(),
                allowed,
            )
        }));
        for limit in limits.puzzle().rules().judge_limits() {
            let name = format!("{}s", limit.noun);
            match limits_reached.iter_mut().find(|known| known.name == name) {
                Some(same) => same.key = limit.noun,
                None => limits_reached.push(uncovered(
                    limit.noun,
                    name,
                    *limit.allowed.start() as u64..=*limit.allowed.end() as u64,
                )),
            }
        }
        let totals = CaseTotals { limits_reached, ..CaseTotals::default() };
        Self { running: totals.clone(), totals, ..Self::default() }
    }

    pub(super) fn add(&mut self, test: usize, cases_before: u64, part: &AuditBatch) {
        let totals = &mut self.running;
        totals.cases += part.hashes.len() as u64;
        totals.zeros += part.cases.answers.iter().filter(|&&answer| answer == 0).count() as u64;
        for limit in &mut totals.limits_reached {
            part.values[limit.key].iter().for_each(|&value| limit.add(value));
        }
        for (&hash, case) in part.hashes.iter().zip(cases_before + 1..) {
            self.test_hash.update(&hash.to_le_bytes());
            if let Some(&original) = self.seen_cases.get(&hash) {
                totals.duplicate_cases += 1;
                totals.first_duplicate_case.get_or_insert([TestCase { test, case }, original]);
            } else if self.seen_cases.len() < MAX_CASES {
                self.seen_cases.insert(hash, TestCase { test, case });
            }
        }
    }

    pub(super) fn forget_test(&mut self, test: usize) {
        if self.running.cases > self.totals.cases {
            self.seen_cases.retain(|_, seen| seen.test != test);
            (self.running, self.test_hash) = (self.totals.clone(), Xxh3Default::new());
        }
    }

    pub(super) fn end_test(&mut self, test: usize) {
        self.totals = self.running.clone();
        match self.seen_tests.entry(std::mem::take(&mut self.test_hash).digest128()) {
            Entry::Occupied(original) => self.duplicate_tests.push([test, *original.get()]),
            Entry::Vacant(entry) => _ = entry.insert(test),
        }
    }

    /// Whether every different case is remembered. If not, there may be more duplicates than were counted.
    pub(crate) fn remembers_all_cases(&self) -> bool {
        self.seen_cases.len() < MAX_CASES
    }
}
