//! One knight of a large duel: where it stands, and which cells a step touches.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::strips::{ORIGIN, RowCol, STRIP, Segment, StripLayout};
use crate::bits::low_bits;

/// Rows and columns must fit 16 bits. A larger board would be far past the limit of a case's text.
pub(super) const MAX_SIDE: u32 = u16::MAX as u32 - ORIGIN as u32;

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

/// A command's direction: up, right, down or left.
#[derive(Clone, Copy)]
pub(super) struct DirectionCode(pub(super) u32);

impl DirectionCode {
    /// Returns 0 if the direction changes the row, and 1 if it changes the column.
    #[inline(always)]
    pub(super) fn axis(self) -> usize {
        self.0 as usize % 2
    }

    /// Whether the direction is right or down.
    #[inline(always)]
    pub(super) fn is_rising(self) -> bool {
        (self.0 + 1) & 2 != 0
    }

    #[inline(always)]
    pub(super) fn sign(self) -> i8 {
        2 * i8::from(self.is_rising()) - 1
    }
}

#[derive(Clone, Copy)]
pub(super) struct PackedKnight {
    /// The knight's top left cell, and its bottom right one.
    corners: [[u16; 2]; 2],
    pub(super) damage: u32,
    pub(super) health: u32,
}

impl PackedKnight {
    /// Makes a knight from the numbers of its line in the text.
    #[inline(always)]
    pub(super) fn new([row, col, height, width, health]: [u32; 5]) -> Self {
        let (top, left) = (ORIGIN as u32 + row - 1, ORIGIN as u32 + col - 1);
        debug_assert!(u16::try_from((top + height).max(left + width)).is_ok());
        let corners = [[top as u16, left as u16], [(top + height - 1) as u16, (left + width - 1) as u16]];
        Self { corners, damage: 0, health }
    }

    #[inline(always)]
    pub(super) fn is_alive(&self) -> bool {
        self.damage < self.health
    }

    #[inline(always)]
    pub(super) fn corners(&self) -> [RowCol; 2] {
        let [[top, left], [bottom, right]] = self.corners;
        [[top.into(), left.into()], [bottom.into(), right.into()]]
    }

    #[inline(always)]
    pub(super) fn covers(&self, [row, col]: RowCol) -> bool {
        let [[top, left], [bottom, right]] = self.corners();
        self.is_alive() & (top <= row) & (row <= bottom) & (left <= col) & (col <= right)
    }

    /// How many segments the knight's front has.
    #[inline(always)]
    pub(super) fn parts<const AXIS: usize>(&self) -> usize {
        let [first, last] = self.corners();
        (last[1 - AXIS] - first[1 - AXIS]) / STRIP + 1
    }

    /// A part of the cells that a step enters, and of those that it leaves.
    #[inline(always)]
    pub(super) fn edge_segments<const AXIS: usize>(
        &self,
        part: usize,
        direction: DirectionCode,
    ) -> [Segment<AXIS>; 2] {
        let [first, last] = self.corners();
        let front = select_unpredictable(direction.is_rising(), last[AXIS] + 1, first[AXIS] - 1);
        let back = select_unpredictable(direction.is_rising(), first[AXIS], last[AXIS]);
        let start = first[1 - AXIS] + part * STRIP;
        let cells = low_bits((last[1 - AXIS] + 1 - start).min(STRIP)) as u16;
        [Segment { line: front, start, cells }, Segment { line: back, start, cells }]
    }

    #[inline(always)]
    pub(super) fn shift<const AXIS: usize>(&mut self, direction: DirectionCode) {
        for corner in &mut self.corners {
            corner[AXIS] = corner[AXIS].wrapping_add_signed(direction.sign().into());
        }
    }

    /// Steps if the knight's front is one segment, and none of that is `taken`. Returns whether it has stepped.
    #[inline(always)]
    pub(super) fn step_alone<S: Simd, const AXIS: usize>(
        &mut self,
        simd: S,
        direction: DirectionCode,
        layout: StripLayout,
        taken: &mut [u16],
    ) -> bool {
        let [front, back] = self.edge_segments::<AXIS>(0, direction);
        if self.parts::<AXIS>() > 1 || front.read(simd, layout, taken) != 0 {
            return false;
        }
        front.flip(simd, layout, taken);
        back.flip(simd, layout, taken);
        self.shift::<AXIS>(direction);
        true
    }

    /// Leaves the knight's number on its first and its last cell.
    #[inline(always)]
    pub(super) fn tag<T: Tag>(&self, knight: usize, layout: StripLayout, tags: &mut [T]) {
        for corner in self.corners() {
            tags[layout.cell(corner)] = T::of(knight);
        }
    }
}
