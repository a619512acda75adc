use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use crate::{
    cli::{cases::one_case, exit::Exit, flags::Scan, output::Output, reading::Source},
    puzzles::replay::Budget,
    replay::{View, page, write_text},
};

/// A replay takes about a hundred bytes for each bot or command.
const MAX_TEXT: usize = 32 << 20;

/// Replay a case step by step, as text or as a page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch show data/killbots.in --case 2
  gridbatch show data/knights.in --html duel.html")]
pub(in crate::cli) struct Args {
    /// A dump, or one case; `-` is standard input
    file: Source,

    /// Take this case [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,

    /// Take the case that holds this byte
    #[arg(long, value_name = "OFFSET", conflicts_with = "case")]
    at: Option<u64>,

    /// Print only the frame after this step; 0 is the start
    #[arg(long, value_name = "K")]
    step: Option<u32>,

    /// Crop nothing: print every step, cell and event
    #[arg(long)]
    all: bool,

    /// Write a page that plays the case, and needs no network
    #[arg(long, value_name = "FILE", conflicts_with_all = ["step", "all"])]
    html: Option<PathBuf>,

    #[command(flatten)]
    scan: Scan,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let output = Output::open(args.html.as_deref(), std::slice::from_ref(&args.file))?;
    let (puzzle, case) = one_case(&args.file, (args.case, args.at), &args.scan, MAX_TEXT)?;
    let which = args.at.map_or(format!("case {}", args.case.unwrap_or(1)), |offset| {
        format!("the case that holds byte {offset}")
    });
    let title = format!("{}, {which}: {puzzle}, {}", args.file, case.size());
    let replay = case.replay(if args.all { Budget { events: usize::MAX } } else { Budget::default() });
    if args.html.is_some() {
        output.write_whole(page(&replay, &title)?.as_bytes())?;
        return Ok(Exit::Done);
    }

    let last = replay.last_step();
    ensure!(
        args.step.is_none_or(|step| step <= last),
        "{title}: there is no such step: they run from 0 to {last}"
    );
    let mut stdout = BufWriter::new(anstream::stdout().lock());
    let written: io::Result<()> =
        write_text(&mut stdout, &replay, &title, View { step: args.step, all: args.all })
            .and_then(|()| stdout.flush());
    written.context("cannot write to standard output")?;
    Ok(Exit::Done)
}
