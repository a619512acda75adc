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
pub(super) struct BotQueue {
    /// How many of the bots so far reach the hero.
    pub(super) arrivals: u64,
    /// The distance of the last robot so far, or 0.
    last_robot: usize,
}

impl BotQueue {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Goes from bot to bot. A cell is empty for 0, a robot for 1 and a fastbot for 2.
    fn plain_arrivals(cells: &[usize]) -> u64 {
        let (mut arrivals, mut ahead_due) = (0, 0);
        for (distance, &cell) in (1..).zip(cells).filter(|&(_, &cell)| cell > 0) {
            let due = if cell == 1 { 2 * distance - 1 } else { distance };
            if due <= ahead_due {
                return arrivals - 1;
            }
            (arrivals, ahead_due) = (arrivals + 1, due);
        }
        arrivals
    }

    #[test]
    fn four_bots_arrive_as_when_each_is_looked_at() {
        let distances = [1, 2, 3, 4, 32, 33, 63, 64, 65, 66, 127, 128, 129, 130, 255];
        for choice in (0..1u32 << distances.len()).filter(|choice| choice.count_ones() == 4) {
            for kinds in 0..16 {
                let mut cells = [0; 256];
                for (bot, place) in ones(choice.into()).enumerate() {
                    cells[distances[place] - 1] = 1 + (kinds >> bot & 1);
                }
                let mut file = BotQueue::default();
                let _ = cells.chunks(64).enumerate().try_for_each(|(word, cells)| {
                    let bits =
                        |kind| cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell == kind));
                    file.extend(1 + 64 * word, bits(1), bits(2))
                });
                assert_eq!(file.arrivals, plain_arrivals(&cells), "{choice:b}, {kinds:b}");
            }
        }
    }
}
