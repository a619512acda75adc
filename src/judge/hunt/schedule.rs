//! What a program is tried on, run after run. It depends on the seed alone, and not on time or threads.

use std::sync::Arc;

use crate::puzzles::{
    Case, Dice, Form, Puzzle, Sides,
    judging::{Cases, Test},
};

/// The longest side of the first run, and after how many runs it doubles.
const FIRST_SIDE: usize = 4;
const RUNS_TO_DOUBLE: u64 = 12;

/// Most runs stay within this side: there a case is cheap, and nearly every slip shows.
const USUAL_SIDE: usize = 48;

/// A run of several cases has about so many cells, so that their number does not make a slow program time out.
const CELLS_IN_A_RUN: usize = 10_000;

/// Starting a program costs far more than making a case, so a lone case is the most eventful of so many.
const DRAWS: u64 = 4;

pub(crate) struct Schedule {
    puzzle: Puzzle,
    pub(crate) seed: u64,
    sides: Sides,
    form: Form,
    /// The suite's small tests, which come first.
    written: Vec<Cases>,
    /// Its extremes, and a run of each naming set. They take turns with the random runs.
    prepared: Vec<Cases>,
}

impl Schedule {
    pub(crate) fn new(puzzle: Puzzle, form: Form, seed: u64, sides: Sides) -> Self {
        let fits = |run: &Cases| {
            let is_within =
                |case: &Arc<dyn Case>| sides.contains(&case.size().rows) && sides.contains(&case.size().cols);
            run.iter().all(is_within)
                && run.iter().map(|case| case.size().cells()).sum::<usize>() <= CELLS_IN_A_RUN
        };
        let tests = |is_wanted: fn(&Test) -> bool| {
            puzzle
                .judging()
                .suite()
                .iter()
                .filter(move |test| is_wanted(test))
                .map(|test| test.cases(puzzle, seed))
        };
        let naming = puzzle.naming_sets().into_iter().filter_map(|set| set.runs.into_iter().next());
        let written = tests(Test::is_written).filter(fits).collect();
        let prepared = tests(Test::is_built).chain(naming).filter(fits).collect();
        Self { puzzle, seed, sides, form, written, prepared }
    }

    pub(crate) fn input(&self, run: u64) -> Cases {
        let Some(run) = run.checked_sub(self.written.len() as u64) else {
            return self.written[run as usize].clone();
        };
        match self.prepared.get((run / 2) as usize) {
            Some(prepared) if run % 2 == 1 => prepared.clone(),
            Some(_) => self.random(run / 2),
            None => self.random(run - self.prepared.len() as u64),
        }
    }

    fn random(&self, run: u64) -> Cases {
        let mut dice = Dice::new(self.seed, run);
        let sides = self.sides_of(run, &mut dice);
        if self.form == Form::Dump {
            let count = (CELLS_IN_A_RUN / sides.end().pow(2)).clamp(1, 100);
            (0..count).map(|_| self.draw(&mut dice, &sides)).collect()
        } else if *sides.end() <= USUAL_SIDE && dice.one_in(2) {
            vec![self.puzzle.most_eventful((0..DRAWS).map(|_| self.draw(&mut dice, &sides)))]
        } else {
            vec![self.draw(&mut dice, &sides)]
        }
    }

    fn sides_of(&self, run: u64, dice: &mut Dice) -> Sides {
        let (least, most) = (*self.sides.start(), *self.sides.end());
        let reach = (FIRST_SIDE << (run / RUNS_TO_DOUBLE).min(16)).clamp(least, most);
        let longest = match dice.below(16) {
            0 => reach,
            1 | 2 => reach.min(4 * USUAL_SIDE),
            3..8 => reach.min(USUAL_SIDE),
            _ => dice.among(&(FIRST_SIDE..=USUAL_SIDE / 2)).min(reach),
        }
        .max(least);
        dice.pick(&[least, least.midpoint(longest), longest])..=longest
    }

    fn draw(&self, dice: &mut Dice, sides: &Sides) -> Arc<dyn Case> {
        let profiles = self.puzzle.rules().profiles();
        loop {
            let profile = &profiles[if dice.one_in(3) { 0 } else { dice.below(profiles.len()) }];
            let case = profile.case(self.seed, dice.below(1 << 31) as u64, sides);
            // A strip has one short side, whatever is asked.
            if case.size().rows.min(case.size().cols) >= *self.sides.start() {
                return case.into();
            }
        }
    }
}
