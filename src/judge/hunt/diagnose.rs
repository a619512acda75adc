//! Names a known mistake, but only on evidence.
//!
//! The suspects are the wrong solvers that print what the program prints for the failing input. The program is
//! then tried on the suite's small tests, on cases that show the suspect's mistake, and on larger ones. One
//! differing answer clears a suspect, and a mistake is named only if no other is left.

use std::{io, sync::Arc};

use super::{Find, Hunt, Schedule};
use crate::{
    judge::{Failure, parallel, program::Ending},
    puzzles::{Case, Cases, Mistake, WrongSolver},
};

/// How many inputs must show a suspect's mistake, and among how many they are looked for.
const TELLING: usize = 24;
const SEARCHED: u64 = 4000;

/// How many other inputs are tried, to catch a program that has a second mistake.
const OTHERS: u64 = 60;

/// The wrong solvers are slow, and the program may be.
const LONGEST_SIDE: usize = 40;

impl Hunt {
    pub(crate) fn diagnose(&self, find: &Find, seed: u64) -> io::Result<Option<&'static Mistake>> {
        let is_small = |case: &Arc<dyn Case>| case.size().cells() <= 4 * LONGEST_SIDE.pow(2);
        if find.failure != Failure::WrongAnswer || !find.cases.iter().all(is_small) {
            return Ok(None);
        }
        let rules = self.puzzle.rules();
        let schedule = Schedule::new(self, seed, *rules.judge_sides().start()..=LONGEST_SIDE);
        let mut named: Option<&Mistake> = None;
        for mistake in rules.mistakes() {
            for &way in mistake.ways.iter().filter(|way| way(&find.cases) != find.answers) {
                if self.agrees(way, &find.cases)? && self.always_agrees(way, &schedule)? {
                    if named.replace(mistake).is_some() {
                        return Ok(None);
                    }
                    break;
                }
            }
        }
        Ok(named)
    }

    fn always_agrees(&self, way: WrongSolver, schedule: &Schedule) -> io::Result<bool> {
        let all_agree = |inputs: Vec<Cases>| {
            let first_difference =
                |cases: &Cases| Some(self.agrees(way, cases)).filter(|agrees| !matches!(agrees, Ok(true)));
            parallel::map_until(self.threads, &inputs, first_difference, Option::is_some)
                .into_iter()
                .flatten()
                .next()
                .unwrap_or(Ok(true))
        };
        let shows_it = |cases: &Cases| !way(cases).into_iter().eq(cases.iter().map(|case| case.answer()));
        let telling = (OTHERS..SEARCHED).map(|run| schedule.input(run)).filter(shows_it).take(TELLING);
        Ok(all_agree((0..OTHERS).map(|run| schedule.input(run)).collect())? && all_agree(telling.collect())?)
    }

    fn agrees(&self, way: WrongSolver, cases: &Cases) -> io::Result<bool> {
        let trial = self.program.run_on_text(&self.text(cases), &way(cases))?;
        Ok(trial.failure().is_none() && trial.ending != Ending::Interrupted)
    }
}
