//! What a wrong game finds under a knight: traps, walls and the board's edge.

use super::{
    bug::{Bug::*, LoopOrArray, OffBoard, TrapCounting},
    prefix_sums::CellCounts,
    rectangles::LineRange,
    state::GameState,
};
use crate::{
    puzzles::{
        judging::SolverFailure,
        knights::duel::{Direction, EMPTY, Knight, TRAP, WALL},
    },
    text::Cell,
};

impl GameState<'_> {
    pub(super) fn hits_a_wall(&self, knight: usize, way: Direction) -> bool {
        self.is_stopped(knight, way, true)
    }

    /// Whether the knight cannot step this way. The edge stops it even if it does not see walls.
    pub(super) fn is_stopped(&self, knight: usize, way: Direction, sees_walls: bool) -> bool {
        let (moved, side) = (self.knights[knight].stepped(way), self.board.rows);
        let is_corner_only = matches!(self.bugs.edges, CornerOnly { .. });
        let bound = match self.bugs.bound {
            FarEdge { by } => Some(side.wrapping_add_signed(by.into())),
            KnightsForSide(_) => Some(self.knights.len()),
            _ => is_corner_only.then_some(side),
        };
        let is_past = |cell: Cell| bound.is_some_and(|bound| cell.row.max(cell.col) >= bound);
        let (trap_blocks, wall_blocks) = match self.bugs.traps {
            _ if !sees_walls => (false, false),
            Confused { traps_block, walls_hurt } => (traps_block, !walls_hurt),
            _ => (false, true),
        };
        let blocks = |cell: Cell| match self.board.get(cell) {
            _ if !is_corner_only && is_past(cell) => true,
            Some(ground) => ground == WALL && wall_blocks || ground == TRAP && trap_blocks,
            None => self.beyond_the_edge(cell) == WALL,
        };
        match self.bugs.edges {
            CornerOnly { .. } if is_past(moved.corner) => true,
            CornerOnly { walls_too: true, .. } => blocks(moved.corner),
            _ => match self.prefix_sums.under(moved, bound.unwrap_or(side)) {
                Some(CellCounts { traps, walls }) => traps > 0 && trap_blocks || walls > 0 && wall_blocks,
                None => moved.cells().any(blocks),
            },
        }
    }

    /// Returns the damage of a knight that is pushed this way into that place.
    pub(super) fn traps(&self, place: Knight, way: Direction) -> usize {
        let place = self.wrong_length(LoopOrArray::TrapLoop).map_or(place, |len| cut_off(place, len));
        let ground = |cell| self.board.get(cell).unwrap_or_else(|| self.beyond_the_edge(cell));
        let count = |place: Knight, kind: u8| match self.prefix_sums.under(place, self.board.rows) {
            Some(CellCounts { traps, .. }) if kind == TRAP => traps,
            Some(CellCounts { walls, .. }) => walls,
            None => place.cells().filter(|&cell| ground(cell) == kind).count(),
        };
        match self.bugs.traps {
            Confused { traps_block, walls_hurt } => {
                usize::from(!traps_block) * count(place, TRAP) + usize::from(walls_hurt) * count(place, WALL)
            }
            HurtBy(TrapCounting::NewlyCovered) => {
                place.cells().filter(|&cell| ground(cell) == TRAP && !place.covers(way.step(cell))).count()
            }
            HurtBy(TrapCounting::UnderTheCorner) => count(Knight { height: 1, width: 1, ..place }, TRAP),
            HurtBy(TrapCounting::TopRow) => count(Knight { height: 1, ..place }, TRAP),
            HurtBy(TrapCounting::OneTooFar) => {
                count(Knight { height: place.height + 1, width: place.width + 1, ..place }, TRAP)
            }
            HurtBy(TrapCounting::OneAtMost) => count(place, TRAP).min(1),
            HurtBy(TrapCounting::EachTwice) => 2 * count(place, TRAP),
            _ => count(place, TRAP),
        }
    }

    fn beyond_the_edge(&self, cell: Cell) -> u8 {
        let is_negative = |line: usize| (line as isize) < 0;
        let beyond = match (self.bugs.edges, self.bugs.bound) {
            (Edges { near, .. }, _) if is_negative(cell.row) || is_negative(cell.col) => near,
            (Edges { far: beyond, .. } | CornerOnly { past_it: beyond, .. }, _)
            | (_, KnightsForSide(beyond)) => beyond,
            (_, FarEdge { .. }) => OffBoard::Empty,
            _ => OffBoard::Wall,
        };
        let wrapped = |line: usize| if is_negative(line) { line.wrapping_add(self.board.rows) } else { line };
        match (beyond, self.board.get(Cell::new(wrapped(cell.row), wrapped(cell.col)))) {
            (OffBoard::Wall, _) => WALL,
            (OffBoard::Empty, _) => EMPTY,
            (OffBoard::FarSide, Some(ground)) => ground,
            (OffBoard::FarSide | OffBoard::Crash, _) => {
                self.fail(SolverFailure::Crash);
                WALL
            }
        }
    }
}

/// Returns the part of the place that lies before the row and the column `bound`.
fn cut_off(place: Knight, bound: usize) -> Knight {
    let [height, width] =
        LineRange::of(place).map(|range| (bound as isize - range.start).clamp(0, range.len) as usize);
    Knight { height, width, ..place }
}
