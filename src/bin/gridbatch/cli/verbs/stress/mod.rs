mod report;
mod words;

use std::{ffi::OsString, ops::ControlFlow, path::PathBuf, time::Duration};

use anyhow::Result;
use gridbatch::{
    Puzzle,
    internal::{Form, Sides, Source, Sources, counted},
};

use self::report::Report;
use crate::{
    cli::{
        cases::each_case,
        conditions::WhereArgs,
        exit::{Exit, print_message},
        flags::{self, BatchArgs, Globs, InputArgs, MmapArgs, SeedArgs, ThreadArgs},
        output::Output,
        progress::Progress,
        signals,
    },
    judge::{FailingRun, Program, Schedule, StartingTest, StressTester, TimeLimits, control::is_interrupted},
};

const SHRINK_TIME: Duration = Duration::from_secs(20);

/// Each step that keeps a time-out takes the whole time limit, so by default there is time for only a few.
const SHRINK_TIMEOUTS: u32 = 4;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch stress killbots --time 1s --side 1-40 -- gridbatch solve
  gridbatch stress knights --time 1s --where 'commands<=5' -- gridbatch solve
  gridbatch stress knights --time 1s --from data/knights.in -o small.in -- gridbatch solve")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Puzzle,

    /// The program and its arguments, or its source: a .c, .cpp, .py, .java or .rs file
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    seed: SeedArgs,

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

    #[command(flatten)]
    conditions: WhereArgs,

    /// Start from a test that the program is known to fail
    #[arg(long, value_name = "FILE")]
    from: Option<Source>,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    mapping: MmapArgs,

    #[command(flatten)]
    batch: BatchArgs,

    /// Write the failing input to this file, atomically
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    threads: ThreadArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    // The program and its source are inputs too.
    let tests = Sources::list(args.from.as_slice(), args.globs.pick());
    let tests = tests.files().map(|(name, _)| name.source).chain(args.from.clone());
    let inputs: Vec<_> = args.command.iter().map(Source::from).chain(tests).collect();
    let open = |path: PathBuf| Output::open(Some(&path), &inputs).map(|output| (output, path));
    let output = args.output.map(open).transpose()?;
    let (puzzle, seed, form) = (args.puzzle, args.seed.seed, Form::chosen(args.puzzle, args.batch.batch));
    let subtask = args.conditions.subtask(puzzle)?;
    let schedule = Schedule::within(subtask.clone(), form, seed, args.side)?;
    let program = Program::from_words(&args.command, args.timeout.into(), print_message)?;
    let tester = StressTester::new(puzzle, program, form, args.threads.count()).within(subtask);

    // The file comes first, so that a bad one is an error whatever the program does.
    let (from, input_args) = (
        args.from.as_ref(),
        InputArgs { puzzle: None, globs: args.globs, threads: args.threads, mapping: args.mapping },
    );
    let known = from.map(|source| failure_in(source, &tester, &input_args)).transpose()?.flatten();
    signals::survive_first_interrupt();
    let time_limits = TimeLimits {
        search: args.time,
        shrink: args.shrink_time.unwrap_or(SHRINK_TIME),
        shrink_timeout: args.shrink_time.unwrap_or(args.timeout.saturating_mul(SHRINK_TIMEOUTS)),
    };
    let mut report = Report { puzzle, seed, from, output, saved: None, progress: Progress::steps(None) };
    Ok(match tester.run(&schedule, known, &time_limits, &mut report)? {
        true => Exit::Wrong,
        false if is_interrupted() => Exit::Interrupted,
        false => Exit::Done,
    })
}

fn failure_in(source: &Source, tester: &StressTester, input_args: &InputArgs) -> Result<Option<FailingRun>> {
    let mut test = StartingTest::new(tester);
    let found = each_case(source, tester.puzzle, input_args, |case| {
        Ok(test.push(case)?.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    })?;
    let found = if found.is_some() { found } else { test.flush()? };
    match test.left_out {
        _ if found.is_some() => {}
        0 => print_message(format_args!(
            "{source}: note: the program passes all its cases; trying generated ones"
        )),
        count => print_message(format_args!(
            "{source}: note: no failure here, without the {} outside --where; trying generated cases",
            counted(count, "case")
        )),
    }
    Ok(found)
}
