use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::{
    Puzzle,
    cli::{
        exit::Exit,
        flags::{self, Extension, Seed, Threads},
        output::say,
        test_sets,
    },
    input::shown,
    judge::{Coverage, parallel},
    puzzles::{Form, Solver, judging::Test},
    text::counted,
};

/// Write a judge's test set, and say which test catches which known mistake
#[derive(clap::Args)]
#[command(after_help = "Example:
  gridbatch suite knights knights-tests")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Puzzle,

    /// The folder that gets sample/ and secret/
    dir: PathBuf,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    extension: Extension,

    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let tests = args.puzzle.judging().suite();
    let name = |(test, number): (&Test, usize)| {
        Path::new(if number == 1 { "sample" } else { "secret" }).join(format!("{number:02}-{}", test.name))
    };
    let names: Vec<_> = tests.iter().zip(1..).map(name).collect();
    let paths = |name: &PathBuf| {
        ["in", args.extension.or_default()].map(|ext| args.dir.join(name).with_extension(ext))
    };
    if let Some(old) =
        names.iter().flat_map(paths).find(|path| !args.force && path.symlink_metadata().is_ok())
    {
        bail!("{} exists; --force replaces it", shown(&old));
    }

    let threads = Threads::default().count();
    let (mut solver, mut coverage) = (Solver::new(args.puzzle), Coverage::new(args.puzzle, threads));
    let made = parallel::map(threads, tests, |test| test.cases(args.puzzle, args.seed.seed));
    for (name, cases) in names.iter().zip(made) {
        let answers = Vec::from_iter(cases.iter().map(|case| solver.answer(&**case)));
        test_sets::write(paths(name), &Form::of_judge(args.puzzle).text(&cases), &answers)?;
        cases.iter().zip(answers).for_each(|(case, answer)| coverage.push(&case.text(), answer));
        coverage.end_test();
    }

    say(format_args!("{} in {}\n", counted(tests.len(), "test"), shown(&args.dir)))?;
    let numbers =
        |tests: &[usize]| Vec::from_iter(tests.iter().map(|test| format!("{:02}", test + 1))).join(" ");
    test_sets::print_catches(&coverage, |catch| shown(&names[catch.test].with_extension("in")), numbers)?;
    Ok(Exit::Done)
}
