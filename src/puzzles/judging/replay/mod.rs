//! A game as it can be drawn, in terms that know no puzzle: a ground of cells, pieces that move over it, and events
//! that name both.
//!
//! It holds what changes, not frames. A piece's way is a few straight legs, so half a million bots that each walk
//! a thousand steps stay small. Steps are counted from the start of the record, which may lie inside the game.

mod budget;
mod events;
mod legend;
mod recorder;

use std::ops::Range;

pub(in crate::puzzles) use self::recorder::Recorder;
pub(crate) use self::{
    budget::Budget,
    events::Events,
    legend::{Legend, Look, Shape, Tone},
};
use crate::text::{Cell, Grid};

pub(crate) struct Replay {
    pub(crate) legend: &'static Legend,
    pub(crate) ground: Ground,
    pub(crate) pieces: Vec<Piece>,
    /// The legs, like the gauge readings below, are sorted by piece and then by step.
    pub(crate) legs: Vec<Leg>,
    pub(crate) readings: Vec<GaugeReading>,
    pub(crate) events: Events,
    /// The recorded steps. The first is the start of the record.
    pub(crate) steps: Vec<Step>,
    /// The number of the game's steps that lie before the record.
    pub(crate) skipped: u32,
    /// The number of steps in the whole game, if that is known.
    pub(crate) length: Option<u32>,
    /// The cell to look at in a step without events.
    pub(crate) focus: Cell,
}

/// A cell's index in reading order. It takes a quarter of the memory of a [`Cell`].
pub(crate) type CellIndex = u32;

/// The cells under the pieces. Each has a look, which is an index into the legend, and may be painted once with
/// another.
pub(crate) struct Ground {
    pub(crate) first: Grid,
    pub(crate) paint: Grid,
    /// The step in which each cell is painted, or 0 for never.
    pub(crate) painted_in: Grid<u32>,
}

pub(crate) struct Piece {
    pub(crate) look: u8,
    /// The piece's top left cell at the start.
    pub(crate) start: CellIndex,
    pub(crate) rows: u32,
    pub(crate) cols: u32,
    /// The first step that shows the piece. It is gone from the step in which it `leaves`.
    pub(crate) comes: u32,
    pub(crate) leaves: Option<u32>,
    legs: Range<u32>,
}

/// A part of a piece's path: moves in one direction, at even intervals.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) piece: u32,
    pub(crate) from: CellIndex,
    pub(crate) first_step: u32,
    pub(crate) interval: u8,
    pub(crate) moves: u32,
    /// The change of row and of column in each move.
    pub(crate) way: [i8; 2],
}

/// What a piece's gauge shows from this step on.
pub(crate) struct GaugeReading {
    pub(crate) piece: u32,
    pub(crate) step: u32,
    pub(crate) value: u32,
}

pub(crate) struct Step {
    pub(crate) title: String,
    /// The indices of the step's events, the most important first.
    pub(crate) events: Range<usize>,
    /// The number of events that the budget had no room for.
    pub(crate) untold: u64,
    pub(crate) score: u64,
}

impl Ground {
    pub(crate) fn look(&self, cell: Cell, step: u32) -> u8 {
        if (1..=step).contains(&self.painted_in[cell]) { self.paint[cell] } else { self.first[cell] }
    }

    pub(crate) fn index_of(&self, cell: Cell) -> CellIndex {
        (cell.row * self.first.cols + cell.col) as CellIndex
    }

    pub(crate) fn cell(&self, index: CellIndex) -> Cell {
        Cell::new(index as usize / self.first.cols, index as usize % self.first.cols)
    }
}

impl Leg {
    pub(crate) fn last_step(&self) -> u32 {
        self.first_step + (self.moves - 1) * u32::from(self.interval)
    }
}

impl Replay {
    pub(crate) fn last_step(&self) -> u32 {
        self.steps.len() as u32 - 1
    }

    /// Returns the game's own number for the record's last step.
    pub(crate) fn reach(&self) -> u32 {
        self.skipped + self.last_step()
    }

    /// Whether the record goes on to the end of the game.
    pub(crate) fn is_finished(&self) -> bool {
        self.length == Some(self.reach())
    }

    pub(crate) fn legs_of(&self, piece: &Piece) -> &[Leg] {
        &self.legs[piece.legs.start as usize..piece.legs.end as usize]
    }

    /// Returns where a piece stands after this step, if it is on the board.
    pub(crate) fn place(&self, piece: u32, step: u32) -> Option<Cell> {
        let Piece { comes, leaves, .. } = self.pieces[piece as usize];
        (comes..leaves.unwrap_or(u32::MAX)).contains(&step).then(|| self.position(piece, step))
    }

    /// Returns where a piece's legs have taken it by this step, even if it has left the board.
    pub(crate) fn position(&self, piece: u32, step: u32) -> Cell {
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
    pub(crate) fn gauge(&self, piece: u32, step: u32) -> u32 {
        let later = self.readings.partition_point(|reading| (reading.piece, reading.step) <= (piece, step));
        self.readings[later - 1].value
    }
}
