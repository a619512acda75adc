//! Finds a variant's naming runs by simulated annealing, one after another.
//!
//! A run costs more for each other mistake that shows on it, and far more for each that gives the same wrong answer.
//! What the earlier runs of the set have paid for costs more again, so the runs make up for each other's flaws.

use std::sync::Arc;

use crate::puzzles::{judging::*, tests::random_case, *};

const RUNS: usize = 10;

/// A run is annealed and then shrunk this many times. Each annealing takes [`STEPS`] steps.
const ROUNDS: usize = 2;
const STEPS: usize = 1200;

/// The temperature says how much a step may raise the cost. It starts at this value, and falls to 0.
const START_TEMPERATURE: f64 = 0.8;

/// These are the costs of a run. A cost for a mistake is shared between its variants.
const PER_BYTE: f64 = 0.025;
const DISTURBED: f64 = 0.6;
const TAKEN_FOR_ANOTHER: f64 = 0.8;
const UNLIKE_ITS_SIBLINGS: f64 = 12.0;
const WRONG_IS_ZERO: f64 = 30.0;
const RIGHT_IS_ZERO: f64 = 1.0;
const ANSWER_REPEATS: f64 = 0.4;
const SHAPE_REPEATS: f64 = 0.3;
const RUN_REPEATS: f64 = 30.0;

/// The variants that only naming uses are rarer than the others, so they count for less.
const NAMING_ONLY_SHARE: f64 = 0.1;

struct Rival {
    variant: WrongSolver,
    share: f64,
    /// The number of runs so far on which the rival is wrong. On `agrees` of them it gives the same wrong answer.
    disturbs: u32,
    agrees: u32,
}

pub(super) struct Annealer {
    puzzle: Puzzle,
    mistake: &'static Mistake,
    variant: WrongSolver,
    rivals: Vec<Rival>,
    rng: Rng,
    runs: Vec<Cases>,
    /// The variant's output on each of the runs.
    outputs: Vec<SolverOutput>,
}

impl Annealer {
    pub(super) fn new(puzzle: Puzzle, mistake: &'static Mistake, variant: WrongSolver, seed: u64) -> Self {
        let others = puzzle.judging().mistakes().iter().filter(|other| other.name != mistake.name);
        let named = others.flat_map(|other| {
            other.variants().map(|variant| (variant, 1.0 / other.variants().count() as f64))
        });
        let naming_only_variants = puzzle
            .judging()
            .naming_only_variants()
            .iter()
            .filter(|it| it.name != Some(mistake.name))
            .map(|it| (it.solver, NAMING_ONLY_SHARE));
        let rivals = named.chain(naming_only_variants).map(|(variant, share)| Rival {
            variant,
            share,
            disturbs: 0,
            agrees: 0,
        });
        let rng = Rng::new(seed, 0);
        Self {
            puzzle,
            mistake,
            variant,
            rivals: rivals.collect(),
            rng,
            runs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// Finds the set's runs. The search starts from the `stored` runs where there are some, and so only improves on
    /// them.
    pub(super) fn runs(mut self, stored: &[Cases]) -> Vec<Cases> {
        for index in 0..RUNS {
            let stored = stored.get(index).filter(|run| self.cost(run, f64::MAX).is_some());
            let start = stored.cloned().unwrap_or_else(|| self.start());
            let run = (0..ROUNDS).fold(start, |run, _| {
                let run = self.annealed(run);
                self.shrunk_at_no_cost(run)
            });
            let (right, output) = (right_output(&run), (self.variant)(&run));
            for rival in &mut self.rivals {
                let theirs = (rival.variant)(&run);
                rival.disturbs += u32::from(theirs != right);
                rival.agrees += u32::from(theirs == output);
            }
            self.runs.push(run);
            self.outputs.push(output);
        }
        self.runs
    }

    /// Returns a shrunk run on which the variant is wrong: a random one, or else a test of the suite.
    fn start(&mut self) -> Cases {
        let (puzzle, variant) = (self.puzzle, self.variant);
        let shows = |run: &Cases| variant(run) != right_output(run);
        let random =
            (0..5000).map(|_| vec![random_case(puzzle, self.rng.below(1 << 30) as u64, &(3..=9)).into()]);
        let run = random.chain(puzzle.judging().written_runs()).find(shows).expect(self.mistake.name);
        shrunk(self.puzzle, run, shows)
    }

    /// Removes all that the run does not need, such as a stray trap, which an unknown mistake might meet.
    fn shrunk_at_no_cost(&self, run: Cases) -> Cases {
        let mut cost = self.cost(&run, f64::MAX).expect("the variant is wrong on it");
        shrunk(self.puzzle, run, |smaller| self.cost(smaller, cost).map(|lower| cost = lower).is_some())
    }

    fn annealed(&mut self, mut run: Cases) -> Cases {
        let mut cost = self.cost(&run, f64::MAX).expect("the variant is wrong on it");
        let mut best = (cost, run.clone());
        for steps_left in (0..STEPS).rev() {
            let noise = -((1 + self.rng.below(1000)) as f64 / 1000.0).ln();
            let limit = cost + noise * START_TEMPERATURE * (steps_left as f64 / STEPS as f64).powi(2);
            let Some(next) = self.neighbour(&run) else { continue };
            if let Some(next_cost) = self.cost(&next, limit) {
                (run, cost) = (next, next_cost);
                if cost < best.0 {
                    best = (cost, run.clone());
                }
            }
        }
        best.1
    }

    fn neighbour(&mut self, run: &Cases) -> Option<Cases> {
        let (mut run, rules, rng) = (run.clone(), self.puzzle.rules(), &mut self.rng);
        let index = rng.below(run.len());
        for _ in 0..=rng.below(3) {
            let case = Arc::clone(&run[index]);
            run[index] = if rng.one_in(4) {
                let mut passes = self.puzzle.judging().shrink_passes(&*case);
                let steps: Vec<_> = passes.swap_remove(rng.below(passes.len())).collect();
                steps.get(rng.below(steps.len()))?()?
            } else {
                let rotated = self.puzzle.judging().rotated(&*case).filter(|_| rng.one_in(8));
                let mutated = (0..4).map(|_| self.puzzle.judging().mutated(&*case, rng));
                rotated.into_iter().chain(mutated).find_map(|text| rules.parse(&text).ok())?.case.into()
            };
        }
        Some(run)
    }

    /// Returns the run's cost, or `None` if that is over the limit or the variant is right on the run.
    fn cost(&self, run: &Cases, limit: f64) -> Option<f64> {
        let (right, output) = (right_output(run), (self.variant)(run));
        if output == right {
            return None;
        }
        let ends_in_zero =
            |output: &SolverOutput| output.as_ref().is_ok_and(|answers| answers.last() == Some(&0));
        let same_replies =
            self.outputs.iter().filter(|&earlier| *earlier == output && output.is_ok()).count();
        let same_shapes = self.runs.iter().filter(|earlier| shape(earlier) == shape(run)).count();
        let text = text_of(run);
        let own = [
            PER_BYTE * text.len() as f64,
            run.iter().map(|case| self.puzzle.judging().naming_penalty(&**case)).sum(),
            WRONG_IS_ZERO * f64::from(ends_in_zero(&output)),
            RIGHT_IS_ZERO * f64::from(ends_in_zero(&right)),
            ANSWER_REPEATS * same_replies.pow(2) as f64,
            RUN_REPEATS * f64::from(self.runs.iter().any(|earlier| text_of(earlier) == text)),
            SHAPE_REPEATS * same_shapes.pow(2) as f64,
        ];
        let sibling_cost = UNLIKE_ITS_SIBLINGS / self.mistake.variants().count() as f64;
        let siblings =
            self.mistake.variants().map(|variant| sibling_cost * f64::from(variant(run) != output));
        let rivals = self.rivals.iter().map(|rival| match (rival.variant)(run) {
            theirs if theirs == right => 0.0,
            theirs => {
                DISTURBED * rival.share * (1.0 + f64::from(rival.disturbs) / 2.0)
                    + TAKEN_FOR_ANOTHER * f64::from(theirs == output) * f64::from(1 + rival.agrees.pow(2))
            }
        });
        own.into_iter()
            .chain(siblings)
            .chain(rivals)
            .try_fold(0.0, |sum, cost| Some(sum + cost).filter(|&sum| sum <= limit))
    }
}

pub(super) fn text_of(run: &Cases) -> Vec<u8> {
    bstr::join("$\n", run.iter().map(|case| case.text()))
}

fn shrunk(puzzle: Puzzle, mut run: Cases, mut is_good: impl FnMut(&Cases) -> bool) -> Cases {
    for index in 0..run.len() {
        loop {
            let replaced = |case| [&run[..index], &[case], &run[index + 1..]].concat();
            let steps = puzzle.judging().shrink_passes(&*run[index]).into_iter().flatten();
            let smaller = steps.filter_map(|step| step()).map(replaced).find(&mut is_good);
            let Some(smaller) = smaller else { break };
            run = smaller;
        }
    }
    run
}

/// Returns the size of the run's last case and its last byte, which for a duel is the way of the last command.
fn shape(run: &Cases) -> (Size, Option<u8>) {
    let last = &run[run.len() - 1];
    (last.size(), last.text().trim_ascii_end().last().copied())
}
