//! Changes a duel in ways that keep it valid.

use std::ops::Range;

use super::duel::{Command, Direction, Duel, EMPTY, Knight, WALL};
use crate::{
    puzzles::{Rng, builder::random_index_of},
    text::{Cell, Grid},
};

const FREE: u8 = 0;
const TAKEN: u8 = 1;

pub(super) struct DuelEditor {
    pub(super) duel: Duel,
    /// The cells that knights stand on at the start. A wall counts as free, as it gives way to a new knight.
    ground: Grid,
    free: usize,
}

impl DuelEditor {
    pub(super) fn new(duel: Duel) -> Self {
        let ground = Grid::filled(duel.side(), duel.side(), FREE);
        let mut editor = Self { free: ground.cells.len(), ground, duel };
        for index in 0..editor.duel.knights.len() {
            editor.mark(editor.duel.knights[index], TAKEN);
        }
        editor
    }

    /// Drops the last knights, whose commands go to others, or adds new ones. There must be a cell for each.
    pub(super) fn set_knights(&mut self, rng: &mut Rng, count: usize) {
        if count < self.duel.knights.len() {
            self.duel.knights.split_off(count).into_iter().for_each(|knight| self.mark(knight, FREE));
            for index in 0..self.duel.commands.len() {
                if self.duel.commands[index].knight >= count {
                    self.duel.commands[index] = self.aimed_command(rng);
                }
            }
            return;
        }

        for index in 0..self.duel.knights.len() {
            if self.free < count - self.duel.knights.len() {
                let (large, small) = (self.duel.knights[index], &mut self.duel.knights[index]);
                (small.height, small.width) = (1, 1);
                self.mark(large, FREE);
                self.mark(self.duel.knights[index], TAKEN);
            }
        }
        let room = (self.ground.cells.len() / count.max(1)).isqrt();
        let (longest, health) = (rng.among(&(1..=room.clamp(1, 4))), rng.pick(&[3, 10, 30, 100]));
        for others in (0..count - self.duel.knights.len()).rev() {
            let (height, width) = rng.size(&(1..=longest));
            let (height, width) = if height * width + others <= self.free { (height, width) } else { (1, 1) };
            let health = rng.among(&(1..=health)) as u32;
            let knight = self.placed(rng, Knight { corner: Cell::default(), height, width, health });
            self.duel.knights.push(knight);
        }
    }

    /// Drops the last commands, or adds new ones.
    pub(super) fn set_commands(&mut self, rng: &mut Rng, count: usize) {
        // Repeats are limited, so that a short list has different commands.
        let longest = (count / 2).clamp(1, 4);
        self.duel.commands.reserve(count.saturating_sub(self.duel.commands.len()) + longest);
        while self.duel.commands.len() < count {
            let (command, times) = (self.aimed_command(rng), rng.among(&(1..=longest)));
            self.duel.commands.extend(std::iter::repeat_n(command, times));
        }
        self.duel.commands.truncate(count);
    }

    /// Makes a command that would usually push another knight, if it came first.
    pub(super) fn aimed_command(&self, rng: &mut Rng) -> Command {
        let (knight, first) = (rng.below(self.duel.knights.len()), rng.below(4));
        let mut ways = (first..first + 3).map(|turn| Direction::ALL[turn % 4]);
        let way = ways.find(|&way| self.touches(self.duel.knights[knight], way));
        Command { knight, way: way.unwrap_or(Direction::ALL[first]) }
    }

    /// Changes one command: to a new one, or to the one before it.
    pub(super) fn redirect(&mut self, rng: &mut Rng) {
        if self.duel.commands.is_empty() {
            return;
        }
        let at = rng.below(self.duel.commands.len());
        self.duel.commands[at] = match rng.below(3) {
            0 if at > 0 => self.duel.commands[at - 1],
            1 => self.aimed_command(rng),
            _ => Command { knight: rng.below(self.duel.knights.len()), way: rng.pick(&Direction::ALL) },
        };
    }

    /// Moves each knight that stands alone to another's side.
    pub(super) fn gather(&mut self, rng: &mut Rng) {
        for index in 0..self.duel.knights.len() {
            let knight = self.duel.knights[index];
            if !Direction::ALL.into_iter().any(|way| self.touches(knight, way)) {
                self.mark(knight, FREE);
                self.duel.knights[index] = self.placed(rng, knight);
            }
        }
    }

    /// Gives a knight a slightly different shape, a different place, or both.
    pub(super) fn move_knight(&mut self, rng: &mut Rng, index: usize) {
        let (old, side) = (self.duel.knights[index], self.duel.side());
        self.mark(old, FREE);
        let mut near = |value: usize| (value + rng.below(3)).saturating_sub(1);
        let (height, width) = (near(old.height).clamp(1, side), near(old.width).clamp(1, side));
        let new =
            Knight { corner: Cell::new(near(old.corner.row), near(old.corner.col)), height, width, ..old };
        self.duel.knights[index] =
            if self.has_room(new) && rng.one_in(2) { self.put(new) } else { self.placed(rng, new) };
    }

    /// Lays traps, or clears the ground, in a patch near the knight whose sides are `longest` at most.
    pub(super) fn fill_patch(&mut self, rng: &mut Rng, index: usize, symbol: u8, longest: usize) {
        let (knight, side, margin) = (self.duel.knights[index], self.duel.side(), rng.pick(&[1, 2, 4]));
        let mut stretch = |start: usize, len: usize| {
            let middle = rng.among(&(start.saturating_sub(margin)..=(start + len + margin).min(side) - 1));
            let len = rng.among(&(1..=longest));
            middle.saturating_sub(len / 2)..(middle + len.div_ceil(2)).min(side)
        };
        let (rows, cols) =
            (stretch(knight.corner.row, knight.height), stretch(knight.corner.col, knight.width));
        for row in rows {
            self.duel.board.cells[row * side..][cols.clone()].fill(symbol);
        }
    }

    /// Puts the knight beside another if it can, and else anywhere, if need be on one cell.
    fn placed(&mut self, rng: &mut Rng, knight: Knight) -> Knight {
        let (side, others) = (self.duel.side(), self.duel.knights.len());
        for attempt in 0..8 {
            let corner = match attempt < 6 && others > 0 {
                true => beside(self.duel.knights[rng.below(others)], knight, rng),
                false => Cell::new(rng.below(side - knight.height + 1), rng.below(side - knight.width + 1)),
            };
            if self.has_room(Knight { corner, ..knight }) {
                return self.put(Knight { corner, ..knight });
            }
        }
        let at = random_index_of(rng, &self.ground.cells, FREE).expect("there is a cell for each knight");
        self.put(Knight { corner: Cell::new(at / side, at % side), height: 1, width: 1, ..knight })
    }

    fn rows(&self, knight: Knight) -> impl Iterator<Item = Range<usize>> + use<> {
        let (side, Cell { row, col }) = (self.duel.side(), knight.corner);
        (row..row + knight.height).map(move |row| row * side + col..row * side + col + knight.width)
    }

    fn is_inside(&self, knight: Knight) -> bool {
        let Knight { corner, height, width, .. } = knight;
        corner.row.saturating_add(height).max(corner.col.saturating_add(width)) <= self.duel.side()
    }

    fn has_room(&self, knight: Knight) -> bool {
        self.is_inside(knight) && self.rows(knight).flatten().all(|at| self.ground.cells[at] == FREE)
    }

    fn touches(&self, knight: Knight, way: Direction) -> bool {
        let Knight { corner: Cell { row, col }, height, width, .. } = knight;
        let edge = match way {
            Direction::Up => Knight { height: 1, ..knight },
            Direction::Left => Knight { width: 1, ..knight },
            Direction::Down => Knight { corner: Cell::new(row + height - 1, col), height: 1, ..knight },
            Direction::Right => Knight { corner: Cell::new(row, col + width - 1), width: 1, ..knight },
        };
        self.is_inside(edge.stepped(way)) && !self.has_room(edge.stepped(way))
    }

    fn put(&mut self, knight: Knight) -> Knight {
        self.mark(knight, TAKEN);
        for at in self.rows(knight).flatten() {
            let cell = &mut self.duel.board.cells[at];
            *cell = if *cell == WALL { EMPTY } else { *cell };
        }
        knight
    }

    fn mark(&mut self, knight: Knight, state: u8) {
        self.rows(knight).for_each(|row| self.ground.cells[row].fill(state));
        let area = knight.height * knight.width;
        self.free = if state == FREE { self.free + area } else { self.free - area };
    }
}

/// Picks a corner at which the knight faces the other, mostly with no gap. It may lie outside the board.
fn beside(other: Knight, knight: Knight, rng: &mut Rng) -> Cell {
    let (Cell { row, col }, gap) = (other.corner, usize::from(rng.one_in(4)));
    let way = rng.pick(&Direction::ALL);
    let mut facing =
        |start: usize, len: usize, own: usize| (start + 1 + rng.below(len + own - 1)).wrapping_sub(own);
    match way {
        Direction::Up => {
            Cell::new(row.wrapping_sub(knight.height + gap), facing(col, other.width, knight.width))
        }
        Direction::Down => Cell::new(row + other.height + gap, facing(col, other.width, knight.width)),
        Direction::Left => {
            Cell::new(facing(row, other.height, knight.height), col.wrapping_sub(knight.width + gap))
        }
        Direction::Right => Cell::new(facing(row, other.height, knight.height), col + other.width + gap),
    }
}
