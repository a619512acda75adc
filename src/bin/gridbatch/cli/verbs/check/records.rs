//! Checks one file of CSV or JSONL records against all the inputs.

use std::{io, sync::Arc};

use anyhow::Result;
use gridbatch::internal::{InputInfo, Name, Source, counted, printable};

use super::{args::Args, report};
use crate::{
    cli::{exit::Exit, progress::Progress, reporter::RunReporter},
    judge::{CleanCases, RecordComparison, RecordTally, WrongCase},
    records::RecordReader,
};

/// `first` is the input that the reporter has just opened.
pub(super) fn check(
    args: &Args,
    (output, records): (&Source, RecordReader),
    mut reporter: RunReporter<CleanCases>,
    first: Result<Arc<InputInfo>>,
) -> Result<Exit> {
    let in_output = |error: io::Error| anyhow::Error::new(error).context(output.to_string());
    let mut comparison = RecordComparison::new(records, args.keeps_mismatches()).map_err(in_output)?;
    let is_alone = first.as_ref().is_ok_and(|info| info.is_alone);
    let (mut next, mut exit) = (Some(first), Exit::Done);
    while let Some(input) = next {
        comparison.start_input(reporter.name(), is_alone).map_err(in_output)?;
        let mut failure = input.err();
        while failure.is_none() {
            match reporter.next_part() {
                Ok(Some(cases)) => cases
                    .right_answers()
                    .try_for_each(|answer| comparison.expect(answer))
                    .map_err(in_output)?,
                Ok(None) => break,
                Err(error) => failure = Some(error),
            }
        }
        match failure {
            Some(error) if is_alone => return Err(error),
            Some(error) => {
                comparison.fail_input();
                exit = exit.max(reporter.progress.suspend(|| Exit::report(&error)));
            }
            None if is_alone => reporter.expect_no_more()?,
            None => {}
        }
        next = reporter.next_input();
    }
    exit = exit.max(reporter.finish()?);

    let mut tally = comparison.finish().map_err(in_output)?;
    if let Some(name) = &tally.other_name {
        let name = printable(name.as_bytes());
        args.note(output, format_args!("the records name '{name}', and were checked against {}", args.input));
    }
    report::mismatches(&Name::of(&args.input), tally.mismatches.as_mut(), &Progress::hidden())?;
    print_report(args, output, &tally, is_alone)?;
    Ok(exit.max(Exit::verdict(tally.agrees())))
}

fn print_report(args: &Args, output: &Source, tally: &RecordTally, is_alone: bool) -> Result<()> {
    let RecordTally { right, wrong, missing, wrong_lines, failed_inputs, .. } = *tally;
    let verdict = match (tally.agrees(), failed_inputs) {
        (true, 0) => "ok",
        (true, _) => "incomplete",
        (false, _) => "wrong",
    };
    let cases = counted(right + wrong + missing, "case");
    let mut summary =
        format!("{}: {verdict}: {cases}: {right} right, {wrong} wrong, {missing} missing", args.input);
    if wrong_lines > 0 {
        summary += &format!("; {}", counted(wrong_lines, "wrong line"));
    }
    if failed_inputs > 0 {
        summary += &format!("; {} not checked to the end", counted(failed_inputs, "file"));
    }
    args.line(verdict == "ok", summary)?;

    let examples = || tally.wrong_examples.iter().chain(&tally.missing_examples);
    for WrongCase { input, case, expected, got } in examples() {
        let file = if is_alone { String::new() } else { format!("{input}: ") };
        let got = got.as_deref().unwrap_or("no answer");
        args.line(false, format_args!("  {file}case {case}: expected {expected}, got {got}"))?;
    }
    tally.line_examples.iter().try_for_each(|bad| args.line(false, format_args!("  {output}: {bad}")))?;
    tally
        .wrong_examples
        .first()
        .map_or(Ok(()), |first| report::commands_for_case(args, &first.input.source, first.case))
}
