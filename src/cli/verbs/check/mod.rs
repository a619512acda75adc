use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::{
    batch::Tidy,
    cli::{
        advice::path_word,
        exit::{Exit, tell},
        findings,
        flags::{self, Batch, Extension, Scan},
        output::{say, say_indented},
        reading::{Reading, Source, shown},
    },
    files::{answer_path, find_inputs},
    input::Access,
    judge::{Comparison, Difference, Exam, Form, Program, Timeout, Verdict},
    text::counted,
};

/// Compare an output, or a program's, with the right answers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch check data/killbots.in data/killbots.ans
  gridbatch check data -- gridbatch solve")]
#[command(override_usage = "gridbatch check [OPTIONS] <INPUT> <OUTPUT>
       gridbatch check [OPTIONS] <INPUT> -- <COMMAND>...")]
#[command(group = clap::ArgGroup::new("what").args(["output", "command"]).required(true))]
pub(in crate::cli) struct Args {
    /// A dump, or a folder of .in files; `-` is standard input
    input: Source,

    /// The answers to check, or for a folder the folder that has them; `-` is standard input
    output: Option<Source>,

    /// The program and its arguments
    #[arg(last = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    batch: Batch,

    /// How long one run of the program may take [default: 10s, and 1s for each MB that it reads]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, requires = "command")]
    timeout: Option<Duration>,

    #[command(flatten)]
    extension: Extension,

    #[command(flatten)]
    scan: Scan,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let default = Timeout { base: Duration::from_secs(10), per_megabyte: Duration::from_secs(1) };
    let timeout = args.timeout.map_or(default, Timeout::from);
    let program =
        args.output.is_none().then(|| Program::from_words(&args.command, timeout, tell)).transpose()?;
    if !args.input.is_stdin() && args.input.0.is_dir() {
        return check_folder(&args, program.as_ref());
    }
    let both_piped = args.input.is_stdin() && args.output.as_ref().is_some_and(Source::is_stdin);
    ensure!(!both_piped, "the input and the output cannot both be standard input");
    let verdict = check(&args, program.as_ref(), &args.input, args.output.as_ref())?;
    let time = verdict.time.map_or(String::new(), |time| format!(", in {:.2} s", time.as_secs_f64()));
    say(format_args!("{}: {}{time}", args.input, findings::summary(&verdict)))?;
    say_indented(findings::details(&verdict))?;
    let starts_with_text = |first: &Difference| first.case == 1 && first.got.parse::<i128>().is_err();
    if let Some(output) = args.output.as_ref().filter(|output| !output.is_stdin())
        && verdict.tally.examples.first().is_some_and(starts_with_text)
    {
        tell(format_args!("{output}: note: this was read as answers; to run it, put `--` before it"));
    }
    advise(&args, &args.input, &verdict)?;
    Ok(Exit::verdict(verdict.is_right()))
}

fn check_folder(args: &Args, program: Option<&Program>) -> Result<Exit> {
    let root = &args.input.0;
    let inputs = find_inputs(root).with_context(|| shown(root))?;
    ensure!(!inputs.is_empty(), "{}: found no .in, .in.gz or .in.zst file", args.input);
    if let Some(output) = &args.output {
        ensure!(output.0.is_dir(), "{output}: expected a folder of outputs, as the input is a folder");
    }
    let width = inputs.iter().map(|input| shown(input).chars().count()).max().unwrap_or(0).min(200);
    let (mut exit, mut right, mut first_wrong) = (Exit::Done, 0, None);
    for input in inputs.iter().map(Source::from) {
        let answers = answer_path(input.0.strip_prefix(root)?, &args.extension.ext);
        let (output, started) =
            (args.output.as_ref().map(|folder| Source(folder.0.join(answers))), Instant::now());
        let result = check(args, program, &input, output.as_ref());
        let time = result.as_ref().ok().and_then(|verdict| verdict.time).unwrap_or(started.elapsed());
        let line = format!("{:width$} {:7.2} s", input.to_string(), time.as_secs_f64());
        match result {
            Ok(verdict) if verdict.is_right() => {
                right += 1;
                say(format_args!("{line}  {}", findings::summary(&verdict)))?;
            }
            Ok(verdict) => {
                say(format_args!(
                    "{line}  {}; {}",
                    findings::summary(&verdict),
                    findings::details(&verdict).into_iter().next().unwrap_or_default()
                ))?;
                first_wrong.get_or_insert((input, verdict));
                exit = exit.max(Exit::Against);
            }
            Err(error) if args.output.is_none() && !Exit::is_against_the_data(&error) => return Err(error),
            Err(error) => {
                say(format_args!("{line}  not checked"))?;
                exit = exit.max(Exit::report(&error));
            }
        }
    }
    say(format_args!("{right} of {} right", counted(inputs.len(), "file")))?;
    first_wrong.map_or(Ok(()), |(input, verdict)| advise(args, &input, &verdict))?;
    Ok(exit)
}

fn check(args: &Args, program: Option<&Program>, input: &Source, output: Option<&Source>) -> Result<Verdict> {
    match (program, output) {
        (Some(program), _) => check_program(args, input, program),
        (None, output) => check_output(args, input, output.context("expected an output or a program")?),
    }
}

fn check_program(args: &Args, input: &Source, program: &Program) -> Result<Verdict> {
    let mut reading = Reading::start(input, input.open(Access::Map)?, &args.scan.plan(), Tidy::new)?;
    let form = Form::chosen(reading.run.puzzle, args.batch.batch);
    let mut exam = Exam::new(program, form, args.scan.threads.count())?;
    reading.each(|(text, answer)| Ok(exam.push(&text, answer)?))?;
    reading.require_a_case()?;
    reading.finish()?;
    Ok(exam.finish()?)
}

fn check_output(args: &Args, input: &Source, output: &Source) -> Result<Verdict> {
    let mut comparison = Comparison::of_file(output.file()?).with_context(|| output.to_string())?;
    let mut reading = Reading::answers(input, &args.scan.plan())?;
    reading.each_batch(|answers| {
        answers.iter().try_for_each(|&answer| comparison.expect(answer)).with_context(|| output.to_string())
    })?;
    reading.require_a_case()?;
    reading.finish()?;
    Ok(comparison.finish().with_context(|| output.to_string())?.into())
}

fn advise(args: &Args, input: &Source, verdict: &Verdict) -> Result<()> {
    findings::stderr_tail(&verdict.stderr).into_iter().try_for_each(say)?;
    let Some(case) = verdict.tally.first_wrong() else { return Ok(()) };
    let file: PathBuf = if input.is_stdin() { Path::new("FILE").into() } else { input.0.clone() };
    let puzzle = args.scan.puzzle.map_or(String::new(), |puzzle| format!(" --puzzle {puzzle}"));
    say("To extract the first, and to watch it:")?;
    say_indented(
        ["extract", "show"]
            .map(|verb| format!("gridbatch {verb} {} --case {case}{puzzle}", path_word(&file))),
    )
}
