//! What judging needs of Knights.

mod frames;
mod mistakes;
mod nudge;
mod pushers;
mod shrink;
mod suite;

use std::sync::Arc;

use super::{JUDGE_COMMANDS, JUDGE_HEALTH, JUDGE_KNIGHTS, Knights, duel::Duel};
use crate::puzzles::{
    Case, Dice,
    judging::{CombinedSolver, Judging, Limit, Lookalike, Mistake, Pass, Replay, Suite, replay::Budget},
};

impl Judging for Knights {
    fn judge_limits(&self) -> &'static [Limit] {
        &[
            Limit {
                noun: "knight",
                allowed: 1..=JUDGE_KNIGHTS,
                counts: |case| vec![case.known_as::<Duel>().knights.len()],
            },
            Limit {
                noun: "command",
                allowed: 1..=JUDGE_COMMANDS,
                counts: |case| vec![case.known_as::<Duel>().commands.len()],
            },
            Limit {
                noun: "health point",
                allowed: 1..=JUDGE_HEALTH as usize,
                counts: |case| {
                    case.known_as::<Duel>().knights.iter().map(|knight| knight.health as usize).collect()
                },
            },
        ]
    }

    fn mistakes(&self) -> &'static [Mistake] {
        mistakes::MISTAKES
    }

    fn lookalikes(&self) -> &'static [Lookalike] {
        mistakes::LOOKALIKES
    }

    fn combined(&self, suspects: &[usize]) -> Option<CombinedSolver> {
        mistakes::combined(suspects)
    }

    fn naming_text(&self) -> &'static str {
        include_str!("naming.txt")
    }

    fn suite(&self) -> &'static Suite {
        suite::SUITE
    }

    fn shrinking<'a>(&self, case: &'a dyn Case) -> Vec<Pass<'a>> {
        shrink::passes(case.known_as())
    }

    fn rest_after(&self, case: &dyn Case, steps: usize) -> Option<Arc<dyn Case>> {
        let duel: &Duel = case.known_as();
        let rest = (steps < duel.commands.len()).then(|| shrink::after(duel, steps))??;
        (rest.knights.len() == duel.knights.len()).then(|| Arc::new(rest) as _)
    }

    fn replay(&self, case: &dyn Case, budget: Budget) -> Replay {
        frames::replay(case.known_as(), budget)
    }

    fn nudged(&self, case: &dyn Case, dice: &mut Dice) -> Vec<u8> {
        nudge::nudged(case.known_as(), dice).text()
    }

    #[cfg(test)]
    fn turned(&self, case: &dyn Case) -> Option<Vec<u8>> {
        Some(nudge::turned(case.known_as::<Duel>().clone()).text())
    }

    fn fragility(&self, case: &dyn Case) -> f64 {
        nudge::fragility(case.known_as())
    }
}
