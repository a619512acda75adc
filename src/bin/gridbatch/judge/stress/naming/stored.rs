//! Names mistakes by the stored sets of tiny runs, on each of which one mistake alone shows.
//!
//! A mistake is named if the program gives its outputs on a set. The runs that it would disturb are then left out of
//! the other sets, which get another chance.

use std::io;

use gridbatch::internal::{Cases, Mistake, NamingSet, PuzzleExt, SolverOutput, WrongSolver, right_output};

use super::{
    evidence::{Confirmed, Evidence, Observation, is_informative},
    tally::Tally,
};

/// At least this many runs of a set must agree.
const MIN_AGREED: usize = 4;

/// One run in this many may get another output than the mistake's: a second mistake may disturb it, or the program may
/// make this one in a way of its own.
const RUNS_PER_STRAY: usize = 5;

/// Another variant that gives the same outputs on a set must lose on at least this many other runs.
const MIN_WINS: usize = 2;

enum SetVerdict<'a> {
    /// The program must be tried on this run first.
    NeedsRun(&'a Cases),
    /// The program gives the mistake's output on these runs.
    Confirms(Vec<&'a Cases>),
    Unconfirmed,
}

impl Evidence<'_> {
    pub(super) fn name_by_stored_sets(&mut self) -> io::Result<Vec<Confirmed>> {
        let mut sets = self.puzzle.judging().naming_sets();
        sets.iter_mut().for_each(|set| set.runs.retain(|run| self.program.accepts(run)));
        // The written tests have each rule at work, so they are controls for all sets.
        let written = self.puzzle.judging().written_runs();
        self.run_program(written.filter(|run| self.program.accepts(run)).collect())?;

        let mut confirmed: Vec<Confirmed> = Vec::new();
        loop {
            let found = Vec::from_iter(
                confirmed.iter().flat_map(|confirmed| self.likeliest_variants(confirmed.mistake)),
            );
            let (mut needed, mut best) = (Vec::new(), None::<(&Mistake, Vec<&Cases>)>);
            for set in &sets {
                match self.weigh(set, &found) {
                    SetVerdict::NeedsRun(run) => needed.push(run.clone()),
                    SetVerdict::Confirms(runs)
                        if best.as_ref().is_none_or(|(_, most)| runs.len() > most.len()) =>
                    {
                        best = Some((set.mistake, runs));
                    }
                    SetVerdict::Confirms(_) | SetVerdict::Unconfirmed => {}
                }
            }
            if self.run_program(needed)? {
                continue;
            }
            let Some((mistake, runs)) = best else { return Ok(confirmed) };
            confirmed.push(Confirmed { mistake, runs: runs.into_iter().cloned().collect() });
            sets.retain(|set| set.mistake.name != mistake.name);
        }
    }

    /// Decides what the set says of the program. `found` are the variants of the mistakes that are named already.
    fn weigh<'a>(&self, set: &'a NamingSet, found: &[WrongSolver]) -> SetVerdict<'a> {
        let is_undisturbed = |run: &Cases| found.iter().all(|variant| variant(run) == right_output(run));
        let is_usable = |run: &&Cases| is_informative(&(set.variant)(run)) && is_undisturbed(run);
        let (controls, informative): (Vec<_>, Vec<_>) =
            set.runs.iter().filter(is_usable).partition(|run| (set.variant)(run) == right_output(run));
        if informative.len() < MIN_AGREED {
            return SetVerdict::Unconfirmed;
        }
        let (mut agreed, mut tally) = (Vec::new(), Tally::default());
        for &run in &informative {
            match self.observation_of(run) {
                None => return SetVerdict::NeedsRun(run),
                Some(seen) if seen.is_explained_by(set.variant) => agreed.push(run),
                Some(seen) => tally.add_stray(seen.is_explained_by(right_output)),
            }
            if tally.against > informative.len() / RUNS_PER_STRAY {
                return SetVerdict::Unconfirmed;
            }
        }
        if let Some(control) = controls.into_iter().find(|run| self.observation_of(run).is_none()) {
            return SetVerdict::NeedsRun(control);
        }

        let fits = |solver: &WrongSolver| agreed.iter().all(|run| solver(run) == (set.variant)(run));
        let others = self.variants.iter().filter(|other| !other.makes(set.mistake));
        if others.map(|other| other.solver).filter(fits).any(|other| !self.favours(set.variant, other)) {
            return SetVerdict::Unconfirmed;
        }

        // All crashes look alike, and so do all time-outs, so the set alone cannot tell their cause. One variant must
        // account for all that the program has had, and the program must have most of those that a variant has.
        let failures = Vec::from_iter(agreed.iter().filter_map(|run| (set.variant)(run).err()));
        let is_failure = |output: &SolverOutput| output.as_ref().is_err_and(|it| failures.contains(it));
        let has_failed = |seen: &Observation| seen.output.as_ref().is_some_and(is_failure);
        let undisturbed =
            Vec::from_iter(self.seen.iter().filter(|seen| !failures.is_empty() && is_undisturbed(&seen.run)));
        let explains_failures = |solver: WrongSolver| {
            undisturbed
                .iter()
                .filter(|seen| has_failed(seen))
                .all(|seen| solver(&seen.run) != right_output(&seen.run))
        };
        let foretells_failures = |solver: WrongSolver| {
            let mut tally = Tally::default();
            undisturbed
                .iter()
                .filter(|seen| is_failure(&solver(&seen.run)))
                .for_each(|seen| tally.add(has_failed(seen)));
            tally.is_convincing(0)
        };
        let own = set.mistake.variants().filter(fits);
        if own.clone().any(explains_failures) && own.clone().any(foretells_failures) {
            SetVerdict::Confirms(agreed)
        } else {
            SetVerdict::Unconfirmed
        }
    }

    /// Whether the runs on which the two differ speak clearly for the variant.
    fn favours(&self, variant: WrongSolver, alternative: WrongSolver) -> bool {
        let mut tally = Tally::default();
        for seen in &self.seen {
            let agrees = seen.is_explained_by(variant);
            if agrees != seen.is_explained_by(alternative) {
                tally.add(agrees);
            }
        }
        tally.is_convincing(MIN_WINS)
    }

    /// Returns the mistake's variants that give the program's output on the most runs.
    fn likeliest_variants(&self, mistake: &Mistake) -> Vec<WrongSolver> {
        let agreed =
            |variant: WrongSolver| self.seen.iter().filter(|seen| seen.is_explained_by(variant)).count();
        let most = mistake.variants().map(agreed).max();
        mistake.variants().filter(|&variant| Some(agreed(variant)) == most).collect()
    }
}
