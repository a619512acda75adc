use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use crate::{
    Puzzle,
    cli::{
        exit::Exit,
        flags::{self, Extension, Seed, Threads},
        output::{cannot_write, say, write_file},
        reading::shown,
        records::push_answers,
    },
    judge::{Form, parallel},
    puzzles::{Mistake, Solver, Test},
    text::counted,
};

/// The known mistakes are tried on the tests that a person can still open.
const READABLE: usize = 30_000;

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

struct Made {
    input: Vec<u8>,
    answers: Vec<u8>,
    /// For each known mistake, how many of the ways to make it fail the test.
    catches: Vec<usize>,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (tests, mistakes) = (args.puzzle.rules().suite(), args.puzzle.rules().mistakes());
    let name = |(test, number): (&Test, usize)| {
        Path::new(if number == 1 { "sample" } else { "secret" }).join(format!("{number:02}-{}", test.name))
    };
    let names: Vec<_> = tests.iter().zip(1..).map(name).collect();
    let paths =
        |name: &PathBuf| ["in", &args.extension.ext].map(|ext| args.dir.join(name).with_extension(ext));
    if let Some(old) =
        names.iter().flat_map(paths).find(|path| !args.force && path.symlink_metadata().is_ok())
    {
        bail!("{} exists; --force replaces it", shown(&old));
    }

    let made =
        parallel::map(Threads::default().count(), tests, |test| make(args.puzzle, test, args.seed.seed));
    for (name, made) in names.iter().zip(&made) {
        let [input, answers] = paths(name);
        let folder = input.with_file_name("");
        fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
        write_file(&input, &made.input)?;
        write_file(&answers, &made.answers)?;
    }

    say(format_args!("{} in {}\n", counted(tests.len(), "test"), shown(&args.dir)))?;
    say(format_args!("{:26} {:44} also by", "known mistake", "caught by"))?;
    for (index, mistake) in mistakes.iter().enumerate() {
        let mut catchers: Vec<_> = (0..made.len()).filter(|&test| made[test].catches[index] > 0).collect();
        // Among equals the sample goes last: a test that is named for a rule says more.
        catchers.sort_by_key(|&test| (Reverse(made[test].catches[index]), test == 0));
        let mut others: Vec<_> = catchers.iter().skip(1).map(|test| format!("{:02}", test + 1)).collect();
        others.sort();
        let first =
            catchers.first().map_or("no test".into(), |&test| shown(&names[test].with_extension("in")));
        say(format!("{:26} {first:44} {}", mistake.name, others.join(" ")).trim_end())?;
    }
    Ok(Exit::Done)
}

fn make(puzzle: Puzzle, test: &Test, seed: u64) -> Made {
    let (cases, mut solver) = (test.cases(puzzle, seed), Solver::fast(puzzle));
    let values: Vec<_> = cases.iter().map(|case| solver.answer(&**case)).collect();
    let (input, mut answers) = (Form::of_judge(puzzle).text(&cases), Vec::new());
    push_answers(&mut answers, &values);
    let (is_tried, right) = (input.len() < READABLE, Ok(values));
    let caught = |mistake: &Mistake| mistake.ways().filter(|way| is_tried && way(&cases) != right).count();
    Made { input, answers, catches: puzzle.rules().mistakes().iter().map(caught).collect() }
}
