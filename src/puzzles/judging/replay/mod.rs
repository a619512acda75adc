//! A game as it can be drawn, in terms that know no puzzle: a ground of cells, pieces that move over it, and events
//! that name both.
//!
//! It holds what changes, not frames. A piece's way is a few straight legs, so half a million bots that each walk
//! a thousand steps stay small. Steps are counted from the start of the record, which may lie inside the game.

pub(crate) mod budget;
mod events;
pub(crate) mod legend;
mod recorder;

use std::ops::Range;

pub(in crate::puzzles) use self::recorder::Recorder;
pub(crate) use self::{
    budget::Budget,
    events::Events,
    legend::{Legend, Look, Shape, Tone},
};
use crate::text::{Cell, Grid};

pub struct Replay {
    pub legend: &'static Legend,
    pub ground: Ground,
    pub pieces: Vec<Piece>,
    /// The legs, like the gauge readings below, are sorted by piece and then by step.
    pub legs: Vec<Leg>,
    pub readings: Vec<GaugeReading>,
    pub events: Events,
    /// The recorded steps. The first is the start of the record.
    pub steps: Vec<Step>,
    /// The number of the game's steps that lie before the record.
    pub skipped: u32,
    /// The number of steps in the whole game, if that is known.
    pub length: Option<u32>,
    /// The cell to look at in a step without events.
    pub focus: Cell,
}

/// A cell's index in reading order. It takes a quarter of the memory of a [`Cell`].
pub(crate) type CellIndex = u32;

/// The cells under the pieces. Each has a look, which is an index into the legend, and may be painted once with
/// another.
pub struct Ground {
    pub first: Grid,
    pub paint: Grid,
    /// The step in which each cell is painted, or 0 for never.
    pub painted_in: Grid<u32>,
}

pub struct Piece {
    pub look: u8,
    /// The piece's top left cell at the start.
    pub start: CellIndex,
    pub rows: u32,
    pub cols: u32,
    /// The first step that shows the piece. It is gone from the step in which it `leaves`.
    pub comes: u32,
    pub leaves: Option<u32>,
    legs: Range<u32>,
}

/// A part of a piece's path: moves in one direction, at even intervals.
#[derive(Clone, Copy)]
pub struct Leg {
    pub(crate) piece: u32,
    pub(crate) from: CellIndex,
    pub first_step: u32,
    pub interval: u8,
    pub moves: u32,
    /// The change of row and of column in each move.
    pub way: [i8; 2],
}

/// What a piece's gauge shows from this step on.
pub struct GaugeReading {
    pub piece: u32,
    pub step: u32,
    pub value: u32,
}

pub struct Step {
    pub title: String,
    /// The indices of the step's events, the most important first.
    pub events: Range<usize>,
    /// The number of events that the budget had no room for.
    pub omitted: u64,
    pub score: u64,
}

impl Ground {
    pub fn look(&self, cell: Cell, step: u32) -> u8 {
        if (1..=step).contains(&self.painted_in[cell]) { self.paint[cell] } else { self.first[cell] }
    }

    pub fn index_of(&self, cell: Cell) -> CellIndex {
        (cell.row * self.first.cols + cell.col) as CellIndex
    }

    pub(crate) fn cell(&self, index: CellIndex) -> Cell {
        Cell::new(index as usize / self.first.cols, index as usize % self.first.cols)
    }
}

impl Leg {
    pub fn last_step(&self) -> u32 {
        self.first_step + (self.moves - 1) * u32::from(self.interval)
    }
}

impl Replay {
    pub fn last_step(&self) -> u32 {
        self.steps.len() as u32 - 1
    }

    /// Returns the game's own number for the record's last step.
    pub fn reach(&self) -> u32 {
        self.skipped + self.last_step()
    }

    /// Whether the record goes on to the end of the game.
    pub fn is_finished(&self) -> bool {
        self.length == Some(self.reach())
    }

    pub fn legs_of(&self, piece: &Piece) -> &[Leg] {
        &self.legs[piece.legs.start as usize..piece.legs.end as usize]
    }

    /// Returns where a piece stands after this step, if it is on the board.
    pub fn place(&self, piece: u32, step: u32) -> Option<Cell> {
        let Piece { comes, leaves, .. } = self.pieces[piece as usize];
        (comes..leaves.unwrap_or(u32::MAX)).contains(&step).then(|| self.position(piece, step))
    }

    /// Returns where a piece's legs have taken it by this step, even if it has left the board.
    pub fn position(&self, piece: u32, step: u32) -> Cell {
        let piece = &self.pieces[piece as usize];
        let legs = self.legs_of(piece);
        let Some(leg) = legs[..legs.partition_point(|leg| leg.first_step <= step)].last() else {
            return self.ground.cell(piece.start);
        };
        let moves = leg.moves.min((step - leg.first_step) / u32::from(leg.interval) + 1) as isize;
        let along = |at: usize, way: i8| at.wrapping_add_signed(moves * isize::from(way));
        let from = self.ground.cell(leg.from);
        Cell::new(along(from.row, leg.way[0]), along(from.col, leg.way[1]))
    }

    /// Returns what a piece's gauge shows after this step. The piece must have a gauge.
    pub fn gauge(&self, piece: u32, step: u32) -> u32 {
        let later = self.readings.partition_point(|reading| (reading.piece, reading.step) <= (piece, step));
        self.readings[later - 1].value
    }
}
