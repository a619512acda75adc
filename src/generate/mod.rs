//! Makes random cases, which may have to meet conditions.
//!
//! A [`Subtask`] is a puzzle with conditions. A [`GenSpec`] adds a profile, a seed and sides, and so stands for an endless
//! dump: `search` builds any one case of it, and `dump` many in parallel.

mod allowed;
#[cfg(feature = "cli")]
pub(crate) mod dump;
mod generator;
#[cfg(feature = "cli")]
mod large_answer;
mod search;
pub(crate) mod spec;
mod stratified;
pub(crate) mod subtask;
#[cfg(test)]
mod tests;

pub use self::generator::Generator;
pub(crate) use self::{
    spec::{GenSpec, profile_named},
    subtask::{MAX_GENERATED_SIDE, Subtask},
};

/// Why cases cannot be made: a condition makes no sense, the conditions contradict each other or the
/// limits, or the search for a case has run out of steps. The message says which.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);
