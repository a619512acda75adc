use std::{
    ffi::OsString,
    ops::ControlFlow,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use bstr::ByteSlice;

use crate::{
    Puzzle,
    cli::{
        advice::path_word,
        cases::each_case,
        exit::{Exit, tell},
        findings,
        flags::{self, Batch, Seed, Threads},
        output::{Output, say, say_indented},
        progress::Progress,
        reading::{Source, shown},
        signals,
    },
    judge::{Failure, Find, Form, Hunt, Program, Schedule, control::is_interrupted, parallel},
    puzzles::{Cases, Sides},
    text::counted,
};

/// A longer input is saved, and not printed.
const PRINTED_BYTES: usize = 4 << 10;

/// `--from` gives a program that reads dumps about so many cells a run. The judge's largest tests fit.
const CELLS_FROM_A_FILE: usize = 32 << 20;

/// Find the smallest input on which a program fails, and name the mistake
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch stress killbots --time 1s --side 1-40 -- gridbatch solve
  gridbatch stress knights --time 1s --from data/knights.in -o small.in -- gridbatch solve")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Puzzle,

    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    seed: Seed,

    /// How long to look for a failure
    #[arg(long, default_value = "10s", value_parser = flags::duration)]
    time: Duration,

    /// How long to spend on making the failing input smaller
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = flags::duration)]
    shrink_time: Duration,

    /// How long one run of the program may take
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = flags::duration)]
    timeout: Duration,

    /// The sides of the cases, such as 40 or 4-40 [default: the judge's]
    #[arg(long, value_name = "RANGE", value_parser = flags::sides)]
    side: Option<Sides>,

    /// Start from a test that the program is known to fail
    #[arg(long, value_name = "FILE")]
    from: Option<Source>,

    #[command(flatten)]
    batch: Batch,

    /// Write the failing input to this file, atomically
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    // The program and its source are inputs too.
    let inputs: Vec<_> = args.command.iter().map(Source::from).chain(args.from.clone()).collect();
    let saved = args.output.as_deref().map(|path| Output::open(Some(path), &inputs)).transpose()?;
    let program = Program::from_words(&args.command, args.timeout.into(), tell)?;
    let form = Form::chosen(args.puzzle, args.batch.batch);
    let hunt = Hunt { puzzle: args.puzzle, program, form, threads: args.threads.count() };
    let known =
        args.from.as_ref().map(|source| from_file(&hunt, source, args.threads)).transpose()?.flatten();
    signals::survive_first_interrupt();
    let (mut find, origin) = match known {
        Some(known) => known,
        None => match search(&args, &hunt)? {
            Some(found) => found,
            None => return Ok(if is_interrupted() { Exit::Interrupted } else { Exit::Done }),
        },
    };
    say(format_args!("found {} {origin}", find.failure))?;
    shrink(&args, &hunt, &mut find)?;
    report(&find, args.output.is_some())?;
    saved.map_or(Ok(()), |file| file.write_whole(&find.text))?;
    if let Some(mistake) = hunt.diagnose(&find, args.seed.seed)? {
        say(format_args!("\nThe answers match a known mistake, {}:\n  {}", mistake.name, mistake.sentence))?;
    } else if find.failure == Failure::Timeout {
        say("\nIf the program is only slow, raise --timeout or lower --side.")?;
    }
    say(format_args!("\nseed: {}", args.seed.seed))?;
    advise(&args, &find)?;
    Ok(Exit::Against)
}

/// A failure, and where it came from.
type Found = Option<(Find, String)>;

fn from_file(hunt: &Hunt, source: &Source, threads: Threads) -> Result<Found> {
    let first_failure = |cases: Cases| {
        let per_run = if hunt.reads_dumps() { cases.len().max(1) } else { 1 };
        hunt.first_failure(cases.chunks(per_run).map(<[_]>::to_vec).collect())
    };
    let (mut pending, mut cells) = (Cases::new(), 0);
    let found = each_case(source, hunt.puzzle, threads, |case| {
        cells += case.size().cells();
        pending.push(case);
        if cells < CELLS_FROM_A_FILE {
            return Ok(ControlFlow::Continue(()));
        }
        cells = 0;
        Ok(first_failure(std::mem::take(&mut pending))?.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    })?;
    let found = if found.is_some() { found } else { first_failure(pending)? };
    if found.is_none() {
        tell(format_args!("{source}: note: the program passes this test; trying others"));
    }
    Ok(found.map(|find| (find, format!("in {source}"))))
}

fn search(args: &Args, hunt: &Hunt) -> Result<Found> {
    let schedule =
        Schedule::new(hunt, args.seed.seed, args.side.clone().unwrap_or(args.puzzle.rules().judge_sides()));
    let (started, progress) = (Instant::now(), Progress::steps(None));
    let (mut runs, mut cases, mut side) = (0, 0, 0);
    while started.elapsed() < args.time {
        let round = runs..runs + 2 * hunt.threads as u64;
        let inputs: Vec<_> =
            parallel::map(hunt.threads, &Vec::from_iter(round.clone()), |&run| schedule.input(run));
        let sizes: Vec<_> = inputs.iter().flatten().map(|case| case.size()).collect();
        if let Some(find) = hunt.first_failure(inputs)? {
            return Ok(Some((find, format!("after {:.1} s", started.elapsed().as_secs_f64()))));
        } else if is_interrupted() {
            break;
        }
        (runs, cases) = (round.end, cases + sizes.len());
        side = sizes.iter().map(|size| size.rows.max(size.cols)).fold(side, usize::max);
        progress.show(runs, || format!("{runs} runs, {cases} cases, no failure"));
    }
    drop(progress);
    let (cases, runs, seed) = (counted(cases, "case"), counted(runs, "run"), args.seed.seed);
    say(format_args!("no failure in {cases} and {runs}, with sides up to {side}; seed: {seed}"))?;
    Ok(None)
}

fn shrink(args: &Args, hunt: &Hunt, find: &mut Find) -> Result<()> {
    let (started, progress, before) = (Instant::now(), Progress::steps(None), find.text.len());
    let show =
        |best: &Find| progress.show(0, || format!("shrinking: {} bytes; Ctrl-C keeps this", best.text.len()));
    let how = match hunt.shrink(find, started + args.shrink_time, show)? {
        true => "no single step makes it smaller",
        false if is_interrupted() => "interrupted, so this is the best so far",
        false => "the time is up; --shrink-time gives more, and --from goes on",
    };
    drop(progress);
    let (after, seconds) = (counted(find.text.len(), "byte"), started.elapsed().as_secs_f64());
    say(format_args!("shrunk from {before} to {after} in {seconds:.1} s: {how}"))
}

fn report(find: &Find, is_saved: bool) -> Result<()> {
    match find.text.len() <= PRINTED_BYTES {
        true => say(format_args!("\n{}", find.text.as_bstr()))?,
        false if is_saved => say("\n(the input is too long to print)\n")?,
        false => say("\n(the input is too long to print; -o FILE saves it)\n")?,
    }
    let ending = find.trial.bad_ending();
    if find.failure != Failure::WrongAnswer {
        let expected: Vec<_> = find.answers.iter().take(10).map(u64::to_string).collect();
        let more = if expected.len() < find.answers.len() { " …" } else { "" };
        let got = ending.clone().unwrap_or(find.failure.to_string());
        say(format_args!("expected {}{more}, got {got}", expected.join(" ")))?;
    }
    let differences = if ending.is_none() { findings::differences(&find.trial.tally) } else { Vec::new() };
    differences.into_iter().chain(findings::stderr_tail(&find.trial.stderr)).try_for_each(say)
}

fn advise(args: &Args, find: &Find) -> Result<()> {
    let case = match find.trial.tally.first_wrong() {
        Some(number @ 2..) => format!(" --case {number}"),
        _ => String::new(),
    };
    let command = match args.output.as_deref().filter(|path| path.as_os_str() != "-") {
        Some(path) => {
            say(format_args!("saved as {}", shown(path)))?;
            format!("gridbatch show {}{case}", path_word(path))
        }
        None if find.text.len() <= PRINTED_BYTES => {
            format!(
                "printf -- '{}' | gridbatch show - --puzzle {}{case}",
                find.text.escape_ascii(),
                args.puzzle
            )
        }
        None => format!("gridbatch show FILE{case}    # after a run with -o FILE"),
    };
    say("To watch the right answer come about:")?;
    say_indented([command])
}
