//! Looks for an input on which a program fails, makes it small, and names the mistake.

mod diagnose;
mod schedule;
mod shrink;

use std::io;

pub(crate) use self::schedule::Schedule;
use super::{Failure, Form, Program, Trial, parallel};
use crate::puzzles::{Cases, Puzzle, Solver};

pub(crate) struct Hunt {
    pub(crate) puzzle: Puzzle,
    pub(crate) program: Program,
    pub(crate) form: Form,
    pub(crate) threads: usize,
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
        self.form == Form::Dump
    }

    /// Runs the program once on each input, and gives the first failure in their order.
    pub(crate) fn first_failure(&self, inputs: Vec<Cases>) -> io::Result<Option<Find>> {
        let attempt = |cases: &Cases| self.attempt(cases.clone()).transpose();
        parallel::map_until(self.threads, &inputs, attempt, Option::is_some)
            .into_iter()
            .flatten()
            .next()
            .transpose()
    }

    fn attempt(&self, cases: Cases) -> io::Result<Option<Find>> {
        let mut solver = Solver::fast(self.puzzle);
        let answers: Vec<_> = cases.iter().map(|case| solver.answer(&**case)).collect();
        let text = self.text(&cases);
        let trial = self.program.run_on_text(&text, &answers)?;
        Ok(trial.failure().map(|failure| Find { cases, text, answers, trial, failure }))
    }

    fn text(&self, cases: &Cases) -> Vec<u8> {
        self.form.text(cases)
    }
}
