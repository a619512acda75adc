//! The examples in the README, in `docs/` and in `--help` run, and print what they show.

use std::fs;

use crate::scratch::Scratch;

/// In a `console` block, a line that starts with `$ ` is a command, and `...` stands for any lines.
/// A command must succeed, unless it ends in `# exits with 1`.
#[test]
fn the_console_blocks_are_true() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
    let mut commands = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (scratch, text) = (Scratch::new(), fs::read_to_string(&page).unwrap());
        for block in text.split("```console").skip(1) {
            for example in block.split_once("\n```").unwrap().0.split("\n$ ").skip(1) {
                let example = format!("{example}\n");
                let (command, shown) = example.split_once('\n').unwrap();
                let ran = scratch.run(&format!("exec 2>&1; {command}"));
                let code = i32::from(command.ends_with("# exits with 1"));
                assert_eq!(ran.code, code, "{}: {command}\n{}", page.display(), ran.stdout);
                snapbox::assert_data_eq!(without_times(&ran.stdout), without_times(shown));
                commands += 1;
            }
        }
    }
    assert!(commands > 20);
}

/// Blanks the number of each `1.5 s` or `20 ms`.
fn without_times(text: &str) -> String {
    let words = Vec::from_iter(text.split_inclusive([' ', '\n']));
    let is_unit =
        |word: &&str| ["s", "ms"].contains(&word.trim_end_matches([' ', '\n', ',', '.', ';', ':', ')']));
    let is_time = |index: usize| {
        words[index].trim().parse::<f64>().is_ok() && words.get(index + 1).is_some_and(is_unit)
    };
    (0..words.len()).map(|index| if is_time(index) { "0 " } else { words[index] }).collect()
}

#[test]
fn each_verb_has_examples_that_run() {
    let scratch = Scratch::new();
    let [help, man, completions] =
        ["--help", "man", "completions zsh"].map(|words| scratch.ok(&format!("gridbatch {words}")));
    let list = help.split_once("Options:").unwrap().0;
    let verbs = Vec::from_iter(list.lines().filter_map(|line| line.strip_prefix("  ")?.split_once(' ')));
    assert!(verbs.len() > 10);
    for (verb, summary) in verbs {
        let help = scratch.ok(&format!("gridbatch {verb} --help"));
        assert!(help.starts_with(summary.trim()), "{help}");
        let examples: Vec<_> = help.split_once("\nExample").unwrap().1.lines().skip(1).collect();
        assert!(examples[0].starts_with(&format!("  gridbatch {verb} ")));
        for example in examples {
            scratch.ok(example);
        }
        assert!(man.contains(&format!(".SH {}", verb.to_uppercase())));
        assert!(completions.contains(&format!("'{verb}:")));
    }
}

#[test]
fn each_verb_that_reads_dumps_takes_the_flags_for_that() {
    let scratch = Scratch::new();
    for verb in
        ["solve", "expect", "validate", "stats", "extract", "bench", "check", "stress", "audit", "show"]
    {
        scratch.run(&format!("gridbatch {verb} --help")).reports("--no-mmap").reports("--glob");
    }
}
