//! Keeps the tiny grids that were solved ahead of the cursor, and decides when to scan for more.
//!
//! A grid is used only when the cursor comes to its very start. So all that lies between two of them, a larger case or
//! a bad one, is read as if there were no cache.

use std::{mem, ops::Range};

use crate::{
    bits::tiny::{TinyGrid, TinyGrids},
    input::RawCase,
    puzzles::Solver,
};

/// A scan through short cases that are not tiny can cost as much as this many tiny ones gain.
const SCAN_COST: isize = 96;

/// After scans that found too few tiny grids, scanning pauses for this many bytes.
const PAUSE_LEN: usize = 128 << 10;

pub(super) struct TinyGridCache<'a> {
    text: &'a [u8],
    grids: TinyGrids,
    /// Where the last scan started, and the first of its grids that the cursor has not passed.
    origin: usize,
    next: usize,
    /// The grids that were used, less the cost of the scans.
    gain: isize,
    pause_end: usize,
}

impl<'a> TinyGridCache<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, grids: TinyGrids::default(), origin: 0, next: 0, gain: 0, pause_end: 0 }
    }

    #[inline(always)]
    pub(super) fn is_paused(&self, at: usize) -> bool {
        at < self.pause_end
    }

    /// Scans on from the case that starts `at`, unless the last scan has found grids from there on.
    pub(super) fn scan(&mut self, solver: &Solver, at: usize) {
        let is_passed = |grid: &&TinyGrid| self.origin + usize::from(grid.start) < at;
        self.next += self.grids.all()[self.next..].iter().take_while(is_passed).count();
        if self.next < self.grids.all().len() {
            return;
        }
        if self.gain < 0 {
            (self.gain, self.pause_end) = (0, at + PAUSE_LEN);
        } else {
            solver.solve_tiny(&self.text[at..], &mut self.grids);
            (self.origin, self.next, self.gain) = (at, 0, self.gain - SCAN_COST);
        }
    }

    /// The tiny cases that follow each other from `at` on, and start before `end`.
    pub(super) fn cases(&self, mut at: usize, end: usize) -> TinyCases<'_> {
        let left = TinyCases { text: self.text, origin: self.origin, grids: &self.grids.all()[self.next..] };
        left.take_while(|_, case| case.start == mem::replace(&mut at, case.end()) && case.start < end)
    }

    /// Notes that `count` of [`Self::cases`] have been used.
    pub(super) fn advance(&mut self, count: usize) {
        self.next += count;
        self.gain += count as isize;
    }
}

#[derive(Clone, Copy)]
pub(super) struct TinyCases<'a> {
    text: &'a [u8],
    origin: usize,
    grids: &'a [TinyGrid],
}

impl<'a> TinyCases<'a> {
    #[inline(always)]
    pub(super) fn iter(self) -> impl DoubleEndedIterator<Item = TinyCase<'a>> + ExactSizeIterator {
        let Self { text, origin, grids } = self;
        grids.iter().map(move |grid| TinyCase { text, start: origin + usize::from(grid.start), grid })
    }

    #[inline(always)]
    pub(super) fn part(self, indices: Range<usize>) -> Self {
        Self { grids: &self.grids[indices], ..self }
    }

    /// The first cases that the predicate keeps. It also gets the case's index.
    #[inline(always)]
    pub(super) fn take_while(self, mut is_kept: impl FnMut(usize, TinyCase) -> bool) -> Self {
        self.part(0..self.iter().enumerate().take_while(|&(index, case)| is_kept(index, case)).count())
    }
}

#[derive(Clone, Copy)]
pub(super) struct TinyCase<'a> {
    /// The text of the whole chunk.
    text: &'a [u8],
    pub(super) start: usize,
    pub(super) grid: &'a TinyGrid,
}

impl<'a> TinyCase<'a> {
    #[inline(always)]
    pub(super) fn answer(self) -> u64 {
        self.grid.tallies[0].into()
    }

    /// The count that has this place in [`Rules::counts`](crate::puzzles::Rules::counts).
    #[inline(always)]
    pub(super) fn count(self, index: usize) -> u64 {
        self.grid.tallies[1 + index].into()
    }

    /// Where its own lines are in the chunk.
    #[inline(always)]
    pub(super) fn lines(self) -> Range<usize> {
        self.start..self.start + usize::from(self.grid.len)
    }

    #[inline(always)]
    pub(super) fn end(self) -> usize {
        self.lines().end + usize::from(self.grid.terminator_len)
    }

    #[inline(always)]
    pub(super) fn raw(self) -> RawCase<'a> {
        let (text, terminator) = self.text[self.start..self.end()].split_at(self.grid.len.into());
        RawCase { text, terminator }
    }

    /// The case with its `$` line, if all is in the judge's spelling. Its rows end as that line does.
    #[inline(always)]
    pub(super) fn tidy(self) -> Option<&'a [u8]> {
        (usize::from(self.grid.terminator_len) == b"$\n".len()).then(|| &self.text[self.start..self.end()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::{Rng, tests::tiny::*};

    #[test]
    fn scans_go_on_while_their_grids_are_used_and_pause_when_they_are_not() {
        for puzzle in GRID_PUZZLES {
            let (mut rng, solver) = (Rng::new(1, 0), Solver::new(puzzle));
            let text = Vec::from_iter((0..1500).flat_map(|_| tiny_case(puzzle, &mut rng)));
            let (mut used, mut unused, mut at) = (TinyGridCache::new(&text), TinyGridCache::new(&text), 0);
            for scan in 0..2 {
                used.scan(&solver, at);
                unused.scan(&solver, at);
                assert_eq!((used.is_paused(at), unused.is_paused(at)), (false, scan > 0));
                let cases = used.cases(at, text.len());
                let count = cases.iter().len();
                assert!(count > 200, "{count}");
                at = cases.iter().next_back().unwrap().end();
                used.advance(count);
            }
            assert!(!unused.is_paused(at + PAUSE_LEN));
        }
    }
}
