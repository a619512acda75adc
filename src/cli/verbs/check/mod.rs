mod report;

use std::{
    ffi::OsString,
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{
    batch::{InputInfo, Needs, Plan},
    cli::{
        cases::CleanCases,
        exit::{Exit, tell},
        findings,
        flags::{self, BatchFlag, Extension, Scan},
        reading::Reading,
        stored::StoredAnswers,
    },
    input::{AnswerFiles, Place, Source},
    judge::{Comparison, Difference, Exam, Program, Timeout, Verdict},
    puzzles::Form,
    text::counted,
};

/// Compare a file of answers, or a program's output, with the right answers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch check data/killbots.in data/killbots.ans
  gridbatch check data -- gridbatch solve")]
#[command(override_usage = "gridbatch check [OPTIONS] <INPUT> <OUTPUT>
       gridbatch check [OPTIONS] <INPUT> -- <COMMAND>...")]
#[command(group = clap::ArgGroup::new("what").args(["output", "command"]).required(true))]
pub(in crate::cli) struct Args {
    /// A dump, a folder or an archive; `-` is standard input
    input: Source,

    /// The answers to check, or the folder or archive that has them; `-` is standard input
    output: Option<Source>,

    /// The program and its arguments
    #[arg(last = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    batch: BatchFlag,

    /// How long one run of the program may take [default: 10s, and 1s for each MB that it reads]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, requires = "command")]
    timeout: Option<Duration>,

    /// How the result is printed
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Print failures only
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    extension: Extension,

    #[command(flatten)]
    scan: Scan,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A short report
    Text,
    /// A JSON record for every mismatch; the report goes to standard error
    Jsonl,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let timeout = args.timeout.map_or(Timeout::GENEROUS, Timeout::from);
    let program =
        args.output.is_none().then(|| Program::from_words(&args.command, timeout, tell)).transpose()?;
    let program = program.map(|program| program.keeping_mismatches(args.format == Format::Jsonl));
    let both_piped = args.input.is_stdin() && args.output.as_ref().is_some_and(Source::is_stdin);
    ensure!(!both_piped, "the input and the output cannot both be standard input");

    if let Some(output) = args.output.as_ref().filter(|output| args.input.0.is_dir() && !output.0.exists()) {
        ensure!(output.identity().is_some() && !output.is_stdin(), NoFolder(output.clone()));
    }
    let sources = args.scan.globs.list(std::slice::from_ref(&args.input));
    let width = sources.files().map(|(name, _)| name.to_string().chars().count()).max().unwrap_or(0);
    let plan = Plan { needs: Needs { text: program.is_some(), ..Needs::default() }, ..args.scan.plan() };
    let reading = Reading::start(sources, plan, CleanCases::of)?.needing_cases();
    let mut checker = Checker {
        args: &args,
        program,
        reading,
        answer_files: AnswerFiles::default(),
        has_told_of_bom: false,
    };
    match checker.reading.next_input().context("found no input")? {
        Ok(info) if info.is_alone => checker.check_one(&info),
        Err(error) if checker.reading.name().source.0 == args.input.0 => Err(error),
        first => checker.check_many(first, width),
    }
}

struct Checker<'a> {
    args: &'a Args,
    program: Option<Program>,
    reading: Reading<CleanCases>,
    answer_files: AnswerFiles,
    has_told_of_bom: bool,
}

impl Checker<'_> {
    fn check_one(mut self, info: &InputInfo) -> Result<Exit> {
        let args = self.args;
        let verdict = self.check(info, args.output.as_ref())?;
        self.reading.expect_no_more()?;
        let time = verdict.time.map_or(String::new(), |time| format!(", in {:.2} s", time.as_secs_f64()));
        args.line(verdict.is_right(), format_args!("{}: {}{time}", args.input, findings::summary(&verdict)))?;
        findings::details(&verdict).iter().try_for_each(|line| args.line(false, format_args!("  {line}")))?;
        let starts_with_text = |first: &Difference| {
            first.case == 1 && !first.got.is_empty() && first.got.parse::<i128>().is_err()
        };
        if let Some(output) = args.output.as_ref().filter(|output| !output.is_stdin())
            && verdict.tally.cause.is_none()
            && verdict.tally.examples.first().is_some_and(starts_with_text)
        {
            args.note(output, "this was read as answers; to run it, put `--` before it");
        }
        args.advise(&args.input, &verdict)?;
        Ok(Exit::verdict(verdict.is_right()))
    }

    fn check_many(mut self, first: Result<Arc<InputInfo>>, mut width: usize) -> Result<Exit> {
        let (args, mut next, mut slowest) = (self.args, Some(first), None);
        let (mut exit, mut files, mut right, mut first_wrong) = (Exit::Done, 0, 0, None);
        while let Some(input) = next {
            let (name, started) = (self.reading.name().clone(), Instant::now());
            let member = name.source.0.strip_prefix(&args.input.0).ok().or(name.member.as_deref());
            let output = args.output.as_ref().map(|folder| {
                let place = Place::In { folder: &folder.0, member: member.unwrap_or(&name.source.0) };
                self.answer_files.find(&name.source.0, place, args.extension.given())
            });
            let is_open = input.is_ok();
            let result = input.and_then(|info| self.check(&info, output.as_ref()));

            let time = result.as_ref().ok().and_then(|verdict| verdict.time).unwrap_or(started.elapsed());
            width = width.max(name.to_string().chars().count()).min(200);
            slowest = slowest.max(result.is_ok().then(|| (time, name.to_string())));
            let row = |is_well, finding: &str| {
                self.reading.progress.suspend(|| {
                    args.line(is_well, format_args!("{name:width$} {:7.2} s  {finding}", time.as_secs_f64()))
                })
            };
            match result {
                Ok(verdict) if verdict.is_right() => {
                    right += 1;
                    row(true, &findings::summary(&verdict))?;
                }
                Ok(verdict) => {
                    let words = [findings::summary(&verdict)].into_iter().chain(findings::details(&verdict));
                    row(false, &Vec::from_iter(words.take(2)).join("; "))?;
                    first_wrong.get_or_insert((name.source, verdict));
                    exit = exit.max(Exit::Wrong);
                }
                Err(error) if error.is::<NoFolder>() => return Err(error),
                // What keeps a program from running would do so for every file.
                Err(error) if is_open && self.program.is_some() && !Exit::blames_the_input(&error) => {
                    return Err(error);
                }
                Err(error) => {
                    row(false, "not checked")?;
                    exit = exit.max(Exit::report(&error));
                }
            }
            (files, next) = (files + 1, self.reading.next_input());
        }
        drop(self.reading);
        if let Some((time, name)) = slowest {
            args.line(true, format_args!("slowest: {name}, {:.2} s", time.as_secs_f64()))?;
        }
        args.line(right == files, format_args!("{right} of {} right", counted(files, "file")))?;
        first_wrong.map_or(Ok(()), |(input, verdict)| args.advise(&input, &verdict))?;
        Ok(exit)
    }

    fn check(&mut self, info: &InputInfo, output: Option<&Source>) -> Result<Verdict> {
        let mut verdict = match self.program.clone() {
            Some(program) => self.run_program(info, &program)?,
            None => self.compare(info, output.context("expected an output or a program")?)?,
        };
        let progress = &self.reading.progress;
        report::records(&info.name, &mut verdict.tally, progress)?;
        if verdict.tally.has_bom && !std::mem::replace(&mut self.has_told_of_bom, true) {
            let note = "the output starts with a byte order mark (BOM), which counts for nothing here, but Kattis rejects it";
            progress.suspend(|| self.args.note(output.unwrap_or(&info.name.source), note));
        }
        Ok(verdict)
    }

    fn run_program(&mut self, info: &InputInfo, program: &Program) -> Result<Verdict> {
        let (args, name) = (self.args, &info.name);
        let mut exam =
            Exam::new(program, Form::chosen(info.puzzle, args.batch.batch), args.scan.threads.count())?;
        let mut stored = StoredAnswers::beside(name, args.extension.given(), &mut self.answer_files);
        while let Some(cases) = self.reading.next_part()? {
            stored.iter_mut().for_each(|stored| stored.expect(&cases.answers));
            cases.iter().try_for_each(|(text, answer)| exam.push(text, answer))?;
            exam.tally().map_or(Ok(()), |tally| report::records(name, tally, &self.reading.progress))?;
        }
        if let Some((file, fault)) = stored.and_then(StoredAnswers::fault) {
            let note = format!("this answer file is wrong, and was not used: {fault}");
            self.reading.progress.suspend(|| args.note(file, note));
        }
        Ok(exam.finish()?)
    }

    fn compare(&mut self, info: &InputInfo, output: &Source) -> Result<Verdict> {
        let text = self.answer_files.open(output).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory if !info.is_alone => {
                anyhow!(NoFolder(self.args.output.clone().unwrap_or(output.clone())))
            }
            _ => anyhow!(error).context(output.to_string()),
        })?;
        let mut comparison = Comparison::of_file(text).keeping_mismatches(self.args.format == Format::Jsonl);
        while let Some(cases) = self.reading.next_part()? {
            cases
                .answers
                .iter()
                .try_for_each(|&answer| comparison.expect(answer))
                .with_context(|| output.to_string())?;
            report::records(&info.name, comparison.tally(), &self.reading.progress)?;
        }
        Ok(comparison.finish().with_context(|| output.to_string())?.into())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}: expected a folder or an archive of outputs, as the input stands for its members")]
struct NoFolder(Source);
