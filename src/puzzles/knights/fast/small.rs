//! A duel whose rows, and whose sets of knights, each fit a word.
//!
//! For each direction and each line of the board, one word holds the knights whose edge reaches that line.
//! Two rectangles overlap if each reaches the other from all four sides, so "who is in the way" is the
//! intersection of four words. A step changes one bit in each of two words.

use fearless_simd::{prelude::*, u64x4, u64x8};

use super::{
    Engine,
    board::{Board, TRAP, WALL},
};
use crate::bits::{any, low_bits, ones};

/// With the wall round it, the board has 64 lines.
pub(super) const MAX_SIDE: u32 = 62;
pub(super) const MAX_KNIGHTS: u32 = 64;

/// A rectangle's edges, a byte for each direction: up, right, down, left. Each is counted the way it faces,
/// so a line is `x` for one direction and `63 - x` for the opposite one.
#[derive(Clone, Copy, Default)]
struct Edges(u32);

impl Edges {
    #[inline(always)]
    fn new(row: u32, col: u32, height: u32, width: u32) -> Self {
        Self((63 - row) | (col + width - 1) << 8 | (row + height - 1) << 16 | (63 - col) << 24)
    }

    #[inline(always)]
    fn facing(self, way: usize) -> usize {
        (self.0 >> (8 * way)) as usize % 64
    }

    #[inline(always)]
    fn stepped(self, way: usize) -> Self {
        let front = 1u32 << (8 * way);
        Self(self.0 + front - front.rotate_left(16))
    }
}

/// A bit for each cell, with spare rows so that eight can be read from any row on.
struct Plane([u64; 72]);

impl Plane {
    /// Folds the cells under the rectangle, eight rows at a time.
    #[inline(always)]
    fn under<S: Simd>(&self, simd: S, edges: Edges, fold: impl Fn(u64x8<S>) -> u64x8<S>) -> u64x8<S> {
        let (mut row, bottom) = (63 - edges.facing(0), edges.facing(2));
        let columns = (u64::MAX << (63 - edges.facing(3))) & (u64::MAX >> (63 - edges.facing(1)));
        let none = u64x8::splat(simd, 0);
        let mut total = none;
        loop {
            let inside = SimdMask::from_bitmask(simd, (2 << (bottom - row)) - 1);
            let rows = u64x8::from_slice(simd, &self.0[row % 64..][..8]) & columns;
            total += fold(<u64x8<S> as SimdBase<S>>::Mask::select(inside, rows, none));
            row += 8;
            if row > bottom {
                return total;
            }
        }
    }
}

pub(super) struct Small {
    traps: Plane,
    walls: Plane,
    /// `reaching[line][way]`: the knights whose edge facing `way` is at `line` or beyond.
    reaching: [[u64; 4]; 64],
    edges: [Edges; 64],
    health: [u32; 64],
    damage: [u32; 64],
    count: usize,
    alive: u64,
}

impl Default for Small {
    fn default() -> Self {
        Self {
            traps: Plane([0; 72]),
            walls: Plane([0; 72]),
            reaching: [[0; 4]; 64],
            edges: [Edges::default(); 64],
            health: [0; 64],
            damage: [0; 64],
            count: 0,
            alive: 0,
        }
    }
}

impl Small {
    #[inline(always)]
    fn overlapping(&self, edges: Edges) -> u64 {
        let from = |way: usize| self.reaching[63 - edges.facing(way)][way ^ 2];
        self.alive & from(0) & from(1) & from(2) & from(3)
    }

    #[inline(always)]
    fn hits_wall<S: Simd>(&self, simd: S, edges: Edges) -> bool {
        any(self.walls.under(
            simd,
            edges,
            #[inline(always)]
            |walls| walls.count_ones(),
        ))
    }

    /// Moves the knight if it `goes`, without a branch.
    #[inline(always)]
    fn step(&mut self, knight: usize, way: usize, goes: bool) {
        let (old, bit) = (self.edges[knight], u64::from(goes) << knight);
        let new = old.stepped(way);
        self.reaching[new.facing(way)][way] ^= bit;
        self.reaching[old.facing(way ^ 2)][way ^ 2] ^= bit;
        self.edges[knight] = std::hint::select_unpredictable(goes, new, old);
    }

    /// Moves and hurts the `pushed` and all whom they push. Returns whether they could move.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, mut pushed: u64, way: usize) -> bool {
        let mut unseen = pushed;
        while unseen != 0 {
            let target = self.edges[unseen.trailing_zeros() as usize % 64].stepped(way);
            if self.hits_wall(simd, target) {
                return false;
            }
            let next = self.overlapping(target) & !pushed;
            pushed |= next;
            unseen = unseen & (unseen - 1) | next;
        }
        for knight in ones(pushed) {
            self.step(knight, way, true);
            let traps = self.traps.under(
                simd,
                self.edges[knight],
                #[inline(always)]
                |traps| traps.count_ones(),
            );
            self.damage[knight] += traps.reduce_sum() as u32;
            self.alive &= !(u64::from(self.damage[knight] >= self.health[knight]) << knight);
        }
        true
    }
}

impl<S: Simd> Engine<S> for Small {
    #[inline(always)]
    fn read_board(&mut self, board: &mut Board<S>) -> Option<()> {
        let side = board.side.min(MAX_SIDE as usize);
        let outside = !(low_bits(side) << 1);
        for row in 1..=side {
            let (mut traps, mut walls, mut shift) = (0, 0, 1);
            if board.parts() == 2 {
                let cells = board.part(0)?;
                (traps, walls) =
                    (cells.simd_eq(TRAP).to_bitmask() << 1, cells.simd_eq(WALL).to_bitmask() << 1);
                shift += 32;
            }
            let cells = board.last_part()?;
            self.traps.0[row] = traps | cells.simd_eq(TRAP).to_bitmask() << shift;
            self.walls.0[row] = walls | cells.simd_eq(WALL).to_bitmask() << shift | outside;
        }
        (self.walls.0[0], self.walls.0[side + 1]) = (u64::MAX, u64::MAX);
        (self.reaching, self.damage, self.count) = ([[0; 4]; 64], [0; 64], 0);
        Some(())
    }

    #[inline(always)]
    fn add_knight(&mut self, simd: S, [row, col, height, width, health]: [u32; 5]) -> Option<()> {
        let (knight, edges) = (self.count % 64, Edges::new(row, col, height, width));
        (self.edges[knight], self.health[knight]) = (edges, health);
        for way in 0..4 {
            self.reaching[edges.facing(way)][way] |= 1 << knight;
        }
        self.count += 1;
        (!self.hits_wall(simd, edges)).then_some(())
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        let mut beyond = u64x4::splat(simd, 0);
        for line in self.reaching.iter_mut().rev() {
            beyond |= u64x4::load_array(simd, *line);
            beyond.store_array(line);
        }
        self.alive = low_bits(self.count);
        let mut overlaps = 0;
        for knight in 0..self.count.min(64) {
            overlaps |= self.overlapping(self.edges[knight]) ^ 1 << knight;
        }
        (overlaps == 0).then_some(())
    }

    #[inline(always)]
    fn obey(&mut self, simd: S, commands: &[[u32; 2]]) {
        for &[knight, way] in commands {
            let (knight, way) = ((knight as usize - 1) % 64, way as usize % 4);
            let target = self.edges[knight].stepped(way);
            let mut goes = (self.alive >> knight & 1 == 1) & !self.hits_wall(simd, target);
            let pushed = self.overlapping(target) & !(1 << knight) & u64::from(goes).wrapping_neg();
            if pushed != 0 {
                goes = self.push(simd, pushed, way);
            }
            self.step(knight, way, goes);
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        let survivors = self.damage.iter().zip(&self.health);
        survivors.map(|(&damage, &health)| if damage < health { u64::from(damage) } else { 0 }).sum()
    }
}
