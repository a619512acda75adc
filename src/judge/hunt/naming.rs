//! Names known mistakes, but only on evidence: a false name costs more than none.
//!
//! A program often holds several mistakes, so no wrong solver gives its answers on any input. But each has a set of
//! tiny runs on which it alone shows, and a mistake is named if the program gives its replies on those. Once one
//! is named, the runs that it would disturb are left out of the other sets, which then get another chance.

use std::{collections::HashMap, io};

use super::{Attempt, Hunt};
use crate::{
    judge::{Failure, control::is_interrupted, parallel},
    puzzles::{
        Form, Puzzle,
        judging::{Breakdown, Cases, Mistake, NamingSet, Reply, WrongSolver, right_reply},
    },
};

/// The fewest runs that must agree.
const LEAST_AGREED: usize = 4;

/// One run in so many may get another reply than the mistake's: a second mistake may disturb it, or the program may
/// make this one in a way of its own. A right answer speaks more against the mistake, and counts twice.
const RUNS_PER_STRAY: usize = 5;

/// A program that hangs on tiny runs gets no more of them after so many time-outs.
const MOST_TIMEOUTS: usize = 8;

/// The wrong solvers are slow, and are not asked about an input with more cells.
const MOST_CELLS: usize = 10_000;

pub(crate) struct Named {
    pub(crate) mistake: &'static Mistake,
    /// The shortest run that shows it.
    pub(crate) example: Attempt,
    /// Whether it gives just what the program gave on the failing input.
    pub(crate) explains_find: bool,
}

impl Hunt {
    /// Those that explain the failing attempt come first.
    pub(crate) fn name_mistakes(&self, failed: &Attempt) -> io::Result<Vec<Named>> {
        let mut sets = self.puzzle.naming_sets();
        let mut evidence = Evidence { puzzle: self.puzzle, form: self.form, attempts: HashMap::new() };
        // The written tests have each rule at work, so they are controls for all sets.
        let written = self.puzzle.judging().suite().iter().filter(|test| test.is_written());
        self.gather(&mut evidence, written.map(|test| test.cases(self.puzzle, 1)).collect())?;

        let mut shown: Vec<(&Mistake, Cases)> = Vec::new();
        loop {
            let found =
                Vec::from_iter(shown.iter().flat_map(|(mistake, _)| evidence.likeliest_variants(mistake)));
            let (mut needed, mut best) = (Vec::new(), None::<(&Mistake, Vec<&Cases>)>);
            for set in &sets {
                match evidence.weigh(set, &found) {
                    Weight::Needs(run) => needed.push(run.clone()),
                    Weight::Shows(runs) if best.as_ref().is_none_or(|(_, most)| runs.len() > most.len()) => {
                        best = Some((set.mistake, runs));
                    }
                    Weight::Shows(_) | Weight::TooLight => {}
                }
            }
            if self.gather(&mut evidence, needed)? {
                continue;
            }
            let Some((mistake, runs)) = best else { break };
            shown.extend(
                runs.into_iter()
                    .min_by_key(|run| self.form.text(run).len())
                    .map(|run| (mistake, run.clone())),
            );
            sets.retain(|set| set.mistake.name != mistake.name);
        }

        let is_small = failed.cases.iter().map(|case| case.size().cells()).sum::<usize>() <= MOST_CELLS;
        let named = |(mistake, run): (&'static Mistake, Cases)| {
            let explains_find = is_small && mistake.variants().any(|variant| failed.agrees_with(variant));
            Some(Named { mistake, example: evidence.attempts.remove(&self.form.text(&run))?, explains_find })
        };
        let mut named = Vec::from_iter(shown.into_iter().filter_map(named));
        named.sort_by_key(|named| !named.explains_find);
        Ok(named)
    }

    /// Tries the program on the runs. Returns whether it has tried any.
    fn gather(&self, evidence: &mut Evidence, runs: Vec<Cases>) -> io::Result<bool> {
        let has_timed_out = |attempt: &Attempt| attempt.trial.failure() == Some(Failure::Timeout);
        if is_interrupted()
            || evidence.attempts.values().filter(|&it| has_timed_out(it)).count() >= MOST_TIMEOUTS
        {
            return Ok(false);
        }
        let is_enough =
            |attempt: &io::Result<Attempt>| is_interrupted() || attempt.as_ref().map_or(true, has_timed_out);
        for attempt in parallel::map_until(self.threads, &runs, |run| self.attempt(run.clone()), is_enough) {
            let attempt = attempt?;
            evidence.attempts.insert(attempt.text.clone(), attempt);
        }
        Ok(!runs.is_empty())
    }
}

/// What the program has made of the runs so far.
struct Evidence {
    puzzle: Puzzle,
    form: Form,
    /// By their text.
    attempts: HashMap<Vec<u8>, Attempt>,
}

enum Weight<'a> {
    /// The program must be tried on this run first.
    Needs(&'a Cases),
    /// It gives the mistake's reply on these.
    Shows(Vec<&'a Cases>),
    TooLight,
}

impl Evidence {
    /// `found` are the variants of the mistakes that are named already.
    fn weigh<'a>(&self, set: &'a NamingSet, found: &[WrongSolver]) -> Weight<'a> {
        let is_undisturbed = |run: &&Cases| found.iter().all(|variant| variant(run) == right_reply(run));
        // Too many mistakes give 0 for that to tell one of them.
        let is_usable = |run: &&Cases| (set.variant)(run) != Ok(vec![0]) && is_undisturbed(run);
        let (controls, telling): (Vec<_>, Vec<_>) =
            set.runs.iter().filter(is_usable).partition(|run| (set.variant)(run) == right_reply(run));
        if telling.len() < LEAST_AGREED {
            return Weight::TooLight;
        }
        let (mut agreed, mut strays) = (Vec::new(), 0);
        for &run in &telling {
            match self.attempt(run) {
                None => return Weight::Needs(run),
                Some(attempt) if attempt.agrees_with(set.variant) => agreed.push(run),
                Some(attempt) => strays += if attempt.trial.failure().is_some() { 1 } else { 2 },
            }
            if strays > telling.len() / RUNS_PER_STRAY {
                return Weight::TooLight;
            }
        }
        if let Some(control) = controls.into_iter().find(|run| self.attempt(run).is_none()) {
            return Weight::Needs(control);
        }

        let is_breakdown = agreed.iter().all(|run| (set.variant)(run).is_err());
        let is_cleared = |rival: WrongSolver| {
            is_breakdown
                && self.attempts.values().any(|it| it.trial.failure().is_none() && rival(&it.cases).is_err())
        };
        let explains_as_much = |rival: WrongSolver| agreed.iter().all(|run| rival(run) == (set.variant)(run));
        let has_rival =
            self.puzzle.rivals_of(set.mistake).any(|rival| explains_as_much(rival) && !is_cleared(rival));
        // All crashes look alike, so one that the mistake does not explain may have the same cause as these.
        let is_unexplained = |attempt: &Attempt| {
            attempt
                .reply()
                .is_some_and(|reply| reply.is_err() && agreed.iter().any(|run| (set.variant)(run) == reply))
                && is_undisturbed(&&attempt.cases)
                && set
                    .mistake
                    .variants()
                    .all(|variant| variant(&attempt.cases) == right_reply(&attempt.cases))
        };
        if has_rival || self.attempts.values().any(is_unexplained) {
            Weight::TooLight
        } else {
            Weight::Shows(agreed)
        }
    }

    /// The variants that give the program's reply on the most runs.
    fn likeliest_variants(&self, mistake: &Mistake) -> Vec<WrongSolver> {
        let agreed = |variant| self.attempts.values().filter(|attempt| attempt.agrees_with(variant)).count();
        let most = mistake.variants().map(agreed).max();
        mistake.variants().filter(|&variant| Some(agreed(variant)) == most).collect()
    }

    fn attempt(&self, run: &Cases) -> Option<&Attempt> {
        self.attempts.get(&self.form.text(run))
    }
}

impl Attempt {
    fn agrees_with(&self, variant: WrongSolver) -> bool {
        self.reply() == Some(variant(&self.cases))
    }

    /// What the program made of the cases, if a wrong solver could have made that.
    fn reply(&self) -> Option<Reply> {
        match self.trial.failure() {
            None => Some(Ok(self.answers.clone())).filter(|_| self.trial.tally.agrees()),
            Some(Failure::Crash(_)) => Some(Err(Breakdown::Crash)),
            Some(Failure::Timeout) => Some(Err(Breakdown::Timeout)),
            Some(_) => {
                let words = str::from_utf8(&self.trial.stdout).ok()?.split_whitespace();
                words.map(|word| word.parse().ok()).collect::<Option<_>>().map(Ok)
            }
        }
    }
}
