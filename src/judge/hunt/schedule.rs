//! What a program is tried on, run after run. It depends on the seed alone, and not on time or threads.

use std::sync::Arc;

use super::Hunt;
use crate::puzzles::{Case, Cases, Dice, Puzzle, Sides};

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
    seed: u64,
    sides: Sides,
    reads_dumps: bool,
    /// The suite's small tests, which come first.
    written: Vec<Cases>,
}

impl Schedule {
    pub(crate) fn new(hunt: &Hunt, seed: u64, sides: Sides) -> Self {
        let (puzzle, tests) = (hunt.puzzle, hunt.puzzle.rules().suite());
        let fits =
            |case: &Arc<dyn Case>| sides.contains(&case.size().rows) && sides.contains(&case.size().cols);
        let written = tests.iter().filter(|test| test.is_written()).map(|test| test.cases(puzzle, seed));
        let written = written.filter(|cases| cases.iter().all(fits)).collect();
        Self { puzzle, seed, sides, reads_dumps: hunt.reads_dumps(), written }
    }

    pub(crate) fn input(&self, run: u64) -> Cases {
        let Some(run) = run.checked_sub(self.written.len() as u64) else {
            return self.written[run as usize].clone();
        };
        let mut dice = Dice::new(self.seed, run);
        let sides = self.sides_of(run, &mut dice);
        if self.reads_dumps {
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
