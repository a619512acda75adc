//! The game on 64 cells of each of the four axes: bots step, ribs deliver, and any overlap is a crash.

use std::ops::ControlFlow;

use fearless_simd::{prelude::*, u64x4, u64x8};

use super::{
    bot_queue::BotQueue,
    cells::Cells,
    ribs::{Ribs, WaitingRobots},
};
use crate::bits::any;

/// The cells at one offset beside the axes, on each rib of a stretch. Offset 0 is the axes themselves.
pub(super) type RibCells<S> = Cells<u64x8<S>>;

/// What lies at the ends of a stretch.
pub(super) trait StretchEnds<S: Simd> {
    /// The hero's cell, if it is in the stretch. Nobody crashes or stays there.
    const HERO: u64;

    /// Steps the robots that are on the axes.
    #[inline(always)]
    fn step_robots(&mut self, robots: u64x4<S>) -> u64x4<S> {
        robots >> 1
    }

    #[inline(always)]
    fn step_fastbots(&mut self, fastbots: u64x4<S>) -> u64x4<S> {
        fastbots >> 1
    }

    /// Is called once in a phase, with all bots that have stepped along the axes and all that have joined from the
    /// ribs.
    #[inline(always)]
    fn note(&mut self, _stepped: u64x4<S>, _joined: u64x8<S>) {}
}

#[derive(Clone, Copy)]
pub(super) struct AxisStretch<S: Simd> {
    robots: u64x4<S>,
    fastbots: u64x4<S>,
    /// The cells before the axis' nearest junk.
    reach: u64x4<S>,
    /// The ribs of the stretch. Those out of reach may go on, as what they deliver is dropped.
    pub(super) ribs: Ribs<S>,
}

impl<S: Simd> AxisStretch<S> {
    /// Starts a stretch in which only the cells of the `axes` that are `within` count.
    #[inline(always)]
    pub(super) fn new(axes: RibCells<S>, within: u64x4<S>) -> Self {
        let reach = before_first(axes.junk().split().0) & within;
        let (robots, fastbots) = (axes.robots().split().0 & reach, axes.fastbots().split().0 & reach);
        Self { robots, fastbots, reach, ribs: Ribs::new(both_sides(reach)) }
    }

    /// Two bots that flank an axis cell crash there in the first phase. To know that before the game saves a
    /// crowded grid from making its outer stretches at all.
    #[inline(always)]
    pub(super) fn end_at_first_crashes(&mut self, first: RibCells<S>) {
        let (near_side, far_side) = (first.robots() | first.fastbots()).split();
        // A bot that stands on that cell now still steps away in time.
        self.keep(before_first((near_side & far_side) << 1));
    }

    /// Gives up all of the axes but these cells.
    #[inline(always)]
    pub(super) fn keep(&mut self, cells: u64x4<S>) {
        self.reach &= cells;
        self.robots &= self.reach;
        self.fastbots &= self.reach;
    }

    /// A mask that is all ones in the lanes whose axis reaches past this stretch.
    #[inline(always)]
    pub(super) fn onward(&self) -> u64x4<S> {
        (self.reach.cast_signed() >> 63).cast_unsigned()
    }

    #[inline(always)]
    pub(super) fn ribs_in_reach(&self) -> u64x8<S> {
        both_sides(self.reach)
    }

    /// The ribs whose next line matters.
    #[inline(always)]
    pub(super) fn open_ribs(&self) -> u64x8<S> {
        self.ribs.open & self.ribs_in_reach()
    }

    #[inline(always)]
    pub(super) fn has_busy_ribs(&self) -> bool {
        any(self.ribs.busy() & self.ribs_in_reach())
    }

    #[inline(always)]
    pub(super) fn has_bots(&self) -> bool {
        any(self.robots | self.fastbots)
    }

    /// Plays two phases. It takes the next two `lines`, until there are no open ribs.
    #[inline(always)]
    pub(super) fn turn<E: StretchEnds<S>>(
        &mut self,
        lines: Option<[RibCells<S>; 2]>,
        queue: &mut [WaitingRobots<S>],
        ends: &mut E,
    ) {
        debug_assert!(lines.is_some() || !any(self.open_ribs()));
        let none = u64x8::splat(self.reach.simd, 0);

        let fast_joining = if let Some([line, _]) = lines { self.ribs.read(line, queue) } else { none };
        let slow_joining = self.ribs.robots_due(queue);
        let (fastbots, robots) = (ends.step_fastbots(self.fastbots), ends.step_robots(self.robots));
        debug_assert!(!any(fast_joining & slow_joining), "a rib delivers one bot at a time");
        ends.note(fastbots | robots, fast_joining | slow_joining);
        let ((fastbots, fast_crashes), (robots, slow_crashes)) =
            (merge(fastbots, fast_joining), merge(robots, slow_joining));
        self.settle(robots, fastbots, fast_crashes | slow_crashes, E::HERO);

        let joining = if let Some([_, line]) = lines { self.ribs.read(line, queue) } else { none };
        let fastbots = ends.step_fastbots(self.fastbots);
        ends.note(fastbots, joining);
        let (fastbots, crashes) = merge(fastbots, joining);
        self.settle(self.robots, fastbots, crashes, E::HERO);
    }

    /// Ends a phase. Bots of one kind have met at the `crashes`.
    #[inline(always)]
    fn settle(&mut self, robots: u64x4<S>, fastbots: u64x4<S>, crashes: u64x4<S>, hero: u64) {
        self.reach &= before_first((crashes | robots & fastbots) & !hero);
        self.robots = robots & self.reach & !hero;
        self.fastbots = fastbots & self.reach & !hero;
    }
}

/// Once the ribs are spent each axis is a single file, and stepping on would cost its length squared.
/// Returns how many of its bots reach the hero, if the first stretch starts at distance `nearest`.
#[inline(always)]
pub(super) fn finish<S: Simd>(stretches: &[AxisStretch<S>], nearest: usize) -> u64 {
    let mut arrivals = 0;
    for axis in 0..4 {
        let mut file = BotQueue::default();
        for (word, AxisStretch { robots, fastbots, .. }) in stretches.iter().enumerate() {
            if let ControlFlow::Break(()) = file.extend(nearest + 64 * word, robots[axis], fastbots[axis]) {
                break;
            }
        }
        arrivals += file.arrivals;
    }
    arrivals
}

/// Where bots stand after some have joined those on the axes, and where several do.
#[inline(always)]
fn merge<S: Simd>(on_axes: u64x4<S>, joining: u64x8<S>) -> (u64x4<S>, u64x4<S>) {
    let (near_side, far_side) = joining.split();
    (on_axes | near_side | far_side, near_side & far_side | on_axes & (near_side | far_side))
}

/// In each lane, the bits below the lowest set one.
#[inline(always)]
fn before_first<S: Simd>(bits: u64x4<S>) -> u64x4<S> {
    (bits - 1) & !bits
}

#[inline(always)]
pub(super) fn both_sides<S: Simd>(axes: u64x4<S>) -> u64x8<S> {
    axes.combine(axes)
}
