//! The few suspects that together explain the most replies, and the claims that are worth a test.
//!
//! With over a hundred suspects, some explain a few replies by chance. So nothing is named here.

use std::{cmp::Reverse, collections::HashMap, io};

use super::evidence::{Evidence, Observation, Shown};
use crate::puzzles::judging::{Breakdown, CombinedSolver, Mistake};

const MOST_SUSPECTS: usize = 5;

/// What a suspect must add to the [`weight`] of the explained replies.
const LEAST_GAIN: usize = 4;

/// Two theories are close if their merits differ by at most so much. They are then tried on so many more runs.
const CLOSE: usize = 2 * LEAST_GAIN;
const DECIDING_RUNS: usize = 8;

/// That the program makes this mistake, beside those of a background.
pub(super) struct Claim {
    pub(super) mistake: &'static Mistake,
    /// The background, and then the suspect that makes the mistake.
    pub(super) suspects: Vec<usize>,
    pub(super) with: CombinedSolver,
    pub(super) without: CombinedSolver,
    /// The places of the observations that only `with` explains, in order.
    pub(super) support: Vec<usize>,
    /// How many only `without` explains.
    pub(super) against: usize,
}

fn weight(seen: &&Observation) -> usize {
    1 + usize::from(seen.is_telling())
}

impl Evidence<'_> {
    /// The best theory, once each of its mistakes has had to beat the best theory without it.
    ///
    /// Two mistakes together can pass for a third. If the dead still block, and their damage is summed, health seems
    /// never to fall. No single swap leads from the one theory to the other, and few runs tell them apart.
    pub(super) fn contested_theory(&mut self) -> io::Result<Vec<usize>> {
        let stored = Vec::from_iter(self.puzzle.naming_sets().into_iter().flat_map(|set| set.runs));
        let mut theory = self.refine(Vec::new());
        for mistake in Vec::from_iter(theory.iter().filter_map(|&suspect| self.suspects[suspect].mistake)) {
            let rival = self.refine_without(self.rest_of(&theory, mistake), Some(mistake));
            if self.merit(&rival) + CLOSE < self.merit(&theory) {
                continue;
            }
            let [own, other] = [&theory, &rival].map(|theory| self.solver(theory));
            let deciding = stored
                .iter()
                .filter(|run| own(run) != other(run) && self.on(run).is_none() && self.subject.takes(run));
            self.gather(deciding.take(DECIDING_RUNS).cloned().collect())?;
            let [own, rival] = [theory, rival].map(|theory| self.refine(theory));
            theory = if self.merit(&rival) > self.merit(&own) { rival } else { own };
        }
        Ok(theory)
    }

    /// Adds, drops and swaps suspects as long as that helps.
    pub(super) fn refine(&self, theory: Vec<usize>) -> Vec<usize> {
        self.refine_without(theory, None)
    }

    fn refine_without(&self, mut theory: Vec<usize>, barred: Option<&Mistake>) -> Vec<usize> {
        let mut best = self.merit(&theory);
        loop {
            let grown = (theory.len() < MOST_SUSPECTS).then(|| theory.clone());
            let shrunk = (0..theory.len()).map(|at| [&theory[..at], &theory[at + 1..]].concat());
            let better = grown.into_iter().chain(shrunk).find_map(|mut next| {
                next.extend(self.best_addition(&next, barred));
                Some((self.merit(&next), next)).filter(|&(merit, _)| merit > best)
            });
            let Some(better) = better else { return theory };
            (best, theory) = better;
        }
    }

    fn merit(&self, theory: &[usize]) -> usize {
        let explained: usize = self.explained_and_not(theory).0.iter().map(weight).sum();
        explained + (LEAST_GAIN - 1) * (MOST_SUSPECTS - theory.len())
    }

    fn solver(&self, theory: &[usize]) -> CombinedSolver {
        self.puzzle.solver_with(theory).expect("its suspects go together")
    }

    /// For each observation.
    fn explained(&self, theory: &[usize]) -> Vec<bool> {
        let solver = self.solver(theory);
        self.seen.iter().map(|seen| seen.is_explained_by(&solver)).collect()
    }

    fn explained_and_not(&self, theory: &[usize]) -> (Vec<&Observation>, Vec<&Observation>) {
        let mut explained = self.explained(theory).into_iter();
        self.seen.iter().partition(|_| explained.next() == Some(true))
    }

    fn best_addition(&self, theory: &[usize], barred: Option<&Mistake>) -> Option<usize> {
        let (explained, unexplained) = self.explained_and_not(theory);
        let gain = |suspect| {
            let solver = self.puzzle.solver_with(&[theory, &[suspect]].concat())?;
            let gain = unexplained.iter().filter(|seen| seen.is_explained_by(&solver)).map(weight).sum();
            Some((gain, suspect, solver))
        };
        let is_free = |&suspect: &usize| barred.is_none_or(|mistake| !self.suspects[suspect].makes(mistake));
        let mut gains: Vec<(usize, _, _)> =
            (0..self.suspects.len()).filter(is_free).filter_map(gain).collect();
        gains.sort_by_key(|&(gain, ..)| Reverse(gain));
        // Most replies are explained already, so the losses are counted only while a suspect can still win.
        let (mut best, mut to_beat) = (None, LEAST_GAIN - 1);
        for (gain, suspect, solver) in gains {
            let mut losses = explained.iter().filter(|seen| !seen.is_explained_by(&solver)).map(weight);
            let ahead = |net: usize| Some(net).filter(|&net| net > to_beat);
            let net = ahead(gain)
                .and_then(|gain| losses.try_fold(gain, |net, loss| ahead(net.saturating_sub(loss))));
            if let Some(net) = net {
                (best, to_beat) = (Some(suspect), net);
            }
        }
        best
    }

    /// The theory without this mistake.
    pub(super) fn rest_of(&self, theory: &[usize], mistake: &Mistake) -> Vec<usize> {
        theory.iter().copied().filter(|&suspect| !self.suspects[suspect].makes(mistake)).collect()
    }

    /// Whether the theory explains the replies to these runs without their mistake.
    pub(super) fn does_without(&self, theory: &[usize], Shown { mistake, runs }: &Shown) -> bool {
        let solver = self.puzzle.solver_with(theory).filter(|_| self.rest_of(theory, mistake) == theory);
        solver.is_some_and(|solver| {
            runs.iter().all(|run| self.on(run).is_some_and(|it| it.is_explained_by(&solver)))
        })
    }

    /// For each of these mistakes and each of its suspects: that it joins the theory, and that it stands alone.
    /// A claim has some support that the rest of the theory does not explain.
    pub(super) fn claims(&self, theory: &[usize], mistakes: &[&'static Mistake]) -> Vec<Claim> {
        let mut claims = Vec::new();
        let mut explained_by = HashMap::new();
        for &mistake in mistakes {
            let rest = self.rest_of(theory, mistake);
            let backgrounds = if rest.is_empty() { vec![Vec::new()] } else { vec![rest.clone(), Vec::new()] };
            for background in &backgrounds {
                explained_by.entry(background.clone()).or_insert_with(|| self.explained(background));
            }
            for suspect in (0..self.suspects.len()).filter(|&it| self.suspects[it].makes(mistake)) {
                let claim = |background: &Vec<usize>| {
                    self.claim(mistake, suspect, background, &explained_by[background])
                };
                let is_needed = |claim: &Claim| claim.support.iter().any(|&at| !explained_by[&rest][at]);
                claims.extend(backgrounds.iter().filter_map(claim).filter(is_needed));
            }
        }
        claims
    }

    /// `explained`: which observations the background explains.
    fn claim(
        &self,
        mistake: &'static Mistake,
        suspect: usize,
        background: &[usize],
        explained: &[bool],
    ) -> Option<Claim> {
        let suspects = [background, &[suspect]].concat();
        let (with, without) = (self.puzzle.solver_with(&suspects)?, self.puzzle.solver_with(background)?);
        let places =
            |was_explained: bool| (0..explained.len()).filter(move |&at| explained[at] == was_explained);
        // Time-outs take too long for fresh runs.
        let supports =
            |seen: &Observation| seen.reply != Some(Err(Breakdown::Timeout)) && seen.is_explained_by(&with);
        let support = Some(Vec::from_iter(places(false).filter(|&at| supports(&self.seen[at]))))
            .filter(|it| !it.is_empty())?;
        let against = places(true).filter(|&at| !self.seen[at].is_explained_by(&with)).count();
        Some(Claim { mistake, suspects, with, without, support, against })
    }
}
