//! The report for people, as plain text or as Markdown.

use std::fmt::Display;

use gridbatch::internal::{counted, printable};

use super::report::{BenchReport, ComparisonReport, ProcessTiming, ProgramReport, WorkloadReport};
use crate::measure::{Interval, Ratio, SolverTiming, Times};

/// The titles of the solver's table, each with the width of its usual figures.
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

/// A longer name pushes its own row to the right, and not the whole table.
const MAX_COLUMN_WIDTH: usize = 200;

const LEGEND: &str = "
spread: from the fastest run to the slowest, over the median. scaling: speed-up over the first number of threads.
floor: time over that of only reading the bytes. reference: speed over the reference engine's on one thread.
";

const COMPARISON_LEGEND: &str =
    "A ratio is followed by its 95% interval. Every answer of every run was checked.\n";

/// The look of the tables. Each method returns whole lines, so that a workload can be printed once it is measured.
#[derive(Clone, Copy)]
pub(super) enum TableStyle {
    Plain,
    Markdown,
}

impl TableStyle {
    pub(super) fn whole(self, report: &BenchReport) -> String {
        String::from_iter((0..report.workloads.len()).map(|index| self.workload(report, index)))
            + &self.ending(report)
    }

    /// The lines of the workload with this index. Without rivals, all workloads share one table.
    pub(super) fn workload(self, report: &BenchReport, index: usize) -> String {
        let workload = &report.workloads[index];
        let name = self.text(&workload.name);
        let rows = Vec::from_iter(workload.solver.runs.iter().map(|run| solver_cells(name.clone(), run)));
        let mut widths = COLUMNS.map(|(_, width)| width);
        widths[0] = max_width(widths[0], &report.planned);
        for (column, width) in widths.iter_mut().enumerate() {
            *width = max_width(*width, rows.iter().map(|row| &row[column]));
        }

        let mut text = if index == 0 { title(report) } else { String::new() };
        if index == 0 || workload.comparison.is_some() {
            text += &self.heading(&widths, COLUMNS.map(|(title, _)| title));
        }
        text.extend(rows.iter().map(|row| self.row(&widths, row)));
        if let Some(comparison) = &workload.comparison {
            text += &self.comparison(comparison);
            text += &self.verdicts(comparison, workload);
        }
        text
    }

    /// The lines after the last workload.
    pub(super) fn ending(self, report: &BenchReport) -> String {
        let alone = report.workloads.iter().filter(|workload| workload.comparison.is_none());
        let notes = alone.flat_map(|workload| {
            workload.notes.iter().map(|note| format!("{}: note: {note}", workload.name))
        });
        let (measured, planned) = (report.workloads.len(), counted(report.planned.len(), "workload"));
        let partial =
            report.partial.then(|| format!("partial result: only {measured} of {planned} finished"));
        let has_rivals = report.workloads.iter().any(|workload| workload.comparison.is_some());
        self.remarks(notes.chain(partial))
            + if measured > 0 { LEGEND } else { "" }
            + if has_rivals { COMPARISON_LEGEND } else { "" }
    }

    /// The table of whole processes. There is none unless a rival is right.
    fn comparison(self, comparison: &ComparisonReport) -> String {
        if comparison.rivals.iter().all(|rival| rival.runs.is_empty()) {
            return String::new();
        }
        let rivals = (1..).zip(&comparison.rivals);
        let rivals =
            rivals.map(|(number, rival)| (format!("{number}: {}", self.text(&rival.command)), rival));
        let mut rows = Vec::new();
        for (name, program) in [("gridbatch".into(), &comparison.gridbatch)].into_iter().chain(rivals) {
            rows.extend(program.runs.iter().map(|run| process_cells(name.clone(), run, comparison)));
        }
        let titles = Vec::from_iter(rows[0].iter().map(|&(title, _)| title));
        let width = |column: usize| max_width(titles[column].len(), rows.iter().map(|row| &row[column].1));
        let widths = Vec::from_iter((0..titles.len()).map(width));

        let rounds = counted(comparison.gridbatch.runs[0].seconds.rounds, "round");
        let (cases, bytes) = (counted(comparison.cases, "case"), comparison.bytes);
        let how = if comparison.per_case { "one case in each run" } else { "in one run" };
        let mut text = format!("\nWhole processes: {rounds} of {cases} ({bytes} bytes), {how}\n");
        text += &self.heading(&widths, titles);
        text.extend(rows.iter().map(|row| self.row(&widths, row.iter().map(|(_, cell)| cell))));
        text
    }

    fn verdicts(self, comparison: &ComparisonReport, workload: &WorkloadReport) -> String {
        let verdicts = (1..).zip(&comparison.rivals).flat_map(|(number, rival)| {
            let line = verdict(rival, comparison.max_ratio)
                .map(|verdict| format!("rival {number} ({}): {verdict}", rival.command));
            line.into_iter().chain(rival.details.iter().map(|line| format!("  {line}")))
        });
        self.remarks(verdicts.chain(workload.notes.iter().map(|note| format!("note: {note}"))))
    }

    fn heading<'a>(self, widths: &[usize], titles: impl IntoIterator<Item = &'a str>) -> String {
        let titles = self.row(widths, titles);
        match self {
            Self::Plain => format!("\n{titles}"),
            Self::Markdown => format!("\n{titles}| --- |{}\n", " ---: |".repeat(widths.len() - 1)),
        }
    }

    /// The first cell is a name, and the others are figures.
    fn row(self, widths: &[usize], cells: impl IntoIterator<Item = impl Display>) -> String {
        let padded = cells.into_iter().zip(widths).enumerate().map(|(column, (cell, &width))| match self {
            Self::Markdown => format!("| {cell} "),
            Self::Plain if column == 0 => format!("{cell:width$}"),
            Self::Plain => format!("  {cell:>width$}"),
        });
        let line = String::from_iter(padded);
        match self {
            Self::Plain => format!("{}\n", line.trim_end()),
            Self::Markdown => line + "|\n",
        }
    }

    /// A paragraph with a line for each remark. A remark that starts with a blank belongs to the one before it.
    fn remarks(self, remarks: impl Iterator<Item = String>) -> String {
        let line = |remark: String| match (self, self.text(&remark)) {
            (Self::Plain, text) => format!("{text}\n"),
            (Self::Markdown, text) if text.starts_with(' ') => format!("  - {}\n", text.trim_start()),
            (Self::Markdown, text) => format!("- {text}\n"),
        };
        let lines = String::from_iter(remarks.map(line));
        if lines.is_empty() { lines } else { format!("\n{lines}") }
    }

    /// Escapes a name, a command or a program's words, so that neither a terminal nor Markdown obeys them.
    fn text(self, text: &str) -> String {
        let is_markup = |c: char| matches!(self, Self::Markdown) && r"\`*_[]<>|&~$#@".contains(c);
        let escaped = |c: char| is_markup(c).then_some('\\').into_iter().chain([c]);
        printable(text.as_bytes()).chars().flat_map(escaped).collect()
    }
}

fn title(report: &BenchReport) -> String {
    let BenchReport { version, simd, date, system, .. } = report;
    let cpu = report.cpu.as_ref().map_or(String::new(), |cpu| format!(", {cpu}"));
    let cores = counted(report.cores, "core");
    format!("gridbatch {version}, SIMD level {simd}{cpu}, {cores}, {} {}, {date}\n", system.os, system.arch)
}

fn max_width<'a>(min_width: usize, cells: impl IntoIterator<Item = &'a String>) -> usize {
    cells.into_iter().map(|cell| cell.chars().count()).fold(min_width, usize::max).min(MAX_COLUMN_WIDTH)
}

fn solver_cells(name: String, run: &SolverTiming) -> [String; COLUMNS.len()] {
    [
        name,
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
}

/// The cells of one row of whole processes, each with the title of its column.
fn process_cells(
    name: String,
    run: &ProcessTiming,
    comparison: &ComparisonReport,
) -> Vec<(&'static str, String)> {
    let per_case = comparison.per_case;
    let has_threads = comparison.rivals.iter().flat_map(|rival| &rival.runs).any(|run| run.threads.is_some());
    let runs = if per_case { comparison.cases as f64 } else { 1.0 };
    let seconds = run.seconds.median / runs;
    let known = |times: &Option<Times>, figure: &dyn Fn(f64) -> f64| {
        times.as_ref().map_or("-".into(), |times| milliseconds(figure(times.median)))
    };
    let cells = [
        (true, "program", name),
        (has_threads, "threads", run.threads.map_or("-".into(), |threads| threads.to_string())),
        (!per_case, "GB/s", figure(run.gb_per_s, 3)),
        (true, if per_case { "ms a case" } else { "median ms" }, milliseconds(seconds)),
        (per_case, "start-up", known(&run.start_up_seconds, &|start_up| start_up)),
        (per_case, "the rest", known(&run.start_up_seconds, &|start_up| (seconds - start_up).max(0.0))),
        (true, "spread", percent(run.seconds.spread)),
        (true, "CPU ms", known(&run.cpu_seconds, &|round| round / runs)),
        (true, "peak MB", megabytes(run.peak_memory_bytes)),
        (has_threads, "scaling", run.scaling.map_or("-".into(), |scaling| format!("{scaling:.2}x"))),
        (true, "time over gridbatch's", run.over_gridbatch.map_or(String::new(), ratio)),
        (comparison.rivals.len() > 1, "time over rival 1's", run.over_first.map_or(String::new(), ratio)),
    ];
    cells.into_iter().filter(|&(is_shown, ..)| is_shown).map(|(_, title, cell)| (title, cell)).collect()
}

fn verdict(rival: &ProgramReport, max_ratio: Option<f64>) -> Option<String> {
    let Some(run) = &rival.main_run else {
        return Some(format!("wrong, so no speed: {}", rival.error.as_ref()?));
    };
    let (ratio, max_ratio) = run.over_first.zip(max_ratio)?;
    Some(if rival.is_too_slow == Some(true) {
        format!("too slow: it surely takes more than {max_ratio} times the time of rival 1")
    } else if ratio.may_be(max_ratio) {
        format!("passes the gate of {max_ratio}, but only for lack of proof; more --rounds would tell")
    } else {
        format!("passes the gate of {max_ratio}")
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

/// Formats a value with at least `min_decimals` decimals.
fn figure(value: f64, min_decimals: usize) -> String {
    format!("{value:.*}", decimals(value, min_decimals))
}

/// How many decimals show two digits of a value, however small it is.
fn decimals(value: f64, min_decimals: usize) -> usize {
    min_decimals.max(if value > 0.0 { (1.0 - value.log10().floor()) as usize } else { 0 })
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
