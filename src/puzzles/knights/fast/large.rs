//! A duel of any size, on a grid of owners. A step touches only a knight's front and back edges.
//!
//! Flips commute. So the knights of a chain can step in any order, each as soon as it is found, and a chain that
//! meets a wall is undone by stepping back.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::{
    Engine,
    board::Board,
    owners::{Owners, PART, Square},
};
use crate::bits::{ones, prefetch};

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
    /// The last push that reached it.
    reached_by: u32,
}

impl Knight {
    #[inline(always)]
    fn is_alive(&self) -> bool {
        self.damage < self.health
    }

    #[inline(always)]
    fn fringe(&self, way: usize, stride: usize) -> Fringe {
        let (axis, corner) = (way % 2, self.corner as usize);
        let [step, gap] = select_unpredictable(axis == 0, [stride, 1], [1, stride]);
        let (far, before) = (corner + usize::from(self.size[axis]) * step, corner.wrapping_sub(step));
        let [front, back, new_corner] = select_unpredictable(
            way == 1 || way == 2,
            [far, corner, corner + step],
            [before, far - step, before],
        );
        Fringe { front, back, len: usize::from(self.size[1 - axis]), gap, new_corner }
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
    owners: Owners<C>,
    knights: Vec<Knight>,
    /// The commanded knight and those it pushes.
    chain: Vec<u32>,
    pushes: u32,
}

impl<C: Square> Large<C> {
    /// Steps the knight, and adds those in its way to the chain. Returns whether it has entered a wall.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, index: usize, way: usize) -> bool {
        let Fringe { mut front, mut back, mut len, gap, new_corner } =
            self.knights[index].fringe(way, self.owners.stride);
        let (mut traps, mut hit_wall) = (self.knights[index].traps_under, false);
        while len > 0 {
            let part = len.min(PART);
            let (entered, traps_left) = match gap {
                1 => (
                    self.owners.flip_row(simd, index, front, part),
                    self.owners.flip_row(simd, index, back, part).traps,
                ),
                _ => self.owners.flip_columns(index, [front, back], part),
            };
            traps = traps + entered.traps - traps_left;
            for cell in ones(entered.owners) {
                match self.owners.met_by(index, front + cell * gap) {
                    Some(other) => self.add_to_chain(other),
                    None => hit_wall = true,
                }
            }
            (front, back, len) = (front + PART * gap, back + PART * gap, len - part);
        }
        let knight = &mut self.knights[index];
        (knight.corner, knight.traps_under) = (new_corner as u32, traps);
        hit_wall
    }

    #[inline(always)]
    fn add_to_chain(&mut self, index: u32) {
        // While a chain is being undone, a cell may hold two marks at once, which name no knight.
        if let Some(knight) = self.knights.get_mut(index as usize)
            && std::mem::replace(&mut knight.reached_by, self.pushes) != self.pushes
        {
            self.chain.push(index);
        }
    }

    #[inline(always)]
    fn obey_one<S: Simd>(&mut self, simd: S, commanded: usize, way: usize) {
        if !self.knights[commanded].is_alive() {
            return;
        }
        self.pushes += 1;
        self.chain.clear();
        self.chain.push(commanded as u32);
        let mut moved = 0;
        while let Some(&index) = self.chain.get(moved) {
            moved += 1;
            if self.step(simd, index as usize, way) {
                return self.undo(simd, moved, way);
            }
        }
        for link in 1..moved {
            let index = self.chain[link] as usize;
            let knight = &mut self.knights[index];
            knight.damage += knight.traps_under;
            if !knight.is_alive() {
                self.flip(simd, index);
            }
        }
    }

    #[cold]
    fn undo<S: Simd>(&mut self, simd: S, moved: usize, way: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                for link in 0..moved {
                    self.step(simd, self.chain[link] as usize, way ^ 2);
                }
            },
        );
    }

    /// Puts the knight on the board or takes it off. Returns the traps under it, and whether its cells were free.
    #[inline(always)]
    fn flip<S: Simd>(&mut self, simd: S, index: usize) -> (u32, bool) {
        let Knight { corner, size, .. } = self.knights[index];
        let [height, width] = size.map(usize::from);
        let (mut traps, mut owners) = (0, 0);
        for row in 0..height {
            for col in (0..width.div_ceil(PART)).map(|part| part * PART) {
                let start = corner as usize + row * self.owners.stride + col;
                let held = self.owners.flip_row(simd, index, start, (width - col).min(PART));
                (traps, owners) = (traps + held.traps, owners | held.owners);
            }
        }
        (traps, owners == 0)
    }

    /// The grid is too large for the cache, but the commands are known in advance.
    #[inline(always)]
    fn prefetch(&self, coming: &[[u32; 2]]) {
        if let Some(&[knight, _]) = coming.get(2 * LOOKAHEAD) {
            prefetch(&self.knights, knight as usize - 1);
        }
        if let Some(&[knight, way]) = coming.get(LOOKAHEAD) {
            let Fringe { mut front, back, len, gap, .. } =
                self.knights[knight as usize - 1].fringe(way as usize, self.owners.stride);
            let last = front + (len - 1) * gap;
            self.owners.prefetch(back);
            for _ in 0..12 {
                self.owners.prefetch(front.min(last));
                front += gap;
            }
        }
    }
}

impl<S: Simd, C: Square> Engine<S> for Large<C> {
    #[inline(always)]
    fn read_board(&mut self, board: &mut Board<S>) -> Option<()> {
        self.knights.clear();
        self.pushes = 0;
        self.owners.read(board)
    }

    #[inline(always)]
    fn add_knight(&mut self, _: S, [row, col, height, width, health]: [u32; 5]) -> Option<()> {
        let (corner, size) = (row * self.owners.stride as u32 + col, [height as u16, width as u16]);
        self.knights.push(Knight { corner, size, traps_under: 0, damage: 0, health, reached_by: 0 });
        Some(())
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        for index in 0..self.knights.len() {
            if let Some(coming) = self.knights.get(index + LOOKAHEAD) {
                for row in 0..8 {
                    self.owners.prefetch(coming.corner as usize + row * self.owners.stride);
                }
            }
            let (traps, was_free) = self.flip(simd, index);
            self.knights[index].traps_under = was_free.then_some(traps)?;
        }
        Some(())
    }

    #[inline(always)]
    fn obey(&mut self, simd: S, commands: &[[u32; 2]]) {
        for (index, &[knight, way]) in commands.iter().enumerate() {
            self.prefetch(&commands[index..]);
            self.obey_one(simd, knight as usize - 1, way as usize);
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        self.knights.iter().filter(|knight| knight.is_alive()).map(|knight| u64::from(knight.damage)).sum()
    }

    fn survivors(&self) -> u64 {
        self.knights.iter().filter(|knight| knight.is_alive()).count() as u64
    }

    fn most_health(&self) -> u32 {
        self.knights.iter().fold(0, |most, knight| most.max(knight.health))
    }
}
