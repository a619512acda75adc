use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use crate::{
    batch::{CaseList, Choice, Outcome, Plan, Verbatim},
    cli::{
        exit::{Exit, tell},
        flags::Scan,
        output::{Destination, cannot_write, write_file},
        reading::{Reading, Source, shown},
    },
    files::Identity,
    input::{Access, Piece},
    judge::in_judge_form,
    text::counted,
};

/// Print chosen cases as they stand, or write one file a case
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch extract data/killbots.in --case 2
  gridbatch extract data/knights.in --into duels")]
#[command(group = clap::ArgGroup::new("what").args(["case", "at", "into"]).required(true).multiple(true))]
pub(in crate::cli) struct Args {
    /// A dump; `-` is standard input
    file: Source,

    /// Take only these cases: 17, 10-20, or 5,9,100-
    #[arg(long, value_name = "LIST")]
    case: Option<CaseList>,

    /// Take the case that holds this byte
    #[arg(long, value_name = "OFFSET", conflicts_with = "case")]
    at: Option<u64>,

    /// Write one file a case into this folder, in the judge's form
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    into: Option<PathBuf>,

    /// Replace files that exist and differ
    #[arg(long, requires = "into")]
    force: bool,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    scan: Scan,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let choice = args.at.map(Choice::Holding).or(args.case.clone().map(Choice::Numbers)).unwrap_or_default();
    let plan = Plan { choice, ..args.scan.plan() };
    let mut reading = Reading::start(&args.file, args.file.open(Access::Map)?, &plan, |_| Verbatim)?;
    let exit = match &args.into {
        Some(folder) => write_files(&args, &mut reading, folder)?,
        None => return print(&args, reading),
    };
    reading.finish()?;
    Ok(exit)
}

fn print(args: &Args, mut reading: Reading<Vec<u8>>) -> Result<Exit> {
    let mut output = args.destination.open(std::slice::from_ref(&args.file))?;
    while let Some(batch) = reading.next_batch()? {
        let mut text = Vec::new();
        let copied =
            batch.into_outcomes().try_for_each(|outcome| outcome.result.map(|case| text.extend(case)));
        output.write(&text, &reading.progress)?;
        copied.map_err(|bad| reading.rejected(&bad))?;
    }
    reading.finish()?;
    output.finish()?;
    Ok(Exit::Done)
}

fn write_files(args: &Args, reading: &mut Reading<Vec<u8>>, folder: &Path) -> Result<Exit> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    let (puzzle, mut exit, mut files) = (reading.run.puzzle, Exit::Done, 0);
    while let Some(batch) = reading.next_batch()? {
        for Outcome { number, offset, result } in batch.into_outcomes() {
            // The number of cases is not known yet, so the names leave room for any that a folder can hold.
            let path =
                folder.join(number.map_or(format!("at-{offset:015}.in"), |number| format!("{number:09}.in")));
            let text = result.map_err(|bad| reading.rejected(&bad))?;
            let text = match puzzle.rules().parse(Piece::first_of(&text).text) {
                Ok(parsed) => in_judge_form(puzzle, &[parsed.case], false),
                Err(fault) => {
                    let note = format!(
                        "{}: written as it stands, as it is a bad case: {}",
                        shown(&path),
                        fault.cause
                    );
                    reading.progress.suspend(|| tell(note));
                    exit = Exit::Against;
                    text
                }
            };
            save(args, &path, &text)?;
            files += 1;
        }
    }
    reading.progress.suspend(|| tell(format_args!("{} in {}", counted(files, "file"), shown(folder))));
    Ok(exit)
}

fn save(args: &Args, path: &Path, text: &[u8]) -> Result<()> {
    if let Some(old) = Identity::of_path(path) {
        if fs::read(path).is_ok_and(|old| old == text) {
            return Ok(());
        } else if args.file.identity() == Some(old) {
            bail!("{}: this input is also an output, and would be lost", args.file);
        } else if !args.force {
            bail!("{} exists and differs; --force replaces it", shown(path));
        }
    }
    write_file(path, text)
}
