//! The report for a spreadsheet: one row for each workload, program and number of threads.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::report::{BenchReport, ComparisonReport, ProgramReport, WorkloadReport};
use crate::{measure::Times, records::as_spreadsheet_text};

/// The fields are the columns. A figure that does not apply to a row, or is not known, is empty.
#[derive(Clone, Default, Serialize)]
struct CsvRow<'a> {
    workload: Cow<'a, str>,
    puzzle: &'a str,
    min_side: Option<usize>,
    max_side: Option<usize>,
    /// What was timed: the `solver` or the `floor` inside this process, or a whole `process`.
    kind: &'a str,
    program: Cow<'a, str>,
    threads: Option<usize>,
    cases: u64,
    bytes: u64,
    gb_per_s: Option<f64>,
    median_seconds: Option<f64>,
    min_seconds: Option<f64>,
    max_seconds: Option<f64>,
    rounds: Option<usize>,
    cpu_seconds: Option<f64>,
    peak_memory_bytes: Option<u64>,
    scaling: Option<f64>,
    time_over_floor: Option<f64>,
    time_over_gridbatch: Option<f64>,
    time_over_gridbatch_low: Option<f64>,
    time_over_gridbatch_high: Option<f64>,
    time_over_first: Option<f64>,
    time_over_first_low: Option<f64>,
    time_over_first_high: Option<f64>,
    is_too_slow: Option<bool>,
    error: Option<Cow<'a, str>>,
    notes: String,
    date: &'a str,
    partial: bool,
}

pub(super) fn render(report: &BenchReport) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for workload in &report.workloads {
        let common = CsvRow {
            workload: as_spreadsheet_text(&workload.name),
            puzzle: workload.puzzle,
            min_side: workload.origin.side.map(|side| side.min),
            max_side: workload.origin.side.map(|side| side.max),
            notes: workload.notes.join(" / "),
            date: &report.date,
            partial: report.partial,
            ..CsvRow::default()
        };
        let mut rows = solver_rows(workload, &common);
        if let Some(comparison) = &workload.comparison {
            let programs = [&comparison.gridbatch].into_iter().chain(&comparison.rivals);
            rows.extend(programs.flat_map(|program| process_rows(program, comparison, &common)));
        }
        rows.iter().try_for_each(|row| writer.serialize(row))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn solver_rows<'a>(WorkloadReport { solver, .. }: &WorkloadReport, common: &CsvRow<'a>) -> Vec<CsvRow<'a>> {
    let rows = solver.runs.iter().flat_map(|run| {
        let common =
            CsvRow { threads: Some(run.threads), cases: solver.cases, bytes: solver.bytes, ..common.clone() };
        let solver = CsvRow {
            kind: "solver",
            program: "gridbatch".into(),
            cpu_seconds: run.cpu_seconds,
            peak_memory_bytes: run.peak_memory_bytes,
            scaling: Some(run.scaling),
            time_over_floor: Some(run.time_over_floor),
            ..common.with_times(&run.seconds)
        };
        [solver, CsvRow { kind: "floor", program: "floor".into(), ..common.with_times(&run.floor_seconds) }]
    });
    rows.collect()
}

fn process_rows<'a>(
    program: &'a ProgramReport,
    comparison: &ComparisonReport,
    common: &CsvRow<'a>,
) -> Vec<CsvRow<'a>> {
    let common = CsvRow {
        kind: "process",
        program: as_spreadsheet_text(&program.command),
        cases: comparison.cases as u64,
        bytes: comparison.bytes,
        is_too_slow: program.is_too_slow,
        error: program.error.as_deref().map(as_spreadsheet_text),
        ..common.clone()
    };
    if program.error.is_some() {
        return vec![common];
    }
    let rows = program.runs.iter().map(|run| {
        let [gridbatch, first] = [run.over_gridbatch, run.over_first].map(|ratio| ratio?.interval);
        CsvRow {
            threads: run.threads.map(usize::from),
            cpu_seconds: run.cpu_seconds.as_ref().map(|times| times.median),
            peak_memory_bytes: run.peak_memory_bytes,
            scaling: run.scaling,
            time_over_gridbatch: run.over_gridbatch.map(|ratio| ratio.estimate),
            time_over_gridbatch_low: gridbatch.map(|interval| interval.low),
            time_over_gridbatch_high: gridbatch.map(|interval| interval.high),
            time_over_first: run.over_first.map(|ratio| ratio.estimate),
            time_over_first_low: first.map(|interval| interval.low),
            time_over_first_high: first.map(|interval| interval.high),
            ..common.with_times(&run.seconds)
        }
    });
    rows.collect()
}

impl CsvRow<'_> {
    fn with_times(&self, times: &Times) -> Self {
        Self {
            gb_per_s: Some(times.gb_per_s(self.bytes)),
            median_seconds: Some(times.median),
            min_seconds: Some(times.min),
            max_seconds: Some(times.max),
            rounds: Some(times.rounds),
            ..self.clone()
        }
    }
}
