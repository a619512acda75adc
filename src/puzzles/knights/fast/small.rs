//! A duel whose rows, and whose sets of knights, each fit a word.
//!
//! For each direction and each line of the board, one word holds the knights whose edge reaches that line.
//! Two rectangles overlap if each reaches the other from all four sides, so "who is in the way" is the
//! intersection of four words. A step changes one bit in each of two words.

use fearless_simd::{mask64x8, prelude::*, u64x4, u64x8};

use super::{
    Engine,
    board::{Board, TRAP, WALL},
};
use crate::bits::{any, low_bits, ones, transpose};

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

    /// The cells of the edge that faces `way`, counted the way that is next clockwise.
    #[inline(always)]
    fn span(self, way: usize) -> u64 {
        let turned = Self(self.0.rotate_right(8 * way as u32));
        (u64::MAX << (63 - turned.facing(3))) & (u64::MAX >> (63 - turned.facing(1)))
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
    /// How many set cells lie under the rectangle, spread over the lanes.
    #[inline(always)]
    fn count_under<S: Simd>(&self, simd: S, edges: Edges) -> u64x8<S> {
        let (mut row, bottom, columns) = (63 - edges.facing(0), edges.facing(2), edges.span(0));
        let none = u64x8::splat(simd, 0);
        let mut total = none;
        loop {
            let inside = mask64x8::from_bitmask(simd, (2 << (bottom - row)) - 1);
            let rows = u64x8::from_slice(simd, &self.0[row % 64..][..8]) & columns;
            total += inside.select(rows, none).count_ones();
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
    /// `walls_ahead[way][line]`: the walls on a line, as an edge that faces `way` meets them.
    walls_ahead: [[u64; 64]; 4],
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
            walls_ahead: [[0; 64]; 4],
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
    fn is_blocked(&self, target: Edges, way: usize) -> bool {
        self.walls_ahead[way][target.facing(way)] & target.span(way) != 0
    }

    #[inline(always)]
    fn step(&mut self, knight: usize, way: usize) {
        let (old, new) = (self.edges[knight], self.edges[knight].stepped(way));
        self.reaching[new.facing(way)][way] ^= 1 << knight;
        self.reaching[old.facing(way ^ 2)][way ^ 2] ^= 1 << knight;
        self.edges[knight] = new;
    }

    /// Moves and hurts the `pushed` and all whom they push. Returns whether they could move.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, mut pushed: u64, way: usize) -> bool {
        let mut unseen = pushed;
        while unseen != 0 {
            let target = self.edges[unseen.trailing_zeros() as usize % 64].stepped(way);
            if self.is_blocked(target, way) {
                return false;
            }
            let next = self.overlapping(target) & !pushed;
            pushed |= next;
            unseen = unseen & (unseen - 1) | next;
        }
        for knight in ones(pushed) {
            self.step(knight, way);
            self.damage[knight] += self.traps.count_under(simd, self.edges[knight]).reduce_sum() as u32;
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
        (!any(self.walls.count_under(simd, edges))).then_some(())
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        let rows = self.walls.0.first_chunk()?;
        let columns = transpose(simd, rows);
        let [up, right, down, left] = &mut self.walls_ahead;
        for line in 0..8 {
            let [rows, columns] =
                [rows, &columns].map(|lines| u64x8::from_slice(simd, &lines[8 * line..][..8]));
            rows.reverse().store_slice(&mut up[56 - 8 * line..][..8]);
            columns.store_slice(&mut right[8 * line..][..8]);
            rows.reverse_bits().store_slice(&mut down[8 * line..][..8]);
            columns.reverse().reverse_bits().store_slice(&mut left[56 - 8 * line..][..8]);
        }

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
            if self.alive >> knight & 1 == 0 || self.is_blocked(target, way) {
                continue;
            }
            let pushed = self.overlapping(target) & !(1 << knight);
            if pushed == 0 || self.push(simd, pushed, way) {
                self.step(knight, way);
            }
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        let survivors = self.damage.iter().zip(&self.health);
        survivors.map(|(&damage, &health)| if damage < health { u64::from(damage) } else { 0 }).sum()
    }

    fn survivors(&self) -> u64 {
        self.alive.count_ones().into()
    }

    fn most_health(&self) -> u32 {
        self.health[..self.count].iter().fold(0, |most, &health| most.max(health))
    }
}
