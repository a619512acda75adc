//! Tests a hypothesis on fresh runs, which are small changes of those that support it.
//!
//! The hypothesis is made before the program sees them, so it cannot fit them by chance. They are chosen to tell it
//! from the alternatives that explain the same outputs, which is also where an unknown mistake would differ. Some are
//! controls, which just lack the mistake's cause: a wider mistake that looks like it still shows on them.

use std::{collections::HashSet, io};

use gridbatch::internal::{Cases, CombinedSolver, PuzzleExt, Rng, SolverFailure, SolverOutput, right_output};

use super::{
    evidence::{Evidence, Observation, is_informative, text_of},
    tally::Tally,
    variant_set::Hypothesis,
};

/// At least this many fresh runs must show the mistake as the hypothesis has it.
const MIN_AGREED: usize = 10;

/// The test ends when the runs that differ from the hypothesis count for more than this.
const MAX_STRAYS: usize = 6;

/// The answers on those runs must take at least this many values.
const MIN_ANSWERS: usize = 3;

/// The hypothesis must beat each alternative on at least this many runs.
const MIN_WINS: usize = 3;

/// Of all runs so far, this many must show the mistake for each one from which it is missing.
const SHOWN_PER_MISSING: usize = 3;

const MAX_ROUNDS: usize = 14;
const RUNS_PER_ROUND: usize = 4;

/// This many changes are tried on the way to one fresh run.
const MUTATIONS_PER_RUN: usize = 60;

/// A crash is first tested on at most this many controls, which are picked from this many changes of one run.
const MAX_CRASH_CONTROLS: usize = 32;
const MUTATIONS_FOR_CONTROLS: usize = 400;

struct Alternative {
    solver: CombinedSolver,
    /// Counts the runs on which the hypothesis and this solver differ, for or against the hypothesis.
    tally: Tally,
}

impl Alternative {
    fn is_beaten(&self) -> bool {
        self.tally.is_convincing(MIN_WINS)
    }
}

struct HypothesisTest<'a> {
    hypothesis: &'a Hypothesis,
    /// Whether the hypothesis is about a crash. Outputs then differ only in whether they are one, and since all crashes
    /// look alike, there are more controls.
    is_crash: bool,
    alternatives: Vec<Alternative>,
    /// The runs that show the mistake in the program, old and fresh.
    shown: Vec<Cases>,
    answers: HashSet<SolverOutput>,
    /// Counts the fresh runs that show the mistake, and the fresh runs of either kind that differ from the hypothesis.
    tally: Tally,
    /// The number of controls on which the program has agreed.
    controls: usize,
    /// The number of runs on which the program gives the output that it would give without the mistake.
    missing: usize,
}

impl Evidence<'_> {
    /// Returns the runs that show the mistake, if the hypothesis holds.
    pub(super) fn test(
        &mut self,
        hypothesis: &Hypothesis,
        variant_set: &[usize],
        rng: &mut Rng,
    ) -> io::Result<Option<Vec<Cases>>> {
        let mut test = HypothesisTest::new(self, hypothesis, variant_set);
        if test.is_crash && self.crashes_without_cause(&test, rng)? {
            return Ok(None);
        }
        for _ in 0..MAX_ROUNDS {
            let mut runs = Vec::<Cases>::new();
            for nth in 0..RUNS_PER_ROUND {
                let run = test.next_run(self, nth == 0 || test.is_crash && nth == 1, rng);
                runs.extend(run.filter(|run| runs.iter().all(|other| text_of(other) != text_of(run))));
            }
            let before = self.seen.len();
            if !self.run_program(runs)? {
                break;
            }
            self.seen[before..].iter().for_each(|seen| test.count(&seen.run, seen.output.as_ref()));
            if test.has_failed() {
                break;
            } else if test.has_passed() {
                return Ok(Some(test.shown));
            }
        }
        Ok(None)
    }

    /// Whether the program also crashes on a neighbour of its shortest crashing run that lacks the mistake's cause.
    ///
    /// A wrong index can crash at the board's edge just as a missing edge test does, but also on a step along the edge.
    fn crashes_without_cause(&mut self, test: &HypothesisTest, rng: &mut Rng) -> io::Result<bool> {
        let Some(shortest) = test.shown.iter().min_by_key(|run| text_of(run).len()) else { return Ok(false) };
        let Hypothesis { with, mistake, .. } = test.hypothesis;
        let lacks_cause = |run: &Cases| {
            let mut own = self.variants.iter().filter(|variant| variant.makes(mistake));
            with(run).is_ok() && own.all(|variant| (variant.solver)(run).is_ok())
        };
        let neighbours = (0..MUTATIONS_FOR_CONTROLS).filter_map(|_| self.mutated(shortest, rng));
        let mut texts = HashSet::new();
        let mut controls =
            Vec::from_iter(neighbours.filter(|run| texts.insert(text_of(run)) && lacks_cause(run)));
        controls.truncate(MAX_CRASH_CONTROLS);

        self.run_program(
            controls.iter().filter(|run| self.observation_of(run).is_none()).cloned().collect(),
        )?;
        let mut observations = controls.iter().filter_map(|run| self.observation_of(run));
        Ok(observations.any(|seen| seen.output == Some(Err(SolverFailure::Crash))))
    }
}

impl<'a> HypothesisTest<'a> {
    fn new(evidence: &Evidence, hypothesis: &'a Hypothesis, variant_set: &[usize]) -> Self {
        let is_crash = |&at: &usize| evidence.seen[at].output == Some(Err(SolverFailure::Crash));
        let support = hypothesis.support.iter().filter(|at| is_crash(at) == is_crash(&hypothesis.support[0]));
        let shown = support.map(|&at| &evidence.seen[at].run);

        // An alternative has another variant in the tested one's place, either alone or with the rest of the set.
        let is_other = |variant: &usize| !evidence.variants[*variant].makes(hypothesis.mistake);
        let rest = evidence.without_mistake(variant_set, hypothesis.mistake);
        let others = || (0..evidence.variants.len()).filter(is_other);
        let beside = others().filter(|_| !rest.is_empty()).map(|other| [&rest[..], &[other]].concat());
        let alternatives = others().map(|other| vec![other]).chain(beside).chain([rest.clone()]);
        let alternatives =
            alternatives.filter_map(|alternative| evidence.puzzle.judging().solver_with(&alternative));
        let mut test = Self {
            hypothesis,
            is_crash: is_crash(&hypothesis.support[0]),
            alternatives: alternatives
                .map(|solver| Alternative { solver, tally: Tally::default() })
                .collect(),
            shown: Vec::new(),
            answers: HashSet::new(),
            tally: Tally::default(),
            controls: 0,
            missing: hypothesis.against,
        };
        shown.take(MIN_AGREED).for_each(|run| test.count(run, Some(&(hypothesis.with)(run))));
        if test.is_crash {
            // A run without a crash speaks against an alternative that crashes on it.
            let has_no_crash = |seen: &&Observation| {
                matches!(seen.output, Some(Ok(_))) && (hypothesis.with)(&seen.run).is_ok()
            };
            let without_crash = Vec::from_iter(evidence.seen.iter().filter(has_no_crash));
            for alternative in test.alternatives.iter_mut().filter(|alternative| !alternative.is_beaten()) {
                alternative.tally.agreed += without_crash
                    .iter()
                    .filter(|seen| (alternative.solver)(&seen.run).is_err())
                    .take(MIN_WINS)
                    .count();
            }
        }
        // The old runs count against the alternatives, but the hypothesis itself needs fresh ones.
        Self { tally: Tally::default(), answers: HashSet::new(), ..test }
    }

    fn are_alike(&self, a: &SolverOutput, b: &SolverOutput) -> bool {
        if self.is_crash { a.is_err() == b.is_err() } else { a == b }
    }

    fn count(&mut self, run: &Cases, output: Option<&SolverOutput>) {
        let (with, without) = ((self.hypothesis.with)(run), (self.hypothesis.without)(run));
        let is_like = |expected| output.is_some_and(|output| self.are_alike(output, expected));
        let (agrees, is_missing, is_control) =
            (is_like(&with), is_like(&without), self.are_alike(&with, &without));
        for at in 0..self.alternatives.len() {
            if !self.are_alike(&(self.alternatives[at].solver)(run), &with) {
                self.alternatives[at].tally.add(agrees);
            }
        }
        if !agrees {
            self.tally.add_stray(is_missing || is_control);
            self.missing += usize::from(is_missing);
        } else if is_control {
            self.controls += 1;
        } else {
            self.tally.add(true);
            self.shown.push(run.clone());
            self.answers.insert(with);
        }
    }

    fn has_failed(&self) -> bool {
        self.tally.against > MAX_STRAYS
    }

    fn has_passed(&self) -> bool {
        let is_varied =
            if self.is_crash { self.controls >= MIN_AGREED } else { self.answers.len() >= MIN_ANSWERS };
        is_varied
            && self.tally.agreed + self.hypothesis.support.len() >= SHOWN_PER_MISSING * self.missing
            && self.tally.is_convincing(MIN_AGREED)
            && self.alternatives.iter().all(Alternative::is_beaten)
    }

    /// Climbs from a run that shows the mistake to a new one that tells more. A control is one step from such a run.
    fn next_run(&self, evidence: &Evidence, is_control: bool, rng: &mut Rng) -> Option<Cases> {
        let Hypothesis { with, without, mistake, .. } = self.hypothesis;
        let mut run = self.shown.get(rng.below(self.shown.len()))?.clone();
        let start = with(&run);
        let is_close = |alternative: &&Alternative| {
            !alternative.is_beaten() && self.are_alike(&(alternative.solver)(&run), &start)
        };
        let close = Vec::from_iter(self.alternatives.iter().filter(is_close));
        let score = |run: &Cases, output: &SolverOutput| {
            let told_apart = close
                .iter()
                .filter(|alternative| !self.are_alike(&(alternative.solver)(run), output))
                .count();
            let naming_penalty: f64 =
                run.iter().map(|case| evidence.puzzle.judging().naming_penalty(&**case)).sum();
            let novelty =
                f64::from(is_informative(output)) * (3.0 + 2.0 * f64::from(!self.answers.contains(output)));
            6.0 * (told_apart as f64).sqrt() + novelty
                - 0.3 * naming_penalty
                - 0.01 * text_of(run).len() as f64
        };
        // The program may make the mistake in another way than the hypothesis has it, so a control must avoid each way
        // that, like the program, does or does not crash on the starting run.
        let own = evidence.variants.iter().filter(|it| it.makes(mistake)).map(|it| it.solver);
        let own = Vec::from_iter(own.filter(|solver| solver(&run).is_err() == self.is_crash));
        let may_show = |run: &Cases| {
            let right = right_output(run);
            own.iter().any(|solver| !self.are_alike(&solver(run), &right))
        };

        let (mut height, mut best) = (f64::MIN, None::<(f64, Cases)>);
        for _ in 0..MUTATIONS_PER_RUN {
            let Some(next) = evidence.mutated(&run, rng) else { continue };
            let output = with(&next);
            let is_missing = self.are_alike(&output, &without(&next));
            let shows = !is_missing && output.is_err() == self.is_crash;
            let is_wanted = match is_control {
                true => is_missing && output.is_ok() && !may_show(&next),
                false => shows && is_informative(&output),
            };
            if !shows && !is_wanted {
                continue;
            }
            // Without some noise, all climbs would end on the same few runs.
            let score = score(&next, &output) + rng.below(100) as f64 / 50.0;
            if is_wanted
                && best.as_ref().is_none_or(|(most, _)| score > *most)
                && evidence.observation_of(&next).is_none()
            {
                best = Some((score, next.clone()));
            }
            if shows && score > height - 1.5 {
                (height, run) = (score, next);
            }
        }
        Some(best?.1)
    }
}

impl Evidence<'_> {
    fn mutated(&self, run: &Cases, rng: &mut Rng) -> Option<Cases> {
        let (mut run, at) = (run.clone(), rng.below(run.len()));
        let judging = self.puzzle.judging();
        run[at] = if rng.one_in(6) {
            let mut passes = judging.shrink_passes(&*run[at]);
            let steps = Vec::from_iter(passes.swap_remove(rng.below(passes.len())));
            steps.get(rng.below(steps.len()))?()?
        } else {
            self.puzzle.rules().parse(&judging.mutated(&*run[at], rng)).ok()?.case.into()
        };
        (self.puzzle.rules().is_within_limits(&*run[at]) && self.program.accepts(&run)).then_some(run)
    }
}
