//! Counts the traps and walls in any rectangle of the board with four look-ups.

use crate::{
    puzzles::knights::duel::{Knight, TRAP, WALL},
    text::Grid,
};

pub(super) struct PrefixSums {
    side: usize,
    /// The counts above and left of each corner between cells: traps in the low half of a word, and walls in the high
    /// half.
    sums: Vec<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct CellCounts {
    pub(super) traps: usize,
    pub(super) walls: usize,
}

impl PrefixSums {
    pub(super) fn of(board: &Grid) -> Self {
        let side = board.rows;
        let mut sums = Vec::with_capacity((side + 1) * (side + 1));
        sums.resize(side + 1, 0);
        for row in board.cells.chunks(side) {
            let mut in_row = 0;
            sums.push(0);
            for &ground in row {
                in_row += u64::from(ground == TRAP) + (u64::from(ground == WALL) << 32);
                sums.push(sums[sums.len() - (side + 1)] + in_row);
            }
        }
        Self { side, sums }
    }

    /// Counts what lies under the knight, if all of it is on the board and before the row and the column `bound`.
    pub(super) fn under(
        &self,
        Knight { corner, height, width, .. }: Knight,
        bound: usize,
    ) -> Option<CellCounts> {
        let (bottom, right) = (corner.row.saturating_add(height), corner.col.saturating_add(width));
        (bottom.max(right) <= self.side.min(bound)).then(|| {
            let at = |row: usize, col: usize| self.sums[row * (self.side + 1) + col];
            let sum = at(bottom, right)
                - at(bottom, corner.col)
                - (at(corner.row, right) - at(corner.row, corner.col));
            CellCounts { traps: sum as u32 as usize, walls: (sum >> 32) as usize }
        })
    }
}
