//! Drives the real binary, as a user's shell does.

#![cfg(unix)]

mod bench;
mod check;
mod docs;
mod expect;
mod extract;
mod faults;
mod generate;
mod input;
mod scratch;
mod shards;
mod show;
mod solve;
mod stress;
mod suite;
mod validate;
