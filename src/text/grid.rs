//! A rectangle of one-byte cells.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

/// A row and a column, counted from 0. It prints as in a spreadsheet: `F7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: usize,
    pub col: usize,
}

impl Cell {
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The name of a column as in a spreadsheet: A, B … Z, AA, AB …
    pub fn column_name(col: usize) -> String {
        let mut name = if col < 26 { String::new() } else { Self::column_name(col / 26 - 1) };
        name.push(char::from(b'A' + (col % 26) as u8));
        name
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", Self::column_name(self.col), self.row + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T = u8> {
    pub rows: usize,
    pub cols: usize,
    /// The cells, row after row.
    pub cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub(crate) fn filled(rows: usize, cols: usize, value: T) -> Self {
        Self { rows, cols, cells: vec![value; rows * cols] }
    }

    pub fn from_fn(rows: usize, cols: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self { rows, cols, cells: places(rows, cols).map(value).collect() }
    }

    /// Every cell, in reading order.
    pub(crate) fn places(&self) -> impl Iterator<Item = Cell> + use<T> {
        places(self.rows, self.cols)
    }

    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> Option<T> {
        (cell.row < self.rows && cell.col < self.cols).then(|| self[cell])
    }
}

fn places(rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| Cell { row, col }))
}

impl Grid {
    /// Appends the grid in the judge's form.
    pub(crate) fn write(&self, text: &mut Vec<u8>) {
        text.reserve(self.rows * (self.cols + 1));
        for row in self.cells.chunks(self.cols) {
            text.extend_from_slice(row);
            text.push(b'\n');
        }
    }

    pub(crate) fn find(&self, symbol: u8) -> Option<Cell> {
        memchr::memchr(symbol, &self.cells).map(|at| Cell::new(at / self.cols, at % self.cols))
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        debug_assert!(cell.col < self.cols);
        &self.cells[cell.row * self.cols + cell.col]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        debug_assert!(cell.col < self.cols);
        &mut self.cells[cell.row * self.cols + cell.col]
    }
}
