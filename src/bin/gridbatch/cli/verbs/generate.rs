use std::ops::RangeInclusive;

use anyhow::Result;
use gridbatch::{
    Puzzle,
    internal::{CaseRanges, DumpSize, GenSpec, Profile, PuzzleExt, Sides, profile_named, range},
};

use crate::cli::{
    conditions::WhereArgs,
    exit::Exit,
    flags::{self, SeedArgs, ThreadArgs},
    output::{OutputArgs, print_line},
    progress::Progress,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch gen killbots --count 3 --side 4-8
  gridbatch gen knights --profile contest --size 10MB -o duels.in
  gridbatch gen killbots --where rows=1 --where 'cols>=900'
  gridbatch gen fenceposts --side 12 --where answer=0-9
  gridbatch gen --list")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true, required_unless_present = "list")]
    puzzle: Option<Puzzle>,

    /// How many cases to write
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: u64,

    /// Write cases until the dump has this size, such as 500MB or 10GiB
    #[arg(long, value_parser = flags::size, conflicts_with = "count")]
    size: Option<u64>,

    /// Write only these cases of the seed: 17, 10-20 or 5,9,100-; --count and --size then end only an open range
    #[arg(long, value_name = "LIST", value_parser = range, value_delimiter = ',', default_value = "1-")]
    #[arg(hide_default_value = true)]
    case: Vec<RangeInclusive<u64>>,

    #[command(flatten)]
    conditions: WhereArgs,

    #[command(flatten)]
    seed: SeedArgs,

    /// The kind of case [default: mixed]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,

    /// The sides of the cases, such as 40 or 4-40 [default: the profile's]
    #[arg(long, value_name = "RANGE", value_parser = flags::sides)]
    side: Option<Sides>,

    /// Describe the profiles
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    destination: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let Some(puzzle) = args.puzzle.filter(|_| !args.list) else { return list(args.puzzle) };
    let profile = profile_named(puzzle, args.profile.as_deref())?;
    let spec = GenSpec::exact(args.conditions.subtask(puzzle)?, profile, args.seed.seed, args.side.as_ref())?;
    let ranges = CaseRanges::new(args.case, args.size.map_or(DumpSize::Cases(args.count), DumpSize::Bytes));
    let dump_size = ranges.size();

    let pool = args.threads.pool();
    let mut output = args.destination.open(std::iter::empty(), &pool)?;
    let progress = match dump_size {
        _ if output.is_pipe() => Progress::hidden(),
        DumpSize::Bytes(size) => Progress::bytes(Some(size)),
        DumpSize::Cases(count) => Progress::steps(Some(count)),
    };
    let (mut bytes, mut cases) = (0, 0);
    spec.generate(&ranges, &pool, |generated| {
        output.write(&generated.text, &progress)?;
        bytes += generated.text.len() as u64;
        cases += generated.cases() as u64;
        match dump_size {
            DumpSize::Bytes(_) => progress.show_cases(bytes, cases),
            DumpSize::Cases(_) => progress.show(cases, || "cases".into()),
        }
        anyhow::Ok(())
    })?;
    output.finish()?;
    Ok(Exit::Done)
}

fn list(only: Option<Puzzle>) -> Result<Exit> {
    print_line("puzzle      profile    sides      cases")?;
    for &puzzle in only.as_ref().map_or(Puzzle::ALL, std::slice::from_ref) {
        for Profile { name, about, sides, .. } in puzzle.rules().profiles() {
            print_line(format_args!("{puzzle:11} {name:10} {:10} {about}", flags::sides_text(sides)))?;
        }
    }
    Ok(Exit::Done)
}
