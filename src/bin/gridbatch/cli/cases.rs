//! Reads whole cases, for the verbs that look inside one or hand it to a program.

use std::{io, ops::ControlFlow, slice, sync::Arc};

use anyhow::{Context, Result, anyhow};
use gridbatch::{
    Puzzle,
    internal::{BatchNeeds, Case, CaseFilter, CaseList, CaseSelector, CheckLevel, Plan, PuzzleExt, Source},
};

use super::{exit::print_message, flags::InputArgs, reporter::RunReporter};
use crate::judge::CleanCases;

fn parsed(cases: &CleanCases, puzzle: Puzzle) -> impl Iterator<Item = Arc<dyn Case>> {
    cases
        .iter()
        .map(move |(text, _)| puzzle.rules().parse(text).expect("the case has been checked").case.into())
}

/// Reads the case with this number, or the one that holds this byte, or else the first. A case of more than `max_len`
/// bytes is an error.
pub(super) fn one_case(
    source: &Source,
    (number, at): (Option<u64>, Option<u64>),
    input_args: &InputArgs,
    max_len: usize,
) -> Result<(Puzzle, Arc<dyn Case>)> {
    let selector = at.map_or(
        CaseSelector::Numbers(number.map_or_else(CaseList::first_of_several, CaseList::single).into()),
        CaseSelector::Holding,
    );
    let needs = BatchNeeds { text: true, ..BatchNeeds::default() };
    let plan = Plan {
        filter: CaseFilter { selector, ..CaseFilter::default() },
        check: CheckLevel::Parse { max_len },
        needs,
        ..input_args.plan()
    };
    let mut reporter =
        RunReporter::start(input_args.globs.list(slice::from_ref(source)), plan, CleanCases::of)?
            .require_cases();
    let info = reporter.next_input().context("found no input")??;
    let too_large = |error: anyhow::Error| match error.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::FileTooLarge) => {
            anyhow!("{}: the case is too large to replay: the limit is {} MiB", info.name, max_len >> 20)
        }
        _ => error,
    };
    let mut found = None;
    while let Some(cases) = reporter.next_part().map_err(too_large)? {
        found = found.or_else(|| parsed(&cases, info.puzzle).next());
    }
    let has_others = reporter.totals().cases > 1;
    reporter.expect_no_more()?;
    if number.is_none() && at.is_none() && has_others {
        print_message(format_args!(
            "{}: note: this is the first of several cases; --case N picks another",
            info.name
        ));
    }
    Ok((info.puzzle, found.context("found no such case")?))
}

/// Calls `visit` on every case until it breaks. A bad case is an error, and so is an input with no case.
pub(super) fn each_case<T>(
    source: &Source,
    puzzle: Puzzle,
    input_args: &InputArgs,
    mut visit: impl FnMut(Arc<dyn Case>) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    let needs = BatchNeeds { text: true, ..BatchNeeds::default() };
    let plan = Plan { puzzle: Some(puzzle), needs, ..input_args.plan() };
    let mut reporter =
        RunReporter::start(input_args.globs.list(slice::from_ref(source)), plan, CleanCases::of)?
            .require_cases();
    while reporter.next_input().transpose()?.is_some() {
        while let Some(cases) = reporter.next_part()? {
            for case in parsed(&cases, puzzle) {
                if let ControlFlow::Break(found) = visit(case)? {
                    return Ok(Some(found));
                }
            }
        }
    }
    Ok(None)
}
