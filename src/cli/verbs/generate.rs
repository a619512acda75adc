use anyhow::{Context, Result};

use crate::{
    Puzzle,
    cli::{
        exit::Exit,
        flags::{self, Seed, Threads},
        output::{Destination, say},
        progress::Progress,
    },
    generate::{Amount, Recipe},
    puzzles::{Profile, Sides},
    text::printable,
};

/// Write a dump of random cases; a seed always gives the same bytes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch gen killbots --count 3 --side 4-8
  gridbatch gen knights --profile contest --size 10MB -o duels.in
  gridbatch gen --list")]
pub(in crate::cli) struct Args {
    /// The puzzle
    #[arg(value_parser = flags::puzzle(), ignore_case = true, required_unless_present = "list")]
    puzzle: Option<Puzzle>,

    /// How many cases to write
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: u64,

    /// Write cases until the dump has this size, such as 500MB or 10GiB
    #[arg(long, value_parser = flags::size, conflicts_with = "count")]
    size: Option<u64>,

    #[command(flatten)]
    seed: Seed,

    /// The kind of case [default: mixed]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,

    /// The sides of the cases, such as 40 or 4-40 [default: the profile's]
    #[arg(long, value_name = "RANGE", value_parser = flags::sides)]
    side: Option<Sides>,

    /// Describe the profiles
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    threads: Threads,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let Some(puzzle) = args.puzzle.filter(|_| !args.list) else { return list(args.puzzle) };
    let profile = profile(puzzle, args.profile.as_deref())?;
    let recipe = Recipe { profile, seed: args.seed.seed, sides: args.side.unwrap_or(profile.sides.clone()) };
    let (amount, progress) = match args.size {
        Some(size) => (Amount::Bytes(size), Progress::bytes(Some(size))),
        None => (Amount::Cases(args.count), Progress::steps(Some(args.count))),
    };

    let pool = args.threads.pool();
    let mut output = args.destination.open(std::iter::empty(), &pool)?;
    let (mut bytes, mut cases) = (0, 0);
    recipe.generate(amount, &pool, |generated| {
        output.write(&generated.text, &progress)?;
        bytes += generated.text.len() as u64;
        cases += generated.cases() as u64;
        match amount {
            Amount::Bytes(_) => progress.show_cases(bytes, cases),
            Amount::Cases(_) => progress.show(cases, || "cases".into()),
        }
        anyhow::Ok(())
    })?;
    output.finish()?;
    Ok(Exit::Done)
}

/// The name may have the puzzle's before it, as `bench` prints it.
fn profile(puzzle: Puzzle, name: Option<&str>) -> Result<&'static Profile> {
    let profiles = puzzle.rules().profiles();
    let Some(name) = name else { return Ok(&profiles[0]) };
    let short = name.strip_prefix(&format!("{puzzle}-")).unwrap_or(name);
    profiles.iter().find(|profile| profile.name.eq_ignore_ascii_case(short)).with_context(|| {
        let names: Vec<_> = profiles.iter().map(|profile| profile.name).collect();
        format!("{puzzle} has no profile '{}'; it has {}", printable(name.as_bytes()), names.join(", "))
    })
}

fn list(only: Option<Puzzle>) -> Result<Exit> {
    say("puzzle      profile    sides      cases")?;
    for &puzzle in only.as_ref().map_or(Puzzle::ALL, std::slice::from_ref) {
        for Profile { name, about, sides, .. } in puzzle.rules().profiles() {
            say(format_args!("{puzzle:11} {name:10} {:10} {about}", flags::sides_text(sides)))?;
        }
    }
    Ok(Exit::Done)
}
