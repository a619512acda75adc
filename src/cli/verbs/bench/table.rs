//! The figures for people, as plain text or as Markdown.

use std::fmt::Display;

use anyhow::Result;

use super::report::{ComparisonReport, ProgramReport, Report, Speed, WorkloadReport};
use crate::{
    cli::output::say,
    measure::{Interval, Ratio, SolverTiming, Times},
    text::{counted, printable},
};

/// Each with the width of its usual figures.
const COLUMNS: [(&str, usize); 10] = [
    ("workload", 16),
    ("threads", 7),
    ("GB/s", 6),
    ("cases/s", 9),
    ("median ms", 9),
    ("spread", 6),
    ("peak MB", 7),
    ("scaling", 7),
    ("floor", 6),
    ("reference", 9),
];

const LEGEND: &str = "\
spread: from the fastest run to the slowest, over the median. scaling: speed over the first row's.
floor: time over that of only reading the bytes. reference: speed over the reference engine's on one thread.";

const COMPARISON_LEGEND: &str =
    "A ratio is followed by its 95% interval. Every answer of every run was checked.";

#[derive(Clone, Copy)]
pub(super) struct Printer {
    pub(super) is_markdown: bool,
}

impl Printer {
    /// `report` has the earlier workloads. Without rivals they all share one table.
    pub(super) fn workload(self, report: &Report, workload: &WorkloadReport) -> Result<()> {
        if report.workloads.is_empty() {
            let cpu = report.cpu.as_ref().map_or(String::new(), |cpu| format!(", {cpu}"));
            say(format_args!("gridbatch {}, SIMD level {}{cpu}", report.version, report.simd))?;
        }
        let name = self.text(&workload.name);
        let cells = |run: &SolverTiming| {
            [
                name.clone(),
                run.threads.to_string(),
                figure(run.gb_per_s, 2),
                figure(run.cases_per_s, 0),
                milliseconds(run.seconds.median),
                percent(run.seconds.spread),
                megabytes(run.peak_memory_bytes),
                format!("{:.2}x", run.scaling),
                format!("{:.2}x", run.time_over_floor),
                figure(run.speed_over_reference, 0) + "x",
            ]
        };
        let rows = Vec::from_iter(workload.figures.runs.iter().map(cells));
        let width = |column: usize| {
            rows.iter().map(|row| row[column].chars().count()).fold(COLUMNS[column].1, usize::max)
        };
        let widths = Vec::from_iter((0..COLUMNS.len()).map(width));
        if report.workloads.is_empty() || workload.race.is_some() {
            self.heading(&widths, COLUMNS.map(|(title, _)| title).into_iter())?;
        }
        rows.iter().try_for_each(|row| self.row(&widths, row))?;
        workload.race.as_ref().map_or(Ok(()), |race| self.race(race, workload))
    }

    pub(super) fn ending(self, report: &Report) -> Result<()> {
        let (raced, alone): (Vec<_>, Vec<_>) =
            report.workloads.iter().partition(|workload| workload.race.is_some());
        let notes = alone.iter().flat_map(|workload| {
            workload.notes.iter().map(|note| format!("{}: note: {note}", workload.name))
        });
        self.remarks(notes)?;
        say(format_args!("\n{LEGEND}"))?;
        if raced.is_empty() { Ok(()) } else { say(COMPARISON_LEGEND) }
    }

    fn race(self, race: &ComparisonReport, workload: &WorkloadReport) -> Result<()> {
        let rivals = || (1..).zip(&race.rivals);
        let named =
            rivals().map(|(number, rival)| (format!("{number}: {}", self.text(&rival.command)), rival));
        let row = |(name, program_report): (String, &ProgramReport)| {
            Some([("program", name)].into_iter().chain(cells(race, program_report.speed.as_ref()?)).collect())
        };
        let rows: Vec<Vec<_>> =
            [("gridbatch".into(), &race.gridbatch)].into_iter().chain(named).filter_map(row).collect();
        if let (Some(own), [first, _, ..]) = (&race.gridbatch.speed, &rows[..]) {
            let (cases, rounds) = (counted(race.cases, "case"), counted(own.seconds.rounds, "round"));
            let how = if race.per_case { "one case in each run" } else { "in one run" };
            say(format_args!("\nWhole processes: {rounds} of {cases} ({} bytes), {how}", race.bytes))?;
            let width = |column: usize| {
                rows.iter().map(|row| row[column].1.chars().count()).fold(first[column].0.len(), usize::max)
            };
            let widths = Vec::from_iter((0..first.len()).map(width));
            self.heading(&widths, first.iter().map(|&(title, _)| title))?;
            rows.iter().try_for_each(|row| self.row(&widths, row.iter().map(|(_, cell)| cell)))?;
        }
        let verdicts = rivals().flat_map(|(number, rival)| {
            let line =
                verdict(rival, race.max_ratio).map(|it| format!("rival {number} ({}): {it}", rival.command));
            line.into_iter().chain(rival.details.iter().map(|line| format!("  {line}")))
        });
        self.remarks(verdicts.chain(workload.notes.iter().map(|note| format!("note: {note}"))))
    }

    fn heading<'a>(self, widths: &[usize], titles: impl Iterator<Item = &'a str>) -> Result<()> {
        say("")?;
        self.row(widths, titles)?;
        if self.is_markdown {
            say(format_args!("| --- |{}", " ---: |".repeat(widths.len() - 1)))
        } else {
            Ok(())
        }
    }

    /// The first cell is a name, and the others are figures.
    fn row(self, widths: &[usize], cells: impl IntoIterator<Item = impl Display>) -> Result<()> {
        let padded =
            cells.into_iter().zip(widths).enumerate().map(|(column, (cell, &width))| match width.min(200) {
                _ if self.is_markdown => format!("| {cell} "),
                width if column == 0 => format!("{cell:width$}"),
                width => format!("  {cell:>width$}"),
            });
        let line = String::from_iter(padded);
        if self.is_markdown { say(line + "|") } else { say(line.trim_end()) }
    }

    fn remarks(self, remarks: impl Iterator<Item = String>) -> Result<()> {
        let line = |remark: String| match self.text(&remark) {
            text if !self.is_markdown => format!("\n{text}"),
            text if text.starts_with(' ') => format!("\n  - {}", text.trim_start()),
            text => format!("\n- {text}"),
        };
        let lines = String::from_iter(remarks.map(line));
        if lines.is_empty() { Ok(()) } else { say(lines) }
    }

    /// Names, commands and a program's words stay text.
    fn text(self, text: &str) -> String {
        let escaped = |c: char| {
            (self.is_markdown && r"\`*_[]<>|&~$#@".contains(c)).then_some('\\').into_iter().chain([c])
        };
        printable(text.as_bytes()).chars().flat_map(escaped).collect()
    }
}

/// Each with its column's title.
fn cells(race: &ComparisonReport, speed: &Speed) -> impl Iterator<Item = (&'static str, String)> {
    let runs = if race.per_case { race.cases as f64 } else { 1.0 };
    let run = speed.seconds.median / runs;
    let known = |times: &Option<Times>, figure: &dyn Fn(f64) -> f64| {
        times.as_ref().map_or("-".into(), |times| milliseconds(figure(times.median)))
    };
    let cells = [
        (!race.per_case, "GB/s", figure(speed.gb_per_s, 3)),
        (true, if race.per_case { "ms a case" } else { "median ms" }, milliseconds(run)),
        (race.per_case, "start-up", known(&speed.start_up_seconds, &|start_up| start_up)),
        (race.per_case, "the rest", known(&speed.start_up_seconds, &|start_up| (run - start_up).max(0.0))),
        (true, "spread", percent(speed.seconds.spread)),
        (true, "CPU ms", known(&speed.cpu_seconds, &|round| round / runs)),
        (true, "peak MB", megabytes(speed.peak_memory_bytes)),
        (true, "time over gridbatch's", speed.over_gridbatch.map_or(String::new(), ratio)),
        (race.rivals.len() > 1, "time over rival 1's", speed.over_first.map_or(String::new(), ratio)),
    ];
    cells.into_iter().filter(|&(is_shown, ..)| is_shown).map(|(_, title, cell)| (title, cell))
}

fn verdict(rival: &ProgramReport, max_ratio: Option<f64>) -> Option<String> {
    let Some(speed) = &rival.speed else {
        return Some(format!("wrong, so no speed: {}", rival.error.as_ref()?));
    };
    let (ratio, most) = speed.over_first.zip(max_ratio)?;
    Some(if speed.is_too_slow {
        format!("too slow: it surely takes more than {most} times the time of rival 1")
    } else if ratio.may_be(most) {
        format!("passes the gate of {most}, but only for lack of proof; more --rounds would tell")
    } else {
        format!("passes the gate of {most}")
    })
}

fn ratio(ratio: Ratio) -> String {
    let Ratio { estimate, interval } = ratio;
    let digits = decimals(estimate, if estimate < 10.0 { 2 } else { usize::from(estimate < 100.0) });
    match interval {
        None => format!("{estimate:.digits$}x (too few rounds)"),
        Some(Interval { low, high }) if ratio.may_be(1.0) => format!("no difference ({low:.2} to {high:.2})"),
        Some(Interval { low, high }) => format!("{estimate:.digits$}x ({low:.digits$} to {high:.digits$})"),
    }
}

/// With at least so many decimals.
fn figure(value: f64, least: usize) -> String {
    format!("{value:.*}", decimals(value, least))
}

/// Enough to show two digits of a value, however small it is.
fn decimals(value: f64, least: usize) -> usize {
    least.max(if value > 0.0 { (1.0 - value.log10().floor()) as usize } else { 0 })
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.2}", seconds * 1e3)
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn megabytes(bytes: Option<u64>) -> String {
    bytes.map_or("-".into(), |bytes| format!("{:.1}", bytes as f64 / 1e6))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_that_spans_1_is_no_difference() {
        let shown = |low, estimate, high| ratio(Ratio { estimate, interval: Some(Interval { low, high }) });
        assert_eq!(shown(0.98, 1.03, 1.08), "no difference (0.98 to 1.08)");
        assert_eq!(shown(1.01, 1.03, 1.05), "1.03x (1.01 to 1.05)");
        assert_eq!(shown(210.2, 230.4, 250.7), "230x (210 to 251)");
        assert_eq!(shown(0.000021, 0.000023, 0.000025), "0.000023x (0.000021 to 0.000025)");
    }

    #[test]
    fn a_small_figure_keeps_two_digits() {
        let shown = [12.3456, 0.0123, 0.000_000_432_1, 0.0].map(|speed| figure(speed, 3));
        assert_eq!(shown, ["12.346", "0.012", "0.00000043", "0.000"]);
    }
}
