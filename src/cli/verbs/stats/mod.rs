mod fold;
mod spread;
mod table;

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use self::{
    fold::Spreads,
    spread::{Bin, Spread},
};
use crate::{
    Puzzle,
    batch::{Batch, Field, Needs, Plan},
    cli::{choosing::Choosing, exit::Exit, flags::Scan, output::say, reading::Reading},
    input::Source,
};

const BINS: u64 = 16;

/// More would push the table off the screen.
const MESSAGES: u64 = 2;

/// Say what is in dumps: sizes, answers and counts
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

/// Of the chosen cases of one puzzle.
#[derive(Default, Serialize)]
struct PuzzleSummary {
    puzzle: &'static str,
    files: u64,
    /// The bad ones too.
    cases: u64,
    bad_cases: u64,
    bytes: u64,
    /// Of the good cases, if there is any.
    fields: Vec<FieldSummary>,
}

#[derive(Default, Serialize)]
struct FieldSummary {
    field: &'static str,
    least: u64,
    median: u64,
    median_is_exact: bool,
    greatest: u64,
    greatest_in: Holder,
    histogram: Vec<Bin>,
    histogram_is_exact: bool,
}

/// A case, as records name it.
#[derive(Default, Serialize)]
struct Holder {
    file: String,
    case: Option<u64>,
    offset: u64,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let needs = Needs {
        fields: Field::all().filter(|field| ![Field::Answer, Field::Hash].contains(field)).collect(),
        ..Needs::default()
    };
    let plan =
        Plan { choice: args.choosing.choice(&args.paths)?, needs, keep_going: true, ..args.scan.plan() };
    let spreads = Arc::new(Spreads::default());
    let fold = {
        let spreads = Arc::clone(&spreads);
        move |batch: &Batch| spreads.fold(batch)
    };
    let mut reading = Reading::start(args.scan.globs.list(&args.paths), plan, fold)?.with_messages(MESSAGES);

    let mut summaries: Vec<_> = Puzzle::ALL
        .iter()
        .map(|&puzzle| (puzzle, PuzzleSummary { puzzle: puzzle.name(), ..PuzzleSummary::default() }))
        .collect();
    while let Some(info) = reading.next_input().transpose()? {
        let (_, summary) =
            summaries.iter_mut().find(|(puzzle, _)| *puzzle == info.puzzle).expect("all puzzles are there");
        while let Some(folded) = reading.next_part()? {
            summary.cases += folded.cases;
            summary.bad_cases += folded.bad_cases;
            summary.bytes += folded.bytes;
            for (index, peak) in folded.peaks.into_iter().enumerate() {
                if summary.fields.get(index).is_none_or(|figures| peak.value > figures.greatest) {
                    let (file, case) = (info.name.for_records().into(), reading.number(&info, peak.place));
                    summary.fields.resize_with(summary.fields.len().max(index + 1), FieldSummary::default);
                    summary.fields[index] = FieldSummary {
                        greatest: peak.value,
                        greatest_in: Holder { file, case, offset: peak.offset },
                        ..FieldSummary::default()
                    };
                }
            }
        }
        // An input with no case is of no puzzle.
        summary.files += u64::from(reading.totals().cases > 0);
    }
    let exit = reading.finish()?;

    let summaries =
        summaries.into_iter().filter(|(_, summary)| summary.files > 0).map(|(puzzle, mut summary)| {
            for ((figures, field), spread) in
                summary.fields.iter_mut().zip(Field::numbers_of(puzzle)).zip(spreads.merged(puzzle))
            {
                figures.complete(field, &spread);
            }
            summary
        });
    let summaries = Vec::from_iter(summaries);
    match args.format {
        Format::Table => table::print(&summaries)?,
        Format::Json => say(serde_json::to_string_pretty(&Stats { puzzles: summaries })?)?,
    }
    Ok(exit)
}

#[derive(Serialize)]
struct Stats {
    puzzles: Vec<PuzzleSummary>,
}

impl FieldSummary {
    fn complete(&mut self, field: Field, spread: &Spread) {
        (self.field, self.least, self.median, self.histogram) =
            (field.name(), spread.least, spread.median(), spread.bins(BINS));
        (self.median_is_exact, self.histogram_is_exact) =
            (spread.is_exact_at(self.median), spread.is_exact_at(spread.greatest));
    }
}
