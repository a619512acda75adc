use anyhow::Result;

use crate::{
    batch::{Plan, Strict},
    cli::{
        exit::{Exit, Rejected},
        flags::Scan,
        output::say,
        reading::{Reading, Source},
    },
    input::{Access, Packing},
    puzzles::Size,
    text::counted,
};

/// Hold files to the judge's limits and the judge's form
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch validate data/killbots.in
  gridbatch validate --dump data/knights.in")]
pub(in crate::cli) struct Args {
    /// Test files; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<Source>,

    /// Allow `$`-separated cases of any puzzle
    #[arg(long)]
    dump: bool,

    /// Exit with 42 for valid and 43 for invalid, as a Kattis input validator does
    #[arg(long, requires = "puzzle")]
    kattis: bool,

    #[command(flatten)]
    scan: Scan,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let mut exit = Exit::Done;
    for source in &args.files {
        match validate(&args, source) {
            Ok(found) => say(format_args!("{source}: valid: {found}"))?,
            Err(error) => exit = exit.max(Exit::report(&error)),
        }
    }
    Ok(match exit {
        Exit::Done if args.kattis => Exit::KattisValid,
        Exit::Against if args.kattis => Exit::KattisInvalid,
        exit => exit,
    })
}

fn validate(args: &Args, source: &Source) -> Result<String> {
    let input = source.open(Access::Map)?;
    if input.packing != Packing::Plain {
        let found = input.packing.name();
        return Err(
            Rejected(format!("{source}:1:1: found {found}, but the judge's form is plain ASCII")).into()
        );
    }
    let plan = Plan { strict: true, ..args.scan.plan() };
    let mut reading = Reading::start(source, input, &plan, |puzzle| Strict { puzzle, dump: args.dump })?;
    let mut largest = Size::default();
    reading.each(|size| {
        largest = std::cmp::max_by_key(size, largest, |size| size.cells());
        Ok(())
    })?;
    reading.require_a_case()?;
    Ok(format!("{}, {}, largest {largest}", reading.run.puzzle, counted(reading.run.seen.cases, "case")))
}
