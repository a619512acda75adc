//! Prints the result of `check`: lines for people, or a record for each mismatch.

use std::{fmt::Display, path::Path, time::Duration};

use anyhow::Result;
use gridbatch::{
    Puzzle,
    internal::{Name, Source, counted},
};

use super::args::{Args, Format};
use crate::{
    cli::{
        advice::path_word,
        exit::print_message,
        findings,
        output::{print_indented, print_line},
        progress::Progress,
    },
    judge::{Difference, Failure, Mismatches, SetupFault, Verdict},
};

/// This many records are printed at a time.
const RECORDS_PER_WRITE: usize = 1000;

pub(super) const HAS_BOM: &str =
    "the output starts with a byte order mark (BOM), which counts for nothing here, but Kattis rejects it";

/// This is the result of checking one input.
pub(super) struct InputResult {
    pub(super) input: Source,
    pub(super) puzzle: Puzzle,
    pub(super) verdict: Verdict,
    pub(super) bad_cases: usize,
}

impl InputResult {
    fn kind(&self) -> (Puzzle, Option<Failure>) {
        (self.puzzle, self.verdict.failure)
    }

    fn summary(&self) -> String {
        let summary = findings::summary(&self.verdict);
        match self.bad_cases {
            0 => summary,
            count => format!("{summary} (the input has {})", counted(count, "bad case")),
        }
    }
}

/// Prints the mismatches that have been kept since the last call.
pub(super) fn mismatches(
    input: &Name,
    mismatches: Option<&mut Mismatches>,
    progress: &Progress,
) -> Result<()> {
    let Some(mismatches) = mismatches else { return Ok(()) };
    let (file, mut block) = (input.for_records(), Vec::new());
    let mut mismatches = mismatches.take()?.peekable();
    while let Some(mut mismatch) = mismatches.next().transpose()? {
        mismatch.file.get_or_insert_with(|| file.to_string());
        block.push(serde_json::to_string(&mismatch)?);
        if block.len() == RECORDS_PER_WRITE || mismatches.peek().is_none() {
            progress.suspend(|| print_line(std::mem::take(&mut block).join("\n")))?;
        }
    }
    Ok(())
}

impl Args {
    /// Prints a line for people. Beside records it goes to standard error.
    pub(super) fn line(&self, is_success: bool, line: impl Display) -> Result<()> {
        match self.format {
            _ if is_success && self.quiet => {}
            Format::Text => print_line(line)?,
            Format::Jsonl => print_message(line),
        }
        Ok(())
    }

    /// Prints a note, which changes no verdict.
    pub(super) fn note(&self, name: impl Display, note: impl Display) {
        if !self.quiet {
            print_message(format_args!("{name}: note: {note}"));
        }
    }
}

/// Prints the report on an input that is the only one.
pub(super) fn single_input(args: &Args, result: &InputResult) -> Result<()> {
    let verdict = &result.verdict;
    let time = verdict.time.map_or(String::new(), |time| format!(", in {:.2} s", time.as_secs_f64()));
    args.line(verdict.is_right(), format_args!("{}: {}{time}", result.input, result.summary()))?;
    findings::details(verdict).iter().try_for_each(|line| args.line(false, format_args!("  {line}")))?;
    let starts_with_text = |Difference { case, got, .. }: &Difference| {
        *case == 1 && !["", "error"].contains(&&**got) && got.parse::<i128>().is_err()
    };
    if let Some(output) = args.output.as_ref().filter(|output| !output.is_stdin())
        && verdict.tally.cause.is_none()
        && verdict.tally.examples.first().is_some_and(starts_with_text)
    {
        args.note(output, "this was read as answers; to run it, put `--` before it");
    }
    Ok(())
}

/// Prints the report on several inputs, with a row for each.
pub(super) struct FileTable<'a> {
    args: &'a Args,
    width: usize,
    files: usize,
    right: usize,
    slowest: Option<(Duration, String)>,
    /// A fault of the set-up has explained this kind of failure. Its rows are only counted, in `folded`.
    explained: Option<(Puzzle, Option<Failure>)>,
    folded: usize,
}

impl<'a> FileTable<'a> {
    /// The names that are known ahead set the width of the first column.
    pub(super) fn new(args: &'a Args, names: impl Iterator<Item = Name>) -> Self {
        let width = names.map(|name| name.to_string().chars().count()).max().unwrap_or(0);
        Self { args, width, files: 0, right: 0, slowest: None, explained: None, folded: 0 }
    }

    /// From now on, inputs that fail as this one did get no row of their own.
    pub(super) fn fold_rows_like(&mut self, result: &InputResult) {
        self.explained = Some(result.kind());
    }

    /// Prints an input's row. A program's own time is shown in place of `time`.
    pub(super) fn row(&mut self, name: &Name, result: Option<&InputResult>, time: Duration) -> Result<()> {
        let (name, time) = (name.to_string(), result.and_then(|it| it.verdict.time).unwrap_or(time));
        let is_right = result.is_some_and(|result| result.verdict.is_right());
        let words = result.map_or("not checked".into(), |result| {
            let detail = findings::details(&result.verdict).into_iter().next();
            result.summary() + &detail.map_or(String::new(), |detail| format!("; {detail}"))
        });
        let width = self.width.max(name.chars().count()).min(200);
        if result.is_some_and(|result| Some(result.kind()) == self.explained) {
            self.folded += 1;
        } else {
            self.args.line(is_right, format_args!("{name:width$} {:7.2} s  {words}", time.as_secs_f64()))?;
        }
        (self.width, self.files, self.right) = (width, self.files + 1, self.right + usize::from(is_right));
        self.slowest = self.slowest.take().max(result.map(|_| (time, name)));
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        let Self { args, files, right, folded, .. } = self;
        if folded > 0 {
            args.line(false, format_args!("the same failure in {}", counted(folded, "more file")))?;
        }
        if let Some((time, name)) = self.slowest {
            args.line(true, format_args!("slowest: {name}, {:.2} s", time.as_secs_f64()))?;
        }
        args.line(right == files, format_args!("{right} of {} right", counted(files, "file")))
    }
}

pub(super) fn setup_fault(args: &Args, fault: &SetupFault) -> Result<()> {
    findings::setup_fault(fault).into_iter().try_for_each(|line| args.line(false, line))
}

/// Says what to do about a wrong answer. After a fault of the set-up no case is worth a look, and this is left out.
pub(super) fn advice(args: &Args, InputResult { input, verdict, .. }: &InputResult) -> Result<()> {
    findings::stderr_tail(&verdict.stderr).into_iter().try_for_each(|line| args.line(false, line))?;
    verdict.tally.first_wrong().map_or(Ok(()), |case| commands_for_case(args, input, case))
}

/// Prints the commands that show the first wrong case, unless the report is for a script.
pub(super) fn commands_for_case(args: &Args, input: &Source, case: u64) -> Result<()> {
    if args.format != Format::Text || args.quiet {
        return Ok(());
    }
    let file = if input.is_stdin() { Path::new("FILE") } else { &input.0 };
    let puzzle = args.input_args.puzzle.map_or(String::new(), |puzzle| format!(" --puzzle {puzzle}"));
    print_line("To extract or replay the first wrong case:")?;
    print_indented(
        ["extract", "show"].map(|verb| format!("gridbatch {verb} {} --case {case}{puzzle}", path_word(file))),
    )
}
