//! The `gridbatch` command. It reaches the library through the public interface and through `gridbatch::internal`.
//!
//! `cli` reads the flags and words the results. The other folders do the work of the verbs.

mod audit;
mod cli;
mod expect;
mod extract;
mod files;
mod judge;
mod measure;
mod records;
mod replay;
mod stats;

fn main() -> std::process::ExitCode {
    cli::run()
}
