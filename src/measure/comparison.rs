//! gridbatch and its rivals take turns as whole processes, until the ratios between them are known.

use std::{
    io,
    num::NonZero,
    time::{Duration, Instant},
};

use super::{
    DEFAULT_ROUNDS, Ratio, RoundInputs, Times,
    round::RunInput,
    stop_rule::{StopRule, TIME_BUDGET},
    usage::{self, Usage},
};
use crate::{
    judge::{Failure, Program, Trial},
    puzzles::Dice,
};

pub(crate) struct SpeedComparison {
    /// gridbatch, and then the rivals.
    candidates: Vec<Candidate>,
    stop_rule: StopRule,
}

pub(crate) struct Candidate {
    program: Program,
    /// One for each round.
    samples: Vec<Usage>,
    start_ups: Vec<Duration>,
    pub(crate) passing_timeouts: u64,
    /// The run that has put it out of the race.
    pub(crate) failed: Option<Trial>,
}

impl SpeedComparison {
    pub(super) fn new(own: &Program, rivals: &[Program], stop_rule: StopRule) -> io::Result<Self> {
        let wrapper = usage::wrapper()?;
        let candidate = |program: &Program| Candidate {
            // A command has a shell, and its start would otherwise count against that rival alone.
            program: program.through_shell().under(&wrapper),
            samples: Vec::new(),
            start_ups: Vec::new(),
            passing_timeouts: 0,
            failed: None,
        };
        Ok(Self { candidates: [own].into_iter().chain(rivals).map(candidate).collect(), stop_rule })
    }

    pub(crate) fn gridbatch(&self) -> &Candidate {
        &self.candidates[0]
    }

    pub(crate) fn rivals(&self) -> &[Candidate] {
        &self.candidates[1..]
    }

    /// One's time over the other's, if both are right.
    pub(crate) fn ratio(&self, one: &Candidate, other: &Candidate) -> Option<Ratio> {
        let rounds =
            one.samples.iter().zip(&other.samples).map(|(one, other)| one.time.div_duration_f64(other.time));
        (one.failed.is_none() && other.failed.is_none()).then(|| self.stop_rule.ratio(rounds))
    }

    /// The longest time that a right rival takes for the inputs's first run.
    pub(super) fn slowest(mut self, inputs: &RoundInputs) -> io::Result<Option<Duration>> {
        let mut slowest = None;
        for rival in &mut self.candidates[1..] {
            slowest = slowest.max(rival.run(&inputs.runs[..1])?.map(|usage| usage.time));
        }
        Ok(slowest)
    }

    /// It may shorten a inputs of many runs. `tick` is called with the number of each round.
    pub(super) fn run(&mut self, inputs: &mut RoundInputs, tick: impl Fn(usize)) -> io::Result<()> {
        if inputs.runs.len() > 1 {
            self.shorten(inputs, self.stop_rule.min_rounds.map_or(DEFAULT_ROUNDS, NonZero::get))?;
        }
        let (started, mut dice) = (Instant::now(), Dice::new(1, 0));
        for round in 1.. {
            tick(round);
            let mut waiting = Vec::from_iter(&mut self.candidates);
            while !waiting.is_empty() {
                waiting.swap_remove(dice.below(waiting.len())).run_round(inputs)?;
            }
            if self.is_over(round, started.elapsed()) {
                break;
            }
        }
        Ok(())
    }

    /// Keeps as many runs as fit into one round's share of the time.
    fn shorten(&mut self, inputs: &mut RoundInputs, rounds: usize) -> io::Result<()> {
        let (started, mut kept) = (Instant::now(), 0);
        let share = TIME_BUDGET.div_f64(rounds as f64 + 1.0);
        while kept < inputs.runs.len() && (kept == 0 || started.elapsed() < share * self.rivals_left()) {
            for candidate in &mut self.candidates {
                candidate.run(&inputs.runs[kept..=kept])?;
            }
            kept += 1;
        }
        inputs.runs.truncate(kept);
        Ok(())
    }

    /// None, if one cannot even start: that is an error, and the others' times are not wanted.
    fn rivals_left(&self) -> u32 {
        let mut failures = self.rivals().iter().filter_map(|rival| rival.failed.as_ref()?.failure());
        if failures.any(Failure::is_failure_to_start) {
            return 0;
        }
        self.rivals().iter().filter(|rival| rival.failed.is_none()).count() as u32
    }

    fn is_over(&self, rounds: usize, time: Duration) -> bool {
        let (first, later) = self.rivals().split_first().expect("a race has a rival");
        let ratios = later.iter().filter_map(|rival| self.ratio(rival, first));
        time.checked_div(self.rivals_left())
            .is_none_or(|time| self.stop_rule.should_stop(rounds, time, ratios))
    }
}

impl Candidate {
    /// Like the other figures, it is only for an candidate that has not failed.
    pub(crate) fn seconds(&self) -> Times {
        Times::of(self.samples.iter().map(|sample| sample.time))
    }

    pub(crate) fn cpu_seconds(&self) -> Option<Times> {
        self.samples.iter().map(|sample| sample.cpu_time).collect::<Option<Vec<_>>>().map(Times::of)
    }

    pub(crate) fn peak_memory(&self) -> Option<u64> {
        self.samples.iter().filter_map(|sample| sample.peak_memory).max()
    }

    pub(crate) fn start_up_seconds(&self) -> Option<Times> {
        (!self.start_ups.is_empty()).then(|| Times::of(self.start_ups.iter().copied()))
    }

    fn run_round(&mut self, inputs: &RoundInputs) -> io::Result<()> {
        let Some(sample) = self.run(&inputs.runs)? else { return Ok(()) };
        self.samples.push(sample);
        if let Some(task) = &inputs.start_up {
            // That case is none of the user's, so a failure on it only leaves this time unknown.
            let mut trial = task.run(&self.program)?;
            self.start_ups.extend(trial.bad_ending().is_none().then(|| usage(&mut trial).time));
        }
        Ok(())
    }

    /// `None` if it fails, now or before.
    fn run(&mut self, runs: &[RunInput]) -> io::Result<Option<Usage>> {
        if self.failed.is_some() {
            return Ok(None);
        }
        let mut total = None;
        for task in runs {
            let mut trial = task.run(&self.program)?;
            let usage = usage(&mut trial);
            self.passing_timeouts += u64::from(trial.follows_timeout);
            if trial.failure().is_some() {
                self.failed = Some(trial);
                return Ok(None);
            }
            total = Some(total.map_or(usage, |total: Usage| total.and(usage)));
        }
        Ok(total)
    }
}

fn usage(trial: &mut Trial) -> Usage {
    Usage::take_from(&mut trial.stderr).unwrap_or(Usage {
        time: trial.time,
        cpu_time: None,
        peak_memory: None,
    })
}
