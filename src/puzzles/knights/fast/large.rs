//! A duel of any size, on a grid of owners. A step touches only a knight's front and back edges.
//!
//! A knight's mark is put into a cell, and taken out of it, with XOR. So the knights of a chain can step in
//! any order, each as soon as it is found, and a chain that meets a wall is undone by stepping back.

use std::ops::BitXorAssign;

use fearless_simd::prelude::*;

use super::{
    Engine,
    board::{Board, TRAP, WALL},
};
use crate::bits::prefetch;

/// A cell holds its trap in the lowest bit and its owner above: 0 for nobody, 1 for a wall, then the knights.
/// That makes the board's own digits valid cells.
pub(super) trait Square: Copy + Default + From<u16> + Into<u32> + BitXorAssign {
    fn mark(knight: usize) -> Self;
}

impl Square for u16 {
    fn mark(knight: usize) -> Self {
        (knight as Self + 2) << 1
    }
}

impl Square for u32 {
    fn mark(knight: usize) -> Self {
        (knight as Self + 2) << 1
    }
}

pub(super) const MAX_KNIGHTS_IN_16_BITS: u32 = (1 << 15) - 2;

/// How many commands ahead a knight's cells are asked for.
const LOOKAHEAD: usize = 4;

#[derive(Clone, Copy)]
struct Knight {
    /// The index of its top left cell.
    corner: u32,
    /// Height and width.
    size: [u16; 2],
    traps_under: u32,
    damage: u32,
    health: u32,
    /// The last command that reached it.
    reached_by: u32,
}

impl Knight {
    #[inline(always)]
    fn is_alive(&self) -> bool {
        self.damage < self.health
    }
}

/// The cells that a step enters and leaves: `len` of each, `gap` apart.
struct Fringe {
    front: usize,
    back: usize,
    len: usize,
    gap: usize,
    new_corner: usize,
}

#[derive(Default)]
pub(super) struct Large<C> {
    /// The board with a wall round it.
    cells: Vec<C>,
    stride: usize,
    knights: Vec<Knight>,
    chain: Vec<u32>,
    commands_obeyed: u32,
}

impl<C: Square> Large<C> {
    #[inline(always)]
    fn fringe(&self, knight: &Knight, way: usize) -> Fringe {
        let (axis, corner) = (way % 2, knight.corner as usize);
        let [step, gap] = std::hint::select_unpredictable(axis == 0, [self.stride, 1], [1, self.stride]);
        let depth = usize::from(knight.size[axis]) * step;
        let [front, back, new_corner] = std::hint::select_unpredictable(
            way == 1 || way == 2,
            [corner + depth, corner, corner + step],
            [corner.wrapping_sub(step), corner + depth - step, corner.wrapping_sub(step)],
        );
        Fringe { front, back, len: usize::from(knight.size[1 - axis]), gap, new_corner }
    }

    /// Steps the knight, and shows `meet` each owner that was in its way.
    #[inline(always)]
    fn step(&mut self, index: usize, way: usize, mut meet: impl FnMut(&mut Vec<u32>, usize)) {
        let Fringe { front, back, len, gap, new_corner } = self.fringe(&self.knights[index], way);
        let knight = &mut self.knights[index];
        let (mut traps, mut last_met) = (knight.traps_under, 0);
        for along in (0..len).map(|cell| cell * gap) {
            let (entered, left) = (self.cells[front + along].into(), self.cells[back + along].into());
            self.cells[front + along] ^= C::mark(index);
            self.cells[back + along] ^= C::mark(index);
            traps = traps + (entered & 1) - (left & 1);
            let owner = entered >> 1;
            if owner != 0 && owner != last_met {
                last_met = owner;
                meet(&mut self.chain, owner as usize);
            }
        }
        (knight.corner, knight.traps_under) = (new_corner as u32, traps);
    }

    #[inline(always)]
    fn obey_one(&mut self, commanded: usize, way: usize) {
        if !self.knights[commanded].is_alive() {
            return;
        }
        // The chain holds owners. One that is met twice is skipped when its turn comes.
        self.chain.clear();
        self.step(commanded, way, |chain, owner| chain.push(owner as u32));
        if self.chain.is_empty() {
            return;
        }
        self.commands_obeyed += 1;
        let (mut next, mut moved) = (0, 0);
        while let Some(&owner) = self.chain.get(next) {
            next += 1;
            let Some(index) = (owner as usize).checked_sub(2) else {
                return self.undo(commanded, moved, way);
            };
            if std::mem::replace(&mut self.knights[index].reached_by, self.commands_obeyed)
                != self.commands_obeyed
            {
                self.chain[moved] = index as u32;
                moved += 1;
                self.step(index, way, |chain, owner| chain.push(owner as u32));
            }
        }
        for link in 0..moved {
            let index = self.chain[link] as usize;
            let knight = &mut self.knights[index];
            knight.damage += knight.traps_under;
            if !knight.is_alive() {
                self.toggle(index);
            }
        }
    }

    #[cold]
    fn undo(&mut self, commanded: usize, moved: usize, way: usize) {
        self.step(commanded, way ^ 2, |_, _| {});
        for link in 0..moved {
            self.step(self.chain[link] as usize, way ^ 2, |_, _| {});
        }
    }

    /// Puts the knight on the board or takes it off. Returns the union of its cells before, and their traps.
    #[inline(always)]
    fn toggle(&mut self, index: usize) -> (u32, u32) {
        let Knight { corner, size: [height, width], .. } = self.knights[index];
        let (mut union, mut traps) = (0, 0);
        for row in 0..usize::from(height) {
            for cell in &mut self.cells[corner as usize + row * self.stride..][..usize::from(width)] {
                union |= (*cell).into();
                traps += (*cell).into() & u32::from(TRAP);
                *cell ^= C::mark(index);
            }
        }
        (union, traps)
    }
}

impl<S: Simd, C: Square> Engine<S> for Large<C> {
    #[inline(always)]
    fn read_board(&mut self, board: &mut Board<S>) -> Option<()> {
        let (side, stride) = (board.side, board.side + 2);
        self.stride = stride;
        for row in 1..=side {
            // The grid grows only as rows prove real. A row's last part spills into the next row.
            let room = (row + 2) * stride + 32;
            if self.cells.len() < room {
                self.cells.resize(room, C::default());
            }
            let cells = &mut self.cells[row * stride..];
            let (last, parts) = cells[1..].as_chunks_mut::<32>().0[..board.parts()].split_last_mut()?;
            for (index, part) in parts.iter_mut().enumerate() {
                store(part, board.part(index)?.to_array());
            }
            store(last, board.last_part()?.to_array());
            (cells[0], cells[side + 1]) = (WALL.into(), WALL.into());
        }
        self.cells[..stride].fill(WALL.into());
        self.cells[(side + 1) * stride..][..stride].fill(WALL.into());
        self.knights.clear();
        self.commands_obeyed = 0;
        Some(())
    }

    #[inline(always)]
    fn add_knight(&mut self, _: S, [row, col, height, width, health]: [u32; 5]) -> Option<()> {
        let (index, corner) = (self.knights.len(), row * self.stride as u32 + col);
        let size = [height as u16, width as u16];
        self.knights.push(Knight { corner, size, traps_under: 0, damage: 0, health, reached_by: 0 });
        let (union, traps) = self.toggle(index);
        self.knights[index].traps_under = traps;
        (union >> 1 == 0).then_some(())
    }

    #[inline(always)]
    fn begin(&mut self, _: S) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn obey(&mut self, _: S, commands: &[[u32; 2]]) {
        for (index, &[knight, way]) in commands.iter().enumerate() {
            if let Some(&[knight, _]) = commands.get(index + 2 * LOOKAHEAD) {
                prefetch(&self.knights, knight as usize - 1);
            }
            if let Some(&[knight, way]) = commands.get(index + LOOKAHEAD) {
                let Fringe { front, back, len, gap, .. } =
                    self.fringe(&self.knights[knight as usize - 1], way as usize);
                prefetch(&self.cells, back);
                for cell in 0..8 {
                    prefetch(&self.cells, front + cell.min(len - 1) * gap);
                }
            }
            self.obey_one(knight as usize - 1, way as usize);
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        self.knights.iter().filter(|knight| knight.is_alive()).map(|knight| u64::from(knight.damage)).sum()
    }
}

#[inline(always)]
fn store<C: Square>(cells: &mut [C; 32], values: [u16; 32]) {
    for (cell, value) in cells.iter_mut().zip(values) {
        *cell = value.into();
    }
}
