//! The command: flags, output, progress and exit codes. Each verb has a file in `verbs/`.

mod exit;
mod flags;
mod output;
mod progress;
mod reading;
mod records;
mod signals;
mod verbs;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::{exit::Exit, verbs::*};

/// Solves huge dumps of Killbots, Fenceposts and Knights' duel cases, in parallel
#[derive(Parser)]
#[command(name = "gridbatch", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

const AFTER_HELP: &str = "Example:
  gridbatch solve data/killbots.in

Exit codes: 0 done, 1 a verdict against the data, 2 the job could not be done.";

#[derive(Subcommand)]
enum Verb {
    Solve(solve::Args),
    Expect(expect::Args),
    Validate(validate::Args),
    Extract(extract::Args),
}

/// Runs the `gridbatch` command. It is the binary's way in, and no part of the library's interface.
pub fn run_command() -> ExitCode {
    let verb = Cli::parse().verb;
    let result = signals::watch().and_then(|()| match verb {
        Verb::Solve(args) => solve::run(args),
        Verb::Expect(args) => expect::run(args),
        Verb::Validate(args) => validate::run(args),
        Verb::Extract(args) => extract::run(args),
    });
    ExitCode::from(result.unwrap_or_else(|error| Exit::report(&error)) as u8)
}
