//! Makes a failing input smaller, one step at a time, until no step keeps the failure.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    io,
    sync::Arc,
    time::Duration,
};

use gridbatch::{
    Puzzle,
    internal::{Case, Cases, PuzzleExt, spans},
};

use super::tester::{Attempt, FailingRun, StressTester};
use crate::judge::{
    control::{Stopwatch, is_interrupted},
    parallel,
};

/// Makes a smaller input, if this step applies. An input may have several cases.
type InputStep<'a> = Box<dyn Fn() -> Option<Cases> + 'a>;
type InputPass<'a> = Box<dyn Iterator<Item = InputStep<'a>> + 'a>;

pub(crate) struct ShrinkStats {
    /// The input's length in bytes before shrinking.
    pub(crate) from: usize,
    /// The input's length in bytes after shrinking.
    pub(crate) to: usize,
    pub(crate) time: Duration,
    /// No single step makes the input smaller. This is false if the time ran out, or after Ctrl-C.
    pub(crate) is_smallest: bool,
}

impl StressTester {
    /// Returns the smallest failing run that it finds in this time. `show` sees the best so far.
    pub(crate) fn shrink(
        &self,
        start: FailingRun,
        time: Duration,
        show: impl Fn(&Attempt),
    ) -> io::Result<(FailingRun, ShrinkStats)> {
        let (stopwatch, tried, hasher) = (Stopwatch::start(), HashSet::new(), RandomState::new());
        let mut shrinker = Shrinker { tester: self, stopwatch, time, tried, hasher, show };
        let from = start.attempt.text.len();
        let smallest = shrinker.smallest(&start)?;
        let has_finished = shrinker.has_time();
        let (best, is_smallest) = match smallest {
            None => (start, has_finished),
            Some(smallest) if is_interrupted() => (smallest, false),
            // Only the start was confirmed. The smallest input may have failed by chance, or on a busy machine.
            Some(smallest) => match self.confirmed(smallest)? {
                Some(smallest) if smallest.failure == start.failure => (smallest, has_finished),
                _ => (start, false),
            },
        };
        let stats = ShrinkStats { from, to: best.attempt.text.len(), time: stopwatch.elapsed(), is_smallest };
        Ok((best, stats))
    }
}

struct Shrinker<'a, F> {
    tester: &'a StressTester,
    stopwatch: Stopwatch,
    time: Duration,
    /// The hashes of the inputs that are known not to fail in the same way.
    tried: HashSet<u64>,
    hasher: RandomState,
    show: F,
}

impl<F: Fn(&Attempt)> Shrinker<'_, F> {
    fn has_time(&self) -> bool {
        self.stopwatch.elapsed() < self.time && !is_interrupted()
    }

    /// Takes steps until none is left or the time is up. Returns `None` if not one has kept the failure.
    fn smallest(&mut self, start: &FailingRun) -> io::Result<Option<FailingRun>> {
        let (mut pass, mut best) = (0, None);
        while pass < passes(self.tester.puzzle, &best.as_ref().unwrap_or(start).attempt).len()
            && self.has_time()
        {
            // After a step has worked, the pass goes on from there: the steps before it have just failed.
            let (mut from, mut has_shrunk) = (0, false);
            while let Some((step, smaller)) =
                self.first_smaller(best.as_ref().unwrap_or(start), pass, from)?
            {
                (best, from, has_shrunk) = (Some(smaller), step, true);
            }
            pass = if has_shrunk { 0 } else { pass + 1 };
        }
        Ok(best)
    }

    /// Returns the index and the run of the first step of the pass, from `from` on, that keeps the failure.
    fn first_smaller(
        &mut self,
        best: &FailingRun,
        pass: usize,
        from: usize,
    ) -> io::Result<Option<(usize, FailingRun)>> {
        let Some(steps) = passes(self.tester.puzzle, &best.attempt).into_iter().nth(pass) else {
            return Ok(None);
        };
        let (tester, mut steps) = (self.tester, steps.enumerate().skip(from).peekable());
        while steps.peek().is_some() && self.has_time() {
            (self.show)(&best.attempt);
            let inputs = steps.by_ref().take_while(|_| self.has_time()).filter_map(|(index, step)| {
                let cases = step().filter(|cases| tester.accepts(cases))?;
                let hash = self.hasher.hash_one(tester.form.text(&cases));
                (!self.tried.contains(&hash)).then_some((index, hash, cases))
            });
            let round: Vec<_> = inputs.take(tester.threads).collect();
            let attempt =
                |(index, hash, cases): &(_, _, Cases)| Ok((*index, *hash, tester.failure_on(cases.clone())?));
            for (index, hash, failing) in
                parallel::map(tester.threads, &round, attempt).into_iter().collect::<io::Result<Vec<_>>>()?
            {
                match failing.filter(|failing| failing.failure == best.failure) {
                    Some(failing) => return Ok(Some((index, failing))),
                    None => self.tried.insert(hash),
                };
            }
        }
        Ok(None)
    }
}

/// Lists the ways to shrink the input: first with fewer cases, and then with each case's own passes.
fn passes(puzzle: Puzzle, attempt: &Attempt) -> Vec<InputPass<'_>> {
    let cases = &attempt.cases[..];
    let wrong = attempt.result.tally.first_wrong().map(|number| number as usize);
    let around_wrong =
        wrong.into_iter().flat_map(|wrong| [wrong - 1..wrong, wrong.saturating_sub(2)..wrong, 0..wrong]);
    let fewer = move |kept: Cases| (1..cases.len()).contains(&kept.len()).then_some(kept);
    let keeping =
        around_wrong.map(move |span| Box::new(move || fewer(cases[span.clone()].to_vec())) as InputStep);
    let dropping = spans(cases.len()).map(move |span| {
        Box::new(move || fewer([&cases[..span.start], &cases[span.end..]].concat())) as InputStep
    });

    let mut passes: Vec<InputPass> = vec![Box::new(keeping.chain(dropping))];
    for (index, case) in cases.iter().enumerate().rev().take(MAX_CASES) {
        let replaced = move |case: Arc<dyn Case>| [&cases[..index], &[case], &cases[index + 1..]].concat();
        passes.extend(puzzle.judging().shrink_passes(&**case).into_iter().map(|pass| {
            Box::new(pass.map(move |step| Box::new(move || step().map(replaced)) as InputStep)) as InputPass
        }));
    }
    passes
}

/// A failure that needs more cases than this in one run comes from their number, not from what they hold.
const MAX_CASES: usize = 64;
