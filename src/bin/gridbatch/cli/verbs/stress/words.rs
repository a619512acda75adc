//! Prints the parts of the report of `stress`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use gridbatch::{
    Puzzle,
    internal::{Budget, PuzzleExt, counted},
};

use crate::{
    cli::{
        findings,
        output::{print_indented, print_line},
    },
    judge::{
        Attempt, Failure, Hint, NamedMistake, SearchStats, SetupFault, ShrinkStats, control::is_interrupted,
    },
    replay::{TextOptions, write_text},
};

/// An input of more than this many bytes is saved, and not printed.
const MAX_PRINTED_BYTES: usize = 512;

/// A replay of more than this many steps is left to `show`.
const MAX_PRINTED_STEPS: u32 = 12;

/// How many right answers are listed.
const MAX_LISTED_ANSWERS: usize = 10;

pub(super) fn is_readable(attempt: &Attempt) -> bool {
    attempt.text.len() <= MAX_PRINTED_BYTES
}

/// Prints the input, and what the program made of it.
pub(super) fn attempt(attempt: &Attempt) -> Result<()> {
    if is_readable(attempt) {
        print_line(format_args!("\n{}", attempt.text.as_bstr()))?;
    } else {
        print_line("\n(the input is too long to print)\n")?;
    }
    let result = &attempt.result;
    let is_only_wrong =
        result.failure() == Some(Failure::WrongAnswer) && result.tally.missing + result.tally.extra == 0;
    let printed = if is_only_wrong && !attempt.prints_more() {
        Vec::new()
    } else {
        findings::stdout_head(&result.stdout)
    };
    [outcome(attempt), printed, findings::stderr_tail(&result.stderr)]
        .concat()
        .into_iter()
        .try_for_each(print_line)
}

fn outcome(Attempt { answers, result, .. }: &Attempt) -> Vec<String> {
    let Some(ending) = result.bad_ending() else { return findings::differences(&result.tally) };
    let listed = Vec::from_iter(answers.iter().take(MAX_LISTED_ANSWERS).map(u64::to_string)).join(" ");
    vec![format!(
        "expected {listed}{}, got {ending}",
        if answers.len() > MAX_LISTED_ANSWERS { " …" } else { "" }
    )]
}

pub(super) fn setup_fault(fault: &SetupFault) -> Result<()> {
    print_line(format_args!("found {} at once: the fault {}", fault.failing.failure, fault.place()))?;
    attempt(&fault.failing.attempt)?;
    fault.explanation().try_for_each(|text| print_line(format_args!("\n{text}")))
}

pub(super) fn no_failure_in(tried: &SearchStats) -> String {
    format!("no failure in {} and {}", counted(tried.cases, "case"), counted(tried.runs, "run"))
}

/// Prints what was tried, and what was not.
pub(super) fn no_failure(tried: &SearchStats, seed: u64) -> Result<()> {
    let SearchStats { longest_side, tests, tests_unreached, tests_unfit, naming_unreached, .. } = *tried;
    print_line(format_args!("{}, with sides up to {longest_side}; seed: {seed}", no_failure_in(tried)))?;
    let unreached = [
        (tests_unreached, format!("{tests_unreached} of the {tests} tests of `suite`")),
        (naming_unreached, format!("{} for known mistakes", counted(naming_unreached, "small case"))),
    ];
    let unreached =
        Vec::from_iter(unreached.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words));
    if !unreached.is_empty() {
        print_line(format_args!("not tried, for lack of time: {}; raise --time", unreached.join(", and ")))?;
    }
    if tests_unfit > 0 {
        print_line(format_args!(
            "not tried, as too large or outside --side or --where: {tests_unfit} of the {tests} tests of `suite`"
        ))?;
    }
    Ok(())
}

pub(super) fn shrunk(&ShrinkStats { from, to, time, is_smallest }: &ShrinkStats) -> Result<()> {
    let how = match is_smallest {
        true => "no single step makes it smaller",
        false if is_interrupted() => "interrupted, so this is the best so far",
        false => "the time is up; --shrink-time gives more, and --from goes on",
    };
    print_line(format_args!(
        "shrunk from {from} to {} in {:.1} s: {how}",
        counted(to, "byte"),
        time.as_secs_f64()
    ))
}

/// Prints the right game of the first case that the program got wrong, if it is short.
pub(super) fn replay(attempt: &Attempt, puzzle: Puzzle) -> Result<()> {
    let Some(number) = attempt.result.tally.first_wrong().filter(|_| is_readable(attempt)) else {
        return Ok(());
    };
    let case = &attempt.cases[number as usize - 1];
    let replay = puzzle.judging().replay(&**case, Budget::default());
    if replay.last_step() > MAX_PRINTED_STEPS {
        return Ok(());
    }
    let title = format!("The right answer, step by step (case {number}: {puzzle}, {})", case.size());
    let mut text = b"\n".to_vec();
    write_text(&mut text, &replay, &title, TextOptions { step: None, all: false })?;
    match anstream::stdout().write_all(&text) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub(super) fn hint(hint: &Hint) -> Result<()> {
    match *hint {
        Hint::RightAfter(step) => print_line(format_args!(
            "\nLook at step {step}: the program is right if it starts from the right position after that step.\n  So the mistake is probably in that step, though it may show only later."
        )),
        Hint::AtLimit { noun, count, most } => print_line(format_args!(
            "\nOnly the largest sizes fail: this input needs {}, and the judge allows {most}.\n  Check the array bounds, above all where you count from 1 or add a border.",
            counted(count, noun)
        )),
    }
}

/// Prints what explains the failing input, and then apart from that the program's other mistakes.
pub(super) fn mistakes(named: &[NamedMistake]) -> Result<()> {
    let (causes, others): (Vec<_>, Vec<_>) = named.iter().partition(|named| named.explains_input);
    match (&causes[..], &others[..]) {
        // The search for a name was cut short.
        ([], _) if is_interrupted() => {}
        ([], []) => print_line("\nNo known mistake matches the answers.")?,
        ([], _) => print_line("\nNo known mistake explains the input above by itself.")?,
        _ => causes.into_iter().try_for_each(mistake)?,
    }
    if !others.is_empty() {
        print_line(format_args!(
            "\nApart from that, other inputs show {}.",
            counted(others.len(), "mistake")
        ))?;
    }
    others.into_iter().try_for_each(mistake)
}

fn mistake(NamedMistake { mistake, example, explains_input }: &NamedMistake) -> Result<()> {
    print_line(format_args!("\nThe answers match a known mistake, {}:", mistake.name))?;
    let evidence = match (explains_input, example) {
        (true, Some(_)) => Some("It explains the input above, and also shows on this one:"),
        (true, None) => Some("It explains the input above."),
        (false, Some(_)) => Some("It shows on this input:"),
        (false, None) => None,
    };
    print_indented([mistake.description].into_iter().chain(evidence))?;
    let Some(example) = example else { return Ok(()) };
    let lines = example.text.lines().map(|line| line.as_bstr().to_string()).chain(outcome(example));
    print_indented(lines.map(|line| format!("  {line}")))
}
