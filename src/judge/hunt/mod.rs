//! Looks for an input on which a program fails, makes it small, and names the mistake.

mod diagnose;
mod schedule;
mod shrink;

use std::io;

use rayon::prelude::*;

pub(crate) use self::schedule::Schedule;
use super::{Failure, Program, Trial, in_judge_form};
use crate::puzzles::{Cases, Puzzle, Solver};

/// It runs the program on all threads of the current rayon pool.
pub(crate) struct Hunt {
    pub(crate) puzzle: Puzzle,
    pub(crate) program: Program,
    /// The program reads dumps, though the judge would give it none.
    pub(crate) batch: bool,
}

/// An input on which the program fails.
pub(crate) struct Find {
    pub(crate) cases: Cases,
    pub(crate) text: Vec<u8>,
    pub(crate) answers: Vec<u64>,
    pub(crate) trial: Trial,
    pub(crate) failure: Failure,
}

impl Hunt {
    /// Whether one run can take several cases.
    pub(crate) fn reads_dumps(&self) -> bool {
        self.batch || self.puzzle.rules().judge_reads_dumps()
    }

    /// Runs the program once on each input, and gives the first failure in their order.
    pub(crate) fn first_failure(&self, inputs: Vec<Cases>) -> io::Result<Option<Find>> {
        inputs
            .into_par_iter()
            .with_max_len(1)
            .find_map_first(|cases| self.attempt(cases).transpose())
            .transpose()
    }

    fn attempt(&self, cases: Cases) -> io::Result<Option<Find>> {
        let mut solver = Solver::fast(self.puzzle);
        let answers: Vec<_> = cases.iter().map(|case| solver.answer(&**case)).collect();
        let text = self.text(&cases);
        let trial = self.program.run(text.clone(), &answers)?;
        Ok(trial.failure().map(|failure| Find { cases, text, answers, trial, failure }))
    }

    fn text(&self, cases: &Cases) -> Vec<u8> {
        in_judge_form(self.puzzle, cases, self.batch)
    }
}
