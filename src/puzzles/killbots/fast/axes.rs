//! The game on the four axes: bots step, ribs deliver, and any overlap is a crash.

use fearless_simd::{prelude::*, u64x4, u64x8};

use super::{
    Surroundings,
    file::File,
    ribs::{Queue, Ribs},
};
use crate::bits::any;

/// 64 cells of each axis, and the ribs that join there.
pub(super) struct Stretch<S: Simd> {
    robots: u64x4<S>,
    fastbots: u64x4<S>,
    /// The cells before the axis' nearest junk.
    reach: u64x4<S>,
    ribs: Ribs<S>,
}

impl<S: Simd> Stretch<S> {
    #[inline(always)]
    pub(super) fn new<G: Surroundings<S>>(grid: &mut G, inner: Option<&Self>, word: usize) -> Self {
        let wanted = match inner {
            Some(inner) => both_sides(inner.onward()).simd_ne(0).to_bitmask(),
            None => 0xff,
        };
        let line = grid.line(0, word, wanted);
        let mut reach = before_first(line.junk().split().0);
        let mut open = reach;
        match inner {
            Some(inner) => reach &= inner.onward(),
            // East and west bring the main diagonals, so south and north must not.
            None if G::DIAGONALS_ARE_RIBS => open &= u64x4::load_array(reach.simd, [!0, !1, !0, !1]),
            None => open &= !1,
        }
        let (robots, fastbots) = (line.robots().split().0 & reach, line.fastbots().split().0 & reach);
        Self { robots, fastbots, reach, ribs: Ribs::new(both_sides(open & reach)) }
    }

    /// Two bots that flank an axis cell crash there in the first phase. To know that before the game saves a
    /// crowded grid from making its outer stretches at all.
    #[inline(always)]
    pub(super) fn end_at_first_crashes(mut self, grid: &mut impl Surroundings<S>, word: usize) -> Self {
        let line = grid.line(1, word, self.ribs.open().simd_ne(0).to_bitmask());
        let (near_side, far_side) = ((line.robots() | line.fastbots()) & self.ribs.open()).split();
        // A bot that stands on that cell now still steps away in time.
        self.reach &= before_first((near_side & far_side) << 1);
        self.robots &= self.reach;
        self.fastbots &= self.reach;
        self
    }

    /// Whether any axis reaches past this stretch.
    #[inline(always)]
    pub(super) fn leads_on(&self) -> bool {
        any(self.onward())
    }

    #[inline(always)]
    fn has_busy_ribs(&self) -> bool {
        any(self.ribs.busy() & both_sides(self.reach))
    }

    #[inline(always)]
    fn is_deserted(&self) -> bool {
        !self.has_busy_ribs() && !any(self.robots | self.fastbots)
    }

    /// All ones in the lanes whose axis reaches past this stretch.
    #[inline(always)]
    fn onward(&self) -> u64x4<S> {
        (self.reach.cast_signed() >> 63).cast_unsigned()
    }
}

/// Plays the game to its end, and returns how many bots reach the hero.
#[inline(always)]
pub(super) fn play<S: Simd>(
    grid: &mut impl Surroundings<S>,
    mut stretches: &mut [Stretch<S>],
    queues: &mut [Queue<S>],
) -> u64 {
    queues[..stretches.len()].iter_mut().for_each(Vec::clear);
    let mut arrived = u64x4::splat(stretches[0].reach.simd, 0);
    for phase in (1..).step_by(2) {
        arrived += play_phase::<S, true>(grid, stretches, queues, phase);
        arrived += play_phase::<S, false>(grid, stretches, queues, phase + 1);

        // Bots only move inwards, so an outermost stretch that is deserted stays so.
        while stretches.len() > 1 && stretches[stretches.len() - 1].is_deserted() {
            stretches.split_off_last_mut();
        }
        if !stretches.iter().any(
            #[inline(always)]
            |stretch| stretch.has_busy_ribs(),
        ) {
            break;
        }
    }
    arrived.reduce_sum() + finish(stretches)
}

/// Returns how many bots of each axis reach the hero in this phase.
#[inline(always)]
fn play_phase<S: Simd, const ROBOTS_STEP: bool>(
    grid: &mut impl Surroundings<S>,
    stretches: &mut [Stretch<S>],
    queues: &mut [Queue<S>],
    phase: usize,
) -> u64x4<S> {
    let none = u64x4::splat(stretches[0].reach.simd, 0);
    let (mut arrived, mut onward) = (none, !none);
    for word in 0..stretches.len() {
        let (outer_robots, outer_fastbots) = match stretches.get(word + 1) {
            Some(outer) => (outer.robots, outer.fastbots),
            None => (none, none),
        };
        let (stretch, queue) = (&mut stretches[word], &mut queues[word]);
        let mut crowd = Crowd { taken: none, crashes: none, first_cell: none };

        let mut fastbots = crowd.enter(stretch.fastbots >> 1 | outer_fastbots << 63);
        let wanted = stretch.ribs.open() & both_sides(stretch.reach);
        let wanted_lanes = wanted.simd_ne(0).to_bitmask();
        if wanted_lanes != 0 {
            fastbots |= crowd.join(stretch.ribs.read(grid.line(phase, word, wanted_lanes), wanted, queue));
        }
        let robots = if ROBOTS_STEP {
            crowd.enter(stretch.robots >> 1 | outer_robots << 63) | crowd.join(stretch.ribs.robots_due(queue))
        } else {
            crowd.enter(stretch.robots)
        };

        let hero = u64::from(word == 0);
        if word == 0 {
            arrived = crowd.first_cell;
        }
        stretch.reach &= onward & before_first(crowd.crashes & !hero);
        stretch.robots = robots & stretch.reach & !hero;
        stretch.fastbots = fastbots & stretch.reach & !hero;
        onward = stretch.onward();
    }
    arrived
}

/// The bots that stand on a stretch after a phase.
struct Crowd<S: Simd> {
    taken: u64x4<S>,
    crashes: u64x4<S>,
    /// How many stand on the stretch's first cell.
    first_cell: u64x4<S>,
}

impl<S: Simd> Crowd<S> {
    #[inline(always)]
    fn enter(&mut self, bots: u64x4<S>) -> u64x4<S> {
        self.crashes |= self.taken & bots;
        self.taken |= bots;
        self.first_cell += bots & 1;
        bots
    }

    #[inline(always)]
    fn join(&mut self, ribs: u64x8<S>) -> u64x4<S> {
        let (near_side, far_side) = ribs.split();
        self.enter(near_side) | self.enter(far_side)
    }
}

/// Once the ribs are spent each axis is a single file, and stepping on would cost its length squared.
#[inline(always)]
fn finish<S: Simd>(stretches: &[Stretch<S>]) -> u64 {
    if let [only] = stretches
        && !any(only.robots | only.fastbots)
    {
        return 0;
    }
    let arrivals = |axis: usize| {
        let mut file = File::default();
        let _ = stretches.iter().enumerate().try_for_each(|(word, stretch)| {
            file.extend(word, stretch.robots.as_slice()[axis], stretch.fastbots.as_slice()[axis])
        });
        file.arrivals
    };
    (0..4).map(arrivals).sum()
}

/// In each lane, the bits below the lowest set one.
#[inline(always)]
fn before_first<S: Simd>(bits: u64x4<S>) -> u64x4<S> {
    (bits - 1) & !bits
}

#[inline(always)]
fn both_sides<S: Simd>(axes: u64x4<S>) -> u64x8<S> {
    axes.combine(axes)
}
