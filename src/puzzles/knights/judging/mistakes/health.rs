//! A knight's health and damage, as a wrong game counts them.

use super::slip::{
    Slip::{self, *},
    Stage,
};

pub(super) struct Health {
    at_start: i64,
    now: i64,
    damage: i64,
    /// It was pushed without harm after it had left.
    is_revived: bool,
}

impl Health {
    pub(super) fn new(health: u32) -> Self {
        Self { at_start: health.into(), now: health.into(), damage: 0, is_revived: false }
    }

    pub(super) fn hurt(&mut self, traps: usize, slip: Slip) {
        let traps = traps as i64;
        self.is_revived = slip == DeadGetRevived && traps == 0;
        self.damage = if slip == LastDamageOnly { traps } else { self.damage + traps };
        match slip {
            HealthStays | SubtractedAgain { from_everyone: true, .. } => {}
            SubtractedAgain { .. } => self.subtract_all_damage(),
            _ => self.now -= traps,
        }
    }

    pub(super) fn subtract_all_damage(&mut self) {
        self.now -= self.damage;
    }

    pub(super) fn is_in_play(&self, slip: Slip) -> bool {
        self.is_alive(slip, Stage::InPlay)
    }

    /// Its share of the answer.
    pub(super) fn counted_damage(&self, slip: Slip) -> u64 {
        let damage = match slip {
            DeadSummed { capped: true } => self.damage.min(self.at_start),
            DeadSummed { capped: false } => self.damage,
            _ if !self.is_alive(slip, Stage::InTheSum) => 0,
            SubtractedAgain { by_health: true, .. } => self.at_start - self.now,
            _ => self.damage,
        };
        damage as u64
    }

    fn is_alive(&self, slip: Slip, stage: Stage) -> bool {
        match slip {
            ZeroLives(wrong) if [stage, Stage::Everywhere].contains(&wrong) => self.now >= 0,
            BelowZeroLives(wrong) if [stage, Stage::Everywhere].contains(&wrong) => self.now != 0,
            _ => self.now > 0 || self.is_revived,
        }
    }
}
