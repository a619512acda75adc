mod copies;
mod ranking;
mod sink;

use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;

use self::{
    copies::{CaseCopy, Copier, Spelling},
    ranking::{Rank, Ranking},
    sink::Sink,
};
use crate::{
    batch::{Batch, CaseSelector, Check, Choice, Field, Needs, Plan},
    cli::{
        choosing::Choosing,
        exit::{Exit, tell},
        flags::Scan,
        output::Destination,
        reading::Reading,
    },
    input::Source,
    text::counted,
};

/// Make one dump, or one file for each case, from chosen cases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch extract data/killbots.in --case 2
  gridbatch extract data/knights.in --into duels
  gridbatch extract data/killbots.in --where 'answer>0' --unique --clean -o some.in.zst")]
pub(in crate::cli) struct Args {
    /// Dumps, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<Source>,

    #[command(flatten)]
    choosing: Choosing,

    /// Take the case that holds this byte
    #[arg(long, value_name = "OFFSET", conflicts_with_all = ["case", "shard"])]
    at: Option<u64>,

    /// Keep only the first of equal cases; each distinct case takes up to 60 bytes of memory
    #[arg(long)]
    unique: bool,

    /// Stop reading after N cases are taken
    #[arg(long, value_name = "N")]
    limit: Option<u64>,

    /// Keep N random cases
    #[arg(long, value_name = "N", conflicts_with = "top")]
    sample: Option<usize>,

    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = 1, requires = "sample")]
    seed: u64,

    /// Keep the N cases with the greatest value of the --by field
    #[arg(long, value_name = "N", requires = "by")]
    top: Option<usize>,

    /// The field for --top, such as answer
    #[arg(long, value_name = "FIELD", requires = "top", value_parser = number_field)]
    by: Option<Field>,

    /// Rewrite each case in the judge's form
    #[arg(long)]
    clean: bool,

    /// Leave out bad cases, and go on
    #[arg(long)]
    keep_going: bool,

    /// Write one file for each case into this folder, in the judge's form
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    into: Option<PathBuf>,

    /// Replace files that exist and differ
    #[arg(long, requires = "into")]
    force: bool,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    scan: Scan,
}

fn number_field(name: &str) -> Result<Field, String> {
    Some(name.parse()?)
        .filter(|&field| field != Field::Hash)
        .ok_or("cases cannot be ranked by hash; --sample takes random cases".into())
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let choice = args.choosing.choice(&args.paths)?;
    let choice = Choice { selector: args.at.map_or(choice.selector, CaseSelector::Holding), ..choice };
    // Otherwise bad cases are copied too, so that a person can look at one.
    let wants_good_cases =
        args.clean || args.keep_going || args.unique || args.by.is_some() || !choice.conditions.is_empty();
    let keeps_bad_files = args.into.is_some() && !wants_good_cases;
    let plan = Plan {
        choice,
        check: if wants_good_cases || args.into.is_some() { Check::Solve } else { Check::Nothing },
        needs: Needs {
            fields: args.by.into_iter().chain(args.unique.then_some(Field::Hash)).collect(),
            text: true,
            ..Needs::default()
        },
        keep_going: args.keep_going || keeps_bad_files,
        ..args.scan.plan()
    };
    let sources = args.scan.globs.list(&args.paths);
    let mut sink = match &args.into {
        Some(folder) => Sink::folder(folder, args.force, &sources)?,
        None => Sink::dump(args.destination.open(&sources, &plan.pool)?),
    };

    let rank = args.by.map(Rank::By).or(args.sample.map(|_| Rank::Drawn { seed: args.seed }));
    let mut ranking = args.top.or(args.sample).map(Ranking::new);
    let copier = Copier {
        spelling: if args.into.is_some() {
            Spelling::File
        } else if args.clean {
            Spelling::Clean
        } else {
            Spelling::Verbatim
        },
        keeps_bad: keeps_bad_files,
        hashes: args.unique,
        rank,
        // `--unique` and `--limit` must see every case.
        bar: ranking
            .as_ref()
            .filter(|_| !args.unique && args.limit.is_none())
            .map(Ranking::bar)
            .unwrap_or_default(),
    };
    let mut reading =
        Reading::start(sources, plan, move |batch: &Batch| copier.copy(batch))?.choosing_by(args.by);

    let (mut seen, mut dropped, mut room) = (HashSet::new(), 0, args.limit.unwrap_or(u64::MAX));
    while room > 0
        && let Some(info) = reading.next_input().transpose()?
    {
        while room > 0
            && let Some(copies) = reading.next_part()?
        {
            for (facts, text) in copies.iter() {
                if facts.hash.is_some_and(|hash| !seen.insert(hash)) {
                    dropped += 1;
                    continue;
                }
                let copy = CaseCopy { info: &info, number: reading.number(&info, facts.place), facts, text };
                match &mut ranking {
                    Some(ranking) => ranking.offer(copy),
                    None => sink.put(copy, &reading.progress)?,
                }
                room -= 1;
                if room == 0 {
                    reading.stop_after(facts.place)?;
                    break;
                }
            }
            sink.flush(&reading.progress)?;
        }
    }
    ranking.map_or(Ok(()), |ranking| ranking.for_each(|copy| sink.put(copy, &reading.progress)))?;
    let exit = reading.finish()?;
    sink.finish()?;
    if args.unique {
        tell(format_args!("gridbatch: dropped {}", counted(dropped, "duplicate")));
    }
    Ok(exit)
}
