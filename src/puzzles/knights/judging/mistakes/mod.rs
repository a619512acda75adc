//! The duel as people get it wrong.

mod bug;
mod bug_set;
mod catalogue;
mod contact;
mod game;
mod ground;
mod health;
mod prefix_sums;
mod push;
mod rectangles;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub(super) use self::catalogue::{MISTAKES, NAMING_ONLY_VARIANTS};
use self::{bug_set::BugSet, catalogue::BUGS};
use crate::puzzles::judging::CombinedSolver;

/// Returns a game with the bugs of all these variants, unless two are in the same part of a solution.
pub(super) fn combined(variants: &[usize]) -> Option<CombinedSolver> {
    let (&first, others) = variants.split_first()?;
    let bugs = others.iter().try_fold(BugSet::from(BUGS[first]), |bugs, &variant| bugs.and(BUGS[variant]))?;
    Some(Box::new(move |run| game::play(run, bugs)))
}
