use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::{
    Puzzle,
    cli::{
        conditions::Conditions,
        exit::{Exit, tell},
        flags::{self, Extension, Seed, Threads},
        output::say,
        test_sets,
    },
    judge::suite::{NamedTest, answers},
    puzzles::Form,
    text::{counted, shown},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch suite knights knights-tests
  gridbatch suite killbots one-row --where rows=1 --where 'cols<=100'")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Puzzle,

    /// The folder that gets sample/ and secret/
    dir: PathBuf,

    #[command(flatten)]
    conditions: Conditions,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    extension: Extension,

    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (puzzle, threads) = (args.puzzle, Threads::default().count());
    let limits = test_sets::limits(&args.conditions.subtask(puzzle)?)?;
    let tests = limits.suite(args.seed.seed, threads);

    let name = |(test, number): (&NamedTest, usize)| {
        Path::new(if number == 1 { "sample" } else { "secret" }).join(format!("{number:02}-{}.in", test.name))
    };
    let names = Vec::from_iter(tests.iter().zip(1..).map(name));
    let paths = |name: &PathBuf| {
        ["in", args.extension.or_default()].map(|ext| args.dir.join(name).with_extension(ext))
    };
    if let Some(old) =
        names.iter().flat_map(paths).find(|path| !args.force && path.symlink_metadata().is_ok())
    {
        bail!("{} exists; --force replaces it", shown(&old));
    }
    for (name, NamedTest { cases, .. }) in names.iter().zip(&tests) {
        test_sets::write(paths(name), &Form::of_judge(puzzle).text(cases), &answers(puzzle, cases))?;
    }

    note_older_tests(&args.dir, &names);

    say(format_args!("{} in {}\n", counted(tests.len(), "test"), shown(&args.dir)))?;
    let numbers =
        |tests: &[usize]| Vec::from_iter(tests.iter().map(|test| format!("{:02}", test + 1))).join(" ");
    test_sets::print_catches(&limits.coverage(&tests, threads), |catch| shown(&names[catch.test]), numbers)?;
    Ok(Exit::Done)
}

/// Suites of different subtasks have different names, so one does not replace the other.
fn note_older_tests(folder: &Path, written: &[PathBuf]) {
    let names = ["sample", "secret"].map(Path::new).into_iter().flat_map(|part| {
        fs::read_dir(folder.join(part))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| part.join(entry.file_name()))
    });
    let older = names.filter(|name| name.extension() == Some("in".as_ref()) && !written.contains(name));
    if let count @ 1.. = older.count() {
        tell(format_args!("gridbatch: note: {} also holds {}", shown(folder), counted(count, "older test")));
    }
}
