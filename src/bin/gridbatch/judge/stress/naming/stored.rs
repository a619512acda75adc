//! Names mistakes by the stored sets of tiny runs, on each of which one mistake alone shows.
//!
//! A mistake is named if the program gives its replies on a set. The runs that it would disturb are then left out of
//! the other sets, which get another chance.

use std::io;

use gridbatch::internal::{Cases, Mistake, NamingSet, PuzzleExt, SolverFailure, WrongSolver, right_output};

use super::evidence::{Evidence, Observation, Shown, is_telling};

/// The fewest runs that must agree.
const MIN_AGREED: usize = 4;

/// One run in so many may get another reply than the mistake's: a second mistake may disturb it, or the program may
/// make this one in a way of its own. A right answer speaks more against the mistake, and counts twice.
const RUNS_PER_STRAY: usize = 5;

/// A rival that gives the same replies on a set must lose on so many other runs, and on two more for each that it wins.
const MIN_WINS: usize = 2;

enum Weight<'a> {
    /// The program must be tried on this run first.
    BatchNeeds(&'a Cases),
    /// It gives the mistake's reply on these.
    Shows(Vec<&'a Cases>),
    TooLight,
}

impl Evidence<'_> {
    pub(super) fn name_by_stored_sets(&mut self) -> io::Result<Vec<Shown>> {
        let mut sets = self.puzzle.judging().naming_sets();
        sets.iter_mut().for_each(|set| set.runs.retain(|run| self.program.accepts(run)));
        // The written tests have each rule at work, so they are controls for all sets.
        let written = self.puzzle.judging().written_runs();
        self.gather(written.filter(|run| self.program.accepts(run)).collect())?;

        let mut shown: Vec<Shown> = Vec::new();
        loop {
            let found = Vec::from_iter(shown.iter().flat_map(|shown| self.likeliest_variants(shown.mistake)));
            let (mut needed, mut best) = (Vec::new(), None::<(&Mistake, Vec<&Cases>)>);
            for set in &sets {
                match self.weigh(set, &found) {
                    Weight::BatchNeeds(run) => needed.push(run.clone()),
                    Weight::Shows(runs) if best.as_ref().is_none_or(|(_, most)| runs.len() > most.len()) => {
                        best = Some((set.mistake, runs));
                    }
                    Weight::Shows(_) | Weight::TooLight => {}
                }
            }
            if self.gather(needed)? {
                continue;
            }
            let Some((mistake, runs)) = best else { return Ok(shown) };
            shown.push(Shown { mistake, runs: runs.into_iter().cloned().collect() });
            sets.retain(|set| set.mistake.name != mistake.name);
        }
    }

    /// `found` are the variants of the mistakes that are named already.
    fn weigh<'a>(&self, set: &'a NamingSet, found: &[WrongSolver]) -> Weight<'a> {
        let is_undisturbed = |run: &Cases| found.iter().all(|variant| variant(run) == right_output(run));
        let is_usable = |run: &&Cases| is_telling(&(set.variant)(run)) && is_undisturbed(run);
        let (controls, telling): (Vec<_>, Vec<_>) =
            set.runs.iter().filter(is_usable).partition(|run| (set.variant)(run) == right_output(run));
        if telling.len() < MIN_AGREED {
            return Weight::TooLight;
        }
        let (mut agreed, mut strays) = (Vec::new(), 0);
        for &run in &telling {
            match self.on(run) {
                None => return Weight::BatchNeeds(run),
                Some(seen) if seen.is_explained_by(set.variant) => agreed.push(run),
                Some(seen) => strays += if seen.is_explained_by(right_output) { 2 } else { 1 },
            }
            if strays > telling.len() / RUNS_PER_STRAY {
                return Weight::TooLight;
            }
        }
        if let Some(control) = controls.into_iter().find(|run| self.on(run).is_none()) {
            return Weight::BatchNeeds(control);
        }

        let explains_as_much =
            |alternative: WrongSolver| agreed.iter().all(|run| alternative(run) == (set.variant)(run));
        let has_alternative = self
            .variants
            .iter()
            .filter(|other| !other.makes(set.mistake))
            .map(|other| other.solver)
            .any(|alternative| explains_as_much(alternative) && !self.favours(set.variant, alternative));
        // All crashes look alike, so one that the mistake does not explain may have the same cause as these.
        let is_unexplained = |Observation { run, output }: &Observation| {
            let is_alike =
                |breakdown: SolverFailure| agreed.iter().any(|run| (set.variant)(run) == Err(breakdown));
            matches!(*output, Some(Err(breakdown)) if is_alike(breakdown))
                && is_undisturbed(run)
                && set.mistake.variants().all(|variant| variant(run) == right_output(run))
        };
        if has_alternative || self.seen.iter().any(is_unexplained) {
            Weight::TooLight
        } else {
            Weight::Shows(agreed)
        }
    }

    /// Whether the runs on which the two differ speak clearly for the variant.
    fn favours(&self, variant: WrongSolver, alternative: WrongSolver) -> bool {
        let wins = |winner: WrongSolver, loser: WrongSolver| {
            self.seen
                .iter()
                .filter(|seen| seen.is_explained_by(winner) && !seen.is_explained_by(loser))
                .count()
        };
        wins(variant, alternative) >= MIN_WINS + 2 * wins(alternative, variant)
    }

    /// The variants that give the program's reply on the most runs.
    fn likeliest_variants(&self, mistake: &Mistake) -> Vec<WrongSolver> {
        let agreed =
            |variant: WrongSolver| self.seen.iter().filter(|seen| seen.is_explained_by(variant)).count();
        let most = mistake.variants().map(agreed).max();
        mistake.variants().filter(|&variant| Some(agreed(variant)) == most).collect()
    }
}
