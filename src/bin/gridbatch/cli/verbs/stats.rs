use anyhow::Result;
use gridbatch::internal::{Plan, Source, counted, printable};
use indicatif::{DecimalBytes, HumanCount};

use crate::{
    cli::{exit::Exit, flags::InputArgs, output::print_line, reporter::RunReporter, select::SelectArgs},
    stats::{Bin, CaseRef, FieldSummary, MAX_BINS, PuzzleSummary, Summary},
};

/// More messages on bad cases would push the table off the screen.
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
    select: SelectArgs,

    #[command(flatten)]
    input_args: InputArgs,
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
    let (filter, mut stats) = (args.select.filter(&args.paths)?, Summary::new());
    let plan = Plan { filter, needs: Summary::needs(), keep_going: true, ..args.input_args.plan() };
    let mut reporter =
        RunReporter::start(args.input_args.globs.list(&args.paths), plan, stats.batch_summarizer())?
            .with_max_messages(MAX_MESSAGES);
    while let Some(info) = reporter.next_input().transpose()? {
        while let Some(batch) = reporter.next_part()? {
            stats.add(&info, batch, |place| reporter.number(&info, place));
        }
        // An input with no case is of no puzzle.
        if reporter.totals().cases > 0 {
            stats.count_file(info.puzzle);
        }
    }
    let (exit, puzzles) = (reporter.finish()?, stats.finish());
    match args.format {
        Format::Table => print_table(&puzzles)?,
        Format::Json => print_line(serde_json::to_string_pretty(&JsonReport { puzzles })?)?,
    }
    Ok(exit)
}

/// Prints the figures for people. All three puzzles together take 24 lines.
fn print_table(summaries: &[PuzzleSummary]) -> Result<()> {
    if summaries.is_empty() {
        return print_line("no cases");
    }
    let names_files = summaries.iter().map(|summary| summary.files).sum::<u64>() > 1;
    print_line(format_args!(
        "{:11} {:>8} {:>9} {:>9}  {:17} greatest in",
        "", "least", "median", "greatest", "least to greatest"
    ))?;
    for PuzzleSummary { puzzle, files, cases, bad_cases, bytes, fields } in summaries {
        let [files, cases] =
            [(files, "file"), (cases, "case")].map(|(&count, noun)| counted(HumanCount(count), noun));
        print_line(format_args!(
            "{puzzle}: {files}, {cases}, {} bad, {}",
            HumanCount(*bad_cases),
            DecimalBytes(*bytes)
        ))?;
        for figures @ FieldSummary { field, least, greatest, .. } in fields {
            let mark = |is_exact: bool, otherwise| if is_exact { otherwise } else { "~" };
            let median = format!("{}{}", mark(figures.median_is_exact, ""), figures.median);
            let (histogram, case_name) =
                (bars(&figures.histogram), case_name(&figures.greatest_in, names_files));
            print_line(format_args!(
                "  {field:9} {least:8} {median:>9} {greatest:9} {}{histogram:width$}  {case_name}",
                mark(figures.histogram_is_exact, " "),
                width = MAX_BINS as usize
            ))?;
        }
    }
    let is_exact =
        summaries.iter().flat_map(|summary| &summary.fields).all(|figures| figures.histogram_is_exact);
    if is_exact {
        Ok(())
    } else {
        print_line("~ is approximate: values above 4095 are rounded by up to 0.025%.")
    }
}

/// Draws a histogram. A bin with any case is visible, however small its share.
fn bars(bins: &[Bin]) -> String {
    const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let tallest = bins.iter().map(|bin| bin.cases).max().unwrap_or(1);
    bins.iter().map(|bin| BARS[(bin.cases * 8).div_ceil(tallest) as usize]).collect()
}

fn case_name(CaseRef { file, case, offset }: &CaseRef, names_file: bool) -> String {
    let case = case.map_or(format!("offset {offset}"), |case| format!("case {case}"));
    if names_file { format!("{} {case}", printable(file.as_bytes())) } else { case }
}
