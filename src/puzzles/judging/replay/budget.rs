//! Which part of a game is recorded. A long game costs far more than its text: each of a row of bots walks the row.

/// The limits of a record. It ends with the step that uses up any one of them. `docs/replays.md` states the default.
#[derive(Clone, Copy)]
pub struct Budget {
    /// This many steps are played before the record starts. They cost none of the budget.
    pub skipped: u32,
    pub steps: u32,
    pub events: usize,
    /// The limit on work, which stands for time. One unit is what a piece of one cell takes to play one step.
    pub work: u64,
}

/// The default is enough for every game within the judges' limits.
impl Default for Budget {
    fn default() -> Self {
        Self { skipped: 0, steps: 200_000, events: 1_000_000, work: 700_000_000 }
    }
}

impl Budget {
    pub const UNLIMITED: Self = Self { skipped: 0, steps: u32::MAX, events: usize::MAX, work: u64::MAX };

    /// Returns the budget for a record whose first events are this step's.
    pub fn starting_with(self, step: u32) -> Self {
        Self { skipped: step.saturating_sub(1), ..self }
    }

    /// Returns the budget for a record of this step alone.
    pub fn only(self, step: u32) -> Self {
        Self { steps: step.min(1), ..self.starting_with(step) }
    }

    /// Returns how many pieces and cells the events may refer to in all. [`Events`](super::Events) counts them in 32
    /// bits.
    pub(super) fn max_references(self) -> usize {
        self.events.saturating_mul(4).min(u32::MAX as usize / 2)
    }
}
