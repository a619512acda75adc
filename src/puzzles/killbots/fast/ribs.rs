//! What 64 ribs on each side of each axis deliver, phase by phase.
//!
//! A robot that has been read waits in a queue until it is due. A fastbot that is read while a robot of its
//! rib still waits catches that robot on the way: both are destroyed, and their junk closes the rib.
//!
//! So each phase needs the union of the queue. It is kept in two parts, as in a queue made of two stacks: the front
//! part's is known for every suffix, and the back part's only grows. With four ribs, after phase 6:
//!
//! ```text
//! offset   robots   followed
//!   3      1...     .1..       has joined, in phase 5
//!   4      .1..     ....       head: joins in phase 7      front = .1..
//!   5      ..1.                back_start
//!   6      .11.                                            back  = .11.
//!   7                          tail: is read in phase 7
//! ```
//!
//! When the head reaches the back part, one pass from the tail fills in `followed`, and all becomes the front part.

use fearless_simd::{prelude::*, u64x8};

use super::cells::Cells;

/// The robots of one offset.
#[derive(Clone, Copy)]
pub(super) struct WaitingRobots<S: Simd> {
    robots: u64x8<S>,
    /// The ribs with a robot at a later offset of the front part. Only entries of the front part have this.
    followed: u64x8<S>,
}

impl<S: Simd> WaitingRobots<S> {
    #[inline(always)]
    pub(super) fn nobody(simd: S) -> Self {
        Self { robots: u64x8::splat(simd, 0), followed: u64x8::splat(simd, 0) }
    }
}

/// The state of the ribs. The caller keeps the queue, with room for each line that is read, and need not clear it
/// between games.
#[derive(Clone, Copy)]
pub(super) struct Ribs<S: Simd> {
    /// The ribs that may still deliver a bot that has not been read.
    pub(super) open: u64x8<S>,
    /// The ribs whose last waiting robot was caught.
    caught: u64x8<S>,
    front: u64x8<S>,
    back: u64x8<S>,
    head: usize,
    back_start: usize,
    tail: usize,
}

impl<S: Simd> Ribs<S> {
    #[inline(always)]
    pub(super) fn new(open: u64x8<S>) -> Self {
        let none = u64x8::splat(open.simd, 0);
        Self { open, caught: none, front: none, back: none, head: 0, back_start: 0, tail: 0 }
    }

    /// The ribs that may still deliver a bot.
    #[inline(always)]
    pub(super) fn busy(&self) -> u64x8<S> {
        self.open | self.front | self.back
    }

    /// The offset of the line that must be read next, if any is.
    #[inline(always)]
    pub(super) fn next_offset(&self) -> usize {
        self.tail + 1
    }

    /// Takes the next line, which may hold anything on closed ribs, and returns the fastbots that join now.
    #[inline(always)]
    pub(super) fn read(&mut self, line: Cells<u64x8<S>>, queue: &mut [WaitingRobots<S>]) -> u64x8<S> {
        debug_assert!(
            self.tail <= 2 * self.head + 1 && 2 * self.head <= self.tail + 1,
            "two lines to a turn"
        );
        let fastbots = line.fastbots() & self.open;
        let catching = fastbots & (self.front | self.back);
        let robots = line.robots() & self.open;
        self.caught |= catching;
        self.open &= !line.junk() & !catching;
        self.back |= robots;
        queue[self.tail].robots = robots;
        self.tail += 1;
        fastbots ^ catching
    }

    /// Returns the robots that join now. Call it once in each turn, after the turn's first line.
    #[inline(always)]
    pub(super) fn robots_due(&mut self, queue: &mut [WaitingRobots<S>]) -> u64x8<S> {
        let none = u64x8::splat(self.open.simd, 0);
        if self.head == self.back_start {
            if self.head == self.tail {
                return none;
            }
            let mut followed = none;
            for waiting in queue[self.head..self.tail].iter_mut().rev() {
                waiting.followed = followed;
                followed |= waiting.robots;
            }
            (self.back, self.back_start) = (none, self.tail);
        }
        let due = queue[self.head];
        self.head += 1;
        self.front = due.followed;
        let last = !(self.front | self.back);
        due.robots & !(self.caught & last)
    }
}
