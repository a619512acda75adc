//! What a test may hold.

use std::{ops::RangeInclusive, sync::Arc};

use gridbatch::{
    Puzzle, Refusal,
    internal::{Case, Cases, Condition, Field, GenSpec, PerField, Profile, PuzzleExt, Subtask},
};

use super::cases::NamedTest;

/// The part of a subtask that lies inside the judge's limits. It is known to have a case.
pub(crate) struct Limits {
    pub(crate) subtask: Subtask,
    /// One case that meets the limits.
    any_case: Arc<dyn Case>,
}

impl Limits {
    pub(crate) fn new(subtask: &Subtask) -> Result<Self, Refusal> {
        let (puzzle, mut inside) = (subtask.puzzle(), subtask.clone());
        for field in Field::numbers_of(puzzle) {
            let Some(judge) = puzzle.rules().judge_range(field) else { continue };
            let asked = inside.range(field);
            if *asked.start() < judge.low as u64 {
                inside = inside.narrowed(&[Condition::at_least(field, judge.low as u64)])?;
            }
            if *asked.end() > judge.high as u64 {
                inside = inside.narrowed(&[Condition::at_most(field, judge.high as u64)])?;
            }
        }
        let spec = GenSpec::new(inside.clone(), &puzzle.rules().profiles()[0], 1, None)?;
        let any_case = spec.searched_case(0, &mut None)?.into();
        Ok(Self { subtask: inside, any_case })
    }

    pub(crate) fn puzzle(&self) -> Puzzle {
        self.subtask.puzzle()
    }

    pub(crate) fn are_the_judges(&self) -> bool {
        self.subtask.is_whole()
    }

    pub(crate) fn allow(&self, run: &[Arc<dyn Case>]) -> bool {
        run.iter()
            .all(|case| self.puzzle().rules().is_within_limits(&**case) && self.subtask.is_met_by(&**case))
    }

    /// Returns the fields that the judge or a condition limits, each with its values, and whether both ends are given.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = (Field, RangeInclusive<u64>, bool)> {
        let mut fields = Vec::from_iter(Field::numbers_of(self.puzzle()));
        fields.sort_by_key(|&field| field == Field::Answer);
        fields.into_iter().filter_map(|field| {
            let mut conditions = self.subtask.conditions().iter().filter(|it| it.field == field).peekable();
            let is_the_judges = self.puzzle().rules().judge_range(field).is_some();
            let is_limited = is_the_judges || conditions.peek().is_some();
            let has_both_ends = is_the_judges || conditions.any(|it| !it.holds(u128::MAX));
            is_limited.then(|| (field, self.subtask.range(field), has_both_ends))
        })
    }

    /// Returns the cases padded to the least sizes and counts, if they are then allowed.
    pub(super) fn padded(&self, run: &[Arc<dyn Case>]) -> Option<Cases> {
        let mut least = PerField::default();
        self.ranges().for_each(|(field, values, _)| least[field] = *values.start() as usize);
        // The least sides may have no room for the counts.
        let roomy = PerField { rows: self.any_case.size().rows, cols: self.any_case.size().cols, ..least };
        let pad = self.puzzle().judging().suite().padded;
        let grown =
            |case: &Arc<dyn Case>| pad(&**case, &least).or_else(|| pad(&**case, &roomy)).map(Arc::from);
        run.iter().map(grown).collect::<Option<Cases>>().filter(|run| self.allow(run))
    }

    /// Returns the puzzle's tests that are built to reach a limit or to be slow, as far as they can be cut to fit.
    pub(super) fn built_tests(&self, seed: u64) -> impl Iterator<Item = NamedTest> {
        let (puzzle, mut most) = (self.puzzle(), PerField::default());
        for field in Field::numbers_of(puzzle).filter(|&field| field != Field::Bytes) {
            most[field] = usize::try_from(*self.subtask.range(field).end()).unwrap_or(usize::MAX);
        }
        let suite = puzzle.judging().suite();
        suite.iter().filter(|test| test.is_built()).filter_map(move |test| {
            let mut test = NamedTest::of(test, puzzle, seed);
            if !self.allow(&test.cases) {
                test.cases = self.padded(&[(suite.trimmed)(&*test.cases[0], &most)?.into()])?;
            }
            Some(test)
        })
    }

    /// Returns the profiles whose own cases keep to the judge's sides.
    pub(super) fn profiles(&self) -> impl Iterator<Item = &'static Profile> + Clone + use<> {
        let rules = self.puzzle().rules();
        rules.profiles().iter().filter(move |profile| rules.judge_sides().contains(profile.sides.end()))
    }
}
