//! Runs a program on an input in the judge's form: once for all of it, or once for each case.

use std::{
    fs::File,
    io::{self, Seek},
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Verdict;
use crate::{
    batch::{Plan, Run, Tidy},
    cli::{
        findings,
        flags::Scan,
        reading::{Reading, Source},
    },
    input::{Access, Input},
    judge::{Failure, Feed, Program, Trial},
    puzzles::Solver,
    text::counted,
};

/// After so many time-outs the other cases are not run: a million more would take for ever.
const TIMEOUTS: usize = 3;

pub(super) fn check(program: &Program, source: &Source, scan: Scan, batch: bool) -> Result<Verdict> {
    let twice = Twice::of(source)?;
    let reading = Reading::start(source, twice.open()?, &scan.plan(), Tidy::new)?;
    let puzzle = reading.run.puzzle;
    if batch || puzzle.rules().judge_reads_dumps() {
        let answers = Reading::start(
            source,
            twice.open()?,
            &Plan { puzzle: Some(puzzle), ..scan.plan() },
            Solver::fast,
        )?;
        one_run(program, reading.run, answers)
    } else {
        scan.threads.pool()?.install(|| a_run_a_case(program, reading))
    }
}

/// An input that can be read twice at once. A program may take all of it before its first answer, and the right
/// answers would pile up meanwhile if they came from the same reading.
enum Twice<'a> {
    File(&'a Source),
    Copy(File),
}

impl<'a> Twice<'a> {
    fn of(source: &'a Source) -> Result<Self> {
        if !source.is_stdin() && source.0.is_file() {
            return Ok(Self::File(source));
        }
        let mut text = crate::input::decode(source.file()?).with_context(|| source.to_string())?.1;
        let mut copy = tempfile::tempfile().context("cannot make a temporary file")?;
        io::copy(&mut text, &mut copy)
            .with_context(|| format!("cannot copy {source} to a temporary file"))?;
        Ok(Self::Copy(copy))
    }

    fn open(&self) -> Result<Input> {
        match self {
            Self::File(source) => source.open(Access::Map),
            Self::Copy(copy) => {
                let mut file = copy.try_clone()?;
                file.rewind()?;
                Ok(Input::from_file(file, Access::Map)?)
            }
        }
    }
}

fn one_run(program: &Program, texts: Run<(Vec<u8>, u64)>, mut answers: Reading<u64>) -> Result<Verdict> {
    // The feed just ends at a fault, which the other reading reports.
    let cases = texts
        .map_while(Result::ok)
        .flat_map(|batch| batch.into_outcomes())
        .map_while(|case| case.result.ok());
    let feed = cases.map(|(mut text, _)| {
        text.extend_from_slice(b"$\n");
        text
    });
    let mut hearing = program.start(Feed::Pipe(Box::new(feed)))?;
    answers.each_batch(|answers| Ok(hearing.expect(answers)?))?;
    answers.require_a_case()?;
    answers.finish()?;
    let trial = hearing.finish()?;
    let troubles =
        findings::ending(&trial).map(|ending| format!("the run ended in {ending}")).into_iter().collect();
    let stderr = if trial.failure().is_some() { trial.stderr } else { Vec::new() };
    Ok(Verdict { tally: trial.tally, troubles, stderr, time: Some(trial.time) })
}

fn a_run_a_case(program: &Program, mut reading: Reading<(Vec<u8>, u64)>) -> Result<Verdict> {
    let (mut verdict, mut time, mut skipped) = (Verdict::default(), Duration::ZERO, 0);
    let timeouts = AtomicUsize::new(0);
    let run = |(index, (text, answer)): (usize, &(Vec<u8>, u64))| {
        let trial = program.run(text.clone(), &[*answer])?;
        timeouts.fetch_add(usize::from(trial.failure() == Some(Failure::Timeout)), Ordering::Relaxed);
        Ok((index, *answer, trial))
    };
    reading.each_batch(|cases| {
        // The bridge takes the cases in order, so those that were run are the first ones.
        let wanted = cases.iter().enumerate().take_while(|_| timeouts.load(Ordering::Relaxed) < TIMEOUTS);
        let mut trials = wanted.par_bridge().map(run).collect::<io::Result<Vec<_>>>()?;
        trials.sort_by_key(|&(index, ..)| index);
        skipped += cases.len() - trials.len();
        for (_, answer, trial) in trials {
            time += trial.time;
            add(&mut verdict, answer, trial);
        }
        Ok(())
    })?;
    reading.require_a_case()?;
    reading.finish()?;
    if skipped > 0 {
        verdict
            .troubles
            .push(format!("not run after {TIMEOUTS} time-outs: {}", counted(skipped, "more case")));
    }
    Ok(Verdict { time: Some(time), ..verdict })
}

fn add(verdict: &mut Verdict, expected: u64, trial: Trial) {
    verdict.tally.cases += 1;
    let Some(failure) = trial.failure() else { return };
    let got = match (findings::ending(&trial), trial.tally.examples.first()) {
        (Some(ending), _) => ending,
        (None, Some(difference)) => difference.got.clone(),
        (None, None) if failure == Failure::TooManyLines => {
            format!("that and {}", counted(trial.tally.extra, "extra line"))
        }
        (None, None) => "no answer".into(),
    };
    if verdict.tally.differing == 0 {
        verdict.stderr = trial.stderr;
    }
    verdict.tally.add_difference(expected, || got);
}
