//! The reference solver, which follows the rules of Fenceposts word for word.

use super::{DASH, PIPE};
use crate::text::{Cell, Grid};

pub(super) fn answer(grid: &Grid) -> u64 {
    let candidates = candidates(grid);
    let cover = cover(grid, candidates.iter().copied());
    candidates.iter().filter(|candidate| candidate.first_shared(&cover).is_none()).count() as u64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Candidate {
    pub(super) start: Cell,
    pub(super) vertical: bool,
    /// The number of cells, with both ends.
    pub(super) len: usize,
}

impl Candidate {
    pub(super) fn cell(self, index: usize) -> Cell {
        let Cell { row, col } = self.start;
        if self.vertical { Cell::new(row + index, col) } else { Cell::new(row, col + index) }
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.len).map(move |index| self.cell(index))
    }

    /// The first cell that this candidate shares with another. A real post has none.
    pub(super) fn first_shared(self, cover: &Grid<u8>) -> Option<Cell> {
        self.cells().find(|&cell| cover[cell] > 1)
    }
}

pub(super) fn candidates(grid: &Grid) -> Vec<Candidate> {
    each_candidate(grid).collect()
}

/// All candidates, in the reading order of their first cells.
pub(super) fn each_candidate(grid: &Grid) -> impl Iterator<Item = Candidate> {
    let starting_at = |start: Cell| {
        let (vertical, end, middle) = match grid[start] {
            PIPE => (false, PIPE, DASH),
            DASH => (true, DASH, PIPE),
            _ => return None,
        };
        let line = Candidate { start, vertical, len: 0 };
        let middles = (1..).take_while(|&index| grid.get(line.cell(index)) == Some(middle)).count();
        let closed = grid.get(line.cell(middles + 1)) == Some(end);
        (middles > 0 && closed).then_some(Candidate { len: middles + 2, ..line })
    };
    grid.places().filter_map(starting_at)
}

/// How many candidates cover each cell.
pub(super) fn cover(grid: &Grid, candidates: impl Iterator<Item = Candidate>) -> Grid<u8> {
    let mut cover = Grid::filled(grid.rows, grid.cols, 0);
    candidates.flat_map(Candidate::cells).for_each(|cell| cover[cell] += 1);
    cover
}
