//! A knight's health and damage, as a wrong game counts them.

use super::{
    bug::{Bug::*, LifeCheck},
    bug_set::BugSet,
};

pub(super) struct Health {
    at_start: i64,
    now: i64,
    damage: i64,
    /// Whether the knight was pushed without harm after it had left, and so lives again.
    is_revived: bool,
}

impl Health {
    pub(super) fn new(health: u32) -> Self {
        Self { at_start: health.into(), now: health.into(), damage: 0, is_revived: false }
    }

    pub(super) fn hurt(&mut self, traps: usize, bugs: &BugSet) {
        let traps = traps as i64;
        self.is_revived = bugs.dead == DeadGetRevived && traps == 0;
        self.damage = if bugs.counting == LastDamageOnly { traps } else { self.damage + traps };
        match bugs.counting {
            HealthStays | SubtractedAgain { from_everyone: true, .. } => {}
            SubtractedAgain { .. } => self.subtract_all_damage(),
            _ => self.now -= traps,
        }
    }

    pub(super) fn subtract_all_damage(&mut self) {
        self.now -= self.damage;
    }

    pub(super) fn is_in_play(&self, bugs: &BugSet) -> bool {
        self.is_alive(bugs, LifeCheck::InPlay)
    }

    /// Returns what this knight adds to the answer.
    pub(super) fn counted_damage(&self, bugs: &BugSet) -> u64 {
        let damage = match (bugs.sum, bugs.counting) {
            (DeadSummed { capped: true }, _) => self.damage.min(self.at_start),
            (DeadSummed { capped: false }, _) => self.damage,
            _ if !self.is_alive(bugs, LifeCheck::InTheSum) => 0,
            (StartingHealthSummed, _) => self.at_start,
            (HealthSummed, _) => self.now.max(0),
            (_, SubtractedAgain { by_health: true, .. }) => self.at_start - self.now,
            _ => self.damage,
        };
        damage as u64
    }

    fn is_alive(&self, bugs: &BugSet, check: LifeCheck) -> bool {
        match bugs.life {
            ZeroLives(wrong) if [check, LifeCheck::Everywhere].contains(&wrong) => self.now >= 0,
            BelowZeroLives(wrong) if [check, LifeCheck::Everywhere].contains(&wrong) => self.now != 0,
            _ => self.now > 0 || self.is_revived,
        }
    }
}
