//! The outputs that a program has given so far.

use std::{collections::HashMap, io, sync::Arc};

use gridbatch::internal::PuzzleExt;
use gridbatch::{
    Puzzle,
    internal::{Case, Cases, Form, Mistake, SolverFailure, SolverOutput, Variant},
};

/// A program that hangs on tiny runs gets no more of them after this many time-outs.
const MAX_TIMEOUTS: usize = 8;

/// A run of at most this many bytes is short enough to try thousands of solvers on it.
const MAX_SHORT_RUN_LEN: usize = 450;

/// The program whose mistakes are to be named.
pub(crate) trait ProgramUnderTest {
    /// Whether the program is meant to work on the run.
    fn accepts(&self, run: &Cases) -> bool;

    /// Runs the program on some first part of the runs. An output is `None` if no solver could give it. An empty list
    /// means that it is time to stop.
    fn outputs(&self, runs: &[Cases]) -> io::Result<Vec<Option<SolverOutput>>>;
}

pub(super) struct Evidence<'a> {
    pub(super) puzzle: Puzzle,
    pub(super) variants: Vec<Variant>,
    pub(super) program: &'a dyn ProgramUnderTest,
    pub(super) seen: Vec<Observation>,
    /// The index in `seen` of each run, by the run's text.
    indices: HashMap<Vec<u8>, usize>,
}

pub(crate) struct Observation {
    pub(crate) run: Cases,
    pub(crate) output: Option<SolverOutput>,
}

/// A mistake of the program, and the runs that show it.
pub(super) struct Confirmed {
    pub(super) mistake: &'static Mistake,
    pub(super) runs: Vec<Cases>,
}

impl Observation {
    pub(super) fn is_informative(&self) -> bool {
        self.output.as_ref().is_some_and(is_informative)
    }

    pub(super) fn is_short(&self) -> bool {
        text_of(&self.run).len() <= MAX_SHORT_RUN_LEN
    }

    pub(super) fn is_explained_by(&self, solver: impl Fn(&[Arc<dyn Case>]) -> SolverOutput) -> bool {
        self.output.as_ref().is_some_and(|output| *output == solver(&self.run))
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn new(puzzle: Puzzle, program: &'a dyn ProgramUnderTest) -> Self {
        Self {
            puzzle,
            variants: puzzle.judging().variants(),
            program,
            seen: Vec::new(),
            indices: HashMap::new(),
        }
    }

    /// Tries the program on the runs, or on the first of them. Returns whether it has tried any.
    pub(super) fn run_program(&mut self, runs: Vec<Cases>) -> io::Result<bool> {
        let timeouts =
            self.seen.iter().filter(|seen| seen.output == Some(Err(SolverFailure::Timeout))).count();
        if runs.is_empty() || timeouts >= MAX_TIMEOUTS {
            return Ok(false);
        }
        let outputs = self.program.outputs(&runs)?;
        let has_tried = !outputs.is_empty();
        for (run, output) in runs.into_iter().zip(outputs) {
            self.add(Observation { run, output });
        }
        Ok(has_tried)
    }

    /// Adds the observation, unless its run has one already, and returns its index.
    pub(super) fn add(&mut self, observation: Observation) -> usize {
        *self.indices.entry(text_of(&observation.run)).or_insert_with(|| {
            self.seen.push(observation);
            self.seen.len() - 1
        })
    }

    pub(super) fn forget_long_runs(&mut self) {
        self.indices.clear();
        for observation in std::mem::take(&mut self.seen).into_iter().filter(Observation::is_short) {
            self.add(observation);
        }
    }

    pub(super) fn observation_of(&self, run: &Cases) -> Option<&Observation> {
        Some(&self.seen[*self.indices.get(&text_of(run))?])
    }
}

pub(super) fn text_of(run: &Cases) -> Vec<u8> {
    Form::Dump.text(run)
}

/// Whether the output can point to a mistake. Too many mistakes give 0 for that answer to tell them apart.
pub(super) fn is_informative(output: &SolverOutput) -> bool {
    output.as_deref() != Ok(&[0])
}
