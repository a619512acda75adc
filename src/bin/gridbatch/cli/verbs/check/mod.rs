mod args;
mod input_check;
mod records;
mod report;

use std::{io, sync::Arc, time::Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridbatch::internal::{AnswerFiles, AnswerLocation, BatchNeeds, Form, InputInfo, Plan, Source, Stream};

pub(in crate::cli) use self::args::Args;
use self::{
    input_check::InputCheck,
    report::{FileTable, InputResult},
};
use crate::{
    cli::{
        exit::{Exit, print_message},
        reporter::RunReporter,
        stored::StoredAnswers,
    },
    judge::{CleanCases, Comparison, Program, ProgramCheck, SetupFault, Timeout},
    records::{Dialect, RecordReader},
};

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let timeout = args.timeout.map_or(Timeout::GENEROUS, Timeout::from);
    let program = args
        .output
        .is_none()
        .then(|| Program::from_words(&args.command, timeout, print_message))
        .transpose()?;
    let program = program.map(|program| program.keeping_mismatches(args.keeps_mismatches()));
    let both_piped = args.input.is_stdin() && args.output.as_ref().is_some_and(Source::is_stdin);
    ensure!(!both_piped, "the input and the output cannot both be standard input");

    if let Some(output) = args.output.as_ref().filter(|output| args.input.0.is_dir() && !output.0.exists()) {
        ensure!(output.identity().is_some() || output.is_stdin(), NoFolder(output.clone()));
    }
    let sources = args.input_args.globs.list(std::slice::from_ref(&args.input));
    let table = FileTable::new(&args, sources.files().map(|(name, _)| name));
    let needs = BatchNeeds { text: program.is_some(), ..BatchNeeds::default() };
    let plan = Plan { needs, keep_going: args.keep_going, ..args.input_args.plan() };
    let mut reporter = RunReporter::start(sources, plan, CleanCases::of)?.require_cases();
    let first = match reporter.next_input().context("found no input")? {
        Err(error) if reporter.name().source.0 == args.input.0 => return Err(error),
        first => first,
    };

    // A pipe can be opened only once, so the text that was looked at is also the one that is compared.
    let mut answer_files = AnswerFiles::default();
    let mut lines = None;
    if let Some(output) = &args.output {
        let in_output = || output.to_string();
        lines = Some(match answer_files.open(output) {
            Ok(mut text) => match Dialect::detect(&mut text).with_context(in_output)? {
                Some(dialect) => {
                    let records = RecordReader::new(text, dialect);
                    return records::check(&args, (output, records), reporter, first);
                }
                None => (output, Ok(text)),
            },
            // This is no fault if the output is a folder or an archive, and there are several inputs.
            Err(error) => (output, Err(error)),
        });
    }
    let checker =
        Checker { args: &args, program: program.as_ref(), reporter, answer_files, has_noted_bom: false };
    match first {
        Ok(info) if info.is_alone => checker.check_one(&info, lines),
        first => checker.check_many(first, table),
    }
}

/// This is the name of a file with one answer on each line, and the result of opening it.
type AnswerLines<'a> = (&'a Source, io::Result<Stream<'static>>);

/// Checks a program, or files with one answer on each line, on one input after another.
struct Checker<'a> {
    args: &'a Args,
    program: Option<&'a Program>,
    reporter: RunReporter<CleanCases>,
    answer_files: AnswerFiles,
    has_noted_bom: bool,
}

impl Checker<'_> {
    fn check_one(mut self, info: &InputInfo, lines: Option<AnswerLines>) -> Result<Exit> {
        let result = InputResult { input: self.args.input.clone(), ..self.check(info, lines)? };
        self.reporter.expect_no_more()?;
        let has_setup_fault = self.report_setup_fault(&result)?;
        let exit = self.reporter.finish()?.max(Exit::verdict(result.verdict.is_right()));
        report::single_input(self.args, &result)?;
        if !has_setup_fault {
            report::advice(self.args, &result)?;
        }
        Ok(exit)
    }

    fn check_many(mut self, first: Result<Arc<InputInfo>>, mut table: FileTable) -> Result<Exit> {
        let (args, mut next, mut exit) = (self.args, Some(first), Exit::Done);
        if let Some(output) = args.output.as_ref().filter(|output| output.is_stdin()) {
            bail!(NoFolder(output.clone()));
        }
        let (mut first_wrong, mut has_setup_fault) = (None, false);
        while let Some(input) = next {
            let (name, started, is_open) = (self.reporter.name().clone(), Instant::now(), input.is_ok());
            let member = name.source.0.strip_prefix(&args.input.0).ok().or(name.member.as_deref());
            let output = args.output.as_ref().map(|folder| {
                let place =
                    AnswerLocation::In { folder: &folder.0, member: member.unwrap_or(&name.source.0) };
                self.answer_files.find(&name.source.0, place, args.extension.given())
            });
            let result = input.and_then(|info| {
                let lines = output.as_ref().map(|output| (output, self.answer_files.open(output)));
                self.check(&info, lines)
            });
            let result = match result {
                Err(error) if error.is::<NoFolder>() => return Err(error),
                // What keeps a program from running would do so for every file.
                Err(error) if is_open && self.program.is_some() && !Exit::is_input_error(&error) => {
                    return Err(error);
                }
                result => result,
            };
            let is_first_wrong = |it: &&InputResult| first_wrong.is_none() && !it.verdict.is_right();
            if let Some(result) = result.as_ref().ok().filter(is_first_wrong) {
                has_setup_fault = self.report_setup_fault(result)?;
            }
            self.reporter.progress.suspend(|| table.row(&name, result.as_ref().ok(), started.elapsed()))?;
            match result {
                Ok(result) if result.verdict.is_right() || first_wrong.is_some() => {}
                Ok(result) => {
                    if has_setup_fault {
                        table.fold_rows_like(&result);
                    }
                    (exit, first_wrong) = (exit.max(Exit::Wrong), Some(result));
                }
                Err(error) => exit = exit.max(Exit::report(&error)),
            }
            next = self.reporter.next_input();
        }
        exit = exit.max(self.reporter.finish()?);
        table.finish()?;
        if let Some(result) = first_wrong.filter(|_| !has_setup_fault) {
            report::advice(args, &result)?;
        }
        Ok(exit)
    }

    /// If a program has failed, looks for a fault of its set-up. Returns whether one was found and printed.
    fn report_setup_fault(&self, result: &InputResult) -> Result<bool> {
        let (args, puzzle) = (self.args, result.puzzle);
        let Some((failure, program)) = result.verdict.failure.zip(self.program) else { return Ok(false) };
        let kind = (puzzle, Form::chosen(puzzle, args.batch.batch));
        let Some(fault) = SetupFault::behind(failure, program, kind, args.input_args.threads.count())? else {
            return Ok(false);
        };
        self.reporter.progress.suspend(|| report::setup_fault(args, &fault)).map(|()| true)
    }

    fn check(&mut self, info: &InputInfo, lines: Option<AnswerLines>) -> Result<InputResult> {
        let (args, name, output) = (self.args, &info.name, lines.as_ref().map(|&(output, _)| output));
        let in_output = |error: io::Error| match output {
            Some(output) => anyhow!(error).context(output.to_string()),
            None => anyhow!(error),
        };
        let mut check = self.start(info, lines)?;
        let mut stored = self
            .program
            .and_then(|_| StoredAnswers::beside(name, args.extension.given(), &mut self.answer_files));
        let mut bad_cases = 0;
        while let Some(cases) = self.reporter.next_part()? {
            bad_cases += cases.bad.len();
            // A bad test has no right answer file.
            stored.take_if(|_| bad_cases > 0);
            stored.iter_mut().for_each(|stored| stored.expect(&cases.answers));
            check.push(&cases).map_err(in_output)?;
            let mismatches = check.tally().and_then(|tally| tally.mismatches.as_mut());
            report::mismatches(name, mismatches, &self.reporter.progress)?;
        }
        let progress = &self.reporter.progress;
        if let Some((file, fault)) = stored.and_then(StoredAnswers::fault) {
            progress
                .suspend(|| args.note(file, format!("this answer file is wrong, and was not used: {fault}")));
        }
        let mut verdict = check.finish().map_err(in_output)?;
        report::mismatches(name, verdict.tally.mismatches.as_mut(), progress)?;
        if verdict.tally.has_bom && !std::mem::replace(&mut self.has_noted_bom, true) {
            progress.suspend(|| args.note(output.unwrap_or(&name.source), report::HAS_BOM));
        }
        Ok(InputResult { input: name.source.clone(), puzzle: info.puzzle, verdict, bad_cases })
    }

    fn start(&self, info: &InputInfo, lines: Option<AnswerLines>) -> Result<InputCheck> {
        let args = self.args;
        if let Some(program) = self.program {
            let form = Form::chosen(info.puzzle, args.batch.batch);
            return Ok(InputCheck::Program(ProgramCheck::new(
                program,
                form,
                args.input_args.threads.count(),
            )?));
        }
        let (output, text) = lines.context("expected an output or a program")?;
        let text = text.map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory if !info.is_alone => {
                anyhow!(NoFolder(args.output.clone().unwrap_or(output.clone())))
            }
            _ => anyhow!(error).context(output.to_string()),
        })?;
        Ok(InputCheck::Answers(Comparison::of_file(text).keeping_mismatches(args.keeps_mismatches()).into()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0}: expected a folder or an archive of outputs, or CSV or JSONL records, as the input stands for its members"
)]
struct NoFolder(Source);
