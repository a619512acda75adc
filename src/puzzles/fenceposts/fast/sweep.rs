//! Crosses runs of set bits in one direction, a tile at a time.

use fearless_simd::{prelude::*, u64x8};

pub(super) struct Swept<S: Simd> {
    /// The cells of the runs that begin right after a start.
    pub(super) crossed: u64x8<S>,
    /// The cells that lie one step on from the crossed ones.
    pub(super) beyond: u64x8<S>,
}

/// The state that the previous tile hands on. Each method takes `starts` and `runs` that have no cell in common.
#[derive(Clone, Copy)]
pub(super) struct Sweep<S: Simd> {
    starts: u64x8<S>,
    crossed: u64x8<S>,
}

impl<S: Simd> Sweep<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { starts: u64x8::splat(simd, 0), crossed: u64x8::splat(simd, 0) }
    }

    /// Sweeps towards higher bits: the carry of an addition clears the run that it enters.
    #[inline(always)]
    pub(super) fn along(&mut self, starts: u64x8<S>, runs: u64x8<S>) -> Swept<S> {
        let entered = starts << 1 | (self.starts | self.crossed) >> 63;
        let crossed = runs & !(runs + entered);
        self.hand_on(starts, crossed, crossed << 1 | self.crossed >> 63)
    }

    /// Sweeps towards higher lanes, in strides of one, two and four rows. What the tile above hands on comes in last,
    /// so that tiles do not wait for each other.
    #[inline(always)]
    pub(super) fn down(&mut self, starts: u64x8<S>, mut runs: u64x8<S>) -> Swept<S> {
        let mut reached = starts | (runs & starts.shift_elements_right::<1>(0));
        runs &= runs.shift_elements_right::<1>(!0);
        reached |= runs & reached.shift_elements_right::<2>(0);
        runs &= runs.shift_elements_right::<2>(!0);
        reached |= runs & reached.shift_elements_right::<4>(0);
        runs &= runs.shift_elements_right::<4>(!0);
        let crossed = (reached ^ starts) | (runs & (self.starts | self.crossed).to_array()[7]);
        self.hand_on(starts, crossed, self.crossed.slide::<7>(crossed))
    }

    /// Sweeps towards lower lanes.
    #[inline(always)]
    pub(super) fn up(&mut self, starts: u64x8<S>, mut runs: u64x8<S>) -> Swept<S> {
        let mut reached = starts | (runs & starts.shift_elements_left::<1>(0));
        runs &= runs.shift_elements_left::<1>(!0);
        reached |= runs & reached.shift_elements_left::<2>(0);
        runs &= runs.shift_elements_left::<2>(!0);
        reached |= runs & reached.shift_elements_left::<4>(0);
        runs &= runs.shift_elements_left::<4>(!0);
        let crossed = (reached ^ starts) | (runs & (self.starts | self.crossed).to_array()[0]);
        self.hand_on(starts, crossed, crossed.slide::<1>(self.crossed))
    }

    #[inline(always)]
    fn hand_on(&mut self, starts: u64x8<S>, crossed: u64x8<S>, beyond: u64x8<S>) -> Swept<S> {
        *self = Self { starts, crossed };
        Swept { crossed, beyond }
    }
}
