mod table;

use anyhow::Result;

use crate::{
    batch::Plan,
    cli::{choosing::Choosing, exit::Exit, flags::Scan, output::say, reading::Reading},
    input::Source,
    stats::{Summary, PuzzleSummary},
};

/// More would push the table off the screen.
const MAX_MESSAGES: u64 = 2;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch stats data
  gridbatch stats data/knights.in --where 'survivors>1' --format json")]
pub(in crate::cli) struct Args {
    /// Dumps, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<Source>,

    /// How the figures are printed
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    #[command(flatten)]
    choosing: Choosing,

    #[command(flatten)]
    scan: Scan,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(serde::Serialize)]
struct JsonReport {
    puzzles: Vec<PuzzleSummary>,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (choice, mut stats) = (args.choosing.choice(&args.paths)?, Summary::new());
    let plan = Plan { choice, needs: Summary::needs(), keep_going: true, ..args.scan.plan() };
    let mut reading =
        Reading::start(args.scan.globs.list(&args.paths), plan, stats.batch_summarizer())?.with_max_messages(MAX_MESSAGES);
    while let Some(info) = reading.next_input().transpose()? {
        while let Some(batch) = reading.next_part()? {
            stats.add(&info, batch, |place| reading.number(&info, place));
        }
        // An input with no case is of no puzzle.
        if reading.totals().cases > 0 {
            stats.count_file(info.puzzle);
        }
    }
    let (exit, puzzles) = (reading.finish()?, stats.finish());
    match args.format {
        Format::Table => table::print(&puzzles)?,
        Format::Json => say(serde_json::to_string_pretty(&JsonReport { puzzles })?)?,
    }
    Ok(exit)
}
