//! One file a verb: its flags, and what it prints.

pub(super) mod expect;
pub(super) mod extract;
pub(super) mod solve;
pub(super) mod validate;
