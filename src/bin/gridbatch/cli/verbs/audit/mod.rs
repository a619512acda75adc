mod into;
mod report;

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use gridbatch::{
    Puzzle,
    internal::{AnswerFiles, AnswerLocation, Form, InputInfo, Plan, Source, counted, printable},
};

use self::report::AnswerFileReport;
use crate::{
    audit::{Audit, AuditBatch, WrongProgram},
    cli::{
        conditions::WhereArgs,
        exit::{Exit, print_message},
        flags::{self, BatchArgs, Extension, InputArgs},
        progress::Progress,
        reporter::RunReporter,
        stored::StoredAnswers,
        test_sets,
    },
    judge::{Program, Timeout},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch audit knights-tests --wrong docs/duel.c --into stronger
  gridbatch audit one-row --where rows=1 --where 'cols<=100'")]
pub(in crate::cli) struct Args {
    /// The tests of one puzzle: files, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<Source>,

    /// A program that the tests should catch: a shell command or a source file; may be repeated
    #[arg(long = "wrong", value_name = "COMMAND")]
    command: Vec<String>,

    /// Write a small test, with its answers, for each mistake or program that no test catches; no file is replaced
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    /// How long to search for a test that catches a surviving program
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = flags::duration)]
    time: Duration,

    /// How long one run of a program may take [default: 10s, and 1s for each MB that it reads]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, requires = "command")]
    timeout: Option<Duration>,

    #[command(flatten)]
    conditions: WhereArgs,

    #[command(flatten)]
    batch: BatchArgs,

    #[command(flatten)]
    extension: Extension,

    #[command(flatten)]
    input_args: InputArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let conditions = args.conditions.conditions.clone();
    let plan = Plan { needs: AuditBatch::needs(&conditions), ..args.input_args.plan() };
    let mut reporter = RunReporter::start(args.input_args.globs.list(&args.paths), plan, move |batch| {
        AuditBatch::of(batch, &conditions)
    })?
    .require_cases();
    // The audit has a progress bar of its own, as the wrong solvers take most of the time.
    reporter.progress = Progress::hidden();
    let first = next_test(&mut reporter)?.context("found no input")?;
    let mut audit = args.audit(first.info.puzzle)?;

    let (progress, mut files, mut report) =
        (Progress::steps(None), AnswerFiles::default(), AnswerFileReport::default());
    let mut next = Some(first);
    while let Some(test) = next {
        let info = Arc::clone(&test.info);
        let mut stored = StoredAnswers::beside(&info.name, args.extension.given(), &mut files);
        read_test(test, &mut reporter, &mut audit, &mut stored, &progress)?;
        if audit.end_test(&info.name)? {
            let Source(path) =
                files.find(&info.name.source.0, AnswerLocation::Beside, args.extension.given());
            report.add(stored, path.extension() == Some(args.extension.or_default().as_ref()));
        }
        audit.programs.iter().try_for_each(report::ensure_tested)?;
        next = progress.suspend(|| next_test(&mut reporter))?;
    }
    drop(progress);
    ensure!(
        !audit.tests.is_empty(),
        "every test has a case that does not meet {}; `gridbatch extract --where` takes single cases",
        audit.subtask
    );

    let small_tests = (args.into.is_some() || !audit.subtask.is_whole()).then(|| audit.search_small_tests());
    report::print(&audit, &report, args.extension.or_default())?;
    if let Some((folder, small_tests)) = args.into.as_ref().zip(small_tests) {
        into::write(&args, folder, &audit, &small_tests)?;
    }
    Ok(Exit::verdict(!audit.has_survivors() && report.wrong.is_empty()))
}

impl Args {
    fn audit(&self, puzzle: Puzzle) -> Result<Audit> {
        let (subtask, threads) = (self.conditions.subtask(puzzle)?, self.input_args.threads.count());
        let limits = test_sets::limits(&subtask)?;
        let (timeout, form) =
            (self.timeout.map_or(Timeout::GENEROUS, Timeout::from), Form::chosen(puzzle, self.batch.batch));
        let program = |line: &String| {
            let program = Program::from_shell_line(line, timeout, print_message)?;
            Ok(WrongProgram::new(printable(line.as_bytes()), program, puzzle, form, threads))
        };
        Ok(Audit::new(subtask, limits, self.command.iter().map(program).collect::<Result<_>>()?, threads))
    }
}

/// A test that has been read up to its first cases. Only they show that its puzzle is more than a guess.
struct OpenTest {
    info: Arc<InputInfo>,
    first_part: AuditBatch,
}

fn next_test(reporter: &mut RunReporter<AuditBatch>) -> Result<Option<OpenTest>> {
    let Some(info) = reporter.next_input().transpose()? else { return Ok(None) };
    loop {
        let part = reporter.next_part()?.expect("an input without a case ends in an error");
        if !part.cases.answers.is_empty() {
            return Ok(Some(OpenTest { info, first_part: part }));
        }
    }
}

fn read_test(
    OpenTest { info, first_part }: OpenTest,
    reporter: &mut RunReporter<AuditBatch>,
    audit: &mut Audit,
    stored: &mut Option<StoredAnswers>,
    progress: &Progress,
) -> Result<()> {
    let (InputInfo { name, puzzle, .. }, first) = (&*info, audit.subtask.puzzle());
    ensure!(
        *puzzle == first,
        "{name}: found {puzzle} after {first}, but an audit is of one puzzle; --glob picks files"
    );
    let mut next = Some(first_part);
    while let Some(part) = next {
        stored.iter_mut().for_each(|stored| stored.expect(&part.cases.answers));
        audit.push(&part)?;
        progress.show(0, || {
            let left = counted(audit.coverage.survivors().count(), "wrong solver");
            format!("{name}: {}; {left} left", counted(reporter.totals().cases, "case"))
        });
        next = progress.suspend(|| reporter.next_part())?;
    }
    Ok(())
}
