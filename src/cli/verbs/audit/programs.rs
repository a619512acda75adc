//! The programs of `--wrong`. Each is run on one test after another, until one catches it.

use anyhow::Result;

use super::Args;
use crate::{
    cli::{exit::tell, findings},
    judge::{Exam, Program, Timeout, Verdict},
    puzzles::Form,
    text::printable,
};

pub(super) struct WrongProgram {
    /// Safe to print.
    pub(super) name: String,
    pub(super) program: Program,
    /// On the current test.
    exam: Option<Exam>,
    /// By which test, and how.
    caught: Option<(usize, Verdict)>,
}

impl WrongProgram {
    pub(super) fn new(line: &str, args: &Args) -> Result<Self> {
        let program =
            Program::from_shell_line(line, args.timeout.map_or(Timeout::GENEROUS, Timeout::from), tell)?;
        Ok(Self { name: printable(line.as_bytes()), program, exam: None, caught: None })
    }

    pub(super) fn is_caught(&self) -> bool {
        self.caught.is_some()
    }

    pub(super) fn start_test(&mut self, form: Form, threads: usize) -> Result<()> {
        self.exam = (!self.is_caught()).then(|| Exam::new(&self.program, form, threads)).transpose()?;
        Ok(())
    }

    pub(super) fn push(&mut self, text: &[u8], answer: u64) -> Result<()> {
        let Some(exam) = &mut self.exam else { return Ok(()) };
        if exam.tally().is_none_or(|tally| tally.agrees()) {
            exam.push(text, answer)?;
        }
        Ok(())
    }

    pub(super) fn end_test(&mut self, test: usize) -> Result<()> {
        if let Some(verdict) =
            self.exam.take().map(Exam::finish).transpose()?.filter(|verdict| !verdict.is_right())
        {
            findings::ensure_started(&self.name, verdict.failure, &verdict.stderr)?;
            self.caught = Some((test, verdict));
        }
        Ok(())
    }

    pub(super) fn finding(&self, name_of: impl Fn(usize) -> String) -> String {
        let Some((test, verdict)) = &self.caught else { return format!("program `{}`: SURVIVES", self.name) };
        let how =
            verdict.bad_ending.clone().or_else(|| findings::differences(&verdict.tally).into_iter().next());
        let luck = if verdict.is_flaky { ", but not on a second run" } else { "" };
        format!("program `{}`: caught by {}{luck}: {}", self.name, name_of(*test), how.unwrap_or_default())
    }
}
