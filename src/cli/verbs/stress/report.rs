//! Reports what a hunt has found, so that the reader needs nothing else.

use std::io::{self, Write};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use crate::{
    Puzzle,
    cli::{
        findings,
        output::{say, say_indented},
    },
    judge::{Attempt, Clue, Failure, Named, SetupFault},
    puzzles::judging::replay::Budget,
    replay::{View, write_text},
    text::counted,
};

/// A longer input is saved, and not printed.
const READABLE_BYTES: usize = 512;

/// A longer replay is left to `show`.
const READABLE_STEPS: u32 = 12;

/// How many right answers are listed.
const LISTED: usize = 10;

pub(super) fn is_readable(attempt: &Attempt) -> bool {
    attempt.text.len() <= READABLE_BYTES
}

/// The input, and what the program made of it.
pub(super) fn attempt(attempt: &Attempt) -> Result<()> {
    if is_readable(attempt) {
        say(format_args!("\n{}", attempt.text.as_bstr()))?;
    } else {
        say("\n(the input is too long to print)\n")?;
    }
    let trial = &attempt.trial;
    let is_only_wrong =
        trial.failure() == Some(Failure::WrongAnswer) && trial.tally.missing + trial.tally.extra == 0;
    let printed = if is_only_wrong && !attempt.prints_more() {
        Vec::new()
    } else {
        findings::stdout_head(&trial.stdout)
    };
    [outcome(attempt), printed, findings::stderr_tail(&trial.stderr)].concat().into_iter().try_for_each(say)
}

fn outcome(Attempt { answers, trial, .. }: &Attempt) -> Vec<String> {
    let Some(ending) = trial.bad_ending() else { return findings::differences(&trial.tally) };
    let listed = Vec::from_iter(answers.iter().take(LISTED).map(u64::to_string)).join(" ");
    vec![format!("expected {listed}{}, got {ending}", if answers.len() > LISTED { " …" } else { "" })]
}

pub(super) fn setup_fault(fault: &SetupFault) -> Result<()> {
    say(format_args!("found {} at once: the fault is in how the program is set up", fault.find.failure))?;
    attempt(&fault.find.attempt)?;
    fault.explanation().try_for_each(|text| say(format_args!("\n{text}")))
}

pub(super) const PRINTS_MORE: &str = SetupFault::PRINTS_MORE;

/// The right game of the first case that the program got wrong, if it is short.
pub(super) fn replay(attempt: &Attempt, puzzle: Puzzle) -> Result<()> {
    let Some(number) = attempt.trial.tally.first_wrong().filter(|_| is_readable(attempt)) else {
        return Ok(());
    };
    let case = &attempt.cases[number as usize - 1];
    let replay = puzzle.judging().replay(&**case, Budget::default());
    if replay.last_step() > READABLE_STEPS {
        return Ok(());
    }
    let title = format!("The right answer, step by step (case {number}: {puzzle}, {})", case.size());
    let mut text = b"\n".to_vec();
    write_text(&mut text, &replay, &title, View { step: None, all: false })?;
    match anstream::stdout().write_all(&text) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub(super) fn clue(clue: &Clue) -> Result<()> {
    match *clue {
        Clue::RightAfter(step) => say(format_args!(
            "\nLook at step {step}: the program is right if it starts from the right position after that step.\n  So the mistake is probably in that step, though it may show only later."
        )),
        Clue::AtLimit { noun, count, most } => say(format_args!(
            "\nOnly the largest sizes fail: this input needs {}, and the judge allows {most}.\n  Check the array bounds, above all where you count from 1 or add a border.",
            counted(count, noun)
        )),
    }
}

pub(super) fn mistakes(named: &[Named]) -> Result<()> {
    for Named { mistake, example, explains_find } in named {
        say(format_args!("\nThe answers match a known mistake, {}:", mistake.name))?;
        let example_intro = match explains_find {
            true => "It explains the input above, and also shows on this one:",
            false => "It does not explain the input above by itself, but shows on this one:",
        };
        say_indented([mistake.sentence, example_intro])?;
        let lines = example.text.lines().map(|line| line.as_bstr().to_string()).chain(outcome(example));
        say_indented(lines.map(|line| format!("  {line}")))?;
    }
    if named.is_empty() { say("\nNo known mistake matches the answers.") } else { Ok(()) }
}
