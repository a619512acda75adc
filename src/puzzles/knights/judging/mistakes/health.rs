//! A knight's health and damage, as a wrong game counts them.

use super::{
    slip::{Slip::*, Stage},
    slips::Slips,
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

    pub(super) fn hurt(&mut self, traps: usize, slips: &Slips) {
        let traps = traps as i64;
        self.is_revived = slips.dead == DeadGetRevived && traps == 0;
        self.damage = if slips.counting == LastDamageOnly { traps } else { self.damage + traps };
        match slips.counting {
            HealthStays | SubtractedAgain { from_everyone: true, .. } => {}
            SubtractedAgain { .. } => self.subtract_all_damage(),
            _ => self.now -= traps,
        }
    }

    pub(super) fn subtract_all_damage(&mut self) {
        self.now -= self.damage;
    }

    pub(super) fn is_in_play(&self, slips: &Slips) -> bool {
        self.is_alive(slips, Stage::InPlay)
    }

    /// Returns what this knight adds to the answer.
    pub(super) fn counted_damage(&self, slips: &Slips) -> u64 {
        let damage = match (slips.sum, slips.counting) {
            (DeadSummed { capped: true }, _) => self.damage.min(self.at_start),
            (DeadSummed { capped: false }, _) => self.damage,
            _ if !self.is_alive(slips, Stage::InTheSum) => 0,
            (HealthSummed, _) => self.now.max(0),
            (_, SubtractedAgain { by_health: true, .. }) => self.at_start - self.now,
            _ => self.damage,
        };
        damage as u64
    }

    fn is_alive(&self, slips: &Slips, stage: Stage) -> bool {
        match slips.life {
            ZeroLives(wrong) if [stage, Stage::Everywhere].contains(&wrong) => self.now >= 0,
            BelowZeroLives(wrong) if [stage, Stage::Everywhere].contains(&wrong) => self.now != 0,
            _ => self.now > 0 || self.is_revived,
        }
    }
}
