//! Draws the board after one step.

use std::io::{self, Write};

use gridbatch::internal::{Cell, Grid, Replay};

use super::{crop::Viewport, style};

pub(super) struct Frame<'a> {
    replay: &'a Replay,
    viewport: &'a Viewport,
    /// Each cell of the viewport holds the ground's look, and the piece on it.
    cells: Grid<(u8, Option<u32>)>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(replay: &'a Replay, step: u32, viewport: &'a Viewport) -> Self {
        let Viewport { rows, cols } = viewport;
        let inside = |cell: Cell| Cell::new(cell.row - rows.start, cell.col - cols.start);
        let mut cells = Grid::from_fn(rows.len(), cols.len(), |cell| {
            (replay.ground.look(Cell::new(rows.start + cell.row, cols.start + cell.col), step), None)
        });
        for (piece, index) in replay.pieces.iter().zip(0..) {
            let symbol = replay.legend.looks[usize::from(piece.look)].symbol;
            let Some(at) = symbol.and_then(|_| replay.place(index, step)) else { continue };
            for row in at.row.max(rows.start)..(at.row + piece.rows as usize).min(rows.end) {
                for col in at.col.max(cols.start)..(at.col + piece.cols as usize).min(cols.end) {
                    cells[inside(Cell::new(row, col))].1 = Some(index);
                }
            }
        }
        Self { replay, viewport, cells }
    }

    /// A numbered piece leaves room for the symbol of the ground under it, as in `7^`.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (legend, Viewport { rows, cols }) = (self.replay.legend, self.viewport);
        let name = |col: usize| if legend.lettered { Cell::column_name(col) } else { (col + 1).to_string() };
        let is_numbered = legend.gauge.is_some();
        let digits = if is_numbered { self.replay.pieces.len().to_string().len() } else { 1 };
        let (margin, width) = (rows.end.to_string().len(), name(cols.end - 1).len().max(digits));

        let gap = if is_numbered { "  " } else { " " };
        let names: Vec<_> = cols.clone().map(|col| format!("{:>width$}", name(col))).collect();
        writeln!(out, "{:margin$} {}", "", names.join(gap))?;
        for (number, row) in (rows.start + 1..).zip(self.cells.cells.chunks(cols.len())) {
            let mut line = format!("{number:margin$}");
            for &(ground, piece) in row {
                let under = &legend.looks[usize::from(ground)];
                let look = piece.map_or(under, |piece| {
                    &legend.looks[usize::from(self.replay.pieces[piece as usize].look)]
                });
                let text = match piece {
                    Some(piece) if is_numbered => (piece + 1).to_string(),
                    _ => look.symbol.unwrap_or(' ').to_string(),
                };
                line += &format!(" {0}{text:>width$}{0:#}", style(look));
                match under.symbol.filter(|_| piece.is_some() && ground != 0) {
                    Some(symbol) if is_numbered => line += &format!("{0}{symbol}{0:#}", style(under)),
                    _ => line += &gap[1..],
                }
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
