//! All that was measured. The keys of its JSON are a promise to users.

use std::{env::consts, fs, num::NonZero, time::SystemTime};

use anyhow::{Result, bail};
use gridbatch::{
    Puzzle,
    internal::{Pool, counted},
};
use serde::Serialize;

use super::{args::Args, workloads::Origin};
use crate::{
    cli::findings,
    judge::SetupFault,
    measure::{Candidate, FailedRun, Ratio, Rivals, Series, SolverResults, SpeedComparison, Times},
};

#[derive(Serialize)]
pub(super) struct BenchReport {
    pub(super) version: &'static str,
    /// The time at which the benchmark started, in UTC.
    pub(super) date: String,
    pub(super) system: System,
    pub(super) cpu: Option<String>,
    /// How many cores this process may use.
    pub(super) cores: usize,
    pub(super) simd: String,
    /// Whether Ctrl-C or an error ended the benchmark before its last workload was finished.
    pub(super) partial: bool,
    /// The names of all workloads that were to be measured.
    #[serde(skip)]
    pub(super) planned: Vec<String>,
    pub(super) workloads: Vec<WorkloadReport>,
}

#[derive(Serialize)]
pub(super) struct System {
    pub(super) os: &'static str,
    pub(super) arch: &'static str,
    kernel: Option<String>,
}

#[derive(Serialize)]
pub(super) struct WorkloadReport {
    pub(super) name: String,
    pub(super) puzzle: &'static str,
    #[serde(flatten)]
    pub(super) origin: Origin,
    #[serde(flatten)]
    pub(super) solver: SolverResults,
    /// A copy of the first rival's entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) against: Option<ProgramReport>,
    #[serde(rename = "race", skip_serializing_if = "Option::is_none")]
    pub(super) comparison: Option<ComparisonReport>,
    pub(super) notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct ComparisonReport {
    pub(super) per_case: bool,
    /// How many cases each program solved in a round.
    pub(super) cases: usize,
    pub(super) bytes: u64,
    pub(super) max_ratio: Option<f64>,
    pub(super) gridbatch: ProgramReport,
    pub(super) rivals: Vec<ProgramReport>,
    #[serde(skip)]
    pub(super) passing_timeouts: u64,
}

/// A program has either an error or figures.
#[derive(Clone, Default, Serialize)]
pub(super) struct ProgramReport {
    pub(super) command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    /// More lines about the error: a fault of the program's set-up, or else the end of its standard error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) details: Vec<String>,
    /// The figures on the largest number of threads.
    #[serde(flatten)]
    pub(super) main_run: Option<ProcessTiming>,
    /// Whether the main run fails the gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) is_too_slow: Option<bool>,
    /// The figures on each number of threads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) runs: Vec<ProcessTiming>,
}

/// The figures of one program on one number of threads.
#[derive(Clone, Serialize)]
pub(super) struct ProcessTiming {
    /// A rival without `{threads}` has no known number of threads.
    pub(super) threads: Option<NonZero<usize>>,
    /// The time of a whole round.
    pub(super) seconds: Times,
    pub(super) cpu_seconds: Option<Times>,
    /// The time of a run on a tiny case.
    pub(super) start_up_seconds: Option<Times>,
    pub(super) peak_memory_bytes: Option<u64>,
    pub(super) gb_per_s: f64,
    /// The speed-up over the program's own first number of threads.
    pub(super) scaling: Option<f64>,
    time_over_gridbatch: Option<f64>,
    pub(super) over_gridbatch: Option<Ratio>,
    pub(super) over_first: Option<Ratio>,
}

impl BenchReport {
    /// Starts a report with no workloads. Only Linux tells the names of the kernel and of the CPU.
    pub(super) fn new(args: &Args, planned: Vec<String>) -> Self {
        let kernel = fs::read_to_string("/proc/sys/kernel/osrelease").ok().map(|name| name.trim().to_owned());
        Self {
            version: env!("CARGO_PKG_VERSION"),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            system: System { os: consts::OS, arch: consts::ARCH, kernel },
            cpu: cpu_name(),
            cores: Pool::available(),
            simd: args.simd.level().to_string(),
            partial: false,
            planned,
            workloads: Vec::new(),
        }
    }

    /// Whether every rival is right, and within the gate.
    pub(super) fn has_passed(&self) -> bool {
        let comparisons = self.workloads.iter().flat_map(|workload| &workload.comparison);
        comparisons.flat_map(|comparison| &comparison.rivals).all(|rival| rival.is_too_slow == Some(false))
    }
}

fn cpu_name() -> Option<String> {
    let text = fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, name) = text.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(name.trim().to_owned())
}

impl ComparisonReport {
    pub(super) fn of(
        comparison: &SpeedComparison,
        rivals: &Rivals,
        puzzle: Puzzle,
        args: &Args,
    ) -> Result<Self> {
        let gridbatch = comparison.gridbatch();
        if let Some(fault) = gridbatch.failed.as_ref().and_then(|run| findings::fault(&run.result)) {
            bail!("gridbatch's own run failed: {fault}");
        }
        let mut reports = Vec::new();
        for (rival, command) in comparison.rivals().iter().zip(&args.against) {
            let first = comparison.rivals().first().filter(|_| !reports.is_empty());
            reports.push(match &rival.failed {
                None => ProgramReport::right(command, rival, comparison, [Some(gridbatch), first], args),
                Some(run) => ProgramReport::wrong(command, run, rivals.setup_fault(run, puzzle)?),
            });
        }
        Ok(Self {
            per_case: args.per_case,
            cases: comparison.inputs.cases(),
            bytes: comparison.inputs.bytes(),
            max_ratio: args.max_ratio,
            gridbatch: ProgramReport::right("gridbatch", gridbatch, comparison, [None; 2], args),
            rivals: reports,
            passing_timeouts: comparison.rivals().iter().map(|rival| rival.passing_timeouts).sum(),
        })
    }
}

impl ProgramReport {
    /// `baselines` are gridbatch and the first rival, as far as the program is compared with them.
    fn right(
        command: &str,
        program: &Candidate,
        comparison: &SpeedComparison,
        baselines: [Option<&Candidate>; 2],
        args: &Args,
    ) -> Self {
        let first_median = program.series[0].seconds().median;
        let timing = |series: &Series| {
            let [over_gridbatch, over_first] = baselines.map(|other| comparison.ratio(series, other?));
            let seconds = series.seconds();
            ProcessTiming {
                threads: series.threads(),
                cpu_seconds: series.cpu_seconds(),
                start_up_seconds: series.start_up_seconds(),
                peak_memory_bytes: series.peak_memory(),
                gb_per_s: seconds.gb_per_s(comparison.inputs.bytes()),
                scaling: series.threads().map(|_| first_median / seconds.median),
                time_over_gridbatch: over_gridbatch.map(|ratio| ratio.estimate),
                over_gridbatch,
                over_first,
                seconds,
            }
        };
        let main_run = timing(program.main_series());
        let gate = main_run.over_first.zip(args.max_ratio);
        Self {
            command: command.into(),
            is_too_slow: Some(gate.is_some_and(|(ratio, max_ratio)| ratio.is_surely_above(max_ratio))),
            main_run: Some(main_run),
            runs: program.series.iter().map(timing).collect(),
            ..Self::default()
        }
    }

    fn wrong(command: &str, run: &FailedRun, setup_fault: Option<SetupFault>) -> Self {
        let threads =
            run.invocation.threads.map(|threads| format!("on {}: ", counted(threads.get(), "thread")));
        Self {
            command: command.into(),
            error: findings::fault(&run.result).map(|fault| threads.unwrap_or_default() + &fault),
            details: match setup_fault {
                Some(fault) => findings::setup_fault(&fault),
                None => findings::stderr_tail(&run.result.stderr),
            },
            ..Self::default()
        }
    }
}
