//! The game on a large grid, whose axes take several stretches.
//!
//! Bots only move inwards. So the outermost stretch can play a whole *burst* of turns by itself, in registers, and note
//! who leaves it when. The next one then plays the same turns, and takes those bots in.

use fearless_simd::{prelude::*, u64x4, u64x8};

use super::{
    large::{GatheredLine, LargeGrid, NEAREST},
    ribs::WaitingRobots,
    stretch::{self, AxisStretch, StretchEnds},
};
use crate::bits::any;

/// The first burst is short, because most games end early or lose their outer stretches.
const FIRST_BURST_TURNS: usize = 2;
const MAX_BURST_TURNS: usize = 16;

pub(super) struct LargeGame<S: Simd> {
    stretches: Vec<AxisStretch<S>>,
    queues: Vec<Vec<WaitingRobots<S>>>,
    /// The lines of one stretch for one burst.
    burst: Box<[GatheredLine; 2 * MAX_BURST_TURNS]>,
}

impl<S: Simd> LargeGame<S> {
    pub(super) fn new() -> Self {
        Self { stretches: Vec::new(), queues: Vec::new(), burst: Box::new([GatheredLine::default(); _]) }
    }

    /// How many bots reach the hero along the axes.
    #[inline(always)]
    pub(super) fn play(&mut self, simd: S, grid: &mut LargeGrid) -> u64 {
        self.make_stretches(simd, grid);
        let (mut played, mut arrivals) = (0, u64x4::splat(simd, 0));
        loop {
            let turns = played.clamp(FIRST_BURST_TURNS, MAX_BURST_TURNS);
            let mut flow = Flow { robots: u64x4::splat(simd, 0), fastbots: u64x4::splat(simd, 0) };
            for word in (0..self.stretches.len()).rev() {
                flow = self.play_burst(simd, grid, word, played, turns, flow);
            }
            arrivals += flow.robots.count_ones() + flow.fastbots.count_ones();
            played += turns;
            if !self.drop_unreachable(simd) {
                return arrivals.reduce_sum() + stretch::finish(&self.stretches, NEAREST);
            }
        }
    }

    #[inline(always)]
    fn make_stretches(&mut self, simd: S, grid: &mut LargeGrid) {
        self.stretches.clear();
        let mut onward = u64x4::splat(simd, !0);
        while any(onward) {
            grid.gather(
                simd,
                self.stretches.len(),
                0,
                lanes(stretch::both_sides(onward)),
                &mut self.burst[..2],
            );
            let mut stretch = AxisStretch::new(self.burst[0].line(simd), onward);
            stretch.end_at_first_crashes(self.burst[1].line(simd));
            onward = stretch.onward();
            self.stretches.push(stretch);
        }
        self.queues.resize_with(self.queues.len().max(self.stretches.len()), Vec::new);
    }

    /// Plays `turns` more on one stretch. Takes the bots that enter it meanwhile, and returns those that leave.
    #[inline(always)]
    fn play_burst(
        &mut self,
        simd: S,
        grid: &mut LargeGrid,
        word: usize,
        played: usize,
        turns: usize,
        mut flow: Flow<S>,
    ) -> Flow<S> {
        let (wanted, queue) = (lanes(self.stretches[word].open_ribs()), &mut self.queues[word]);
        let burst = &mut self.burst[..2 * turns];
        if wanted != 0 {
            debug_assert_eq!(
                self.stretches[word].ribs.next_offset(),
                2 * played + 1,
                "no line may be skipped"
            );
            grid.gather(simd, word, 2 * played + 1, wanted, burst);
            if queue.len() < 2 * (played + turns) {
                queue.resize(2 * (played + turns), WaitingRobots::nobody(simd));
            }
        }
        let (mut stretch, queue) = (self.stretches[word], &mut queue[..]);
        if wanted != 0 {
            for [first, second] in burst.as_chunks().0 {
                stretch.turn(Some([first.line(simd), second.line(simd)]), queue, &mut flow);
            }
        } else {
            for _ in 0..turns {
                stretch.turn(None, queue, &mut flow);
            }
        }
        self.stretches[word] = stretch;
        Flow {
            robots: flow.robots >> (64 - turns as u32),
            fastbots: flow.fastbots >> (64 - 2 * turns as u32),
        }
    }

    /// Gives up all that is behind junk, and the outer stretches that are empty. Returns whether any rib is busy.
    #[inline(always)]
    fn drop_unreachable(&mut self, simd: S) -> bool {
        let (mut onward, mut needed, mut is_busy) = (u64x4::splat(simd, !0), 0, false);
        for (word, stretch) in self.stretches.iter_mut().enumerate() {
            stretch.keep(onward);
            onward = stretch.onward();
            let has_busy_ribs = stretch.has_busy_ribs();
            if has_busy_ribs | stretch.has_bots() {
                needed = word + 1;
            }
            is_busy |= has_busy_ribs;
        }
        self.stretches.truncate(needed);
        is_busy
    }
}

/// A bit for each lane that has any rib.
#[inline(always)]
fn lanes<S: Simd>(ribs: u64x8<S>) -> u64 {
    ribs.simd_ne(0).to_bitmask()
}

/// The bots that pass from one stretch to the next in a burst: bit `i` is for their step `i`.
///
/// During the burst, a word of the flow and a word of the stretch turn as one ring. Bots that enter go from the flow's
/// low end, and bots that leave collect at its high end.
///
/// ```text
///   ┌─▶ flow: left … entering ─▶ stretch: outermost … innermost ─┐
///   └────────────────────────────────────────────────────────────┘
/// ```
struct Flow<S: Simd> {
    robots: u64x4<S>,
    fastbots: u64x4<S>,
}

const _: () = assert!(2 * MAX_BURST_TURNS <= 64, "a flow has a bit for each phase");

impl<S: Simd> StretchEnds<S> for Flow<S> {
    const HERO: u64 = 0;

    #[inline(always)]
    fn step_robots(&mut self, robots: u64x4<S>) -> u64x4<S> {
        rotate(&mut self.robots, robots)
    }

    #[inline(always)]
    fn step_fastbots(&mut self, fastbots: u64x4<S>) -> u64x4<S> {
        rotate(&mut self.fastbots, fastbots)
    }
}

#[inline(always)]
fn rotate<S: Simd>(flow: &mut u64x4<S>, bots: u64x4<S>) -> u64x4<S> {
    let stepped = bots >> 1 | *flow << 63;
    *flow = *flow >> 1 | bots << 63;
    stepped
}
