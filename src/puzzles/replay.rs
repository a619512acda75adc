//! A game as it can be drawn, in terms that know no puzzle: a ground of cells, and pieces that move over it.
//!
//! It holds what changes, not frames. A piece's way is a few straight legs, so half a million bots that each walk
//! a thousand steps stay small.

use serde::Serialize;

use super::Size;
use crate::text::{Cell, Grid};

/// How much of a game is recorded.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// About how many events are put into words.
    pub(crate) events: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { events: 60_000 }
    }
}

pub(crate) struct Replay {
    pub(crate) legend: &'static Legend,
    /// At the start. Each cell is an index into the legend's looks.
    pub(crate) ground: Grid,
    /// In the order of their steps.
    pub(crate) paints: Vec<Paint>,
    pub(crate) pieces: Vec<Piece>,
    /// The first is the start.
    pub(crate) steps: Vec<Step>,
    /// Where the action is, in a step without events.
    pub(crate) focus: Cell,
    events_per_step: usize,
}

#[derive(Serialize)]
pub(crate) struct Legend {
    /// The first is bare ground.
    pub(crate) looks: &'static [Look],
    /// What the running answer counts.
    pub(crate) score: &'static str,
    /// What the pieces' gauges show. Pieces that have one are numbered from 1.
    pub(crate) gauge: Option<&'static str>,
    /// Whether columns have letters, and not numbers.
    pub(crate) lettered: bool,
}

#[derive(Serialize)]
pub(crate) struct Look {
    pub(crate) name: &'static str,
    /// `None` if text does not show it.
    pub(crate) symbol: Option<char>,
    pub(crate) shape: Shape,
    pub(crate) tone: Tone,
}

impl Look {
    pub(super) const fn new(name: &'static str, symbol: char, shape: Shape, tone: Tone) -> Self {
        Self { name, symbol: Some(symbol), shape, tone }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    Bare,
    Disc,
    Diamond,
    Star,
    Cross,
    Spikes,
    Block,
    Upright,
    Level,
    /// A filled rectangle with the piece's number.
    Tile,
    /// A line round a rectangle.
    Outline,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Faint,
    Grey,
    Blue,
    Green,
    Amber,
    Red,
}

/// A cell of the ground gets another look.
pub(crate) struct Paint {
    pub(crate) step: u32,
    pub(crate) cell: Cell,
    pub(crate) look: u8,
}

pub(crate) struct Piece {
    pub(crate) look: u8,
    /// Of its top left cell.
    pub(crate) start: Cell,
    pub(crate) size: Size,
    /// The first step that shows it, and the step in which it leaves.
    pub(crate) comes: u32,
    pub(crate) leaves: Option<u32>,
    pub(crate) legs: Vec<Leg>,
    /// Each step in which its gauge is set, and the value.
    pub(crate) gauge: Vec<(u32, u64)>,
    /// Where it stands while the game is being recorded.
    at: Cell,
}

/// Moves in one direction, at even intervals.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) first_step: u32,
    pub(crate) interval: u32,
    pub(crate) moves: u32,
    /// Rows and columns.
    pub(crate) way: [i8; 2],
}

pub(crate) struct Step {
    pub(crate) title: String,
    /// The most telling first.
    pub(crate) events: Vec<Event>,
    /// How many more there were than could be kept.
    pub(crate) untold: u64,
    pub(crate) score: u64,
}

pub(crate) struct Event {
    pub(crate) at: Cell,
    pub(crate) text: String,
}

impl Leg {
    pub(crate) fn last_step(&self) -> u32 {
        self.first_step + (self.moves - 1) * self.interval
    }
}

impl Piece {
    /// Where it stands after this step, if it is on the board.
    pub(crate) fn place(&self, step: u32) -> Option<Cell> {
        (self.comes..self.leaves.unwrap_or(u32::MAX)).contains(&step).then(|| self.position(step))
    }

    /// Where its legs have taken it by this step.
    pub(super) fn position(&self, step: u32) -> Cell {
        let follow = |from: Cell, leg: &Leg| {
            let moves = leg.moves.min((step - leg.first_step) / leg.interval + 1) as isize;
            let along = |at: usize, way: i8| at.wrapping_add_signed(moves * isize::from(way));
            Cell::new(along(from.row, leg.way[0]), along(from.col, leg.way[1]))
        };
        self.legs.iter().take_while(|leg| leg.first_step <= step).fold(self.start, follow)
    }

    pub(crate) fn gauge_after(&self, step: u32) -> Option<u64> {
        self.gauge[..self.gauge.partition_point(|&(set, _)| set <= step)].last().map(|&(_, value)| value)
    }
}

/// Recording. All that is told goes into the latest step.
impl Replay {
    /// `events` are shared evenly among the `most_steps` that the game can take.
    pub(super) fn new(legend: &'static Legend, ground: Grid, events: usize, most_steps: usize) -> Self {
        let (paints, pieces, steps, focus) = Default::default();
        let events_per_step = (events / most_steps.max(1)).max(1);
        let mut replay = Self { legend, ground, paints, pieces, steps, focus, events_per_step };
        replay.begin_step("the start".into(), 0);
        replay
    }

    pub(super) fn begin_step(&mut self, title: String, score: u64) {
        self.steps.push(Step { title, events: Vec::new(), untold: 0, score });
    }

    pub(crate) fn last_step(&self) -> u32 {
        self.steps.len() as u32 - 1
    }

    pub(super) fn tell(&mut self, at: Cell, text: impl FnOnce() -> String) {
        let step = self.steps.last_mut().expect("there is always the start");
        if step.events.len() < self.events_per_step {
            step.events.push(Event { at, text: text() });
        } else {
            step.untold += 1;
        }
    }

    pub(super) fn paint(&mut self, cell: Cell, look: u8) {
        self.paints.push(Paint { step: self.last_step(), cell, look });
    }

    pub(super) fn add_piece(&mut self, look: u8, start: Cell, size: Size) {
        let (comes, legs, gauge) = (self.last_step(), Vec::new(), Vec::new());
        self.pieces.push(Piece { look, start, size, comes, leaves: None, legs, gauge, at: start });
    }

    /// `to` is the piece's place or a cell beside it.
    #[inline]
    pub(super) fn move_piece(&mut self, piece: usize, to: Cell) {
        let (step, piece) = (self.last_step(), &mut self.pieces[piece]);
        let from = std::mem::replace(&mut piece.at, to);
        let way = [to.row.wrapping_sub(from.row) as i8, to.col.wrapping_sub(from.col) as i8];
        if way == [0, 0] {
            return;
        }
        match piece.legs.last_mut() {
            Some(leg) if leg.way == way && leg.moves == 1 => {
                (leg.interval, leg.moves) = (step - leg.first_step, 2)
            }
            Some(leg) if leg.way == way && leg.last_step() + leg.interval == step => leg.moves += 1,
            _ => piece.legs.push(Leg { first_step: step, interval: 1, moves: 1, way }),
        }
    }

    pub(super) fn remove_piece(&mut self, piece: usize) {
        self.pieces[piece].leaves = Some(self.last_step());
    }

    pub(super) fn set_gauge(&mut self, piece: usize, value: u64) {
        let step = self.last_step();
        self.pieces[piece].gauge.push((step, value));
    }
}
