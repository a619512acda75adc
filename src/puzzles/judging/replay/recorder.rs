//! Builds a replay while a game is played, and keeps it within its budget.

use std::collections::HashMap;

use super::{Budget, Events, GaugeReading, Ground, Leg, Legend, Piece, Replay, Step};
use crate::{
    puzzles::Size,
    text::{Cell, Grid},
};

/// A replay in the making. Whatever is added belongs to the latest step.
pub(crate) struct Recorder {
    replay: Replay,
    budget: Budget,
    phrases: HashMap<String, u32>,
}

impl Recorder {
    /// Starts a record. `ground` and `score` are what the budget's skipped steps have left.
    pub(crate) fn new(legend: &'static Legend, ground: Grid, score: u64, budget: Budget) -> Self {
        let Size { rows, cols } = Size::of(&ground);
        let ground = Ground {
            first: ground,
            paint: Grid::filled(rows, cols, 0),
            painted_in: Grid::filled(rows, cols, 0),
        };
        let title = if budget.skipped == 0 { "the start" } else { "the game so far" };
        let replay = Replay {
            legend,
            ground,
            pieces: Vec::new(),
            legs: Vec::new(),
            readings: Vec::new(),
            events: Events::default(),
            steps: vec![Step { title: title.into(), events: 0..0, omitted: 0, score }],
            skipped: budget.skipped,
            length: None,
            focus: Cell::default(),
        };
        Self { replay, budget, phrases: HashMap::new() }
    }

    /// Whether the budget allows another step.
    pub(crate) fn has_room(&self) -> bool {
        self.step() < self.budget.steps && self.budget.work > 0 && self.has_room_for_events()
    }

    fn has_room_for_events(&self) -> bool {
        self.replay.events.len() < self.budget.events
            && self.replay.events.references() < self.budget.max_references()
    }

    pub(crate) fn spend(&mut self, work: usize) {
        self.budget.work = self.budget.work.saturating_sub(work as u64);
    }

    pub(crate) fn begin_step(&mut self, title: String) {
        let (recorded, score) = (self.replay.events.len(), self.latest().score);
        self.replay.steps.push(Step { title, events: recorded..recorded, omitted: 0, score });
    }

    pub(crate) fn step(&self) -> u32 {
        self.replay.last_step()
    }

    pub(crate) fn score(&mut self) -> &mut u64 {
        &mut self.latest().score
    }

    fn latest(&mut self) -> &mut Step {
        self.replay.steps.last_mut().expect("there is always the start")
    }

    /// Adds an event, which happens to the first of its pieces. [`events`](super::events) lists the holes of a phrase.
    pub(crate) fn add_event(
        &mut self,
        phrase: &str,
        pieces: impl IntoIterator<Item = usize>,
        cells: impl IntoIterator<Item = Cell>,
    ) {
        if !self.has_room_for_events() {
            return self.omit_events(1);
        }
        let Replay { events, ground, .. } = &mut self.replay;
        let phrase = self.phrases.get(phrase).copied().unwrap_or_else(|| {
            let index = events.phrases.len() as u32;
            self.phrases.insert(phrase.into(), index);
            events.phrases.push(phrase.into());
            index
        });
        let (pieces, cells) = (pieces.into_iter(), cells.into_iter());
        events.push(phrase, pieces.map(|piece| piece as u32), cells.map(|cell| ground.index_of(cell)));
        self.latest().events.end += 1;
    }

    pub(crate) fn omit_events(&mut self, events: usize) {
        self.latest().omitted += events as u64;
    }

    pub(crate) fn paint(&mut self, cell: Cell, look: u8) {
        debug_assert_eq!(self.replay.ground.painted_in[cell], 0, "a cell is painted once");
        self.replay.ground.painted_in[cell] = self.step();
        self.replay.ground.paint[cell] = look;
    }

    /// Adds a piece. Pieces are numbered from 0 in the order in which they are added.
    pub(crate) fn add_piece(&mut self, look: u8, start: Cell, size: Size) {
        let (start, rows, cols) = (self.replay.ground.index_of(start), size.rows as u32, size.cols as u32);
        self.replay.pieces.push(Piece {
            look,
            start,
            rows,
            cols,
            comes: self.step(),
            leaves: None,
            legs: 0..0,
        });
    }

    pub(crate) fn start_of(&self, piece: usize) -> Cell {
        self.replay.ground.cell(self.replay.pieces[piece].start)
    }

    /// Records that the piece goes in a straight line: one cell in `first_step`, and one more after each `interval`.
    pub(crate) fn add_leg(&mut self, piece: usize, [from, to]: [Cell; 2], first_step: u32, interval: u8) {
        let moves = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)) as u32;
        let way = [to.row.cmp(&from.row) as i8, to.col.cmp(&from.col) as i8];
        if moves > 0 {
            let (piece, from) = (piece as u32, self.replay.ground.index_of(from));
            self.replay.legs.push(Leg { piece, from, first_step, interval, moves, way });
        }
    }

    pub(crate) fn remove_piece(&mut self, piece: usize) {
        self.replay.pieces[piece].leaves = Some(self.step());
    }

    pub(crate) fn set_gauge(&mut self, piece: usize, value: u32) {
        self.replay.readings.push(GaugeReading { piece: piece as u32, step: self.step(), value });
    }

    /// Ends the record. `length` is the number of steps of the whole game, if that is known.
    pub(crate) fn finish(self, focus: Cell, length: Option<usize>) -> Replay {
        let mut replay = Replay { focus, length: length.map(|steps| steps as u32), ..self.replay };
        replay.readings.sort_unstable_by_key(|reading| (reading.piece, reading.step));
        replay.legs.sort_unstable_by_key(|leg| (leg.piece, leg.first_step));
        let mut end = 0;
        for legs in replay.legs.chunk_by(|a, b| a.piece == b.piece) {
            let start = end;
            end += legs.len() as u32;
            replay.pieces[legs[0].piece as usize].legs = start..end;
        }
        replay
    }
}
