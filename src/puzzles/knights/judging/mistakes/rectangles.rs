//! Rectangles that may overlap each other and leave the board, and an index that finds those near a place.

use std::ops::Range;

use crate::puzzles::knights::duel::{Direction, Knight};

/// A range of rows or of columns, which may lie off the board.
#[derive(Clone, Copy)]
pub(super) struct LineRange {
    pub(super) start: isize,
    pub(super) len: isize,
}

/// The rows and the columns that a knight covers.
pub(super) type Rectangle = [LineRange; 2];

impl LineRange {
    pub(super) fn of(Knight { corner, height, width, .. }: Knight) -> Rectangle {
        let range = |start: usize, len: usize| Self { start: start as isize, len: len as isize };
        [range(corner.row, height), range(corner.col, width)]
    }

    pub(super) fn end(self) -> isize {
        self.start + self.len
    }

    /// Returns how many lines two ranges share. That is 0 if they touch, and negative across a gap.
    pub(super) fn shared(self, other: Self) -> isize {
        self.end().min(other.end()) - self.start.max(other.start)
    }

    pub(super) fn holds(self, line: isize) -> bool {
        (self.start..self.end()).contains(&line)
    }

    /// Returns the range's lines that are on a board of this side.
    pub(super) fn within(self, side: usize) -> Range<usize> {
        let clamped = |line: isize| (line.max(0) as usize).min(side);
        clamped(self.start)..clamped(self.end())
    }

    /// Returns the range with `margin` more lines at each end.
    pub(super) fn grown(self, margin: isize) -> Self {
        Self { start: self.start - margin, len: self.len + 2 * margin }
    }
}

/// Returns which of a rectangle's two ranges changes when it steps this way.
pub(super) fn axis(way: Direction) -> usize {
    usize::from(matches!(way, Direction::Left | Direction::Right))
}

/// An index with two bit sets for each row and column: the rectangles that start by that line, and those that reach it.
///
/// A range meets the rectangles that start by its last line and reach its first, so a query is a few ANDs, and a step
/// changes two bits. What lies off the board counts as lying on its edge.
pub(super) struct RectangleIndex {
    side: usize,
    words: usize,
    /// The bit sets, indexed by axis, line and word. Each pair has the set of starts first.
    sets: Vec<[u64; 2]>,
}

impl RectangleIndex {
    pub(super) fn new(side: usize, rectangles: impl ExactSizeIterator<Item = Rectangle>) -> Self {
        let words = rectangles.len().div_ceil(64);
        let mut index = Self { side, words, sets: vec![[0; 2]; 2 * side * words] };
        for (number, rectangle) in rectangles.enumerate() {
            for (axis, range) in rectangle.into_iter().enumerate() {
                let [first, last] = index.ends(range);
                index.flip(axis, first..side, 0, number);
                index.flip(axis, 0..last + 1, 1, number);
            }
        }
        index
    }

    pub(super) fn shift(&mut self, number: usize, axis: usize, from: LineRange, to: LineRange) {
        let ([first, last], [new_first, new_last]) = (self.ends(from), self.ends(to));
        self.flip(axis, first.min(new_first)..first.max(new_first), 0, number);
        self.flip(axis, last.min(new_last) + 1..last.max(new_last) + 1, 1, number);
    }

    /// Calls `take`, in order, for each rectangle that `join` keeps. `join` gets the bits of the rectangles that meet
    /// the place's rows, and of those that meet its columns.
    pub(super) fn select(
        &self,
        place: Rectangle,
        join: impl Fn([u64; 2]) -> u64,
        mut take: impl FnMut(usize),
    ) {
        let ends = [0, 1].map(|axis| self.ends(place[axis]).map(|line| self.at(axis, line)));
        for word in 0..self.words {
            let mut kept =
                join(ends.map(|[first, last]| self.sets[last + word][0] & self.sets[first + word][1]));
            while kept != 0 {
                take(64 * word + kept.trailing_zeros() as usize);
                kept &= kept - 1;
            }
        }
    }

    /// Returns the range's first and last line, clamped to the board.
    fn ends(&self, range: LineRange) -> [usize; 2] {
        [range.start, range.end() - 1].map(|line| (line.max(0) as usize).min(self.side - 1))
    }

    fn at(&self, axis: usize, line: usize) -> usize {
        (axis * self.side + line) * self.words
    }

    fn flip(&mut self, axis: usize, lines: Range<usize>, set: usize, number: usize) {
        for line in lines {
            let at = self.at(axis, line) + number / 64;
            self.sets[at][set] ^= 1 << (number % 64);
        }
    }
}
