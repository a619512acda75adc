//! Keeps the answer files of tests up to date.

mod reserved;
mod targets;
mod update;

pub(crate) use self::{
    targets::{Options, Targets},
    update::{Mode, State},
};
