use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use gridbatch::{
    Puzzle,
    internal::{Budget, Case, PuzzleExt, Replay, Source, Sources, shown},
};

use crate::{
    cli::{
        cases::one_case,
        exit::{Exit, print_message},
        flags::InputArgs,
        output::Output,
    },
    replay::{TextOptions, page, write_text},
};

/// Whatever the budget, a replay takes about 150 bytes for each piece on the board.
const MAX_TEXT_LEN: usize = 32 << 20;

/// One cropped frame prints a hundred events, those in its viewport first. It picks them from this many.
const MAX_RECORDED_EVENTS: usize = 100_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch show data/killbots.in --case 2
  gridbatch show data/knights.in --html duel.html
  gridbatch show data/knights.in --step 2 --html duel.html")]
pub(in crate::cli) struct Args {
    /// A dump, one case, or a member of an archive; `-` is standard input
    file: Source,

    /// Take this case [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,

    /// Take the case that holds this byte
    #[arg(long, value_name = "OFFSET", conflicts_with = "case")]
    at: Option<u64>,

    /// Print only the frame after this step, or open the page there; 0 is the start
    #[arg(long, value_name = "K")]
    step: Option<u32>,

    /// Print every step, cell and event; not with --html
    #[arg(long)]
    all: bool,

    /// Write a page that plays the case, and needs no network
    #[arg(long, value_name = "FILE", conflicts_with = "all")]
    html: Option<PathBuf>,

    #[command(flatten)]
    input_args: InputArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let members = Sources::list(std::slice::from_ref(&args.file), args.input_args.globs.pick());
    let output =
        Output::open(args.html.as_deref(), &Vec::from_iter(members.files().map(|(name, _)| name.source)))?;
    let (puzzle, case) = one_case(&args.file, (args.case, args.at), &args.input_args, MAX_TEXT_LEN)?;
    let which = args.at.map_or(format!("case {}", args.case.unwrap_or(1)), |offset| {
        format!("the case that holds byte {offset}")
    });
    let description = format!("{which}: {puzzle}, {}", case.size());
    let title = format!("{}, {description}", args.file);
    let replay = record(puzzle, &*case, &args);
    if args.step.is_some_and(|step| step > replay.reach()) {
        bail!("{title}: there is no such step: they run from 0 to {}", replay.reach());
    }

    if args.html.is_some() {
        let heading = format!("{}, {description}", file_name(&args.file));
        output.write_whole(page(&replay, &heading, args.step.unwrap_or(0))?.as_bytes())?;
        if replay.skipped > 0 || !replay.is_finished() {
            let (first, last) = (replay.skipped, replay.reach());
            print_message(format_args!(
                "{}: note: the game is too long for one page, which holds steps {first} to {last}; \
                 --step K makes a page that holds step K",
                args.file
            ));
        }
        return Ok(Exit::Done);
    }

    let mut stdout = BufWriter::new(anstream::stdout().lock());
    let written: io::Result<()> =
        write_text(&mut stdout, &replay, &title, TextOptions { step: args.step, all: args.all })
            .and_then(|()| stdout.flush());
    written.context("cannot write to standard output")?;
    Ok(Exit::Done)
}

/// Records a replay that holds the step that is asked for, or else reaches the end of the game.
fn record(puzzle: Puzzle, case: &dyn Case, args: &Args) -> Replay {
    let budget = if args.all { Budget::UNLIMITED } else { Budget::default() };
    match args.step {
        None => puzzle.judging().replay(case, budget),
        Some(step) if args.html.is_some() => Some(puzzle.judging().replay(case, budget))
            .filter(|first_part| step <= first_part.reach() || first_part.is_finished())
            .unwrap_or_else(|| puzzle.judging().replay(case, budget.starting_with(step))),
        Some(step) if args.all => puzzle.judging().replay(case, budget.only(step)),
        Some(step) => {
            puzzle.judging().replay(case, Budget { events: MAX_RECORDED_EVENTS, ..budget }.only(step))
        }
    }
}

/// Returns the name without its folders, which mean nothing to the people who are sent the page.
fn file_name(source: &Source) -> String {
    let name = source.0.file_name().filter(|_| !source.is_stdin());
    name.map_or_else(|| source.to_string(), |name| shown(Path::new(name)))
}
