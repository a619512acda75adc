//! Parsed cases, for the verbs that look inside one.

use std::{ops::ControlFlow, sync::Arc};

use anyhow::{Context, Result, ensure};

use super::{
    exit::tell,
    flags::{Scan, Threads},
    reading::{Reading, Source},
};
use crate::{
    Puzzle,
    batch::{CaseList, Choice, Parse, Plan},
    input::Access,
    puzzles::Case,
};

/// The case with this number, or the one that holds this byte, or else the first. Its text may be `longest`.
pub(super) fn one_case(
    source: &Source,
    (number, at): (Option<u64>, Option<u64>),
    scan: &Scan,
    longest: usize,
) -> Result<(Puzzle, Arc<dyn Case>)> {
    let choice = at.map_or(Choice::Numbers(CaseList::single(number.unwrap_or(1))), Choice::Holding);
    let mut reading =
        Reading::start(source, source.open(Access::Map)?, &Plan { choice, ..scan.plan() }, Parse)?;
    let mut found = None;
    reading.each(|case| {
        found = Some(case);
        Ok(())
    })?;
    if at.is_none() {
        reading.require_a_case()?;
    }
    if number.is_none() && at.is_none() && reading.run.seen.cases > 1 {
        tell(format_args!("{source}: note: this is the first of several cases; --case N picks another"));
    }
    let puzzle = reading.run.puzzle;
    reading.finish()?;
    let case = found.context("found no such case")?;
    ensure!(
        case.text().len() <= longest,
        "{source}: too large to replay: the limit is {} MiB",
        longest >> 20
    );
    Ok((puzzle, case))
}

/// Hands on every case until `take` breaks off. A bad case is an error, and so is an input with no case.
pub(super) fn each_case<T>(
    source: &Source,
    puzzle: Puzzle,
    threads: Threads,
    mut take: impl FnMut(Arc<dyn Case>) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    let plan = Plan { puzzle: Some(puzzle), threads: threads.threads, ..Plan::default() };
    let mut reading = Reading::start(source, source.open(Access::Map)?, &plan, Parse)?;
    while let Some(batch) = reading.next_batch()? {
        for outcome in batch.into_outcomes() {
            if let ControlFlow::Break(found) = take(outcome.result.map_err(|bad| reading.rejected(&bad))?)? {
                return Ok(Some(found));
            }
        }
    }
    reading.require_a_case()?;
    Ok(None)
}
