use anyhow::{Result, anyhow, ensure};

use crate::{
    Engine,
    batch::{CaseList, Choice, Plan},
    cli::{
        exit::{Exit, tell},
        flags::{self, Scan, Simd},
        output::{Destination, Output},
        reading::{Reading, Source},
        records::Format,
    },
    input::{Access, Shard},
    puzzles::Solver,
    text::counted,
};

/// How many bad cases get a message under `--keep-going`.
const MESSAGES: u64 = 20;

/// Print the answer of each case, in order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch solve data/killbots.in
  gridbatch solve data/knights.in --case 2-3 --format jsonl")]
pub(in crate::cli) struct Args {
    /// Dumps of cases, each followed by a `$` line; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<Source>,

    #[command(flatten)]
    destination: Destination,

    /// How answers are printed
    #[arg(long, value_enum, default_value_t = Format::Plain)]
    format: Format,

    /// Print `error` in a bad case's place, and go on
    #[arg(long)]
    keep_going: bool,

    /// Take only these cases of each file: 17, 10-20, or 5,9,100-
    #[arg(long, value_name = "LIST")]
    case: Option<CaseList>,

    /// Take only the cases that start in the I-th of N equal byte ranges of the file
    #[arg(long, value_name = "I/N", conflicts_with = "case")]
    shard: Option<Shard>,

    #[command(flatten)]
    scan: Scan,

    /// The solver; the reference follows the rules word for word, and is slow
    #[arg(long, default_value = "fast", value_parser = flags::engine())]
    engine: Engine,

    #[command(flatten)]
    simd: Simd,

    /// Read files and do not map them, as suits a network file system
    #[arg(long)]
    no_mmap: bool,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    ensure!(args.shard.is_none() || args.files.len() == 1, "--shard takes one file");
    let mut output = args.destination.open(&args.files)?;
    let mut text = args.format.header().to_vec();
    let mut bad_cases = 0;
    for source in &args.files {
        solve(&args, source, &mut output, &mut text, &mut bad_cases)?;
    }
    output.write_whole(&text)?;
    if bad_cases > 0 {
        let shown =
            if bad_cases > MESSAGES { format!("; the first {MESSAGES} are shown") } else { String::new() };
        tell(format_args!("gridbatch: {}{shown}", counted(bad_cases, "bad case")));
    }
    Ok(Exit::verdict(bad_cases == 0))
}

fn solve(
    args: &Args,
    source: &Source,
    output: &mut Output,
    text: &mut Vec<u8>,
    bad_cases: &mut u64,
) -> Result<()> {
    let mut input = source.open(if args.no_mmap { Access::Read } else { Access::Map })?;
    if let Some(shard) = args.shard {
        input.narrow_to_shard(shard).map_err(|kind| {
            anyhow!(
                "{source}: --shard needs a plain file, and this is {kind}, which is read only from its start"
            )
        })?;
    }
    let plan = Plan { choice: args.case.clone().map_or(Choice::All, Choice::Numbers), ..args.scan.plan() };
    let solver = |puzzle| Solver::new(puzzle, args.engine, args.simd.level());
    let mut reading = Reading::start(source, input, &plan, solver)?;

    while let Some(mut batch) = reading.next_batch()? {
        let mut messages = Vec::new();
        for bad in batch.bad_cases() {
            *bad_cases += 1;
            if *bad_cases <= MESSAGES {
                messages.push(reading.rejected(bad));
            }
        }
        if !args.keep_going {
            batch.end_before_first_bad();
        }
        args.format.write(text, source, reading.run.puzzle, batch)?;
        output.write(text, &reading.progress)?;
        text.clear();

        for message in messages {
            if !args.keep_going {
                return Err(message.into());
            }
            reading.progress.suspend(|| tell(message));
        }
    }
    reading.finish()
}
