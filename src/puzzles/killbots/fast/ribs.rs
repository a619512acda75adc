//! What 64 ribs on each side of each axis deliver, phase by phase.
//!
//! A robot that has been read waits in a queue until it is due. A fastbot that is read while a robot of its
//! rib still waits catches that robot on the way: both are destroyed, and their junk closes the rib.

use fearless_simd::{prelude::*, u64x8};

use super::cells::Cells;

/// The robots of one offset.
#[derive(Clone, Copy)]
pub(super) struct Waiting<S: Simd> {
    robots: u64x8<S>,
    /// The ribs with a robot at a later offset, as far as the queue reached when this was worked out.
    followed: u64x8<S>,
}

pub(super) type Queue<S> = Vec<Waiting<S>>;

/// The union of the queue is kept in two parts, as in a queue made of two stacks: the front part's is known
/// for every suffix, and the back part's only grows.
pub(super) struct Ribs<S: Simd> {
    /// The ribs that may still deliver a bot that has not been read.
    open: u64x8<S>,
    /// The ribs whose last waiting robot was caught.
    caught: u64x8<S>,
    front: u64x8<S>,
    back: u64x8<S>,
    head: usize,
    back_start: usize,
}

impl<S: Simd> Ribs<S> {
    #[inline(always)]
    pub(super) fn new(open: u64x8<S>) -> Self {
        let none = u64x8::splat(open.simd, 0);
        Self { open, caught: none, front: none, back: none, head: 0, back_start: 0 }
    }

    #[inline(always)]
    pub(super) fn open(&self) -> u64x8<S> {
        self.open
    }

    /// The ribs that may still deliver a bot.
    #[inline(always)]
    pub(super) fn busy(&self) -> u64x8<S> {
        self.open | self.front | self.back
    }

    /// Takes the next line, of which only the `wanted` ribs matter, and returns the fastbots that join now.
    #[inline(always)]
    pub(super) fn read(&mut self, line: Cells<u64x8<S>>, wanted: u64x8<S>, queue: &mut Queue<S>) -> u64x8<S> {
        let catching = line.fastbots() & wanted & (self.front | self.back);
        self.caught |= catching;
        self.open = wanted & !line.junk() & !catching;
        let robots = line.robots() & self.open;
        queue.push(Waiting { robots, followed: robots });
        self.back |= robots;
        line.fastbots() & self.open
    }

    /// Returns the robots that join now. Call it once in each turn.
    #[inline(always)]
    pub(super) fn robots_due(&mut self, queue: &mut Queue<S>) -> u64x8<S> {
        let none = u64x8::splat(self.open.simd, 0);
        if self.head == self.back_start {
            let mut followed = none;
            for waiting in queue[self.head..].iter_mut().rev() {
                waiting.followed = followed;
                followed |= waiting.robots;
            }
            (self.back, self.back_start) = (none, queue.len());
        }
        let Some(due) = queue.get(self.head) else { return none };
        self.head += 1;
        self.front = due.followed;
        let last = !(self.front | self.back);
        due.robots & !(self.caught & last)
    }
}
