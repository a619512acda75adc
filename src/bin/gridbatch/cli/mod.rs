//! Handles flags, output, progress and exit codes. Each verb has a file in `verbs/`.

mod advice;
mod cases;
mod conditions;
mod exit;
mod findings;
mod flags;
mod members;
mod output;
mod progress;
mod reporter;
mod select;
mod signals;
mod stored;
mod test_sets;
mod verbs;
mod wildcards;

use std::process::ExitCode;

use clap::{Command, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::{exit::Exit, verbs::*};

/// The first page of `--help` shows the verbs in these groups.
const VERB_GROUPS: [(&str, &[&str]); 4] = [
    ("Solve and reshape dumps", &["solve", "expect", "validate", "stats", "extract", "gen"]),
    ("Judge programs and tests", &["check", "stress", "suite", "audit", "show"]),
    ("Measure", &["bench"]),
    ("Set up a shell", &["completions", "man"]),
];

const AFTER_HELP: &str = "Example:
  gridbatch solve data/killbots.in

`gridbatch VERB --help` tells more.
Exit codes: 0 done, 1 invalid input or a wrong answer, 2 the job could not be done.";

/// Solves huge dumps of Killbots, Fenceposts and Knights' duel cases, in parallel
#[derive(Parser)]
#[command(name = "gridbatch", version, max_term_width = 100, after_help = AFTER_HELP)]
#[command(subcommand_value_name = "VERB")]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

// Only the chosen verb builds its flags, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    /// Print the answer of each case, in order
    Solve(solve::Args),
    /// Write each test's answer file, such as NAME.ans beside NAME.in
    Expect(expect::Args),
    /// Check files against the judge's limits and the judge's form
    Validate(validate::Args),
    /// Say what is in dumps: sizes, answers and counts
    Stats(stats::Args),
    /// Make one dump, or one file for each case, from chosen cases
    Extract(extract::Args),
    /// Write a dump of random cases, or of cases that meet conditions; a seed always gives the same bytes
    Gen(generate::Args),
    /// Measure the speed of gridbatch, and compare programs
    Bench(bench::Args),
    /// Compare a file of answers, or a program's output, with the right answers
    Check(check::Args),
    /// Find a small input on which a program fails, and name its mistakes
    Stress(stress::Args),
    /// Write a judge's test set, and say which test catches which known mistake
    Suite(suite::Args),
    /// Check whether tests catch known mistakes and wrong programs, and add the missing tests
    Audit(audit::Args),
    /// Replay a case step by step, as text or as a page
    Show(show::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Print the man page, with a section for each verb
    Man(man::Args),
}

fn command() -> Command {
    let command = Cli::command();
    let template = help_template(&command);
    command.help_template(template)
}

/// Lays out the first page of `--help`, since clap cannot put subcommands in groups.
fn help_template(verbs: &Command) -> String {
    let (header, literal) = (verbs.get_styles().get_header(), verbs.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in VERB_GROUPS {
        page += &format!("\n{header}{title}:{header:#}\n");
        for verb in names.iter().filter_map(|name| verbs.find_subcommand(name)) {
            let (name, about) = (verb.get_name(), verb.get_about().unwrap_or_default());
            page += &format!("  {literal}{name:11}{literal:#}  {about}\n");
        }
    }
    page + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

/// Parses the command line, runs its verb, and gives the exit code.
pub(crate) fn run() -> ExitCode {
    if let Some(code) = crate::measure::run_as_usage_wrapper() {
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
    signals::block_if_terminating();
    ExitCode::from(result.unwrap_or_else(|error| Exit::report(&error)) as u8)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_verb_is_in_one_group() {
        let command = super::Cli::command();
        let mut verbs = Vec::from_iter(command.get_subcommands().map(|verb| verb.get_name()));
        let mut grouped = super::VERB_GROUPS.map(|(_, names)| names).concat();
        verbs.sort();
        grouped.sort();
        assert_eq!(verbs, grouped);
    }
}
