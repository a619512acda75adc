//! Makes a failing input smaller, one step at a time, until no step keeps the failure.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    io,
    sync::Arc,
    time::Instant,
};

use super::{Find, Hunt};
use crate::{
    judge::{control::is_interrupted, parallel},
    puzzles::{Case, Cases, spans},
};

type Step<'a> = Box<dyn Fn() -> Option<Cases> + 'a>;
type Pass<'a> = Box<dyn Iterator<Item = Step<'a>> + 'a>;

impl Hunt {
    /// Returns whether it came to an end before the deadline or Ctrl-C. `show` sees the best find now and then.
    pub(crate) fn shrink(
        &self,
        best: &mut Find,
        deadline: Instant,
        show: impl Fn(&Find),
    ) -> io::Result<bool> {
        let mut shrinker =
            Shrinker { hunt: self, deadline, tried: HashSet::new(), hasher: RandomState::new(), show };
        let mut pass = 0;
        while pass < passes(best).len() && shrinker.has_time() {
            // After a step has worked, the pass goes on from there: the steps before it have just failed.
            let (mut from, mut has_shrunk) = (0, false);
            while let Some((step, smaller)) = shrinker.first_smaller(best, pass, from)? {
                (*best, from, has_shrunk) = (smaller, step, true);
            }
            pass = if has_shrunk { 0 } else { pass + 1 };
        }
        Ok(shrinker.has_time())
    }
}

struct Shrinker<'a, F> {
    hunt: &'a Hunt,
    deadline: Instant,
    /// The inputs that are known not to fail in the same way.
    tried: HashSet<u64>,
    hasher: RandomState,
    show: F,
}

impl<F: Fn(&Find)> Shrinker<'_, F> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline && !is_interrupted()
    }

    /// The first step of the pass that keeps the failure, and what it gives.
    fn first_smaller(&mut self, best: &Find, pass: usize, from: usize) -> io::Result<Option<(usize, Find)>> {
        let Some(steps) = passes(best).into_iter().nth(pass) else { return Ok(None) };
        let (hunt, mut steps) = (self.hunt, steps.enumerate().skip(from).peekable());
        while steps.peek().is_some() && self.has_time() {
            (self.show)(best);
            let inputs = steps.by_ref().take_while(|_| self.has_time()).filter_map(|(index, step)| {
                let cases = step()?;
                let hash = self.hasher.hash_one(hunt.text(&cases));
                (!self.tried.contains(&hash)).then_some((index, hash, cases))
            });
            let round: Vec<_> = inputs.take(hunt.threads).collect();
            let attempt =
                |(index, hash, cases): &(_, _, Cases)| Ok((*index, *hash, hunt.attempt(cases.clone())?));
            for (index, hash, find) in
                parallel::map(hunt.threads, &round, attempt).into_iter().collect::<io::Result<Vec<_>>>()?
            {
                match find.filter(|find| find.failure == best.failure) {
                    Some(find) => return Ok(Some((index, find))),
                    None => self.tried.insert(hash),
                };
            }
        }
        Ok(None)
    }
}

/// Fewer cases first, then each case's own passes.
fn passes(find: &Find) -> Vec<Pass<'_>> {
    let cases = &find.cases[..];
    let wrong = find.trial.tally.first_wrong().map(|number| number as usize);
    let around_wrong =
        wrong.into_iter().flat_map(|wrong| [wrong - 1..wrong, wrong.saturating_sub(2)..wrong, 0..wrong]);
    let fewer = move |kept: Cases| (1..cases.len()).contains(&kept.len()).then_some(kept);
    let keeping = around_wrong.map(move |span| Box::new(move || fewer(cases[span.clone()].to_vec())) as Step);
    let dropping = spans(cases.len()).map(move |span| {
        Box::new(move || fewer([&cases[..span.start], &cases[span.end..]].concat())) as Step
    });

    let mut passes: Vec<Pass> = vec![Box::new(keeping.chain(dropping))];
    for (index, case) in cases.iter().enumerate().rev().take(MOST_CASES) {
        let replaced = move |case: Arc<dyn Case>| [&cases[..index], &[case], &cases[index + 1..]].concat();
        passes.extend(case.shrinking().into_iter().map(|pass| {
            Box::new(pass.map(move |step| Box::new(move || step().map(replaced)) as Step)) as Pass
        }));
    }
    passes
}

/// A failure that needs more cases than this in one run comes from their number, not from what they hold.
const MOST_CASES: usize = 64;
