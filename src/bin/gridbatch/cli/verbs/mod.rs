//! Each verb has a module, which defines its flags and prints its results.

pub(super) mod audit;
pub(super) mod bench;
pub(super) mod check;
pub(super) mod completions;
pub(super) mod expect;
pub(super) mod extract;
pub(super) mod generate;
pub(super) mod man;
pub(super) mod show;
pub(super) mod solve;
pub(super) mod stats;
pub(super) mod stress;
pub(super) mod suite;
pub(super) mod validate;
