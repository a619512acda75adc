//! The figures for people.

use anyhow::Result;

use super::{Against, Report, Workload};
use crate::{cli::output::say, measure::Times, text::printable};

pub(super) const KEY: &str = "
spread: from the fastest run to the slowest, over the median. scaling: speed over the first row's.
floor: time over that of only reading the bytes. reference: speed over the reference engine's on one thread.";

/// Prints a workload's rows, below the heading if it is the first.
pub(super) fn print(report: &Report, workload: &Workload) -> Result<()> {
    let name = printable(workload.name.as_bytes());
    let width = name.chars().count().clamp(16, 200);
    if report.workloads.is_empty() {
        let cpu = report.cpu.as_ref().map_or(String::new(), |cpu| format!(", {cpu}"));
        say(format_args!("gridbatch {}, SIMD level {}{cpu}\n", report.version, report.simd))?;
        say(format_args!(
            "{:width$} threads    GB/s    cases/s  median ms  spread  peak MB  scaling   floor  reference",
            "workload"
        ))?;
    }
    for run in &workload.figures.runs {
        say(format_args!(
            "{name:width$} {:7} {:7.2} {:10.0} {} {:>8} {:7.2}x {:6.2}x {:9.0}x",
            run.threads,
            run.gb_per_s,
            run.cases_per_s,
            times(run.seconds),
            run.peak_memory_bytes.map_or("-".into(), |bytes| (bytes / 1_000_000).to_string()),
            run.scaling,
            run.time_over_floor,
            run.speed_over_reference,
        ))?;
    }
    match &workload.against {
        Some(Against::Right { seconds, gb_per_s, time_over_gridbatch }) => say(format_args!(
            "{:width$} {:7} {gb_per_s:7.2} {:10.0} {}  the same answers, in {time_over_gridbatch:.1}x the time",
            "  against",
            "",
            workload.figures.cases as f64 / seconds.median,
            times(*seconds),
        )),
        Some(Against::Wrong { error }) => say(format_args!("  against: wrong, so no speed: {error}")),
        None => Ok(()),
    }
}

fn times(times: Times) -> String {
    format!("{:10.2} {:6.0}%", times.median * 1e3, times.spread * 100.0)
}
