//! Checks a file of answers, or a program, on the cases of one input.

use std::io;

use gridbatch::internal::Stream;

use crate::judge::{CleanCases, Comparison, ProgramCheck, Tally, Verdict};

pub(super) enum InputCheck {
    Answers(Box<Comparison<Stream<'static>>>),
    Program(ProgramCheck),
}

impl InputCheck {
    /// Checks the next cases. For a program, they must have their text.
    pub(super) fn push(&mut self, cases: &CleanCases) -> io::Result<()> {
        let mut answers = cases.right_answers();
        match self {
            Self::Answers(comparison) => answers.try_for_each(|answer| comparison.expect(answer)),
            Self::Program(check) => {
                cases.texts().zip(answers).try_for_each(|(text, answer)| check.push(text, answer))
            }
        }
    }

    /// Returns what is known before the end.
    pub(super) fn tally(&mut self) -> Option<&mut Tally> {
        match self {
            Self::Answers(comparison) => Some(comparison.tally()),
            Self::Program(check) => check.tally(),
        }
    }

    pub(super) fn finish(self) -> io::Result<Verdict> {
        match self {
            Self::Answers(comparison) => comparison.finish().map(Verdict::from),
            Self::Program(check) => check.finish(),
        }
    }
}
