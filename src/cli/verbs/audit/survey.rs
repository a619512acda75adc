//! What the tests are like: the limits that they reach, their duplicates, and their answers of 0.

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::RangeInclusive,
};

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    Puzzle,
    batch::{Batch, Field, Needs, Part},
    cli::{
        cases::CleanCases,
        output::{say, say_indented},
    },
    judge::TestCase,
    text::counted,
};

/// So many different cases are remembered.
const MOST_CASES: usize = 1_000_000;

/// So many duplicate tests are named.
const MOST_NAMED: usize = 10;

/// What a worker finds out about a batch.
pub(super) struct Surveyed {
    pub(super) cases: CleanCases,
    hashes: Vec<u128>,
    /// In the order of [`limits`].
    reaches: Vec<Reach>,
}

/// The least and the most of something, and whether each end of what is allowed is among the counts.
#[derive(Clone, Copy, Default)]
struct Reach {
    span: Option<(usize, usize)>,
    ends: [bool; 2],
}

impl Reach {
    fn of(count: usize, allowed: &RangeInclusive<usize>) -> Self {
        Self { span: Some((count, count)), ends: [count == *allowed.start(), count == *allowed.end()] }
    }

    fn and(self, other: Self) -> Self {
        let span = self.span.into_iter().chain(other.span).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        Self { span, ends: [0, 1].map(|end| self.ends[end] || other.ends[end]) }
    }
}

fn limits(puzzle: Puzzle) -> impl Iterator<Item = (&'static str, RangeInclusive<usize>)> {
    let sides = ["row", "column"].map(|noun| (noun, puzzle.rules().judge_sides()));
    sides
        .into_iter()
        .chain(puzzle.judging().judge_limits().iter().map(|limit| (limit.noun, limit.allowed.clone())))
}

impl Surveyed {
    pub(super) fn needs() -> Needs {
        Needs { text: true, fields: vec![Field::Rows, Field::Cols, Field::Hash], ..Needs::default() }
    }

    pub(super) fn of(batch: &Batch) -> Self {
        let (rules, cases) = (batch.info.puzzle.rules(), CleanCases::of(batch));
        let sides = [Field::Rows, Field::Cols].map(|field| {
            let sides = batch.column(field).unwrap_or_default().iter();
            sides
                .map(|&side| Reach::of(side as usize, &rules.judge_sides()))
                .fold(Reach::default(), Reach::and)
        });
        let limits = batch.info.puzzle.judging().judge_limits();
        let mut others = vec![Reach::default(); limits.len()];
        for (text, _) in cases.iter().take_while(|_| !limits.is_empty()) {
            let case = rules.parse(text).expect("a solved case is valid").case;
            for (reach, limit) in others.iter_mut().zip(limits) {
                let counts = (limit.counts)(&*case).into_iter();
                *reach = counts.map(|count| Reach::of(count, &limit.allowed)).fold(*reach, Reach::and);
            }
        }
        Self {
            cases,
            hashes: batch.rows().map(|row| row.hash()).collect(),
            reaches: [&sides, &others[..]].concat(),
        }
    }
}

impl Part for Surveyed {
    fn bytes(&self) -> usize {
        self.cases.bytes() + self.hashes.bytes()
    }
}

pub(super) struct Survey {
    puzzle: Puzzle,
    pub(super) cases: u64,
    zeros: u64,
    reaches: Vec<Reach>,
    /// By their hashes. A test's is that of its cases' hashes, so spelling makes no difference.
    seen_cases: HashMap<u128, TestCase>,
    seen_tests: HashMap<u128, usize>,
    test_hash: Xxh3Default,
    /// Each is a copy and its original.
    copied_tests: Vec<[usize; 2]>,
    first_copied_case: Option<[TestCase; 2]>,
    copied_cases: u64,
}

impl Survey {
    pub(super) fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle,
            cases: 0,
            zeros: 0,
            reaches: limits(puzzle).map(|_| Reach::default()).collect(),
            seen_cases: HashMap::new(),
            seen_tests: HashMap::new(),
            test_hash: Xxh3Default::new(),
            copied_tests: Vec::new(),
            first_copied_case: None,
            copied_cases: 0,
        }
    }

    pub(super) fn add(&mut self, test: usize, cases_before: u64, part: &Surveyed) {
        self.cases += part.hashes.len() as u64;
        self.zeros += part.cases.answers.iter().filter(|&&answer| answer == 0).count() as u64;
        self.reaches.iter_mut().zip(&part.reaches).for_each(|(reach, &more)| *reach = reach.and(more));
        for (&hash, case) in part.hashes.iter().zip(cases_before + 1..) {
            self.test_hash.update(&hash.to_le_bytes());
            if let Some(&original) = self.seen_cases.get(&hash) {
                self.copied_cases += 1;
                self.first_copied_case.get_or_insert([TestCase { test, case }, original]);
            } else if self.seen_cases.len() < MOST_CASES {
                self.seen_cases.insert(hash, TestCase { test, case });
            }
        }
    }

    pub(super) fn end_test(&mut self, test: usize) {
        match self.seen_tests.entry(std::mem::take(&mut self.test_hash).digest128()) {
            Entry::Occupied(original) => self.copied_tests.push([test, *original.get()]),
            Entry::Vacant(entry) => _ = entry.insert(test),
        }
    }

    pub(super) fn print(
        &self,
        name: impl Fn(usize) -> String,
        place: impl Fn(TestCase) -> String,
    ) -> Result<()> {
        say("the judge's limits:")?;
        say_indented(
            limits(self.puzzle)
                .zip(&self.reaches)
                .map(|((noun, allowed), &reach)| reach_row(noun, allowed, reach)),
        )?;

        let at_least = if self.seen_cases.len() < MOST_CASES { "" } else { "at least " };
        let (tests, cases) = (counted(self.copied_tests.len(), "test"), counted(self.copied_cases, "case"));
        say(format_args!("duplicates: {tests}, {at_least}{cases}"))?;
        let tests = self.copied_tests.iter().take(MOST_NAMED).map(|pair| pair.map(&name));
        let case =
            self.first_copied_case.filter(|_| self.copied_tests.is_empty()).map(|pair| pair.map(&place));
        say_indented(tests.chain(case).map(|[copy, original]| format!("{copy} is the same as {original}")))?;

        let share = 100.0 * self.zeros as f64 / self.cases as f64;
        say(format_args!("answers that are 0: {} of {} ({share:.0}%)", self.zeros, self.cases))
    }
}

fn reach_row(noun: &str, allowed: RangeInclusive<usize>, Reach { span, ends }: Reach) -> String {
    let (least, most) = (*allowed.start(), *allowed.end());
    let verdict = match ends {
        [true, true] => "both ends are reached".into(),
        [false, true] => format!("{least} is not reached"),
        [true, false] => format!("{most} is not reached"),
        [false, false] => "neither end is reached".into(),
    };
    let is_past = span.is_some_and(|(low, high)| low < least || high > most);
    let past =
        if is_past { "; some cases are past the limit, and `gridbatch validate` names them" } else { "" };
    let found = span.map_or("none".into(), |(low, high)| format!("{low} to {high}"));
    format!("{:14} {found} (allowed: {least} to {most}): {verdict}{past}", format!("{noun}s"))
}
