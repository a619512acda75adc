//! Checks a file of answers, or a program, on the cases of one input.

use std::io;

use super::{CleanCases, Comparison, Exam, Tally, Verdict};
use crate::compression::Stream;

pub(crate) enum Check {
    Answers(Box<Comparison<Stream<'static>>>),
    Program(Exam),
}

impl Check {
    /// A program needs their text.
    pub(crate) fn push(&mut self, cases: &CleanCases) -> io::Result<()> {
        let mut answers = cases.right_answers();
        match self {
            Self::Answers(comparison) => answers.try_for_each(|answer| comparison.expect(answer)),
            Self::Program(exam) => {
                cases.texts().zip(answers).try_for_each(|(text, answer)| exam.push(text, answer))
            }
        }
    }

    /// What is known before the end.
    pub(crate) fn tally(&mut self) -> Option<&mut Tally> {
        match self {
            Self::Answers(comparison) => Some(comparison.tally()),
            Self::Program(exam) => exam.tally(),
        }
    }

    pub(crate) fn finish(self) -> io::Result<Verdict> {
        match self {
            Self::Answers(comparison) => comparison.finish().map(Verdict::from),
            Self::Program(exam) => exam.finish(),
        }
    }
}
