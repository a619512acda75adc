//! The command: flags, output, progress and exit codes. Each verb has a file in `verbs/`.

mod advice;
mod cases;
mod choosing;
mod conditions;
mod exit;
mod findings;
mod flags;
mod help;
mod members;
mod output;
mod progress;
mod reading;
mod records;
mod signals;
mod stored;
mod test_sets;
mod verbs;
mod wildcards;

use std::process::ExitCode;

use clap::{Command, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::{exit::Exit, verbs::*};

/// Solves huge dumps of Killbots, Fenceposts and Knights' duel cases, in parallel
#[derive(Parser)]
#[command(name = "gridbatch", version, max_term_width = 100, after_help = help::ENDING)]
#[command(subcommand_value_name = "VERB")]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    Solve(solve::Args),
    Expect(expect::Args),
    Validate(validate::Args),
    Stats(stats::Args),
    Extract(extract::Args),
    Gen(generate::Args),
    Bench(bench::Args),
    Check(check::Args),
    Stress(stress::Args),
    Suite(suite::Args),
    Audit(audit::Args),
    Show(show::Args),
    Completions(completions::Args),
    Man(man::Args),
}

fn command() -> Command {
    let command = Cli::command();
    let template = help::template(&command);
    command.help_template(template)
}

/// Runs the `gridbatch` command. It is the binary's way in, and no part of the library's interface.
pub fn run_command() -> ExitCode {
    if let Some(code) = crate::measure::run_as_meter() {
        return code;
    }
    let verb = Cli::from_arg_matches_mut(&mut command().get_matches_from(wildcards::arguments(command)))
        .unwrap_or_else(|error| error.exit())
        .verb;
    let result = signals::watch().and_then(|()| match verb {
        Verb::Solve(args) => solve::run(args),
        Verb::Expect(args) => expect::run(args),
        Verb::Validate(args) => validate::run(args),
        Verb::Stats(args) => stats::run(args),
        Verb::Extract(args) => extract::run(args),
        Verb::Gen(args) => generate::run(args),
        Verb::Bench(args) => bench::run(args),
        Verb::Check(args) => check::run(args),
        Verb::Stress(args) => stress::run(args),
        Verb::Suite(args) => suite::run(args),
        Verb::Audit(args) => audit::run(args),
        Verb::Show(args) => show::run(args),
        Verb::Completions(args) => completions::run(args, command()),
        Verb::Man(args) => man::run(args, command()),
    });
    signals::yield_if_dying();
    ExitCode::from(result.unwrap_or_else(|error| Exit::report(&error)) as u8)
}
