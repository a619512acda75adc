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

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::{
    Referee, Step,
    board::Board,
    strips::{Layout, ORIGIN, STRIP, Segment, Spot, Strips, flip_all, spot},
};
use crate::bits::{low_bits, prefetch};

/// Rows and columns must fit 16 bits. A larger board would be far past the limit of a case's text.
pub(super) const MAX_SIDE: u32 = u16::MAX as u32 - ORIGIN as u32;

/// How many commands ahead a knight's cells are asked for.
const LOOKAHEAD: usize = 4;

/// A knight's number. The narrower type misses the cache less often.
pub(super) trait Tag: Copy + Default + Into<u32> {
    fn of(knight: usize) -> Self;
}

impl Tag for u16 {
    fn of(knight: usize) -> Self {
        debug_assert!(knight < MAX_KNIGHTS_IN_16_BITS as usize);
        knight as Self
    }
}

impl Tag for u32 {
    fn of(knight: usize) -> Self {
        knight as Self
    }
}

pub(super) const MAX_KNIGHTS_IN_16_BITS: u32 = 1 << 16;

#[derive(Clone, Copy)]
struct Fighter {
    /// Its top left cell, and its bottom right one.
    corners: [[u16; 2]; 2],
    damage: u32,
    health: u32,
}

impl Fighter {
    #[inline(always)]
    fn is_alive(&self) -> bool {
        self.damage < self.health
    }

    #[inline(always)]
    fn corners(&self) -> [Spot; 2] {
        let [[top, left], [bottom, right]] = self.corners;
        [[top.into(), left.into()], [bottom.into(), right.into()]]
    }

    #[inline(always)]
    fn covers(&self, [row, col]: Spot) -> bool {
        let [[top, left], [bottom, right]] = self.corners();
        self.is_alive() & (top <= row) & (row <= bottom) & (left <= col) & (col <= right)
    }

    /// How many segments its front has.
    #[inline(always)]
    fn parts<const AXIS: usize>(&self) -> usize {
        let [first, last] = self.corners();
        (last[1 - AXIS] - first[1 - AXIS]) / STRIP + 1
    }

    /// A part of the cells that a step enters, and of those that it leaves.
    #[inline(always)]
    fn fringe<const AXIS: usize>(&self, part: usize, step: Step) -> [Segment<AXIS>; 2] {
        let [first, last] = self.corners();
        let front = select_unpredictable(step.is_rising(), last[AXIS] + 1, first[AXIS] - 1);
        let back = select_unpredictable(step.is_rising(), first[AXIS], last[AXIS]);
        let start = first[1 - AXIS] + part * STRIP;
        let cells = low_bits((last[1 - AXIS] + 1 - start).min(STRIP)) as u16;
        [Segment { line: front, start, cells }, Segment { line: back, start, cells }]
    }

    #[inline(always)]
    fn shift<const AXIS: usize>(&mut self, step: Step) {
        for corner in &mut self.corners {
            corner[AXIS] = corner[AXIS].wrapping_add_signed(step.sign().into());
        }
    }

    #[inline(always)]
    fn tag<T: Tag>(&self, knight: usize, layout: Layout, tags: &mut [T]) {
        for corner in self.corners() {
            tags[layout.cell(corner)] = T::of(knight);
        }
    }
}

#[derive(Default)]
pub(super) struct LargeDuel<T> {
    strips: Strips,
    tags: Vec<T>,
    knights: Vec<Fighter>,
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
            if let Some(&[after_that, _]) = commands.get(2 * LOOKAHEAD) {
                let [coming, way] = commands[LOOKAHEAD];
                prefetch(knights, after_that as usize - 1);
                let down = if Step::new(way).axis() == 0 { Step::new(way).sign() } else { 0 };
                for corner in knights[coming as usize - 1].corners() {
                    let cell = layout.cell(corner).wrapping_add_signed(isize::from(down) * STRIP as isize);
                    prefetch(tags, cell);
                    prefetch(taken, cell / STRIP);
                }
            }
            let (knight, step) = (*knight as usize - 1, Step::new(*way));
            let fighter = &mut knights[knight];
            if fighter.is_alive() {
                let has_stepped = match step.axis() {
                    0 => step_alone::<S, 0>(simd, fighter, step, layout, taken),
                    _ => step_alone::<S, 1>(simd, fighter, step, layout, taken),
                };
                if !has_stepped {
                    break;
                }
                fighter.tag(knight, layout, tags);
            }
            commands = later;
        }
        commands
    }

    /// Obeys any command to a knight that is alive.
    #[inline(always)]
    fn push<S: Simd, const AXIS: usize>(&mut self, simd: S, commanded: usize, step: Step) {
        self.chain.clear();
        self.chain.push(commanded as u32);
        let (mut seen, mut is_free) = (0, true);
        while is_free && let Some(&knight) = self.chain.get(seen) {
            is_free = self.look_ahead::<S, AXIS>(simd, knight as usize, step);
            seen += 1;
        }
        if is_free {
            self.step::<S, AXIS>(simd, commanded, step);
        }
        for link in 1..self.chain.len() {
            let pushed = self.chain[link] as usize;
            self.is_pushed[pushed] = false;
            if is_free {
                self.step::<S, AXIS>(simd, pushed, step);
                self.hurt(simd, pushed);
            }
        }
    }

    /// Adds those in the knight's way to the chain. Returns whether that way is free of walls.
    #[inline(always)]
    fn look_ahead<S: Simd, const AXIS: usize>(&mut self, simd: S, knight: usize, step: Step) -> bool {
        let (fighter, layout) = (self.knights[knight], self.strips.layout);
        for part in 0..fighter.parts::<AXIS>() {
            let [front, _] = fighter.fringe::<AXIS>(part, step);
            let mut hits = front.read(simd, layout, &self.strips.taken);
            if hits != 0 && front.read(simd, layout, &self.strips.walls) != 0 {
                return false;
            }
            while hits != 0 {
                let other =
                    self.owner::<AXIS>(front.line, front.start + hits.trailing_zeros() as usize, step);
                if !std::mem::replace(&mut self.is_pushed[other], true) {
                    self.chain.push(other as u32);
                }
                let [_, last] = self.knights[other].corners();
                hits &= !low_bits(last[1 - AXIS] + 1 - front.start) as u16;
            }
        }
        true
    }

    /// Who stands on a cell that a step hits.
    #[inline(always)]
    fn owner<const AXIS: usize>(&mut self, line: usize, hit: usize, step: Step) -> usize {
        let (layout, mut along) = (self.strips.layout, hit);
        self.strips.prefetch_traps(spot::<AXIS>(line, hit));
        loop {
            let knight = self.tags[layout.cell(spot::<AXIS>(line, along))].into() as usize;
            if self.knights.get(knight).is_some_and(|fighter| fighter.covers(spot::<AXIS>(line, hit))) {
                // Many may hit one long edge. They must not all walk the length of it.
                if along.abs_diff(hit) > STRIP {
                    for along in along.min(hit)..=along.max(hit) {
                        self.tags[layout.cell(spot::<AXIS>(line, along))] = T::of(knight);
                    }
                }
                return knight;
            }
            along = along.wrapping_add_signed(-isize::from(step.sign()));
        }
    }

    /// It only flips cells, so the knights of a chain can step in any order.
    #[inline(always)]
    fn step<S: Simd, const AXIS: usize>(&mut self, simd: S, knight: usize, step: Step) {
        let fighter = &mut self.knights[knight];
        for part in 0..fighter.parts::<AXIS>() {
            for edge in fighter.fringe::<AXIS>(part, step) {
                edge.flip(simd, self.strips.layout, &mut self.strips.taken);
            }
        }
        fighter.shift::<AXIS>(step);
        fighter.tag(knight, self.strips.layout, &mut self.tags);
    }

    #[inline(always)]
    fn hurt<S: Simd>(&mut self, simd: S, knight: usize) {
        let fighter = &mut self.knights[knight];
        fighter.damage = fighter.damage.saturating_add(self.strips.traps_under(simd, fighter.corners()));
        if !fighter.is_alive() {
            flip_all(simd, self.strips.layout, &mut self.strips.taken, fighter.corners());
        }
    }
}

/// Steps the knight if its front is one segment, and free.
#[inline(always)]
fn step_alone<S: Simd, const AXIS: usize>(
    simd: S,
    fighter: &mut Fighter,
    step: Step,
    layout: Layout,
    taken: &mut [u16],
) -> bool {
    let [front, back] = fighter.fringe::<AXIS>(0, step);
    if fighter.parts::<AXIS>() > 1 || front.read(simd, layout, taken) != 0 {
        return false;
    }
    front.flip(simd, layout, taken);
    back.flip(simd, layout, taken);
    fighter.shift::<AXIS>(step);
    true
}

impl<S: Simd, T: Tag> Referee<S> for LargeDuel<T> {
    #[inline(always)]
    fn read_board(&mut self, board: &mut Board<S>) -> Option<()> {
        self.knights.clear();
        self.strips.read_board(board)
    }

    #[inline(always)]
    fn add_knight(&mut self, [row, col, height, width, health]: [u32; 5]) {
        let (top, left) = (ORIGIN as u32 + row - 1, ORIGIN as u32 + col - 1);
        let corners = [[top as u16, left as u16], [(top + height - 1) as u16, (left + width - 1) as u16]];
        self.knights.push(Fighter { corners, damage: 0, health });
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        let layout = self.strips.layout;
        if self.tags.len() < layout.words * STRIP {
            self.tags = vec![T::default(); layout.words * STRIP];
        }
        self.is_pushed.resize(self.knights.len(), false);
        for (knight, fighter) in self.knights.iter().enumerate() {
            if let Some(coming) = self.knights.get(knight + LOOKAHEAD) {
                for corner in coming.corners() {
                    prefetch(&self.tags, layout.cell(corner));
                    prefetch(&self.strips.taken, layout.cell(corner) / STRIP);
                }
            }
            if !flip_all(simd, layout, &mut self.strips.taken, fighter.corners()) {
                return None;
            }
            fighter.tag(knight, layout, &mut self.tags);
        }
        Some(())
    }

    #[inline(always)]
    fn obey(&mut self, simd: S, mut commands: &[[u32; 2]], _: &[u8]) {
        while let &[[knight, way], ref later @ ..] = self.obey_alone(simd, commands) {
            let (knight, step) = (knight as usize - 1, Step::new(way));
            match step.axis() {
                0 => self.push::<S, 0>(simd, knight, step),
                _ => self.push::<S, 1>(simd, knight, step),
            }
            commands = later;
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        self.knights
            .iter()
            .map(|fighter| if fighter.is_alive() { u64::from(fighter.damage) } else { 0 })
            .sum()
    }

    fn survivors(&self) -> u64 {
        self.knights.iter().filter(|fighter| fighter.is_alive()).count() as u64
    }

    fn most_health(&self) -> u32 {
        self.knights.iter().fold(0, |most, fighter| most.max(fighter.health))
    }
}
