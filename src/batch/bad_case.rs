//! A case that gets no answer.

use std::{fmt, io, num::NonZero};

use crate::text::{Fault, Position};

/// A case that breaks its puzzle's format or a limit, and where.
///
/// It prints as `line:column: case N: cause`. With `{:#}` the line follows, with a mark under the fault.
#[derive(Clone, Debug)]
pub struct BadCase(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    case: Option<NonZero<u64>>,
    offset: u64,
    fault_offset: u64,
    line: Option<u64>,
    position: Position,
    cause: String,
}

impl BadCase {
    /// `text` starts with the case, at `offset` in the input and below `lines_before` lines.
    pub(crate) fn new(fault: Fault, text: &[u8], offset: u64, lines_before: Option<u64>) -> Self {
        let position = Position::of(text, fault.at);
        let line = lines_before.map(|before| before + position.lines_above + 1);
        let fault_offset = offset + fault.at as u64;
        Self(Box::new(Details { case: None, offset, fault_offset, line, position, cause: fault.cause }))
    }

    pub(crate) fn set_case(&mut self, case: Option<NonZero<u64>>) {
        self.0.case = case;
    }

    /// The case's number in its dump, from 1, if that is known.
    pub fn case(&self) -> Option<u64> {
        self.0.case.map(NonZero::get)
    }

    /// The offset of the case's first byte in the decoded text.
    pub fn offset(&self) -> u64 {
        self.0.offset
    }

    /// The fault's line, from 1, if the input was read from its start.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The fault's column in characters, from 1.
    pub fn column(&self) -> usize {
        self.0.position.column
    }

    /// What was found and what was expected. The wording is for people, and may change.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for BadCase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Details { case, offset, fault_offset, line, position, cause } = &*self.0;
        match (line, case) {
            (Some(line), Some(case)) => write!(f, "{line}:{}: case {case}: {cause}", position.column),
            (Some(line), None) => write!(f, "{line}:{}: {cause}", position.column),
            (None, _) => write!(f, "byte {fault_offset}: the case at offset {offset}: {cause}"),
        }?;
        if f.alternate() && !position.excerpt.is_empty() {
            write!(f, "\n    {}\n    {}^", position.excerpt, " ".repeat(position.caret))?;
        }
        Ok(())
    }
}

impl std::error::Error for BadCase {}

/// Why a dump gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One case is bad. Those after it are not affected.
    #[error(transparent)]
    BadCase(#[from] BadCase),
}

impl Error {
    /// The failure of a block that was not solved to its end. That happens only after its input has failed or has been
    /// cancelled, and then nobody sees this error.
    pub(super) fn skipped() -> Self {
        io::Error::other("some cases were skipped without a cause; this is a bug in gridbatch").into()
    }
}
