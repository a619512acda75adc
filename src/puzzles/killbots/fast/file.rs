//! Bots in single file: on a line to the hero that no other bot joins, nobody has to be moved.
//!
//! A fastbot at distance `d` is due at the hero in phase `d`, and a robot in phase `2d - 1`. A bot that is due no later
//! than the one ahead crashes into it, and all behind them are lost. Only a fastbot right behind a robot can be, and
//! one addition finds those:
//!
//! ```text
//! file        @ . + . . . # # + + #
//! gaps          1 0 1 1 1 0 0 0 0 0
//! robots << 1   0 0 1 0 0 0 0 0 1 1    the carry crosses the gap behind each robot
//! sum & #               . 1 0     1    due in phase 6, after phase 3: safe; in phase 10, before 17: a crash
//! ```

use std::ops::ControlFlow;

use crate::bits::{low_bits, ones};

#[derive(Default)]
pub(super) struct SingleFile {
    /// How many of the bots so far reach the hero.
    pub(super) arrivals: u64,
    /// The distance of the last robot so far, or 0.
    last_robot: usize,
}

impl SingleFile {
    /// Adds the bots on the 64 cells from distance `nearest` on. Breaks at a crash.
    #[inline(always)]
    pub(super) fn extend(&mut self, nearest: usize, robots: u64, fastbots: u64) -> ControlFlow<()> {
        debug_assert!(robots & fastbots == 0 && self.last_robot <= nearest);
        let (bots, earlier) = (robots | fastbots, self.last_robot);
        let last_of = |robots: u64| robots.checked_ilog2().map_or(earlier, |bit| nearest + bit as usize);
        let followers = (!bots).wrapping_add(robots << 1 | u64::from(nearest < 2 * earlier)) & fastbots;
        for bit in ones(followers) {
            if nearest + bit < 2 * last_of(robots & low_bits(bit)) {
                self.arrivals = self.arrivals + u64::from((bots & low_bits(bit)).count_ones()) - 1;
                return ControlFlow::Break(());
            }
        }
        self.arrivals += u64::from(bots.count_ones());
        self.last_robot = last_of(robots);
        ControlFlow::Continue(())
    }
}
