//! A duel's parts, and its text.

use crate::text::{Cell, Grid};

pub(super) const EMPTY: u8 = b'0';
pub(super) const TRAP: u8 = b'1';
pub(super) const WALL: u8 = b'2';

/// The largest number in a duel.
pub(super) const MAX_NUMBER: u32 = i32::MAX as u32;

/// A valid duel: no knight overlaps another, a wall or the board's edge, and every command names a knight.
#[derive(Clone, Debug)]
pub(super) struct Duel {
    pub(super) board: Grid,
    pub(super) knights: Vec<Knight>,
    pub(super) commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Knight {
    pub(super) corner: Cell,
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) health: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Command {
    /// The index of the commanded knight, from 0.
    pub(super) knight: usize,
    pub(super) way: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The next cell in this direction. Above and left of the board the number wraps round, and so lies outside too.
    pub(super) fn step(self, Cell { row, col }: Cell) -> Cell {
        match self {
            Self::Up => Cell::new(row.wrapping_sub(1), col),
            Self::Right => Cell::new(row, col.wrapping_add(1)),
            Self::Down => Cell::new(row.wrapping_add(1), col),
            Self::Left => Cell::new(row, col.wrapping_sub(1)),
        }
    }
}

impl Knight {
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let Cell { row, col } = self.corner;
        (0..self.height).flat_map(move |down| {
            (0..self.width).map(move |right| Cell::new(row.wrapping_add(down), col.wrapping_add(right)))
        })
    }

    pub(super) fn covers(self, cell: Cell) -> bool {
        cell.row.wrapping_sub(self.corner.row) < self.height
            && cell.col.wrapping_sub(self.corner.col) < self.width
    }

    pub(super) fn stepped(self, way: Direction) -> Self {
        Self { corner: way.step(self.corner), ..self }
    }
}

impl Duel {
    pub(super) fn side(&self) -> usize {
        self.board.rows
    }

    pub(super) fn write(&self, text: &mut Vec<u8>) {
        write_numbers(text, [self.side(), self.knights.len(), self.commands.len()]);
        let start = text.len();
        text.extend(self.board.cells.iter().flat_map(|&cell| [cell, b' ']));
        for row in text[start..].chunks_exact_mut(2 * self.side()) {
            row[row.len() - 1] = b'\n';
        }
        for &Knight { corner, height, width, health } in &self.knights {
            write_numbers(text, [corner.row + 1, corner.col + 1, height, width, health as usize]);
        }
        for command in &self.commands {
            write_numbers(text, [command.knight + 1, command.way as usize]);
        }
    }
}

#[inline]
fn write_numbers<const N: usize>(text: &mut Vec<u8>, numbers: [usize; N]) {
    for (index, number) in numbers.into_iter().enumerate() {
        let gap = if index + 1 < N { b' ' } else { b'\n' };
        if number < 100 {
            // Most are this small, but whether one has two digits cannot be predicted.
            let (tens, ones, is_short) = (b'0' + number as u8 / 10, b'0' + number as u8 % 10, number < 10);
            let end = text.len() + 3 - usize::from(is_short);
            let word = u32::from_le_bytes([tens, ones, gap, 0]) >> (8 * u32::from(is_short));
            text.extend_from_slice(&word.to_le_bytes());
            text.truncate(end);
        } else {
            text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            text.push(gap);
        }
    }
}

#[test]
fn numbers_are_written_as_they_print() {
    for number in (0..=1100).chain([MAX_NUMBER as usize]) {
        let mut text = Vec::new();
        write_numbers(&mut text, [number, number % 13, number]);
        assert_eq!(text, format!("{number} {} {number}\n", number % 13).as_bytes());
    }
}
