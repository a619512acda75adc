//! Makes random cases, which may have to meet conditions.
//!
//! A [`Subtask`] is a puzzle with conditions. An [`Order`] adds a profile, a seed and sides, and so stands for an endless
//! dump: `search` builds any one case of it, and `dump` many in parallel.

mod allowed;
#[cfg(feature = "cli")]
mod dump;
mod generator;
mod refusal;
mod search;
mod spec;
mod stratified;
mod subtask;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use self::dump::{Amount, Selection};
pub use self::{generator::Generator, refusal::Refusal};
pub(crate) use self::{
    spec::{Order, profile_named},
    subtask::{MAX_GENERATED_SIDE, Subtask},
};
