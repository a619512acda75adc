//! Finds the few variants that together explain the most outputs, and the hypotheses that are worth a test.
//!
//! Of over a hundred variants, some explain a few outputs by chance. So nothing is named here.

use std::{cmp::Reverse, collections::HashMap, io};

use gridbatch::internal::PuzzleExt;
use gridbatch::internal::{CombinedSolver, Mistake, SolverFailure};

use super::evidence::{Confirmed, Evidence, Observation};

const MAX_VARIANTS: usize = 5;

/// A variant joins a set only if it adds at least this much to the [`weight`] of the explained outputs.
const MIN_GAIN: usize = 4;

/// Two sets whose scores differ by at most this much are compared on [`DECIDING_RUNS`] more runs.
const MAX_CLOSE_SCORE_GAP: usize = 2 * MIN_GAIN;
const DECIDING_RUNS: usize = 8;

/// The guess that the program makes this mistake, in addition to a background of other variants.
pub(super) struct Hypothesis {
    pub(super) mistake: &'static Mistake,
    /// The background's variants, followed by the one that makes the mistake.
    pub(super) variants: Vec<usize>,
    pub(super) with: CombinedSolver,
    pub(super) without: CombinedSolver,
    /// The indices of the observations that only `with` explains.
    pub(super) support: Vec<usize>,
    /// The number of observations that only `without` explains.
    pub(super) against: usize,
}

fn weight(seen: &&Observation) -> usize {
    1 + usize::from(seen.is_informative())
}

impl Evidence<'_> {
    /// Returns the best set of variants, after each of its mistakes has had to beat the best set without that mistake.
    ///
    /// Two mistakes together can pass for a third. If the dead still block, and their damage is summed, health seems
    /// never to fall. No single swap leads from the one set to the other, and few runs tell them apart.
    pub(super) fn best_variant_set(&mut self) -> io::Result<Vec<usize>> {
        let stored = Vec::from_iter(self.puzzle.judging().naming_sets().into_iter().flat_map(|set| set.runs));
        let mut variant_set = self.refine(Vec::new());
        for mistake in
            Vec::from_iter(variant_set.iter().filter_map(|&variant| self.variants[variant].mistake))
        {
            let alternative = self.refine_without(self.without_mistake(&variant_set, mistake), Some(mistake));
            if self.score(&alternative) + MAX_CLOSE_SCORE_GAP < self.score(&variant_set) {
                continue;
            }
            let [own, other] = [&variant_set, &alternative].map(|variant_set| self.solver(variant_set));
            let deciding = stored.iter().filter(|run| {
                own(run) != other(run) && self.observation_of(run).is_none() && self.program.accepts(run)
            });
            self.run_program(deciding.take(DECIDING_RUNS).cloned().collect())?;
            let [own, alternative] = [variant_set, alternative].map(|variant_set| self.refine(variant_set));
            variant_set = if self.score(&alternative) > self.score(&own) { alternative } else { own };
        }
        Ok(variant_set)
    }

    /// Adds, drops and swaps variants as long as that raises the set's score.
    pub(super) fn refine(&self, variant_set: Vec<usize>) -> Vec<usize> {
        self.refine_without(variant_set, None)
    }

    fn refine_without(&self, mut variant_set: Vec<usize>, barred: Option<&Mistake>) -> Vec<usize> {
        let mut best = self.score(&variant_set);
        loop {
            let grown = (variant_set.len() < MAX_VARIANTS).then(|| variant_set.clone());
            let shrunk =
                (0..variant_set.len()).map(|at| [&variant_set[..at], &variant_set[at + 1..]].concat());
            let better = grown.into_iter().chain(shrunk).find_map(|mut next| {
                next.extend(self.best_addition(&next, barred));
                Some((self.score(&next), next)).filter(|&(score, _)| score > best)
            });
            let Some(better) = better else { return variant_set };
            (best, variant_set) = better;
        }
    }

    fn score(&self, variant_set: &[usize]) -> usize {
        let explained: usize = self.explained_and_not(variant_set).0.iter().map(weight).sum();
        explained + (MIN_GAIN - 1) * (MAX_VARIANTS - variant_set.len())
    }

    fn solver(&self, variant_set: &[usize]) -> CombinedSolver {
        self.puzzle.judging().solver_with(variant_set).expect("its variants go together")
    }

    /// Returns, for each observation, whether the set explains it.
    fn explained(&self, variant_set: &[usize]) -> Vec<bool> {
        let solver = self.solver(variant_set);
        self.seen.iter().map(|seen| seen.is_explained_by(&solver)).collect()
    }

    fn explained_and_not(&self, variant_set: &[usize]) -> (Vec<&Observation>, Vec<&Observation>) {
        let mut explained = self.explained(variant_set).into_iter();
        self.seen.iter().partition(|_| explained.next() == Some(true))
    }

    fn best_addition(&self, variant_set: &[usize], barred: Option<&Mistake>) -> Option<usize> {
        let (explained, unexplained) = self.explained_and_not(variant_set);
        let gain = |variant| {
            let solver = self.puzzle.judging().solver_with(&[variant_set, &[variant]].concat())?;
            let gain = unexplained.iter().filter(|seen| seen.is_explained_by(&solver)).map(weight).sum();
            Some((gain, variant, solver))
        };
        let is_free = |&variant: &usize| barred.is_none_or(|mistake| !self.variants[variant].makes(mistake));
        let mut gains: Vec<(usize, _, _)> =
            (0..self.variants.len()).filter(is_free).filter_map(gain).collect();
        gains.sort_by_key(|&(gain, ..)| Reverse(gain));
        // Most outputs are explained already, so the losses are counted only while a variant can still win.
        let (mut best, mut to_beat) = (None, MIN_GAIN - 1);
        for (gain, variant, solver) in gains {
            let mut losses = explained.iter().filter(|seen| !seen.is_explained_by(&solver)).map(weight);
            let ahead = |net: usize| Some(net).filter(|&net| net > to_beat);
            let net = ahead(gain)
                .and_then(|gain| losses.try_fold(gain, |net, loss| ahead(net.saturating_sub(loss))));
            if let Some(net) = net {
                (best, to_beat) = (Some(variant), net);
            }
        }
        best
    }

    /// Returns the set without the variants of this mistake.
    pub(super) fn without_mistake(&self, variant_set: &[usize], mistake: &Mistake) -> Vec<usize> {
        variant_set.iter().copied().filter(|&variant| !self.variants[variant].makes(mistake)).collect()
    }

    /// Whether the set lacks the confirmed mistake, and still explains the outputs that confirmed it.
    pub(super) fn explains_without(
        &self,
        variant_set: &[usize],
        Confirmed { mistake, runs }: &Confirmed,
    ) -> bool {
        let solver = self
            .puzzle
            .judging()
            .solver_with(variant_set)
            .filter(|_| self.without_mistake(variant_set, mistake) == variant_set);
        solver.is_some_and(|solver| {
            runs.iter().all(|run| self.observation_of(run).is_some_and(|it| it.is_explained_by(&solver)))
        })
    }

    /// Returns two hypotheses for each variant of these mistakes: that it joins the set, and that it stands alone. Each
    /// must have some support that the rest of the set does not explain.
    pub(super) fn hypotheses(&self, variant_set: &[usize], mistakes: &[&'static Mistake]) -> Vec<Hypothesis> {
        let mut hypotheses = Vec::new();
        let mut explained_by = HashMap::new();
        for &mistake in mistakes {
            let rest = self.without_mistake(variant_set, mistake);
            let backgrounds = if rest.is_empty() { vec![Vec::new()] } else { vec![rest.clone(), Vec::new()] };
            for background in &backgrounds {
                explained_by.entry(background.clone()).or_insert_with(|| self.explained(background));
            }
            for variant in (0..self.variants.len()).filter(|&it| self.variants[it].makes(mistake)) {
                let hypothesis = |background: &Vec<usize>| {
                    self.hypothesis(mistake, variant, background, &explained_by[background])
                };
                let is_needed =
                    |hypothesis: &Hypothesis| hypothesis.support.iter().any(|&at| !explained_by[&rest][at]);
                hypotheses.extend(backgrounds.iter().filter_map(hypothesis).filter(is_needed));
            }
        }
        hypotheses
    }

    /// Returns the hypothesis, if it has any support. `explained` says which observations the background explains.
    fn hypothesis(
        &self,
        mistake: &'static Mistake,
        variant: usize,
        background: &[usize],
        explained: &[bool],
    ) -> Option<Hypothesis> {
        let variants = [background, &[variant]].concat();
        let (with, without) =
            (self.puzzle.judging().solver_with(&variants)?, self.puzzle.judging().solver_with(background)?);
        let places =
            |was_explained: bool| (0..explained.len()).filter(move |&at| explained[at] == was_explained);
        // Time-outs take too long for fresh runs.
        let supports = |seen: &Observation| {
            seen.output != Some(Err(SolverFailure::Timeout)) && seen.is_explained_by(&with)
        };
        let support = Some(Vec::from_iter(places(false).filter(|&at| supports(&self.seen[at]))))
            .filter(|it| !it.is_empty())?;
        let against = places(true).filter(|&at| !self.seen[at].is_explained_by(&with)).count();
        Some(Hypothesis { mistake, variants, with, without, support, against })
    }
}
