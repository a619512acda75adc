//! gridbatch and its rivals take turns as whole processes, until the ratios between them are known.

use std::{
    io,
    num::NonZero,
    time::{Duration, Instant},
};

use super::{
    Course, Ratio, Subject, Times, USUAL_ROUNDS,
    course::Task,
    meter::{self, Usage},
};
use crate::{
    judge::{Failure, Program, Timeout, Trial},
    puzzles::Dice,
};

/// Slow rivals get so many, unless more are asked for.
const FEWEST_ROUNDS: usize = 3;

/// For each rival: the time that the usual rounds may take, and that a gate may take to come to a verdict.
const LONG_TIME: Duration = Duration::from_secs(10);

/// For each rival: the time in which more rounds are made, if the intervals are wider than [`NARROW`].
const SHORT_TIME: Duration = Duration::from_secs(1);
const NARROW: f64 = 0.02;

/// When a race may end.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) least_rounds: Option<NonZero<usize>>,
    /// How much slower than the first rival the later ones may be.
    pub(crate) max_ratio: Option<f64>,
}

pub(crate) struct Race {
    /// gridbatch, and then the rivals.
    entrants: Vec<Entrant>,
}

pub(crate) struct Entrant {
    program: Program,
    /// One for each round.
    laps: Vec<Usage>,
    start_ups: Vec<Duration>,
    pub(crate) passing_timeouts: u64,
    /// The run that has put it out of the race.
    pub(crate) failed: Option<Trial>,
}

impl Race {
    pub(crate) fn new(
        subject: &Subject,
        threads: NonZero<usize>,
        timeout: Timeout,
        rivals: &[Program],
    ) -> io::Result<Self> {
        let own = Program::from_words(&subject.solve_command(threads)?, timeout, drop)?;
        let meter = meter::words()?;
        let entrant = |program: &Program| Entrant {
            // A command has a shell, and its start would otherwise count against that rival alone.
            program: program.through_shell().under(&meter),
            laps: Vec::new(),
            start_ups: Vec::new(),
            passing_timeouts: 0,
            failed: None,
        };
        Ok(Self { entrants: [&own].into_iter().chain(rivals).map(entrant).collect() })
    }

    pub(crate) fn gridbatch(&self) -> &Entrant {
        &self.entrants[0]
    }

    pub(crate) fn rivals(&self) -> &[Entrant] {
        &self.entrants[1..]
    }

    /// The longest time that a right rival takes for the course's first run.
    pub(crate) fn slowest(mut self, course: &Course) -> io::Result<Option<Duration>> {
        let mut slowest = None;
        for rival in &mut self.entrants[1..] {
            slowest = slowest.max(rival.run(&course.tasks[..1])?.map(|usage| usage.time));
        }
        Ok(slowest)
    }

    /// It may shorten a course of many tasks. `tick` is called with the number of each round.
    pub(crate) fn run(&mut self, course: &mut Course, terms: Terms, tick: impl Fn(usize)) -> io::Result<()> {
        if course.tasks.len() > 1 {
            self.shorten(course, terms.least_rounds.map_or(USUAL_ROUNDS, NonZero::get))?;
        }
        let (started, mut dice) = (Instant::now(), Dice::new(1, 0));
        for round in 1.. {
            tick(round);
            let mut waiting = Vec::from_iter(&mut self.entrants);
            while !waiting.is_empty() {
                waiting.swap_remove(dice.below(waiting.len())).run_lap(course)?;
            }
            if self.is_over(round, started.elapsed(), terms) {
                break;
            }
        }
        Ok(())
    }

    /// Keeps as many tasks as fit into one round's share of the time.
    fn shorten(&mut self, course: &mut Course, rounds: usize) -> io::Result<()> {
        let (started, mut kept) = (Instant::now(), 0);
        let share = LONG_TIME.div_f64(rounds as f64 + 1.0);
        while kept < course.tasks.len() && (kept == 0 || started.elapsed() < share * self.rivals_left()) {
            for entrant in &mut self.entrants {
                entrant.run(&course.tasks[kept..=kept])?;
            }
            kept += 1;
        }
        course.tasks.truncate(kept);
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

    fn is_over(&self, rounds: usize, time: Duration, terms: Terms) -> bool {
        let Some(time) = time.checked_div(self.rivals_left()) else { return true };
        let usual = if time < LONG_TIME { USUAL_ROUNDS } else { FEWEST_ROUNDS };
        let between_rivals = || self.rivals()[1..].iter().filter_map(|rival| rival.over(&self.rivals()[0]));
        let to_gridbatch = self.rivals().iter().filter_map(|rival| rival.over(self.gridbatch()));
        let is_open = |most| between_rivals().any(|ratio| ratio.may_be(most));
        let awaits_gate =
            (time < LONG_TIME || rounds < FEWEST_ROUNDS) && terms.max_ratio.is_some_and(is_open);
        rounds >= terms.least_rounds.map_or(usual, NonZero::get)
            && (time >= SHORT_TIME
                || to_gridbatch.chain(between_rivals()).all(|ratio| ratio.is_within(NARROW)))
            && !awaits_gate
    }
}

impl Entrant {
    /// Its time over the other's, if both are right.
    pub(crate) fn over(&self, other: &Self) -> Option<Ratio> {
        let rounds =
            self.laps.iter().zip(&other.laps).map(|(own, other)| own.time.div_duration_f64(other.time));
        (self.failed.is_none() && other.failed.is_none()).then(|| Ratio::of(rounds))
    }

    /// Like the other figures, it is only for an entrant that has not failed.
    pub(crate) fn seconds(&self) -> Times {
        Times::of(self.laps.iter().map(|lap| lap.time))
    }

    pub(crate) fn cpu_seconds(&self) -> Option<Times> {
        self.laps.iter().map(|lap| lap.cpu_time).collect::<Option<Vec<_>>>().map(Times::of)
    }

    pub(crate) fn peak_memory(&self) -> Option<u64> {
        self.laps.iter().filter_map(|lap| lap.peak_memory).max()
    }

    pub(crate) fn start_up_seconds(&self) -> Option<Times> {
        (!self.start_ups.is_empty()).then(|| Times::of(self.start_ups.iter().copied()))
    }

    fn run_lap(&mut self, course: &Course) -> io::Result<()> {
        let Some(lap) = self.run(&course.tasks)? else { return Ok(()) };
        self.laps.push(lap);
        if let Some(task) = &course.start_up {
            // That case is none of the user's, so a failure on it only leaves this time unknown.
            let mut trial = task.run(&self.program)?;
            self.start_ups.extend(trial.bad_ending().is_none().then(|| usage(&mut trial).time));
        }
        Ok(())
    }

    /// `None` if it fails, now or before.
    fn run(&mut self, tasks: &[Task]) -> io::Result<Option<Usage>> {
        if self.failed.is_some() {
            return Ok(None);
        }
        let mut total = None;
        for task in tasks {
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
