//! Defines the flag `--where`, which is the same in every verb that has it.

use gridbatch::{
    Puzzle, Refusal,
    internal::{Condition, Subtask},
};

#[derive(clap::Args, Clone, Default)]
pub(super) struct WhereArgs {
    /// Only cases that meet this condition, such as 'answer>=8' or answer=2-9; if you give several, all must be met
    #[arg(long = "where", value_name = "CONDITION")]
    pub(super) conditions: Vec<Condition>,
}

impl WhereArgs {
    pub(super) fn subtask(&self, puzzle: Puzzle) -> Result<Subtask, Refusal> {
        Subtask::new(puzzle, &self.conditions)
    }
}
