//! gridbatch and its rivals take turns as whole processes, until the ratios between them are known.

use std::{
    io,
    num::NonZero,
    time::{Duration, Instant},
};

use super::{
    Course, Ratio, Times, USUAL_ROUNDS,
    course::Task,
    meter::{self, Usage},
    terms::{LONG_TIME, Terms},
};
use crate::{
    judge::{Failure, Program, Trial},
    puzzles::Dice,
};

pub(crate) struct Race {
    /// gridbatch, and then the rivals.
    entrants: Vec<Entrant>,
    terms: Terms,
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
    pub(super) fn new(own: &Program, rivals: &[Program], terms: Terms) -> io::Result<Self> {
        let meter = meter::words()?;
        let entrant = |program: &Program| Entrant {
            // A command has a shell, and its start would otherwise count against that rival alone.
            program: program.through_shell().under(&meter),
            laps: Vec::new(),
            start_ups: Vec::new(),
            passing_timeouts: 0,
            failed: None,
        };
        Ok(Self { entrants: [own].into_iter().chain(rivals).map(entrant).collect(), terms })
    }

    pub(crate) fn gridbatch(&self) -> &Entrant {
        &self.entrants[0]
    }

    pub(crate) fn rivals(&self) -> &[Entrant] {
        &self.entrants[1..]
    }

    /// One's time over the other's, if both are right.
    pub(crate) fn ratio(&self, one: &Entrant, other: &Entrant) -> Option<Ratio> {
        let rounds =
            one.laps.iter().zip(&other.laps).map(|(one, other)| one.time.div_duration_f64(other.time));
        (one.failed.is_none() && other.failed.is_none()).then(|| self.terms.ratio(rounds))
    }

    /// The longest time that a right rival takes for the course's first run.
    pub(super) fn slowest(mut self, course: &Course) -> io::Result<Option<Duration>> {
        let mut slowest = None;
        for rival in &mut self.entrants[1..] {
            slowest = slowest.max(rival.run(&course.tasks[..1])?.map(|usage| usage.time));
        }
        Ok(slowest)
    }

    /// It may shorten a course of many tasks. `tick` is called with the number of each round.
    pub(super) fn run(&mut self, course: &mut Course, tick: impl Fn(usize)) -> io::Result<()> {
        if course.tasks.len() > 1 {
            self.shorten(course, self.terms.least_rounds.map_or(USUAL_ROUNDS, NonZero::get))?;
        }
        let (started, mut dice) = (Instant::now(), Dice::new(1, 0));
        for round in 1.. {
            tick(round);
            let mut waiting = Vec::from_iter(&mut self.entrants);
            while !waiting.is_empty() {
                waiting.swap_remove(dice.below(waiting.len())).run_lap(course)?;
            }
            if self.is_over(round, started.elapsed()) {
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

    fn is_over(&self, rounds: usize, time: Duration) -> bool {
        let (first, later) = self.rivals().split_first().expect("a race has a rival");
        let ratios = later.iter().filter_map(|rival| self.ratio(rival, first));
        time.checked_div(self.rivals_left()).is_none_or(|time| self.terms.are_met(rounds, time, ratios))
    }
}

impl Entrant {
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
