//! The duel as people get it wrong.

mod catalogue;
mod contact;
mod game;
mod ground;
mod health;
mod push;
mod rectangles;
mod search;
mod slip;
mod slips;
mod state;
#[cfg(test)]
mod tests;
mod totals;

pub(super) use self::catalogue::{LOOKALIKES, MISTAKES};
use self::{catalogue::SLIPS, slips::Slips};
use crate::puzzles::judging::CombinedSolver;

/// Returns a game with the bugs of all these variants, unless two are in the same part of a solution.
pub(super) fn combined(suspects: &[usize]) -> Option<CombinedSolver> {
    let (&first, others) = suspects.split_first()?;
    let slips =
        others.iter().try_fold(Slips::from(SLIPS[first]), |slips, &suspect| slips.and(SLIPS[suspect]))?;
    Some(Box::new(move |run| game::play(run, slips)))
}
