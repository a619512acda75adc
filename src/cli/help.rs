//! The first page of `--help`, with the verbs in groups. clap itself can only list them.

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    ("Solve and reshape dumps", &["solve", "expect", "validate", "stats", "extract", "gen"]),
    ("Judge programs and tests", &["check", "stress", "suite", "audit", "show"]),
    ("Measure", &["bench"]),
    ("Set up a shell", &["completions", "man"]),
];

pub(super) const ENDING: &str = "Example:
  gridbatch solve data/killbots.in

`gridbatch VERB --help` tells more.
Exit codes: 0 done, 1 invalid input or a wrong answer, 2 the job could not be done.";

/// `verbs` has them as its subcommands.
pub(super) fn template(verbs: &Command) -> String {
    let (header, literal) = (verbs.get_styles().get_header(), verbs.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        page += &format!("\n{header}{title}:{header:#}\n");
        for verb in names.iter().filter_map(|name| verbs.find_subcommand(name)) {
            let (name, about) = (verb.get_name(), verb.get_about().unwrap_or_default());
            page += &format!("  {literal}{name:11}{literal:#}  {about}\n");
        }
    }
    page + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_verb_is_in_one_group() {
        let command = crate::cli::Cli::command();
        let mut verbs = Vec::from_iter(command.get_subcommands().map(|verb| verb.get_name()));
        let mut grouped = super::GROUPS.map(|(_, names)| names).concat();
        verbs.sort();
        grouped.sort();
        assert_eq!(verbs, grouped);
    }
}
