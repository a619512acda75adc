//! The judge's form: what a contestant's program may count on.

use super::Puzzle;

/// What a program reads in one run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The program reads one case, without a `$` line.
    OneCase,
    /// The program reads any number of cases, each closed by a `$` line.
    Dump,
}

impl Form {
    pub fn of_judge(puzzle: Puzzle) -> Self {
        if puzzle.rules().judge_reads_dumps() { Self::Dump } else { Self::OneCase }
    }

    /// The judge's form, unless a flag asks for a dump.
    pub fn chosen(puzzle: Puzzle, is_dump: bool) -> Self {
        if is_dump { Self::Dump } else { Self::of_judge(puzzle) }
    }

    /// The bytes that follow each case.
    pub fn terminator(self) -> &'static [u8] {
        if self == Self::Dump { b"$\n" } else { b"" }
    }

    /// The text of the cases, as a program gets it.
    #[cfg(feature = "cli")]
    pub fn text(self, cases: &[impl AsRef<dyn super::Case>]) -> Vec<u8> {
        let mut text = Vec::new();
        for case in cases {
            case.as_ref().write(&mut text);
            text.extend_from_slice(self.terminator());
        }
        text
    }
}
