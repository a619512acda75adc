//! What a wrong game finds under a knight: traps, walls and the board's edge.

use super::{
    game::WrongGame,
    slip::{Beyond, Slip::*, Traps},
};
use crate::{
    puzzles::{
        judging::Breakdown,
        knights::duel::{EMPTY, Knight, TRAP, WALL, Way},
    },
    text::Cell,
};

impl WrongGame<'_> {
    pub(super) fn hits_a_wall(&self, knight: usize, way: Way) -> bool {
        let (moved, side) = (self.knights[knight].stepped(way), self.duel.side());
        let is_past = |cell: Cell, bound: usize| cell.row.max(cell.col) >= bound;
        let blocks = |cell: Cell| match self.slip {
            FarEdge { by } if is_past(cell, side.wrapping_add_signed(by)) => true,
            KnightsForSide(_) if is_past(cell, self.knights.len()) => true,
            CornerOnly { .. } if is_past(moved.corner, side) => true,
            CornerOnly { walls_too: true, .. } if cell != moved.corner => false,
            Confused { traps_block, walls_hurt } => match self.duel.board.get(cell) {
                Some(ground) => ground == TRAP && traps_block || ground == WALL && !walls_hurt,
                None => true,
            },
            _ => self.ground(cell) == WALL,
        };
        moved.cells().any(blocks)
    }

    pub(super) fn leaves_the_board(&self, knight: usize, way: Way) -> bool {
        self.knights[knight].stepped(way).cells().any(|cell| self.duel.board.get(cell).is_none())
    }

    /// How much it hurts to be pushed this way into that place.
    pub(super) fn traps(&self, place: Knight, way: Way) -> usize {
        let hurts = |&cell: &Cell| match (self.slip, self.ground(cell)) {
            (Confused { traps_block, walls_hurt }, ground) => {
                ground == TRAP && !traps_block || ground == WALL && walls_hurt
            }
            (HurtBy(Traps::NewlyCovered), _) if place.covers(way.step(cell)) => false,
            (HurtBy(Traps::UnderTheCorner), _) if cell != place.corner => false,
            (_, ground) => ground == TRAP,
        };
        let traps = place.cells().filter(hurts).count();
        match self.slip {
            HurtBy(Traps::OneAtMost) => traps.min(1),
            HurtBy(Traps::EachTwice) => 2 * traps,
            _ => traps,
        }
    }

    #[inline]
    fn ground(&self, cell: Cell) -> u8 {
        let (board, side) = (&self.duel.board, self.duel.side());
        if let Some(ground) = board.get(cell) {
            return ground;
        }
        let is_negative = |line: usize| (line as isize) < 0;
        let beyond = match self.slip {
            Edges { near, .. } if is_negative(cell.row) || is_negative(cell.col) => near,
            Edges { far: beyond, .. } | CornerOnly { past_it: beyond, .. } | KnightsForSide(beyond) => beyond,
            FarEdge { .. } => Beyond::Empty,
            _ => Beyond::Wall,
        };
        let wrapped = |line: usize| if is_negative(line) { line.wrapping_add(side) } else { line };
        match (beyond, board.get(Cell::new(wrapped(cell.row), wrapped(cell.col)))) {
            (Beyond::Wall, _) => WALL,
            (Beyond::Empty, _) => EMPTY,
            (Beyond::FarSide, Some(ground)) => ground,
            (Beyond::FarSide | Beyond::Crash, _) => {
                let _ = self.breakdown.set(Breakdown::Crash);
                WALL
            }
        }
    }
}
