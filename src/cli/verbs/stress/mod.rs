mod report;
mod search;

use std::{ffi::OsString, io::Write, path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use crate::{
    Puzzle,
    cli::{
        advice::path_word,
        exit::{Exit, tell},
        findings,
        flags::{self, BatchFlag, Seed, Threads},
        output::{Output, say, say_indented},
        progress::Progress,
        signals,
    },
    input::{Source, Sources, shown},
    judge::{
        Attempt, Failure, Find, Hunt, Program, Schedule, Setup,
        control::{Stopwatch, is_interrupted},
    },
    puzzles::{Form, Sides},
    text::counted,
};

const SHRINK_TIME: Duration = Duration::from_secs(20);

/// Each step that keeps a time-out takes the whole time limit, so by default there is time for only a few.
const SHRINK_TIMEOUTS: u32 = 4;

/// Find a small input on which a program fails, and name its mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch stress killbots --time 1s --side 1-40 -- gridbatch solve
  gridbatch stress knights --time 1s --from data/knights.in -o small.in -- gridbatch solve")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Puzzle,

    /// The program and its arguments, or its source: a .c, .cpp, .py, .java or .rs file
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    seed: Seed,

    /// How long to look for a failure
    #[arg(long, default_value = "10s", value_parser = flags::duration)]
    time: Duration,

    /// How long to spend on making the failing input smaller [default: 20s, or for a time-out 4 times --timeout]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    shrink_time: Option<Duration>,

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
    batch: BatchFlag,

    /// Write the failing input to this file, atomically
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    // The program and its source are inputs too.
    let tests = Sources::list(args.from.as_slice(), Default::default());
    let tests = tests.files().map(|(name, _)| name.source).chain(args.from.clone());
    let inputs: Vec<_> = args.command.iter().map(Source::from).chain(tests).collect();
    let saved = args.output.as_deref().map(|path| Output::open(Some(path), &inputs)).transpose()?;
    let program = Program::from_words(&args.command, args.timeout.into(), tell)?;
    let hunt =
        Hunt::new(args.puzzle, program, Form::chosen(args.puzzle, args.batch.batch), args.threads.count());
    let sides = args.side.clone().unwrap_or(args.puzzle.rules().judge_sides());
    let schedule = Schedule::new(args.puzzle, hunt.form, args.seed.seed, sides);

    // The file comes first, so that a bad one is an error whatever the program does.
    let known =
        args.from.as_ref().map(|source| search::in_file(&hunt, source, args.threads)).transpose()?.flatten();
    signals::survive_first_interrupt();
    let stopwatch = Stopwatch::start();
    let found = match (hunt.try_setup(&schedule)?, known) {
        (Setup::Faulty(fault), _) => {
            report::setup_fault(&fault)?;
            if let Some(path) = save(&args, saved, &fault.find.attempt)? {
                say(format_args!("\nsaved as {}", shown(&path)))?;
            }
            return Ok(Exit::Wrong);
        }
        (_, Some(known)) => Some(known),
        (Setup::Sound(early), None) => {
            let find =
                if early.is_some() { early } else { search::on_schedule(&hunt, &schedule, args.time)? };
            find.map(|find| (find, format!("after {:.1} s", stopwatch.elapsed().as_secs_f64())))
        }
    };
    if let count @ 1.. = hunt.passing_timeouts() {
        say(format_args!("note: {}", findings::passing_timeouts(count)))?;
    }
    let Some((mut find, origin)) = found else {
        return Ok(if is_interrupted() { Exit::Interrupted } else { Exit::Done });
    };

    say(format_args!("found {} {origin}", find.failure))?;
    let is_smallest = !find.is_flaky && shrink(&args, &hunt, &mut find)?;
    report::attempt(&find.attempt)?;
    let path = save(&args, saved, &find.attempt)?;
    explain(&hunt, &find, is_smallest)?;
    say(format_args!("\nseed: {}", args.seed.seed))?;
    advise(&args, &find.attempt, path)?;
    Ok(Exit::Wrong)
}

/// Returns whether no single step makes the input smaller.
fn shrink(args: &Args, hunt: &Hunt, find: &mut Find) -> Result<bool> {
    let (stopwatch, progress, before) = (Stopwatch::start(), Progress::steps(None), find.attempt.text.len());
    let show = |best: &Attempt| {
        progress.show(0, || format!("shrinking: {} bytes; Ctrl-C keeps this", best.text.len()))
    };
    let usual = if find.failure == Failure::Timeout { args.timeout * SHRINK_TIMEOUTS } else { SHRINK_TIME };
    let is_smallest = hunt.shrink(find, args.shrink_time.unwrap_or(usual), show)?;
    let how = match is_smallest {
        true => "no single step makes it smaller",
        false if is_interrupted() => "interrupted, so this is the best so far",
        false => "the time is up; --shrink-time gives more, and --from goes on",
    };
    drop(progress);
    let (after, seconds) = (counted(find.attempt.text.len(), "byte"), stopwatch.elapsed().as_secs_f64());
    say(format_args!("shrunk from {before} to {after} in {seconds:.1} s: {how}"))?;
    Ok(is_smallest)
}

fn explain(hunt: &Hunt, find: &Find, is_smallest: bool) -> Result<()> {
    if find.is_flaky {
        let causes = findings::FLAKY_CAUSES;
        return say(format_args!(
            "\nThe program is flaky: another run on this input was right.\n  To find the cause, {causes}."
        ));
    } else if find.attempt.prints_more() {
        return say(format_args!("\n{}", report::PRINTS_MORE));
    }
    report::replay(&find.attempt, hunt.puzzle)?;
    hunt.clues(find, is_smallest)?.iter().try_for_each(report::clue)?;
    let named = hunt.name_mistakes(&find.attempt)?;
    if !named.is_empty() || !is_interrupted() {
        report::mistakes(&named)?;
    }
    if find.failure == Failure::Timeout && !named.iter().any(|named| named.explains_find) {
        say("If the program is only slow, raise --timeout or lower --side.")?;
    }
    Ok(())
}

/// Writes the input to `--output`, or else to a temporary file that stays if it is too long to print.
fn save(args: &Args, output: Option<Output>, attempt: &Attempt) -> Result<Option<PathBuf>> {
    if let Some(output) = output {
        output.write_whole(&attempt.text)?;
        return Ok(args.output.clone().filter(|path| path.as_os_str() != "-"));
    } else if report::is_readable(attempt) && cfg!(unix) {
        // Windows has no `printf` for the hint, so it always gets a file.
        return Ok(None);
    }
    let keep = || {
        let mut file =
            tempfile::Builder::new().prefix(&format!("{}-", args.puzzle)).suffix(".in").tempfile()?;
        file.write_all(&attempt.text)?;
        anyhow::Ok(file.keep()?.1)
    };
    keep().map(Some).context("cannot save the input in a temporary file; -o FILE picks another place")
}

fn advise(args: &Args, attempt: &Attempt, path: Option<PathBuf>) -> Result<()> {
    let case = match attempt.trial.tally.first_wrong() {
        Some(number @ 2..) => format!(" --case {number}"),
        _ => String::new(),
    };
    let command = match path {
        Some(path) => {
            say(format_args!("saved as {}", shown(&path)))?;
            format!("gridbatch show {}{case}", path_word(&path))
        }
        None if report::is_readable(attempt) => {
            format!(
                "printf -- '{}' | gridbatch show - --puzzle {}{case}",
                attempt.text.escape_ascii(),
                args.puzzle
            )
        }
        None => return Ok(()),
    };
    say("To see the right answer step by step:")?;
    say_indented([command])
}
