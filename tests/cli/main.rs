//! Drives the real binary, as a user's shell does.

#![cfg(unix)]

mod archives;
mod audit;
mod bench;
mod check;
mod choosing;
mod docs;
mod expect;
mod extract;
mod faults;
mod generate;
mod input;
mod layouts;
mod output;
mod records;
mod scratch;
mod shards;
mod show;
mod solve;
mod stats;
mod stress;
mod suite;
mod validate;
