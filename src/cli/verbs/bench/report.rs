//! All that was measured. As JSON, its keys are a promise.

use anyhow::{Result, bail};
use serde::Serialize;

use super::args::Args;
use crate::{
    cli::findings,
    input::{Name, Source},
    judge::SetupFault,
    measure::{Course, Entrant, Figures, Race, Ratio, Times},
};

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) version: &'static str,
    pub(super) cpu: Option<String>,
    pub(super) simd: String,
    pub(super) workloads: Vec<Workload>,
}

#[derive(Serialize)]
pub(super) struct Workload {
    pub(super) name: String,
    pub(super) puzzle: &'static str,
    #[serde(flatten)]
    pub(super) figures: Figures,
    /// The first rival once more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) against: Option<Standing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) race: Option<Standings>,
    pub(super) notes: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Standings {
    pub(super) per_case: bool,
    /// What each program solved in a round.
    pub(super) cases: usize,
    pub(super) bytes: u64,
    pub(super) max_ratio: Option<f64>,
    pub(super) gridbatch: Standing,
    pub(super) rivals: Vec<Standing>,
    #[serde(skip)]
    pub(super) passing_timeouts: u64,
}

#[derive(Clone, Serialize)]
pub(super) struct Standing {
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

impl Workload {
    pub(super) fn new(name: &Source, figures: Figures, race: Option<Standings>) -> Self {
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
    pub(super) fn is_well(&self) -> bool {
        let mut rivals = self.race.iter().flat_map(|race| &race.rivals);
        rivals.all(|rival| rival.speed.as_ref().is_some_and(|speed| !speed.is_too_slow))
    }
}

impl Standings {
    pub(super) fn of(
        race: &Race,
        course: &Course,
        faults: &[Option<SetupFault>],
        args: &Args,
    ) -> Result<Self> {
        if let Some(fault) = race.gridbatch().failed.as_ref().and_then(findings::fault) {
            bail!("gridbatch's own run failed: {fault}");
        }
        let standing = |command: &str, entrant: &Entrant, [gridbatch, first]: [Option<&Entrant>; 2]| {
            let [over_gridbatch, over_first] = [gridbatch, first].map(|other| race.ratio(entrant, other?));
            let speed = || Speed {
                seconds: entrant.seconds(),
                cpu_seconds: entrant.cpu_seconds(),
                start_up_seconds: entrant.start_up_seconds(),
                peak_memory_bytes: entrant.peak_memory(),
                gb_per_s: course.bytes() as f64 / entrant.seconds().median / 1e9,
                time_over_gridbatch: over_gridbatch.map(|ratio| ratio.estimate),
                over_gridbatch,
                over_first,
                is_too_slow: over_first
                    .zip(args.max_ratio)
                    .is_some_and(|(ratio, most)| ratio.is_surely_above(most)),
            };
            let error = entrant.failed.as_ref().and_then(findings::fault);
            let details =
                entrant.failed.iter().flat_map(|trial| findings::stderr_tail(&trial.stderr)).collect();
            Standing { command: command.into(), speed: error.is_none().then(speed), error, details }
        };
        let rival = |(index, (entrant, command)): (usize, (&Entrant, &String))| {
            let others = [Some(race.gridbatch()), race.rivals().first().filter(|_| index > 0)];
            let standing = standing(command, entrant, others);
            let details = faults[index].as_ref().map_or(standing.details, findings::setup_fault);
            Standing { details, ..standing }
        };
        Ok(Self {
            per_case: args.per_case,
            cases: course.cases(),
            bytes: course.bytes(),
            max_ratio: args.max_ratio,
            gridbatch: standing("gridbatch", race.gridbatch(), [None; 2]),
            rivals: race.rivals().iter().zip(&args.against).enumerate().map(rival).collect(),
            passing_timeouts: race.rivals().iter().map(|rival| rival.passing_timeouts).sum(),
        })
    }
}
