//! Which tests catch which of the known mistakes.

use std::{cmp::Reverse, sync::Arc};

use gridbatch::{
    Puzzle,
    internal::{Case, Cases, Form, Mistake, PuzzleExt, WrongSolver},
};

use super::parallel;

/// A person can still open a test of this many bytes. A variant that is caught already is tried on no more than this of
/// a later test, and only on the first [`MAX_TESTS_TRIED_IN_FULL`] tests.
pub(super) const MAX_READABLE_LEN: usize = 30_000;
const MAX_TESTS_TRIED_IN_FULL: usize = 100;

/// A test is tried in chunks that double up to this many bytes. Most mistakes are gone after the first.
const MAX_CHUNK_LEN: usize = 2 << 20;

pub(crate) struct Coverage {
    puzzle: Puzzle,
    threads: usize,
    variants: Vec<TrackedVariant>,
    /// The number of tests that have ended.
    tests: usize,
    chunk: PendingChunk,
    /// How many large cases past the judge's limits were not tried. The wrong solvers are made only for the judge's sizes.
    pub(crate) left_out: u64,
}

/// One variant of a mistake, and the cases that have caught it.
struct TrackedVariant {
    mistake: &'static Mistake,
    solver: WrongSolver,
    /// The first case that catches the variant, in each test that has one.
    catches: Vec<TestCase>,
}

#[derive(Clone, Copy)]
pub(crate) struct TestCase {
    /// The index of the test, counted from 0.
    pub(crate) test: usize,
    /// The number of the case in its test, counted from 1.
    pub(crate) case: u64,
}

/// The cases of the current test that are not yet tried.
#[derive(Default)]
struct PendingChunk {
    cases: Cases,
    answers: Vec<u64>,
    numbers: Vec<u64>,
    bytes: usize,
    /// The number of the test's bytes that lie before this chunk.
    bytes_before: usize,
    /// The number of the test's latest case.
    seen: u64,
    /// The number of the test's cases that are too large to try.
    left_out: u64,
}

/// How well the tests catch one mistake.
pub(crate) struct Score {
    pub(crate) mistake: &'static Mistake,
    /// One case of each test that catches the mistake. The test that catches the most variants comes first.
    pub(crate) catches: Vec<TestCase>,
    /// The number of the mistake's variants that have not been set aside.
    pub(crate) variants: usize,
    /// The variants that pass every test.
    pub(crate) survivors: Vec<WrongSolver>,
}

impl Coverage {
    pub(crate) fn new(puzzle: Puzzle, threads: usize) -> Self {
        let variants = |mistake: &'static Mistake| {
            mistake.variants().map(move |solver| TrackedVariant { mistake, solver, catches: vec![] })
        };
        let variants = puzzle.judging().mistakes().iter().flat_map(variants).collect();
        Self { puzzle, threads, variants, tests: 0, chunk: PendingChunk::default(), left_out: 0 }
    }

    /// Returns the wrong solvers that pass all that has been tried.
    pub(crate) fn survivors(&self) -> impl Iterator<Item = WrongSolver> {
        self.variants.iter().filter(|variant| variant.catches.is_empty()).map(|variant| variant.solver)
    }

    /// Drops the survivors that no test could catch.
    pub(crate) fn set_aside(&mut self, cannot_show: impl Fn(WrongSolver) -> bool) {
        self.variants.retain(|variant| !(variant.catches.is_empty() && cannot_show(variant.solver)));
    }

    /// Returns the mistakes of which every variant has been set aside. They have no score.
    pub(crate) fn mistakes_set_aside(&self) -> impl Iterator<Item = &'static Mistake> {
        let is_gone = |mistake: &&Mistake| self.variants.iter().all(|it| it.mistake.name != mistake.name);
        self.puzzle.judging().mistakes().iter().filter(is_gone)
    }

    /// Takes the current test's next case, in the judge's spelling.
    pub(crate) fn push(&mut self, text: &[u8], answer: u64) {
        let room = self.chunk.bytes_before.clamp(MAX_READABLE_LEN, MAX_CHUNK_LEN);
        if self.chunk.bytes > 0 && self.chunk.bytes + text.len() > room {
            self.try_chunk();
        }
        self.chunk.bytes += text.len();
        self.chunk.seen += 1;
        if !self.is_in_full() && self.survivors().next().is_none() {
            return;
        }
        let case = self.puzzle.rules().parse(text).expect("a solved case is valid").case;
        if text.len() > MAX_READABLE_LEN && !self.puzzle.rules().is_within_limits(&*case) {
            self.chunk.left_out += 1;
            return;
        }
        self.chunk.cases.push(case.into());
        self.chunk.answers.push(answer);
        self.chunk.numbers.push(self.chunk.seen);
    }

    pub(crate) fn end_test(&mut self) {
        self.try_chunk();
        self.left_out += std::mem::take(&mut self.chunk).left_out;
        self.tests += 1;
    }

    /// Drops all results of the current test, as if it had not been started.
    pub(crate) fn forget_test(&mut self) {
        self.variants.iter_mut().for_each(|variant| variant.catches.retain(|catch| catch.test < self.tests));
        self.chunk = PendingChunk::default();
    }

    /// Whether the chunk is also for the variants that earlier tests have caught.
    fn is_in_full(&self) -> bool {
        self.tests < MAX_TESTS_TRIED_IN_FULL && self.chunk.bytes_before + self.chunk.bytes <= MAX_READABLE_LEN
    }

    fn try_chunk(&mut self) {
        let (is_in_full, form, chunk) = (self.is_in_full(), Form::of_judge(self.puzzle), &mut self.chunk);
        let mut tried = Vec::from_iter(
            self.variants.iter_mut().filter(|variant| is_in_full || variant.catches.is_empty()),
        );
        let first_wrong =
            |variant: &&mut TrackedVariant| first_wrong(variant.solver, form, &chunk.cases, &chunk.answers);
        let found = parallel::map(self.threads, &tried, first_wrong);
        for (variant, index) in tried.iter_mut().zip(found) {
            let catch = |index: usize| TestCase { test: self.tests, case: chunk.numbers[index] };
            variant.catches.extend(index.map(catch));
        }
        // A case may disturb the next in its run, so the last one also starts the next chunk.
        let done = chunk.cases.len().saturating_sub(usize::from(form == Form::Dump));
        chunk.cases.drain(..done);
        chunk.answers.drain(..done);
        chunk.numbers.drain(..done);
        chunk.bytes_before += std::mem::take(&mut chunk.bytes);
    }

    pub(crate) fn scores(&self) -> impl Iterator<Item = Score> {
        self.variants.chunk_by(|a, b| a.mistake.name == b.mistake.name).map(|variants| {
            let mut all = Vec::from_iter(variants.iter().flat_map(|variant| &variant.catches));
            all.sort_by_key(|catch| (catch.test, catch.case));
            let mut by_test = Vec::from_iter(all.chunk_by(|a, b| a.test == b.test));
            // Among equals the first test goes last: it is mostly the sample, and a test of one rule says more.
            by_test.sort_by_key(|catches| (Reverse(catches.len()), catches[0].test == 0));
            Score {
                mistake: variants[0].mistake,
                variants: variants.len(),
                catches: by_test.iter().map(|catches| *catches[0]).collect(),
                survivors: variants
                    .iter()
                    .filter(|variant| variant.catches.is_empty())
                    .map(|variant| variant.solver)
                    .collect(),
            }
        })
    }
}

/// Returns the index of the first case that the solver fails. A run that crashes or times out fails its first.
fn first_wrong(solver: WrongSolver, form: Form, cases: &[Arc<dyn Case>], answers: &[u64]) -> Option<usize> {
    let per_run = if form == Form::Dump { cases.len().max(1) } else { 1 };
    let mut runs = cases.chunks(per_run).zip(answers.chunks(per_run)).enumerate();
    runs.find_map(|(run, (cases, answers))| {
        let wrong = solver(cases)
            .map_or(Some(0), |got| got.iter().zip(answers).position(|(got, right)| got != right));
        Some(run * per_run + wrong?)
    })
}
