//! All that was measured. As JSON, its keys are a promise.

use anyhow::{Result, bail};
use serde::Serialize;

use super::args::Args;
use crate::{
    cli::findings,
    input::{Name, Source},
    judge::SetupFault,
    measure::{Candidate, Ratio, RoundInputs, SolverResults, SpeedComparison, Times},
};

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) version: &'static str,
    pub(super) cpu: Option<String>,
    pub(super) simd: String,
    pub(super) workloads: Vec<WorkloadReport>,
}

#[derive(Serialize)]
pub(super) struct WorkloadReport {
    pub(super) name: String,
    pub(super) puzzle: &'static str,
    #[serde(flatten)]
    pub(super) figures: SolverResults,
    /// The first rival once more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) against: Option<ProgramReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) race: Option<ComparisonReport>,
    pub(super) notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct ComparisonReport {
    pub(super) per_case: bool,
    /// What each program solved in a round.
    pub(super) cases: usize,
    pub(super) bytes: u64,
    pub(super) max_ratio: Option<f64>,
    pub(super) gridbatch: ProgramReport,
    pub(super) rivals: Vec<ProgramReport>,
    #[serde(skip)]
    pub(super) passing_timeouts: u64,
}

#[derive(Clone, Serialize)]
pub(super) struct ProgramReport {
    pub(super) command: String,
    /// Why it has no speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    /// The lines that say more: a fault of its set-up, or else the end of its standard error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) details: Vec<String>,
    #[serde(flatten)]
    pub(super) speed: Option<Speed>,
}

#[derive(Clone, Serialize)]
pub(super) struct Speed {
    /// Of a round.
    pub(super) seconds: Times,
    pub(super) cpu_seconds: Option<Times>,
    /// Of a run on a tiny case.
    pub(super) start_up_seconds: Option<Times>,
    pub(super) peak_memory_bytes: Option<u64>,
    pub(super) gb_per_s: f64,
    time_over_gridbatch: Option<f64>,
    pub(super) over_gridbatch: Option<Ratio>,
    pub(super) over_first: Option<Ratio>,
    pub(super) is_too_slow: bool,
}

impl WorkloadReport {
    pub(super) fn new(name: &Source, figures: SolverResults, race: Option<ComparisonReport>) -> Self {
        let against = race.as_ref().map(|race| race.rivals[0].clone());
        Self {
            name: Name::of(name).for_records().into_owned(),
            puzzle: figures.puzzle.name(),
            figures,
            against,
            race,
            notes: Vec::new(),
        }
    }

    /// Whether every rival is right, and within the gate.
    pub(super) fn has_passed(&self) -> bool {
        let mut rivals = self.race.iter().flat_map(|race| &race.rivals);
        rivals.all(|rival| rival.speed.as_ref().is_some_and(|speed| !speed.is_too_slow))
    }
}

impl ComparisonReport {
    pub(super) fn of(
        race: &SpeedComparison,
        inputs: &RoundInputs,
        faults: &[Option<SetupFault>],
        args: &Args,
    ) -> Result<Self> {
        if let Some(fault) = race.gridbatch().failed.as_ref().and_then(findings::fault) {
            bail!("gridbatch's own run failed: {fault}");
        }
        let program_report = |command: &str,
                              candidate: &Candidate,
                              [gridbatch, first]: [Option<&Candidate>; 2]| {
            let [over_gridbatch, over_first] = [gridbatch, first].map(|other| race.ratio(candidate, other?));
            let speed = || Speed {
                seconds: candidate.seconds(),
                cpu_seconds: candidate.cpu_seconds(),
                start_up_seconds: candidate.start_up_seconds(),
                peak_memory_bytes: candidate.peak_memory(),
                gb_per_s: inputs.bytes() as f64 / candidate.seconds().median / 1e9,
                time_over_gridbatch: over_gridbatch.map(|ratio| ratio.estimate),
                over_gridbatch,
                over_first,
                is_too_slow: over_first
                    .zip(args.max_ratio)
                    .is_some_and(|(ratio, most)| ratio.is_surely_above(most)),
            };
            let error = candidate.failed.as_ref().and_then(findings::fault);
            let details =
                candidate.failed.iter().flat_map(|trial| findings::stderr_tail(&trial.stderr)).collect();
            ProgramReport { command: command.into(), speed: error.is_none().then(speed), error, details }
        };
        let rival = |(index, (candidate, command)): (usize, (&Candidate, &String))| {
            let others = [Some(race.gridbatch()), race.rivals().first().filter(|_| index > 0)];
            let program_report = program_report(command, candidate, others);
            let details = faults[index].as_ref().map_or(program_report.details, findings::setup_fault);
            ProgramReport { details, ..program_report }
        };
        Ok(Self {
            per_case: args.per_case,
            cases: inputs.cases(),
            bytes: inputs.bytes(),
            max_ratio: args.max_ratio,
            gridbatch: program_report("gridbatch", race.gridbatch(), [None; 2]),
            rivals: race.rivals().iter().zip(&args.against).enumerate().map(rival).collect(),
            passing_timeouts: race.rivals().iter().map(|rival| rival.passing_timeouts).sum(),
        })
    }
}
