use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use gridbatch::{
    Puzzle,
    internal::{AnswerFiles, AnswerLocation, Form, Pool, counted, is_named_as_test, shown},
};

use crate::{
    cli::{
        conditions::WhereArgs,
        exit::{Exit, print_message},
        flags::{self, Extension, SeedArgs, ThreadArgs},
        output::{Output, print_line},
        test_sets,
    },
    judge::suite::{NamedTest, answers},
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
    conditions: WhereArgs,

    #[command(flatten)]
    seed: SeedArgs,

    #[command(flatten)]
    extension: Extension,

    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (puzzle, threads) = (args.puzzle, ThreadArgs::default().count());
    let limits = test_sets::limits(&args.conditions.subtask(puzzle)?)?;
    let tests = limits.suite(args.seed.seed, threads);

    let name = |(test, number): (&NamedTest, usize)| {
        Path::new(if number == 1 { "sample" } else { "secret" }).join(format!("{number:02}-{}.in", test.name))
    };
    let names = Vec::from_iter(tests.iter().zip(1..).map(name));
    let mut files = AnswerFiles::default();
    let paths = Vec::from_iter(names.iter().map(|name| {
        let input = args.dir.join(name);
        // Any answer file that stayed as it is would be taken for the new test's.
        let mut answer_files = files.all_beside(&input, args.extension.given());
        answer_files.insert(input.with_extension(args.extension.or_default()));
        (input, answer_files)
    }));
    let older_tests = older_tests(&args.dir, &names);
    for older in &older_tests {
        let shared = files.find(older, AnswerLocation::Beside, args.extension.given()).0;
        if let Some((input, _)) = paths.iter().find(|(_, answer_files)| answer_files.contains(&shared)) {
            bail!("{} would share its answer file with {}; remove it first", shown(older), shown(input));
        }
    }
    let all_paths = paths.iter().flat_map(|(input, answer_files)| [input].into_iter().chain(answer_files));
    for old in all_paths.filter(|path| path.symlink_metadata().is_ok()) {
        ensure!(args.force, "{} exists; --force replaces it", shown(old));
        // Opening an output leaves no trace. So a file that cannot be replaced is refused before any is written.
        Output::file(old, &Pool::default())?;
    }
    for ((input, answer_files), NamedTest { cases, .. }) in paths.into_iter().zip(&tests) {
        let text = Form::of_judge(puzzle).text(cases);
        test_sets::write([input].into_iter().chain(answer_files), &text, &answers(puzzle, cases))?;
    }

    if !older_tests.is_empty() {
        let count = counted(older_tests.len(), "older test");
        print_message(format_args!("gridbatch: note: {} also holds {count}", shown(&args.dir)));
    }

    print_line(format_args!("{} in {}\n", counted(tests.len(), "test"), shown(&args.dir)))?;
    let numbers =
        |tests: &[usize]| Vec::from_iter(tests.iter().map(|test| format!("{:02}", test + 1))).join(" ");
    test_sets::print_catches(&limits.coverage(&tests, threads), |catch| shown(&names[catch.test]), numbers)?;
    Ok(Exit::Done)
}

/// Lists the other tests in the folder. Suites of different subtasks have different names, so one does not replace the other.
fn older_tests(folder: &Path, new_names: &[PathBuf]) -> BTreeSet<PathBuf> {
    let names = ["sample", "secret"].map(Path::new).into_iter().flat_map(|part| {
        fs::read_dir(folder.join(part))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| part.join(entry.file_name()))
    });
    names
        .filter(|name| is_named_as_test(name) && !new_names.contains(name))
        .map(|name| folder.join(name))
        .collect()
}
