//! The figures for people. All three puzzles together take 24 lines.

use anyhow::Result;
use indicatif::{DecimalBytes, HumanCount};

use crate::{
    cli::output::say,
    stats::{MAX_BINS, Bin, FieldSummary, CaseRef, PuzzleSummary},
    text::{counted, printable},
};

pub(super) fn print(summaries: &[PuzzleSummary]) -> Result<()> {
    if summaries.is_empty() {
        return say("no cases");
    }
    let names_files = summaries.iter().map(|summary| summary.files).sum::<u64>() > 1;
    say(format_args!(
        "{:11} {:>8} {:>9} {:>9}  {:17} greatest in",
        "", "least", "median", "greatest", "least to greatest"
    ))?;
    for PuzzleSummary { puzzle, files, cases, bad_cases, bytes, fields } in summaries {
        let [files, cases] =
            [(files, "file"), (cases, "case")].map(|(&count, noun)| counted(HumanCount(count), noun));
        say(format_args!(
            "{puzzle}: {files}, {cases}, {} bad, {}",
            HumanCount(*bad_cases),
            DecimalBytes(*bytes)
        ))?;
        for figures @ FieldSummary { field, least, greatest, .. } in fields {
            let mark = |is_exact: bool, otherwise| if is_exact { otherwise } else { "~" };
            let median = format!("{}{}", mark(figures.median_is_exact, ""), figures.median);
            let (histogram, case_name) = (bars(&figures.histogram), case_name(&figures.greatest_in, names_files));
            say(format_args!(
                "  {field:9} {least:8} {median:>9} {greatest:9} {}{histogram:width$}  {case_name}",
                mark(figures.histogram_is_exact, " "),
                width = MAX_BINS as usize
            ))?;
        }
    }
    let is_exact =
        summaries.iter().flat_map(|summary| &summary.fields).all(|figures| figures.histogram_is_exact);
    if is_exact { Ok(()) } else { say("~ is approximate: values above 4095 are rounded by up to 0.025%.") }
}

/// A bin with any case shows, however small its share.
fn bars(bins: &[Bin]) -> String {
    const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let tallest = bins.iter().map(|bin| bin.cases).max().unwrap_or(1);
    bins.iter().map(|bin| BARS[(bin.cases * 8).div_ceil(tallest) as usize]).collect()
}

fn case_name(CaseRef { file, case, offset }: &CaseRef, names_file: bool) -> String {
    let case = case.map_or(format!("offset {offset}"), |case| format!("case {case}"));
    if names_file { format!("{} {case}", printable(file.as_bytes())) } else { case }
}
