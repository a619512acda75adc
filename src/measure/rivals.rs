//! Other people's programs, and what they get to read.

use std::{
    io::{self, BufWriter, Write},
    num::NonZero,
    time::Duration,
};

use super::{Course, NoSpeed, Race, Subject, Terms, course::Sampler};
use crate::{
    Puzzle,
    batch::{Needs, Plan, Run},
    judge::{CleanCases, Program, SetupFault, Timeout, cannot_copy, temporary_file},
    puzzles::Form,
};

/// A standard workload grows until the slowest rival takes at least half of this for it.
const RUN_TIME: Duration = Duration::from_secs(1);

/// It grows by no more than this at a time, as a short run says little of a long one.
const MOST_GROWTH: f64 = 32.0;

/// A sample needs no larger workload.
const SAMPLED_SIZE: u64 = 32_000_000;

pub(crate) struct Rivals {
    pub(crate) programs: Vec<Program>,
    /// They read one case in each run, and not a dump.
    pub(crate) per_case: bool,
    pub(crate) terms: Terms,
    /// These two are for gridbatch's own runs.
    pub(crate) threads: NonZero<usize>,
    pub(crate) timeout: Timeout,
}

impl Rivals {
    /// A standard workload of a size that the slowest rival can finish. It starts from a single case.
    pub(crate) fn fit(
        &self,
        puzzle: Puzzle,
        most_bytes: u64,
        generate: impl Fn(u64) -> io::Result<Subject>,
    ) -> Result<Subject, NoSpeed> {
        if self.per_case {
            return Ok(generate(most_bytes.min(SAMPLED_SIZE))?);
        }
        let mut size = 1;
        loop {
            let subject = generate(size)?;
            if size >= most_bytes {
                return Ok(subject);
            }
            let course = self.course(&subject, puzzle)?;
            let Some(time) = self.line_up(&subject)?.slowest(&course)?.filter(|&time| time < RUN_TIME / 2)
            else {
                return Ok(subject);
            };
            let growth = RUN_TIME.div_duration_f64(time).min(MOST_GROWTH);
            size = most_bytes.min((course.bytes() as f64 * growth) as u64);
        }
    }

    /// `tick` is called with the number of each round.
    pub(crate) fn race(
        &self,
        subject: &Subject,
        puzzle: Puzzle,
        tick: impl Fn(usize),
    ) -> Result<(Race, Course), NoSpeed> {
        let (mut course, mut race) = (self.course(subject, puzzle)?, self.line_up(subject)?);
        race.run(&mut course, tick)?;
        Ok((race, course))
    }

    /// For each rival: the fault of its set-up, if it has failed and has one.
    pub(crate) fn setup_faults(&self, race: &Race, puzzle: Puzzle) -> io::Result<Vec<Option<SetupFault>>> {
        let kind = (puzzle, Form::chosen(puzzle, !self.per_case));
        let failures = race.rivals().iter().map(|rival| rival.failed.as_ref()?.failure());
        // One run at a time, as in the race: a rival may well keep its work in a file.
        let fault = |(failure, program): (Option<_>, _)| {
            failure.map_or(Ok(None), |failure| SetupFault::behind(failure, program, kind, 1))
        };
        failures.zip(&self.programs).map(fault).collect()
    }

    fn line_up(&self, subject: &Subject) -> io::Result<Race> {
        let own = Program::from_words(&subject.solve_command(self.threads)?, self.timeout, drop)?;
        Race::new(&own, &self.programs, self.terms)
    }

    /// A plain dump is given as it stands. Anything else is first unpacked, and joined into one.
    fn course(&self, subject: &Subject, puzzle: Puzzle) -> Result<Course, NoSpeed> {
        if self.per_case {
            let mut sampler = Sampler::new(puzzle);
            read(subject, puzzle, true, |cases| {
                cases.iter().for_each(|(text, answer)| sampler.push(text, answer));
                Ok(())
            })?;
            return Ok(sampler.into_course());
        }
        let (plain, mut answers) = (subject.plain_file()?, Vec::new());
        let mut copy = BufWriter::new(temporary_file()?);
        read(subject, puzzle, plain.is_none(), |cases| {
            answers.extend(&cases.answers);
            let mut parts = cases.iter().flat_map(|(text, _)| [text, Form::Dump.closer()]);
            parts.try_for_each(|part| copy.write_all(part)).map_err(cannot_copy)
        })?;
        let file = plain.map_or_else(|| copy.into_inner().map_err(|error| cannot_copy(error.into())), Ok)?;
        Ok(Course::of_dump(file, answers)?)
    }
}

fn read(
    subject: &Subject,
    puzzle: Puzzle,
    needs_text: bool,
    mut take: impl FnMut(&CleanCases) -> io::Result<()>,
) -> Result<(), NoSpeed> {
    let needs = Needs { text: needs_text, ..Needs::default() };
    let plan = Plan { puzzle: subject.puzzle, access: subject.access, needs, ..Plan::default() };
    let mut run = Run::start(subject.sources()?, plan, CleanCases::of)?;
    while let Some(input) = run.next_input() {
        let info = input.map_err(|(name, error)| NoSpeed::Unread(name, error))?;
        while let Some(delivery) = run.next_part() {
            let cases = delivery.map_err(|error| NoSpeed::of(&info.name, error))?.part;
            if info.puzzle != puzzle && !cases.answers.is_empty() {
                let fault = format!(
                    "found {} after {puzzle}, but rivals get one puzzle; --glob picks files",
                    info.puzzle
                );
                return Err(NoSpeed::Unread(info.name.clone(), io::Error::other(fault)));
            }
            take(&cases)?;
        }
    }
    Ok(())
}
