//! Prints what an audit has found.

use anyhow::{Result, bail};
use gridbatch::internal::{Source, counted, printable};

use crate::{
    audit::{Audit, LimitCoverage, TestStats, WrongProgram},
    cli::{
        findings,
        output::{print_indented, print_line},
        stored::StoredAnswers,
        test_sets,
    },
    judge::TestCase,
};

/// At most this many duplicate tests are named.
const MAX_LISTED_DUPLICATES: usize = 10;

#[derive(Default)]
pub(super) struct AnswerFileReport {
    missing: usize,
    /// Whether some answer file has another extension than `.ans`, or than that of `--ext`.
    has_other_names: bool,
    /// The wrong answer files, each with its first fault.
    pub(super) wrong: Vec<(Source, String)>,
}

impl AnswerFileReport {
    pub(super) fn add(&mut self, stored: Option<StoredAnswers>, has_usual_name: bool) {
        self.missing += usize::from(stored.is_none());
        self.has_other_names |= stored.is_some() && !has_usual_name;
        self.wrong.extend(stored.and_then(StoredAnswers::fault));
    }
}

/// Ends the audit with an error if any test at all would have caught the program.
pub(super) fn ensure_tested(WrongProgram { name, caught, setup_fault, .. }: &WrongProgram) -> Result<()> {
    if let Some((_, verdict)) = caught {
        findings::ensure_started(name, verdict.failure, &verdict.stderr)?;
    }
    let Some(fault) = setup_fault else { return Ok(()) };
    bail!(
        "`{name}` answers no input, so it says nothing about the tests\n{}",
        findings::setup_fault(fault).join("\n")
    )
}

pub(super) fn print(audit: &Audit, answer_files: &AnswerFileReport, extension: &str) -> Result<()> {
    let Audit { subtask, tests, coverage, test_stats, programs, .. } = audit;
    let name = |test: usize| tests[test].0.to_string();
    let place = |TestCase { test, case }| match tests[test] {
        (ref name, 1) => name.to_string(),
        (ref name, _) => format!("{name} case {case}"),
    };
    let of_subtask = match subtask.is_whole() {
        true => String::new(),
        false => format!(" with {subtask}; {} left out", counted(audit.outside, "other test")),
    };
    let (puzzle, cases) = (subtask.puzzle(), counted(test_stats.totals.cases, "case"));
    print_line(format_args!("{puzzle}: {}, {cases}{of_subtask}\n", counted(tests.len(), "test")))?;
    test_sets::print_catches(coverage, place, |others| counted(others.len(), "test"))?;
    if let count @ 1.. = coverage.left_out {
        print_line(format_args!("not tried, as past the judge's limits: {}", counted(count, "large case")))?;
    }
    print_line("")?;
    programs.iter().try_for_each(|program| print_line(program_row(program, name)))?;
    print_line(if subtask.is_whole() { "the judge's limits:" } else { "the subtask's limits:" })?;
    print_test_stats(test_stats, name, place)?;

    let (wrong, missing) = (answer_files.wrong.len(), answer_files.missing);
    let kind = if answer_files.has_other_names {
        "answer".into()
    } else {
        format!(".{}", printable(extension.as_bytes()))
    };
    print_line(format_args!(
        "{kind} files: {} right, {wrong} wrong, {missing} missing",
        tests.len() - wrong - missing
    ))?;
    print_indented(answer_files.wrong.iter().map(|(name, fault)| format!("{name}: {fault}")))?;

    let caught = coverage.scores().filter(|score| score.survivors.is_empty()).count();
    let mistakes = counted(coverage.scores().count(), "known mistake");
    let there = if subtask.is_whole() { "" } else { " that can show there" };
    let caught_programs = programs.iter().filter(|program| program.caught.is_some()).count();
    let of_programs = match programs.len() {
        0 => String::new(),
        all => format!(", and {caught_programs} of {}", counted(all, "wrong program")),
    };
    print_line(format_args!("\nThe tests catch {caught} of {mistakes}{there}{of_programs}."))
}

fn program_row(
    WrongProgram { name, caught, .. }: &WrongProgram,
    name_of: impl Fn(usize) -> String,
) -> String {
    let Some((test, verdict)) = caught else { return format!("program `{name}`: SURVIVES") };
    let how = verdict.bad_ending.clone().or_else(|| findings::differences(&verdict.tally).into_iter().next());
    let luck = if verdict.is_flaky { ", but not on a second run" } else { "" };
    format!("program `{name}`: caught by {}{luck}: {}", name_of(*test), how.unwrap_or_default())
}

fn print_test_stats(
    test_stats: &TestStats,
    name: impl Fn(usize) -> String,
    place: impl Fn(TestCase) -> String,
) -> Result<()> {
    let TestStats { totals, duplicate_tests, .. } = test_stats;
    print_indented(totals.limits_reached.iter().map(limit_row))?;

    let at_least = if test_stats.remembers_all_cases() { "" } else { "at least " };
    let (tests, cases) = (counted(duplicate_tests.len(), "test"), counted(totals.duplicate_cases, "case"));
    print_line(format_args!("duplicates: {tests}, {at_least}{cases}"))?;
    let tests = duplicate_tests.iter().take(MAX_LISTED_DUPLICATES).map(|pair| pair.map(&name));
    let case =
        totals.first_duplicate_case.filter(|_| duplicate_tests.is_empty()).map(|pair| pair.map(&place));
    print_indented(tests.chain(case).map(|[copy, original]| format!("{copy} is the same as {original}")))?;

    let share = 100.0 * totals.zeros as f64 / totals.cases as f64;
    print_line(format_args!("answers that are 0: {} of {} ({share:.0}%)", totals.zeros, totals.cases))
}

fn limit_row(LimitCoverage { name, allowed, found, ends, .. }: &LimitCoverage) -> String {
    let (least, most) = (*allowed.start(), *allowed.end());
    let verdict = match ends {
        [true, true] => "both ends are reached".into(),
        [false, true] => format!("{least} is not reached"),
        [true, false] => format!("{most} is not reached"),
        [false, false] => "neither end is reached".into(),
    };
    let is_past = found.is_some_and(|(low, high)| low < least || high > most);
    let past =
        if is_past { "; some cases are past the limit, and `gridbatch validate` names them" } else { "" };
    let found = found.map_or("none".into(), |(low, high)| format!("{low} to {high}"));
    format!("{name:14} {found} (allowed: {least} to {most}): {verdict}{past}")
}
