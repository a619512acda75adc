mod programs;
mod stronger;
mod survey;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};

use self::{
    programs::WrongProgram,
    survey::{Survey, Surveyed},
};
use crate::{
    Puzzle,
    batch::{InputInfo, Plan},
    cli::{
        exit::Exit,
        flags::{self, BatchFlag, Extension, Scan},
        output::{say, say_indented},
        progress::Progress,
        reading::Reading,
        stored::StoredAnswers,
        test_sets,
    },
    input::{AnswerFiles, Name, Source},
    judge::{Coverage, TestCase},
    puzzles::Form,
    text::{counted, printable},
};

/// Check whether tests catch known mistakes and wrong programs, and add the missing tests
#[derive(clap::Args)]
#[command(after_help = "Example:
  gridbatch audit knights-tests --wrong docs/duel.c --into stronger")]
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
    batch: BatchFlag,

    #[command(flatten)]
    extension: Extension,

    #[command(flatten)]
    scan: Scan,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let mut programs: Vec<_> =
        args.command.iter().map(|line| WrongProgram::new(line, &args)).collect::<Result<_>>()?;
    let plan = Plan { needs: Surveyed::needs(), ..args.scan.plan() };
    let mut reading = Reading::start(args.scan.globs.list(&args.paths), plan, Surveyed::of)?.needing_cases();
    // The audit shows its own, as it is the wrong solvers that take the time.
    reading.progress = Progress::hidden();
    let first = reading.next_input().context("found no input")??;
    let mut audit = Audit::new(&args, first.puzzle);
    let mut next = Some(first);
    while let Some(info) = next {
        audit.take_test(&info, &mut reading, &mut programs)?;
        next = reading.next_input().transpose()?;
    }
    audit.progress = Progress::hidden();

    let all_is_well = audit.print(&programs)?;
    if let Some(folder) = &args.into {
        stronger::write(&args, folder, audit.puzzle, &audit.coverage, &programs)?;
    }
    Ok(Exit::verdict(all_is_well))
}

struct Audit<'a> {
    args: &'a Args,
    puzzle: Puzzle,
    progress: Progress,
    answer_files: AnswerFiles,
    /// Each with its number of cases.
    tests: Vec<(Name, u64)>,
    coverage: Coverage,
    survey: Survey,
    without_answers: usize,
    wrong_answers: Vec<(Source, String)>,
}

impl<'a> Audit<'a> {
    fn new(args: &'a Args, puzzle: Puzzle) -> Self {
        Self {
            args,
            puzzle,
            progress: Progress::steps(None),
            answer_files: AnswerFiles::default(),
            tests: Vec::new(),
            coverage: Coverage::new(puzzle, args.scan.threads.count()),
            survey: Survey::new(puzzle),
            without_answers: 0,
            wrong_answers: Vec::new(),
        }
    }

    fn take_test(
        &mut self,
        info: &InputInfo,
        reading: &mut Reading<Surveyed>,
        programs: &mut [WrongProgram],
    ) -> Result<()> {
        let (name, puzzle, test) = (&info.name, self.puzzle, self.tests.len());
        let mut stored = StoredAnswers::beside(name, self.args.extension.given(), &mut self.answer_files);
        let form = Form::chosen(puzzle, self.args.batch.batch);
        programs
            .iter_mut()
            .try_for_each(|program| program.start_test(form, self.args.scan.threads.count()))?;

        let mut cases = 0;
        while let Some(part) = self.progress.suspend(|| reading.next_part())? {
            ensure!(
                info.puzzle == puzzle,
                "{name}: found {} after {puzzle}, but an audit is of one puzzle; --glob picks files",
                info.puzzle
            );
            self.survey.add(test, cases, &part);
            stored.iter_mut().for_each(|stored| stored.expect(&part.cases.answers));
            for (text, answer) in part.cases.iter() {
                self.coverage.push(text, answer);
                programs.iter_mut().try_for_each(|program| program.push(text, answer))?;
            }
            cases += part.cases.answers.len() as u64;
            self.progress.show(0, || {
                format!(
                    "{name}: {}; {} left",
                    counted(cases, "case"),
                    counted(self.coverage.survivors(), "wrong solver")
                )
            });
        }
        self.coverage.end_test();
        self.survey.end_test(test);
        programs.iter_mut().try_for_each(|program| program.end_test(test))?;
        self.without_answers += usize::from(stored.is_none());
        self.wrong_answers.extend(stored.and_then(StoredAnswers::fault));
        self.tests.push((name.clone(), cases));
        Ok(())
    }

    /// Returns whether nothing wrong was found.
    fn print(&self, programs: &[WrongProgram]) -> Result<bool> {
        let name = |test: usize| self.tests[test].0.to_string();
        let place = |TestCase { test, case }| match self.tests[test] {
            (ref name, 1) => name.to_string(),
            (ref name, _) => format!("{name} case {case}"),
        };
        let tests = self.tests.len();
        say(format_args!(
            "{}: {}, {}\n",
            self.puzzle,
            counted(tests, "test"),
            counted(self.survey.cases, "case")
        ))?;
        test_sets::print_catches(&self.coverage, place, |others| counted(others.len(), "test"))?;
        if let count @ 1.. = self.coverage.left_out {
            say(format_args!("not tried, as past the judge's limits: {}", counted(count, "large case")))?;
        }
        say("")?;
        for program in programs {
            say(program.finding(name))?;
        }
        self.survey.print(name, place)?;

        let (wrong, missing) = (self.wrong_answers.len(), self.without_answers);
        let extension = printable(self.args.extension.or_default().as_bytes());
        say(format_args!(
            ".{extension} files: {} right, {wrong} wrong, {missing} missing",
            tests - wrong - missing
        ))?;
        say_indented(self.wrong_answers.iter().map(|(name, fault)| format!("{name}: {fault}")))?;

        let mistakes = self.puzzle.judging().mistakes().len();
        let caught = self.coverage.scores().filter(|score| score.survivors.is_empty()).count();
        let caught_programs = programs.iter().filter(|program| program.is_caught()).count();
        let of_programs = match programs.len() {
            0 => String::new(),
            all => format!(", and {caught_programs} of {}", counted(all, "wrong program")),
        };
        say(format_args!("\nThe tests catch {caught} of {mistakes} known mistakes{of_programs}."))?;
        Ok(caught == mistakes && caught_programs == programs.len() && wrong == 0)
    }
}
