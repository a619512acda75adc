//! What a program is tried on, run after run. It depends on the seed alone, and not on time or threads.

use std::sync::Arc;

use gridbatch::{
    Puzzle, Refusal,
    internal::{Case, Cases, Form, GenSpec, NamingSet, PuzzleExt, Rng, Sides, Size, Subtask, SuiteTest},
};

/// The longest side of the first run, and after how many runs it doubles.
const FIRST_SIDE: usize = 4;
const RUNS_TO_DOUBLE: usize = 12;

/// Most runs stay within this side: there a case is cheap, and nearly every mistake shows.
const USUAL_SIDE: usize = 48;

/// A run of several cases has about this many cells, so that their number does not make a slow program time out.
const MAX_CELLS_PER_RUN: usize = 10_000;

/// Starting a program costs far more than making a case, so a lone case is the most eventful of this many.
const EVENTFUL_DRAWS: u64 = 4;

/// This many cases of any profile are drawn in the hope that one is inside the subtask, before one is built.
const SUBTASK_DRAWS: usize = 4;

/// One random run in this many has cases that are built for a large answer.
const RUNS_PER_LARGE_ANSWER: usize = 6;

pub(crate) struct Schedule {
    subtask: Subtask,
    seed: u64,
    sides: Sides,
    form: Form,
    /// A case of the subtask, which shows that others of its size can be built. The whole puzzle needs none.
    example: Option<Arc<dyn Case>>,
    /// The suite's small tests, which come first.
    written: Vec<&'static SuiteTest>,
    /// The suite's other tests. They, and then the inputs in `naming`, take turns with the random runs.
    others: Vec<&'static SuiteTest>,
    naming: Vec<Cases>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InputOrigin {
    SuiteTest,
    /// A random input stands in for a test that is too large, or outside the sides or the subtask.
    UnfitTest,
    NamingSet,
    Random,
}

impl Schedule {
    pub(crate) fn new(puzzle: Puzzle, form: Form, seed: u64, sides: Sides) -> Self {
        Self::of(Subtask::whole(puzzle), form, seed, sides, None)
    }

    /// Makes the schedule of a subtask. The default sides are those that the judge allows or the conditions ask for.
    pub(crate) fn within(
        subtask: Subtask,
        form: Form,
        seed: u64,
        sides: Option<Sides>,
    ) -> Result<Self, Refusal> {
        let rules = subtask.puzzle().rules();
        let spec = GenSpec::exact(subtask.clone(), &rules.profiles()[0], seed, sides.as_ref())?;
        let example = (!subtask.is_whole()).then(|| spec.case(0, &mut None)).transpose()?;
        Ok(Self::of(subtask, form, seed, sides.unwrap_or(rules.judge_sides()), example.map(Arc::from)))
    }

    fn of(subtask: Subtask, form: Form, seed: u64, sides: Sides, example: Option<Arc<dyn Case>>) -> Self {
        let puzzle = subtask.puzzle();
        let (written, others) = puzzle.judging().suite().iter().partition(|test| test.is_written());
        let schedule = Self { subtask, seed, sides, form, example, written, others, naming: Vec::new() };
        let first_fit = |set: NamingSet| set.runs.into_iter().find(|run| schedule.fits(run));
        Self {
            naming: puzzle.judging().naming_sets().into_iter().filter_map(first_fit).collect(),
            ..schedule
        }
    }

    fn fits(&self, run: &Cases) -> bool {
        let is_within = |case: &Arc<dyn Case>| {
            let Size { rows, cols } = case.size();
            self.sides.contains(&rows) && self.sides.contains(&cols) && self.subtask.is_met_by(&**case)
        };
        run.iter().map(|case| case.size().cells()).sum::<usize>() <= MAX_CELLS_PER_RUN
            && run.iter().all(is_within)
    }

    pub(super) fn naming_runs(&self) -> usize {
        self.naming.len()
    }

    pub(crate) fn input(&self, run: u64) -> Cases {
        self.input_and_origin(run).0
    }

    pub(super) fn input_and_origin(&self, run: u64) -> (Cases, InputOrigin) {
        let test = |test: &SuiteTest| match test.cases(self.subtask.puzzle(), self.seed) {
            cases if self.fits(&cases) => (cases, InputOrigin::SuiteTest),
            _ => (self.random(run, 0), InputOrigin::UnfitTest),
        };
        let Some(later) = (run as usize).checked_sub(self.written.len()) else {
            return test(self.written[run as usize]);
        };
        let (turn, fixed) = (later / 2, self.others.len() + self.naming.len());
        match turn.checked_sub(self.others.len()) {
            _ if turn >= fixed || later % 2 == 0 => {
                (self.random(run, later - turn.min(fixed)), InputOrigin::Random)
            }
            Some(naming) => (self.naming[naming].clone(), InputOrigin::NamingSet),
            None => test(self.others[turn]),
        }
    }

    /// Makes a random input. Its sides grow with `before`, the number of earlier random runs.
    fn random(&self, run: u64, before: usize) -> Cases {
        let mut rng = Rng::new(self.seed, run);
        let sides = self.sides_of(before, &mut rng);
        let wants_large_answer = (before + 1).is_multiple_of(RUNS_PER_LARGE_ANSWER);
        let spec = wants_large_answer.then(|| self.spec(&sides)).flatten();
        let draw = |rng: &mut Rng| {
            let built = spec.as_ref().and_then(|spec| spec.case_with_large_answer(rng));
            built.map_or_else(|| self.draw(rng, &sides), Arc::from)
        };
        if self.form == Form::Dump {
            let count = (MAX_CELLS_PER_RUN / sides.end().pow(2)).clamp(1, 100);
            // A subtask may ask for larger cases.
            let mut cells = 0;
            let has_room = |case: &Arc<dyn Case>| {
                cells += case.size().cells();
                cells - case.size().cells() < MAX_CELLS_PER_RUN
            };
            (0..count).map(|_| draw(&mut rng)).take_while(has_room).collect()
        } else if !wants_large_answer && *sides.end() <= USUAL_SIDE && rng.one_in(2) {
            vec![self.most_eventful((0..EVENTFUL_DRAWS).map(|_| self.draw(&mut rng, &sides)))]
        } else {
            vec![draw(&mut rng)]
        }
    }

    fn spec(&self, sides: &Sides) -> Option<GenSpec> {
        let profile = &self.subtask.puzzle().rules().profiles()[0];
        GenSpec::new(self.subtask.clone(), profile, self.seed, Some(sides)).ok()
    }

    fn most_eventful(&self, mut cases: impl Iterator<Item = Arc<dyn Case>>) -> Arc<dyn Case> {
        let first = cases.next().expect("there are draws");
        match first.size().cells() <= MAX_CELLS_PER_RUN {
            true => self.subtask.puzzle().judging().most_eventful([first].into_iter().chain(cases)),
            false => first,
        }
    }

    fn sides_of(&self, before: usize, rng: &mut Rng) -> Sides {
        let (least, most) = (*self.sides.start(), *self.sides.end());
        let reach = (FIRST_SIDE << (before / RUNS_TO_DOUBLE).min(16)).clamp(least, most);
        let longest = match rng.below(16) {
            0 => reach,
            1 | 2 => reach.min(4 * USUAL_SIDE),
            3..8 => reach.min(USUAL_SIDE),
            _ => rng.among(&(FIRST_SIDE..=USUAL_SIDE / 2)).min(reach),
        }
        .max(least);
        rng.pick(&[least, least.midpoint(longest), longest])..=longest
    }

    fn draw(&self, rng: &mut Rng, sides: &Sides) -> Arc<dyn Case> {
        let Some(example) = &self.example else { return self.draw_any(rng, sides) };
        let mut drawn = (0..SUBTASK_DRAWS).map(|_| self.draw_any(rng, sides));
        drawn.find(|case| self.subtask.is_met_by(&**case)).unwrap_or_else(|| {
            let Size { rows, cols } = example.size();
            let sides = *sides.start()..=rows.max(cols).min(*self.sides.end()).max(*sides.end());
            let profile = &self.subtask.puzzle().rules().profiles()[0];
            let built = self.subtask.case(profile, self.seed, rng.below(1 << 31) as u64, Some(&sides));
            built.map_or_else(|_| Arc::clone(example), Arc::from)
        })
    }

    fn draw_any(&self, rng: &mut Rng, sides: &Sides) -> Arc<dyn Case> {
        let profiles = self.subtask.puzzle().rules().profiles();
        loop {
            let profile = &profiles[if rng.one_in(3) { 0 } else { rng.below(profiles.len()) }];
            let case = profile.case(self.seed, rng.below(1 << 31) as u64, sides);
            // A strip has one short side, whatever is asked.
            if case.size().rows.min(case.size().cols) >= *self.sides.start() {
                return case.into();
            }
        }
    }
}
