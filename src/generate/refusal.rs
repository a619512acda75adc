//! Why no case is made.

/// Why cases cannot be made to order: a condition makes no sense, the conditions contradict each other or the
/// limits, or the search for a case has run out of steps. The message says which.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(super) String);
