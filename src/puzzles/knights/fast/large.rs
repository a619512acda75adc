//! A duel of any size. A step touches only a knight's front and back edges, in bits: see [`super::strips`].
//!
//! Who stands in the way is asked only when somebody does. A knight leaves its number as a *tag* on its first cell and
//! on its last, and each of its edges has one of those. So from the cell that is hit, a walk along the edge finds it:
//!
//! ```text
//!     ↓
//! 7 b b b      from above or from the left, walk back to the first cell
//! b b b 7      from below or from the right, walk on to the last
//!   ↑
//! ```
//!
//! Tags are never taken away, not even between duels. One counts only if its knight does stand on the cell that is hit.

use fearless_simd::prelude::*;

use super::{
    DuelEngine, PlayedDuel,
    board::BoardReader,
    packed_knight::{DirectionCode, PackedKnight, Tag},
    strips::{STRIP, Strips, flip_all, spot},
};
use crate::bits::{low_bits, prefetch};

/// A knight's cells are prefetched this many commands ahead.
const PREFETCH_DISTANCE: usize = 4;

#[derive(Default)]
pub(super) struct LargeDuel<T> {
    strips: Strips,
    tags: Vec<T>,
    knights: Vec<PackedKnight>,
    /// The commanded knight and those that it pushes.
    chain: Vec<u32>,
    is_pushed: Vec<bool>,
}

impl<T: Tag> LargeDuel<T> {
    /// Obeys commands while a knight with a short front steps onto free cells, as most do. Returns those that are left.
    #[inline(always)]
    fn obey_alone<'a, S: Simd>(&mut self, simd: S, mut commands: &'a [[u32; 2]]) -> &'a [[u32; 2]] {
        let (layout, taken) = (self.strips.layout, &mut self.strips.taken[..]);
        let (knights, tags) = (&mut self.knights[..], &mut self.tags[..]);
        while let [[knight, way], later @ ..] = commands {
            // The tags are too far apart for the cache, but the commands are known in advance.
            if let Some(&[after_that, _]) = commands.get(2 * PREFETCH_DISTANCE) {
                let [coming, way] = commands[PREFETCH_DISTANCE];
                prefetch(knights, after_that as usize - 1);
                let down = if DirectionCode(way).axis() == 0 { DirectionCode(way).sign() } else { 0 };
                for corner in knights[coming as usize - 1].corners() {
                    let cell = layout.cell(corner).wrapping_add_signed(isize::from(down) * STRIP as isize);
                    prefetch(tags, cell);
                    prefetch(taken, cell / STRIP);
                }
            }
            let (knight, direction) = (*knight as usize - 1, DirectionCode(*way));
            let packed = &mut knights[knight];
            if packed.is_alive() {
                let has_stepped = match direction.axis() {
                    0 => packed.step_alone::<S, 0>(simd, direction, layout, taken),
                    _ => packed.step_alone::<S, 1>(simd, direction, layout, taken),
                };
                if !has_stepped {
                    break;
                }
                packed.tag(knight, layout, tags);
            }
            commands = later;
        }
        commands
    }

    /// Obeys any command to a knight that is alive.
    #[inline(always)]
    fn push<S: Simd, const AXIS: usize>(&mut self, simd: S, commanded: usize, direction: DirectionCode) {
        self.chain.clear();
        self.chain.push(commanded as u32);
        let (mut seen, mut is_free) = (0, true);
        while is_free && let Some(&knight) = self.chain.get(seen) {
            is_free = self.look_ahead::<S, AXIS>(simd, knight as usize, direction);
            seen += 1;
        }
        if is_free {
            self.step::<S, AXIS>(simd, commanded, direction);
        }
        for link in 1..self.chain.len() {
            let pushed = self.chain[link] as usize;
            self.is_pushed[pushed] = false;
            if is_free {
                self.step::<S, AXIS>(simd, pushed, direction);
                self.hurt(simd, pushed);
            }
        }
    }

    /// Adds the knights in this knight's way to the chain. Returns whether that way is free of walls.
    #[inline(always)]
    fn look_ahead<S: Simd, const AXIS: usize>(
        &mut self,
        simd: S,
        knight: usize,
        direction: DirectionCode,
    ) -> bool {
        let (packed, layout) = (self.knights[knight], self.strips.layout);
        for part in 0..packed.parts::<AXIS>() {
            let [front, _] = packed.edge_segments::<AXIS>(part, direction);
            let mut hits = front.read(simd, layout, &self.strips.taken);
            while hits != 0 {
                let hit = front.start + hits.trailing_zeros() as usize;
                let Some(other) = self.owner::<AXIS>(front.line, hit, direction) else { return false };
                if !std::mem::replace(&mut self.is_pushed[other], true) {
                    self.chain.push(other as u32);
                }
                let [_, last] = self.knights[other].corners();
                hits &= !low_bits(last[1 - AXIS] + 1 - front.start) as u16;
            }
        }
        true
    }

    /// Returns the knight that stands on a cell that a step hits, or `None` for a wall.
    #[inline(always)]
    fn owner<const AXIS: usize>(
        &mut self,
        line: usize,
        hit: usize,
        direction: DirectionCode,
    ) -> Option<usize> {
        let (layout, mut along) = (self.strips.layout, hit);
        self.strips.prefetch_traps(spot::<AXIS>(line, hit));
        loop {
            let knight = self.tags[layout.cell(spot::<AXIS>(line, along))].into() as usize;
            if self.knights.get(knight).is_some_and(|packed| packed.covers(spot::<AXIS>(line, hit))) {
                // Many may hit one long edge. They must not all walk the length of it.
                if along.abs_diff(hit) > STRIP {
                    for along in along.min(hit)..=along.max(hit) {
                        self.tags[layout.cell(spot::<AXIS>(line, along))] = T::of(knight);
                    }
                }
                return Some(knight);
            }
            if along == hit && self.strips.is_wall(spot::<AXIS>(line, hit)) {
                return None;
            }
            along = along.wrapping_add_signed(-isize::from(direction.sign()));
        }
    }

    /// Moves one knight. This only flips cells, so the knights of a chain can step in any order.
    #[inline(always)]
    fn step<S: Simd, const AXIS: usize>(&mut self, simd: S, knight: usize, direction: DirectionCode) {
        let packed = &mut self.knights[knight];
        for part in 0..packed.parts::<AXIS>() {
            for edge in packed.edge_segments::<AXIS>(part, direction) {
                edge.flip(simd, self.strips.layout, &mut self.strips.taken);
            }
        }
        packed.shift::<AXIS>(direction);
        packed.tag(knight, self.strips.layout, &mut self.tags);
    }

    #[inline(always)]
    fn hurt<S: Simd>(&mut self, simd: S, knight: usize) {
        let packed = &mut self.knights[knight];
        packed.damage = packed.damage.saturating_add(self.strips.traps_under(simd, packed.corners()));
        if !packed.is_alive() {
            flip_all(simd, self.strips.layout, &mut self.strips.taken, packed.corners());
        }
    }
}

impl<S: Simd, T: Tag> DuelEngine<S> for LargeDuel<T> {
    #[inline(always)]
    fn read_board(&mut self, board: &mut BoardReader<S>) -> Option<()> {
        self.knights.clear();
        self.strips.read_board(board)
    }

    #[inline(always)]
    fn add_knight(&mut self, knight: [u32; 5]) {
        self.knights.push(PackedKnight::new(knight));
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        let layout = self.strips.layout;
        if self.tags.len() < layout.words * STRIP {
            self.tags = vec![T::default(); layout.words * STRIP];
        }
        self.is_pushed.resize(self.knights.len(), false);
        for (knight, packed) in self.knights.iter().enumerate() {
            if let Some(coming) = self.knights.get(knight + PREFETCH_DISTANCE) {
                for corner in coming.corners() {
                    prefetch(&self.tags, layout.cell(corner));
                    prefetch(&self.strips.taken, layout.cell(corner) / STRIP);
                }
            }
            if !flip_all(simd, layout, &mut self.strips.taken, packed.corners()) {
                return None;
            }
            packed.tag(knight, layout, &mut self.tags);
        }
        Some(())
    }

    #[inline(always)]
    fn obey(&mut self, simd: S, mut commands: &[[u32; 2]], _: &[u8]) {
        while let &[[knight, way], ref later @ ..] = self.obey_alone(simd, commands) {
            let (knight, direction) = (knight as usize - 1, DirectionCode(way));
            match direction.axis() {
                0 => self.push::<S, 0>(simd, knight, direction),
                _ => self.push::<S, 1>(simd, knight, direction),
            }
            commands = later;
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        self.knights.iter().map(|packed| if packed.is_alive() { u64::from(packed.damage) } else { 0 }).sum()
    }
}

impl<T> PlayedDuel for LargeDuel<T> {
    fn survivors(&self) -> u64 {
        self.knights.iter().filter(|packed| packed.is_alive()).count() as u64
    }

    fn max_health(&self) -> u32 {
        self.knights.iter().fold(0, |max, packed| max.max(packed.health))
    }
}
