//! The programs of `--against`, and what they get to read.

use std::{
    io::{BufWriter, Write},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use super::{Args, report::Standings};
use crate::{
    Puzzle,
    batch::{Needs, Plan},
    cli::{cases::CleanCases, exit::tell, findings, progress::Progress, reading::Reading},
    judge::{Program, cannot_copy, temporary_file},
    measure::{Course, Race, Sampler, Subject, Terms},
    puzzles::Form,
};

/// A standard workload grows until the slowest rival takes at least half of this for it.
const RUN_TIME: Duration = Duration::from_secs(1);

/// It grows by no more than this at a time, as a short run says little of a long one.
const MOST_GROWTH: f64 = 32.0;

/// A sample needs no larger workload.
const SAMPLED_SIZE: u64 = 32_000_000;

pub(super) struct Rivals<'a> {
    args: &'a Args,
    programs: Vec<Program>,
}

impl<'a> Rivals<'a> {
    /// `None` if there are none.
    pub(super) fn build(args: &'a Args) -> Result<Option<Self>> {
        let program = |line: &String| Program::from_shell_line(line, args.timeout.into(), tell);
        let programs: Vec<_> = args.against.iter().map(program).collect::<Result<_, _>>()?;
        Ok((!programs.is_empty()).then_some(Self { args, programs }))
    }

    /// A standard workload of a size that the slowest rival can finish. It starts from a single case.
    pub(super) fn fit(&self, puzzle: Puzzle, generate: impl Fn(u64) -> Result<Subject>) -> Result<Subject> {
        if self.args.per_case {
            return generate(self.args.size.min(SAMPLED_SIZE));
        }
        let (progress, mut size) = (Progress::steps(None), 1);
        loop {
            let subject = generate(size)?;
            if size >= self.args.size {
                return Ok(subject);
            }
            progress.show(0, || format!("finding a size for {}", subject.name));
            let course = self.course(&subject, puzzle)?;
            let Some(time) = self.line_up(&subject)?.slowest(&course)?.filter(|&time| time < RUN_TIME / 2)
            else {
                return Ok(subject);
            };
            let growth = RUN_TIME.div_duration_f64(time).min(MOST_GROWTH);
            size = self.args.size.min((course.bytes() as f64 * growth) as u64);
        }
    }

    pub(super) fn race(&self, subject: &Subject, puzzle: Puzzle) -> Result<Standings> {
        let (args, name) = (self.args, &subject.name);
        let (mut course, mut race) = (self.course(subject, puzzle)?, self.line_up(subject)?);
        let (terms, progress) =
            (Terms { least_rounds: args.rounds, max_ratio: args.max_ratio }, Progress::steps(None));
        race.run(&mut course, terms, |round| progress.show(0, || format!("{name}: round {round}")))?;
        for (rival, command) in race.rivals().iter().zip(&args.against) {
            if let Some(trial) = &rival.failed {
                findings::ensure_started(command, trial.failure(), &trial.stderr)?;
            }
        }
        Standings::of(&race, &course, args, puzzle).with_context(|| name.to_string())
    }

    fn line_up(&self, subject: &Subject) -> Result<Race> {
        let threads = *self.args.threads.iter().max().expect("there is a default");
        Ok(Race::new(subject, threads, self.args.timeout.into(), &self.programs)?)
    }

    /// A plain dump is given as it stands. Anything else is first unpacked, and joined into one.
    fn course(&self, subject: &Subject, puzzle: Puzzle) -> Result<Course> {
        if self.args.per_case {
            let mut sampler = Sampler::new(puzzle);
            self.read(subject, puzzle, true, |cases| {
                cases.iter().for_each(|(text, answer)| sampler.push(text, answer));
                Ok(())
            })?;
            return Ok(sampler.into_course());
        }
        let (plain, mut answers) = (subject.plain_file()?, Vec::new());
        let mut copy = BufWriter::new(temporary_file()?);
        self.read(subject, puzzle, plain.is_none(), |cases| {
            answers.extend(&cases.answers);
            let mut parts = cases.iter().flat_map(|(text, _)| [text, Form::Dump.closer()]);
            Ok(parts.try_for_each(|part| copy.write_all(part)).map_err(cannot_copy)?)
        })?;
        let file = plain.map_or_else(|| copy.into_inner().map_err(|error| cannot_copy(error.into())), Ok)?;
        Ok(Course::of_dump(file, answers)?)
    }

    fn read(
        &self,
        subject: &Subject,
        puzzle: Puzzle,
        needs_text: bool,
        mut take: impl FnMut(&CleanCases) -> Result<()>,
    ) -> Result<()> {
        let needs = Needs { text: needs_text, ..Needs::default() };
        let plan = Plan { puzzle: self.args.puzzle, needs, ..Plan::default() };
        let mut reading = Reading::start(subject.sources()?, plan, CleanCases::of)?;
        while let Some(info) = reading.next_input().transpose()? {
            while let Some(cases) = reading.next_part()? {
                ensure!(
                    info.puzzle == puzzle || cases.answers.is_empty(),
                    "{}: found {} after {puzzle}, but rivals get one puzzle; --glob picks files",
                    info.name,
                    info.puzzle
                );
                take(&cases)?;
            }
        }
        Ok(())
    }
}
