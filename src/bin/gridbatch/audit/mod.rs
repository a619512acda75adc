//! Finds out what a set of tests catches, and makes the tests that it lacks.

mod small_tests;
mod test_stats;
mod wrong_program;

use std::io;

use gridbatch::internal::{Name, Subtask};

pub(crate) use self::{
    small_tests::SmallTests,
    test_stats::{AuditBatch, LimitCoverage, TestStats},
    wrong_program::WrongProgram,
};
use crate::judge::{Coverage, suite::Limits};

/// An audit is handed the tests one after another, each in parts. Its memory does not grow with a test.
pub(crate) struct Audit {
    pub(crate) subtask: Subtask,
    pub(crate) limits: Limits,
    /// The tests that have been judged, each with its number of cases.
    pub(crate) tests: Vec<(Name, u64)>,
    /// How many tests have a case outside the subtask.
    pub(crate) outside: usize,
    pub(crate) coverage: Coverage,
    pub(crate) test_stats: TestStats,
    pub(crate) programs: Vec<WrongProgram>,
    threads: usize,
    /// How many cases the current test has had, as long as it is inside the subtask.
    cases: Option<u64>,
}

impl Audit {
    pub(crate) fn new(subtask: Subtask, limits: Limits, programs: Vec<WrongProgram>, threads: usize) -> Self {
        Self {
            coverage: Coverage::new(subtask.puzzle(), threads),
            test_stats: TestStats::new(&limits),
            subtask,
            limits,
            tests: Vec::new(),
            outside: 0,
            programs,
            threads,
            cases: Some(0),
        }
    }

    /// Takes the next part of the current test.
    pub(crate) fn push(&mut self, part: &AuditBatch) -> io::Result<()> {
        let Some(before) = self.cases else { return Ok(()) };
        if !part.is_inside {
            // A judge gives a program the whole test, so none of its cases can stand in the subtask.
            self.cases = None;
            self.coverage.forget_test();
            self.test_stats.forget_test(self.tests.len());
            self.programs.iter_mut().for_each(WrongProgram::forget_test);
            return Ok(());
        }
        self.cases = Some(before + part.cases.answers.len() as u64);
        self.test_stats.add(self.tests.len(), before, part);
        for (text, answer) in part.cases.iter() {
            self.coverage.push(text, answer);
            self.programs.iter_mut().try_for_each(|program| program.push(text, answer))?;
        }
        Ok(())
    }

    /// Returns whether the test is inside the subtask, and so was judged.
    pub(crate) fn end_test(&mut self, name: &Name) -> io::Result<bool> {
        let (test, Some(cases)) = (self.tests.len(), self.cases.replace(0)) else {
            self.outside += 1;
            return Ok(false);
        };
        self.coverage.end_test();
        self.test_stats.end_test(test);
        self.programs.iter_mut().try_for_each(|program| program.end_test(test))?;
        self.tests.push((name.clone(), cases));
        Ok(true)
    }

    /// Looks for small tests that catch the surviving wrong solvers. In a subtask, a solver that gets none is then no
    /// survivor.
    pub(crate) fn search_small_tests(&mut self) -> SmallTests {
        let tests = SmallTests::new(&self.limits, &Vec::from_iter(self.coverage.survivors()), self.threads);
        if !self.subtask.is_whole() {
            self.coverage.set_aside(|solver| tests.catching(&[solver]).is_empty());
        }
        tests
    }

    pub(crate) fn has_survivors(&self) -> bool {
        self.coverage.survivors().next().is_some()
            || self.programs.iter().any(|program| program.caught.is_none())
    }
}
