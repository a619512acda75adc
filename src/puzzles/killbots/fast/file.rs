//! Bots in single file: on a line to the hero that no other bot joins, nobody has to be moved.
//!
//! A bot that is due no later than the one ahead crashes into it, and all behind them are lost.

use std::ops::ControlFlow;

use crate::bits::ones;

#[derive(Default)]
pub(super) struct File {
    /// How many of the bots so far reach the hero.
    pub(super) arrivals: u64,
    /// The phase in which the last of them does.
    ahead_due: usize,
}

impl File {
    /// Adds the bots on the 64 cells from distance `64 * word` on. Breaks at a crash.
    #[inline(always)]
    pub(super) fn extend(&mut self, word: usize, robots: u64, fastbots: u64) -> ControlFlow<()> {
        for bit in ones(robots | fastbots) {
            let distance = word * 64 + bit;
            let due = if robots >> bit & 1 == 1 { 2 * distance - 1 } else { distance };
            if due <= self.ahead_due {
                self.arrivals -= 1;
                return ControlFlow::Break(());
            }
            (self.arrivals, self.ahead_due) = (self.arrivals + 1, due);
        }
        ControlFlow::Continue(())
    }
}
