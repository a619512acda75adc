//! What happens in a step, and to whom.
//!
//! Millions of events share a few phrases. A phrase has holes for what the record knows anyway, and is put into
//! words only when somebody reads it, here or in the page's `words.js`:
//!
//! | hole | filled with |
//! | --- | --- |
//! | `{number}` | the next piece's number |
//! | `{from}` | the cell where the next piece stood before the step |
//! | `{ends}` | the next piece's first and last cell |
//! | `{gauge}` | the first piece's gauge after the step |
//! | `{cell}` | the next cell |

use super::{CellIndex, Piece, Replay};
use crate::text::Cell;

#[derive(Default)]
pub struct Events {
    pub phrases: Vec<String>,
    entries: Vec<EventEntry>,
    pieces: Vec<u32>,
    cells: Vec<CellIndex>,
}

/// One event: its phrase, and where its pieces and its cells end in the shared lists.
#[derive(Clone, Copy, Default)]
struct EventEntry {
    phrase: u32,
    pieces_end: u32,
    cells_end: u32,
}

#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub phrase: u32,
    /// The pieces that take part, at least one. The event happens to the first.
    pub pieces: &'a [u32],
    pub cells: &'a [CellIndex],
}

impl Events {
    pub fn get(&self, index: usize) -> Event<'_> {
        let before = index.checked_sub(1).map_or_else(EventEntry::default, |before| self.entries[before]);
        let EventEntry { phrase, pieces_end, cells_end } = self.entries[index];
        let pieces = &self.pieces[before.pieces_end as usize..pieces_end as usize];
        Event { phrase, pieces, cells: &self.cells[before.cells_end as usize..cells_end as usize] }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns how many pieces and cells all events refer to.
    pub(super) fn references(&self) -> usize {
        self.pieces.len() + self.cells.len()
    }

    pub(super) fn push(
        &mut self,
        phrase: u32,
        pieces: impl Iterator<Item = u32>,
        cells: impl Iterator<Item = CellIndex>,
    ) {
        self.pieces.extend(pieces);
        self.cells.extend(cells);
        self.entries.push(EventEntry {
            phrase,
            pieces_end: self.pieces.len() as u32,
            cells_end: self.cells.len() as u32,
        });
    }
}

impl Replay {
    pub fn events_of(&self, step: u32) -> impl Iterator<Item = Event<'_>> {
        self.steps[step as usize].events.clone().map(|index| self.events.get(index))
    }

    /// Returns the cell where an event of this step happens.
    pub fn scene(&self, event: Event, step: u32) -> Cell {
        event
            .cells
            .first()
            .map_or_else(|| self.position(event.pieces[0], step), |&index| self.ground.cell(index))
    }

    /// Puts an event of this step into words.
    pub fn words(&self, event: Event, step: u32) -> String {
        let mut pieces = event.pieces.iter().copied();
        let mut next_piece = || pieces.next().expect("a phrase has a piece for each of its holes");
        let mut cells = event.cells.iter().map(|&index| self.ground.cell(index));
        let mut fill = |hole| match hole {
            "number" => (next_piece() + 1).to_string(),
            "from" => self.cell_name(self.position(next_piece(), step - 1)),
            "ends" => self.ends(next_piece(), step),
            "gauge" => self.gauge(event.pieces[0], step).to_string(),
            "cell" => self.cell_name(cells.next().expect("a phrase has a cell for each of its holes")),
            _ => unreachable!("there is no hole called {hole}"),
        };
        let parts = self.events.phrases[event.phrase as usize].split(['{', '}']).enumerate();
        parts.map(|(index, part)| if index % 2 == 0 { part.into() } else { fill(part) }).collect()
    }

    fn ends(&self, piece: u32, step: u32) -> String {
        let (first, Piece { rows, cols, .. }) = (self.position(piece, step), &self.pieces[piece as usize]);
        let last = Cell::new(first.row + *rows as usize - 1, first.col + *cols as usize - 1);
        format!("{}-{}", self.cell_name(first), self.cell_name(last))
    }

    fn cell_name(&self, cell: Cell) -> String {
        match self.legend.lettered {
            true => cell.to_string(),
            false => format!("row {}, column {}", cell.row + 1, cell.col + 1),
        }
    }
}
