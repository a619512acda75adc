//! Drives the real binary beside other programs: archivers, C++, Java and Python. A missing one fails its tests.

#![cfg(unix)]

mod archivers;
mod languages;
mod permissions;
#[expect(dead_code, reason = "the target `cli` uses the rest")]
#[path = "../cli/scratch.rs"]
mod scratch;
mod terminal;
