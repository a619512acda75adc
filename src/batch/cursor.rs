//! Walks over the cases of one chunk.

use crate::{
    input::{CaseLimit, Chunk, RawCase},
    puzzles::{FastResult, Puzzle, Solver, recognise},
    text::dollar,
};

/// A place between two cases of a chunk. As an iterator it gives the raw cases from there on.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    puzzle: Puzzle,
    limit: CaseLimit,
    /// Whether to take blanks after the last `$` for a case, and duels back to back for one.
    strict: bool,
    starts_input: bool,
    /// Where the next case starts.
    pub(super) at: usize,
    /// Cases that start here or later are another chunk's.
    end: usize,
    /// Whether the input has turned out to hold no `$` line at all.
    pub(super) no_dollars: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(chunk: &'a Chunk, puzzle: Puzzle, limit: CaseLimit, strict: bool) -> Self {
        let (text, end) = (chunk.text(), chunk.range.end);
        let at = chunk.first_start().unwrap_or(end);
        Self { text, puzzle, limit, strict, starts_input: chunk.offset == 0, at, end, no_dollars: false }
    }

    pub(super) fn is_done(&self) -> bool {
        self.at >= self.end
    }

    /// Solves the next case on the vector path, which finds its end by itself, if nothing but blank lines stand
    /// between that and a `$` line. It does not move on.
    #[inline(always)]
    pub(super) fn peek_fast(&self, solver: &mut Solver, max_len: usize) -> Option<(RawCase<'a>, FastResult)> {
        let rest = &self.text[self.at..];
        let solved = solver.solve_fast(&rest[..rest.len().min(max_len)])?;
        let (end, below) = (solved.lines.end, &rest[solved.lines.end..]);
        let raw = match dollar::next(below) {
            Some(terminator) => {
                RawCase { text: &rest[..end + terminator.start], terminator: &below[terminator] }
            }
            None => RawCase { text: &rest[..end + self.end_without_dollar(below)?], terminator: &[] },
        };
        (!raw.is_past(self.limit)).then_some((raw, solved))
    }

    /// How much of what is below a case belongs to it, if that is only blanks, or nothing.
    fn end_without_dollar(&self, below: &[u8]) -> Option<usize> {
        if below.iter().all(|byte| b" \t\r\n".contains(byte)) {
            return (self.no_dollars || self.is_at_the_start() || self.puzzle.rules().states_case_len())
                .then_some(below.len());
        }
        self.no_dollars.then(|| self.puzzle.rules().next_case(below))?.filter(|&start| start == 0)
    }

    /// Whether the case that has just been taken lacks the `$` line that the cases before it have.
    #[inline(always)]
    pub(super) fn is_unclosed(&self, raw: RawCase) -> bool {
        let is_first = self.starts_input && self.at == raw.len();
        raw.terminator.is_empty() && !self.no_dollars && !is_first
    }

    /// Whether the case that has just been taken is an unclosed grid. One that has lost rows looks whole.
    pub(super) fn may_be_cut_off(&self, raw: RawCase) -> bool {
        let rules = self.puzzle.rules();
        self.is_unclosed(raw)
            && !rules.states_case_len()
            && !raw.is_past(self.limit)
            && !rules.is_blank(raw.text)
    }

    /// Whether the case that has just been taken ends a series of cases with no `$` between them. If it is bad, it has
    /// taken all later ones with it.
    pub(super) fn has_ended_a_series(&self, raw: RawCase) -> bool {
        self.no_dollars
            && self.is_done()
            && (raw.len() < self.at || self.puzzle.rules().holds_several_cases(raw.text))
    }

    /// Comments are as good as blanks, unless they are all that there is of a duel.
    fn is_blank(&self, text: &[u8]) -> bool {
        self.puzzle.rules().is_blank(text)
            && !(self.is_at_the_start() && recognise(text) == Some(self.puzzle))
    }

    fn is_at_the_start(&self) -> bool {
        self.starts_input && self.at == 0
    }
}

impl<'a> Iterator for Cursor<'a> {
    type Item = RawCase<'a>;

    fn next(&mut self) -> Option<RawCase<'a>> {
        if self.is_done() {
            return None;
        }
        let rest = &self.text[self.at..];
        let mut raw = match self.no_dollars {
            true => RawCase { text: rest, terminator: &[] },
            false => RawCase::first_of(rest, self.limit, self.end - self.at),
        };
        if raw.terminator.is_empty() && !raw.is_past(self.limit) && !self.strict {
            if self.is_blank(raw.text) {
                self.at = self.text.len();
                return None;
            }
            self.no_dollars |= self.is_at_the_start();
            if self.no_dollars {
                self.end = self.text.len();
                raw.text = &rest[..self.puzzle.rules().first_case_len(rest)];
            }
        }
        self.at += raw.len();
        Some(raw)
    }
}
