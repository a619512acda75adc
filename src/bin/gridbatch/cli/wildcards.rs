//! The shells of Windows leave `*.in` to the program.
//!
//! Only inputs are expanded. PowerShell drops quotes, so they could not protect the pattern of `--glob`.

use std::{env, ffi::OsString};

use clap::Command;
use glob::MatchOptions;

/// The words of the command line, as a Unix shell would have passed them.
pub(super) fn arguments(command: fn() -> Command) -> Vec<OsString> {
    let words = Vec::from_iter(env::args_os());
    if cfg!(windows) { expand(command(), words) } else { words }
}

fn expand(mut command: Command, words: Vec<OsString>) -> Vec<OsString> {
    command.build();
    let Some(verb) = words.get(1).and_then(|name| command.find_subcommand(name)) else { return words };
    let runs_a_program = verb.get_positionals().any(|argument| argument.is_last_set());
    let (mut words, mut expanded) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        match word.to_str() {
            Some("--") if runs_a_program => expanded.extend([word].into_iter().chain(&mut words)),
            Some(option) if takes_a_value(verb, option) => {
                expanded.extend([word].into_iter().chain(words.next()))
            }
            text => expanded.extend(text.and_then(paths_matching).unwrap_or_else(|| vec![word])),
        }
    }
    expanded
}

fn takes_a_value(verb: &Command, word: &str) -> bool {
    verb.get_arguments().filter(|option| option.get_action().takes_values()).any(|option| {
        option.get_long().is_some_and(|name| word == format!("--{name}"))
            || option.get_short().is_some_and(|letter| word == format!("-{letter}"))
    })
}

/// No name on Windows holds a `*` or a `?`, but one may hold a `[`.
fn paths_matching(word: &str) -> Option<Vec<OsString>> {
    if word.starts_with('-') || !word.contains(['*', '?']) {
        return None;
    }
    let options =
        MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    // A folder that cannot be listed leaves the word as it is, so that no input is missed quietly.
    let paths = glob::glob_with(&word.replace('[', "[[]"), options).ok()?;
    let paths: Vec<_> = paths.map(|path| path.ok().map(OsString::from)).collect::<Option<_>>()?;
    (!paths.is_empty()).then_some(paths)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn only_inputs_are_expanded() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b.in", "[a].IN", ".hidden.in", "b.ans"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let words = |line: &str| {
            let in_folder =
                |word: &str| word.strip_prefix('/').map_or(word.into(), |name| folder.path().join(name));
            Vec::from_iter(line.split(' ').map(|word| OsString::from(in_folder(word))))
        };
        for (typed, meant) in [
            ("gridbatch solve /*.in /*.none", "gridbatch solve /[a].IN /b.in /*.none"),
            (
                "gridbatch solve --glob /*.in -o /*.ans /[a].*",
                "gridbatch solve --glob /*.in -o /*.ans /[a].IN",
            ),
            ("gridbatch solve -- /?.in", "gridbatch solve -- /b.in"),
            ("gridbatch check /?.in -- program /*.in", "gridbatch check /b.in -- program /*.in"),
        ] {
            assert_eq!(expand(crate::cli::Cli::command(), words(typed)), words(meant));
        }
    }
}
