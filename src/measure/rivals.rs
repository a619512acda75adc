//! Other people's programs, and what they get to read.

use std::{
    io::{self, BufWriter, Write},
    num::NonZero,
    time::Duration,
};

use super::{BenchError, RoundInputs, SpeedComparison, StopRule, Workload, round::Sampler};
use crate::{
    Puzzle,
    batch::{Needs, Plan, Run},
    judge::{CleanCases, Program, SetupFault, Timeout, cannot_copy, temporary_file},
    puzzles::Form,
};

/// A standard workload grows until the slowest rival takes at least half of this for it.
const TARGET_RUN_TIME: Duration = Duration::from_secs(1);

/// It grows by no more than this at a time, as a short run says little of a long one.
const MAX_GROWTH: f64 = 32.0;

/// A sample needs no larger workload.
const MAX_PER_CASE_SIZE: u64 = 32_000_000;

pub(crate) struct Rivals {
    pub(crate) programs: Vec<Program>,
    /// They read one case in each run, and not a dump.
    pub(crate) per_case: bool,
    pub(crate) stop_rule: StopRule,
    /// These two are for gridbatch's own runs.
    pub(crate) threads: NonZero<usize>,
    pub(crate) timeout: Timeout,
}

impl Rivals {
    /// A standard workload of a size that the slowest rival can finish. It starts from a single case.
    pub(crate) fn fit(
        &self,
        puzzle: Puzzle,
        max_bytes: u64,
        generate: impl Fn(u64) -> io::Result<Workload>,
    ) -> Result<Workload, BenchError> {
        if self.per_case {
            return Ok(generate(max_bytes.min(MAX_PER_CASE_SIZE))?);
        }
        let mut size = 1;
        loop {
            let workload = generate(size)?;
            if size >= max_bytes {
                return Ok(workload);
            }
            let inputs = self.inputs(&workload, puzzle)?;
            let Some(time) =
                self.new_comparison(&workload)?.slowest(&inputs)?.filter(|&time| time < TARGET_RUN_TIME / 2)
            else {
                return Ok(workload);
            };
            let growth = TARGET_RUN_TIME.div_duration_f64(time).min(MAX_GROWTH);
            size = max_bytes.min((inputs.bytes() as f64 * growth) as u64);
        }
    }

    /// `tick` is called with the number of each round.
    pub(crate) fn race(
        &self,
        workload: &Workload,
        puzzle: Puzzle,
        tick: impl Fn(usize),
    ) -> Result<(SpeedComparison, RoundInputs), BenchError> {
        let (mut inputs, mut race) = (self.inputs(workload, puzzle)?, self.new_comparison(workload)?);
        race.run(&mut inputs, tick)?;
        Ok((race, inputs))
    }

    /// For each rival: the fault of its set-up, if it has failed and has one.
    pub(crate) fn setup_faults(
        &self,
        race: &SpeedComparison,
        puzzle: Puzzle,
    ) -> io::Result<Vec<Option<SetupFault>>> {
        let kind = (puzzle, Form::chosen(puzzle, !self.per_case));
        let failures = race.rivals().iter().map(|rival| rival.failed.as_ref()?.failure());
        // One run at a time, as in the race: a rival may well keep its work in a file.
        let fault = |(failure, program): (Option<_>, _)| {
            failure.map_or(Ok(None), |failure| SetupFault::behind(failure, program, kind, 1))
        };
        failures.zip(&self.programs).map(fault).collect()
    }

    fn new_comparison(&self, workload: &Workload) -> io::Result<SpeedComparison> {
        let own = Program::from_words(&workload.solve_command(self.threads)?, self.timeout, drop)?;
        SpeedComparison::new(&own, &self.programs, self.stop_rule)
    }

    /// A plain dump is given as it stands. Anything else is first unpacked, and joined into one.
    fn inputs(&self, workload: &Workload, puzzle: Puzzle) -> Result<RoundInputs, BenchError> {
        if self.per_case {
            let mut sampler = Sampler::new(puzzle);
            read(workload, puzzle, true, |cases| {
                cases.iter().for_each(|(text, answer)| sampler.push(text, answer));
                Ok(())
            })?;
            return Ok(sampler.into_inputs());
        }
        let (plain, mut answers) = (workload.plain_file()?, Vec::new());
        let mut copy = BufWriter::new(temporary_file()?);
        read(workload, puzzle, plain.is_none(), |cases| {
            answers.extend(&cases.answers);
            let mut parts = cases.iter().flat_map(|(text, _)| [text, Form::Dump.closer()]);
            parts.try_for_each(|part| copy.write_all(part)).map_err(cannot_copy)
        })?;
        let file = plain.map_or_else(|| copy.into_inner().map_err(|error| cannot_copy(error.into())), Ok)?;
        Ok(RoundInputs::of_dump(file, answers)?)
    }
}

fn read(
    workload: &Workload,
    puzzle: Puzzle,
    needs_text: bool,
    mut take: impl FnMut(&CleanCases) -> io::Result<()>,
) -> Result<(), BenchError> {
    let needs = Needs { text: needs_text, ..Needs::default() };
    let plan = Plan { puzzle: workload.puzzle, access: workload.access, needs, ..Plan::default() };
    let mut run = Run::start(workload.sources()?, plan, CleanCases::of)?;
    while let Some(input) = run.next_input() {
        let info = input.map_err(|(name, error)| BenchError::Unread(name, error))?;
        while let Some(delivery) = run.next_part() {
            let cases = delivery.map_err(|error| BenchError::of(&info.name, error))?.part;
            if info.puzzle != puzzle && !cases.answers.is_empty() {
                let fault = format!(
                    "found {} after {puzzle}, but rivals get one puzzle; --glob picks files",
                    info.puzzle
                );
                return Err(BenchError::Unread(info.name.clone(), io::Error::other(fault)));
            }
            take(&cases)?;
        }
    }
    Ok(())
}
