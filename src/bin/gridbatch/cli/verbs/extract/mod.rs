mod sink;

use std::{num::NonZero, path::PathBuf};

use anyhow::{Context, Result};
use gridbatch::internal::{
    Batch, BatchNeeds, CaseFilter, CaseSelector, CheckLevel, Field, Plan, Source, counted,
};

use self::sink::Sink;
use crate::{
    cli::{
        exit::{Exit, print_message},
        flags::{self, InputArgs},
        output::OutputArgs,
        progress::Progress,
        reporter::RunReporter,
        select::SelectArgs,
    },
    extract::{CaseCopy, Copier, Copies, CopyStyle, FileLimits, Filter, Scoring, TestFolder},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch extract data/killbots.in --case 2
  gridbatch extract data/knights.in --into duels
  gridbatch extract data/killbots.in --into packs --per-file 2
  gridbatch extract data/killbots.in --where 'answer>0' --unique --clean -o some.in.zst")]
pub(in crate::cli) struct Args {
    /// Dumps, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<Source>,

    #[command(flatten)]
    select: SelectArgs,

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

    /// With --into, write dumps of N cases each
    #[arg(long, value_name = "N", requires = "into")]
    per_file: Option<NonZero<u64>>,

    /// With --into, write dumps of at most this size, such as 1MB
    #[arg(long, value_name = "SIZE", requires = "into", value_parser = flags::size)]
    file_size: Option<u64>,

    /// Replace files that exist and differ
    #[arg(long, requires = "into")]
    force: bool,

    #[command(flatten)]
    destination: OutputArgs,

    #[command(flatten)]
    input_args: InputArgs,
}

fn number_field(name: &str) -> Result<Field, String> {
    Some(name.parse()?)
        .filter(|&field| field != Field::Hash)
        .ok_or("cases cannot be ranked by hash; --sample takes random cases".into())
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let case_filter = args.select.filter(&args.paths)?;
    let case_filter =
        CaseFilter { selector: args.at.map_or(case_filter.selector, CaseSelector::Holding), ..case_filter };
    // Otherwise bad cases are copied too, so that a person can look at one.
    let wants_good_cases = args.clean
        || args.keep_going
        || args.unique
        || args.by.is_some()
        || !case_filter.conditions.is_empty();
    let keeps_bad_files = args.into.is_some() && !wants_good_cases;
    let plan = Plan {
        filter: case_filter,
        check: if wants_good_cases || args.into.is_some() { CheckLevel::Solve } else { CheckLevel::Nothing },
        needs: BatchNeeds {
            fields: args.by.into_iter().chain(args.unique.then_some(Field::Hash)).collect(),
            text: true,
            ..BatchNeeds::default()
        },
        keep_going: args.keep_going || keeps_bad_files,
        ..args.input_args.plan()
    };
    let sources = args.input_args.globs.list(&args.paths);
    let limits = (args.per_file.is_some() || args.file_size.is_some()).then(|| FileLimits {
        cases: args.per_file.map_or(u64::MAX, NonZero::get),
        bytes: args.file_size.unwrap_or(u64::MAX),
    });
    let mut sink = match &args.into {
        Some(folder) => {
            let inputs =
                args.select.files_read(&sources).filter_map(|(source, identity)| Some((identity?, source)));
            Sink::Folder(TestFolder::create(folder, limits, args.force, inputs.collect())?)
        }
        None => {
            let output = args.destination.open(args.select.files_read(&sources), &plan.pool)?;
            Sink::Dump { output, pending: Vec::new(), first: None }
        }
    };

    let mut filter = Filter::new(args.unique, args.limit, args.top.or(args.sample));
    let copier = Copier {
        style: match (&args.into, limits) {
            (Some(_), None) => CopyStyle::File,
            (None, _) if !args.clean => CopyStyle::Verbatim,
            _ => CopyStyle::Clean,
        },
        keeps_bad: keeps_bad_files,
        needs_hash: args.unique,
        scoring: args.by.map(Scoring::By).or(args.sample.map(|_| Scoring::Random { seed: args.seed })),
        min_score: filter.min_score(),
    };
    let mut reporter = RunReporter::start(sources, plan, move |batch: &Batch| copier.copy(batch))?
        .with_selecting_field(args.by);
    if matches!(&sink, Sink::Dump { output, .. } if output.is_pipe()) {
        reporter.progress = Progress::hidden();
    }
    if let Some(last) = take_cases(&mut reporter, &mut filter, &mut sink)? {
        reporter.stop_after(last)?;
        // A name that is mistyped is an error, though its cases are not needed.
        for path in args.paths.iter().filter(|path| !path.is_stdin() && path.identity().is_none()) {
            path.0.metadata().with_context(|| path.to_string())?;
        }
    }
    filter.deferred().try_for_each(|case| sink.put(&case, &reporter.progress))?;
    let exit = reporter.finish()?;
    sink.finish()?;

    if args.unique {
        print_message(format_args!("gridbatch: dropped {}", counted(filter.duplicates, "duplicate")));
    }
    let [top, sample] = [args.top, args.sample].map(|asked| asked.map(|asked| asked as u64));
    for (flag, asked) in [("--limit", args.limit), ("--top", top), ("--sample", sample)] {
        if let Some(asked) = asked.filter(|&asked| asked > filter.taken) {
            print_message(format_args!(
                "gridbatch: note: {flag} asked for {}, and got {}",
                counted(asked, "case"),
                filter.taken
            ));
        }
    }
    Ok(exit)
}

/// If the limit is reached, returns the place of the last case in the latest part.
fn take_cases(
    reporter: &mut RunReporter<Copies>,
    filter: &mut Filter,
    sink: &mut Sink,
) -> Result<Option<u64>> {
    if filter.is_full() {
        return Ok(Some(0));
    }
    while let Some(info) = reporter.next_input().transpose()? {
        while let Some(mut copies) = reporter.next_part()? {
            filter.mark_duplicates(&mut copies);
            for (meta, text) in copies.iter() {
                reporter.report_up_to(meta.place);
                let label = reporter.number(&info, meta.place).unwrap_or(meta.offset);
                if let Some(case) =
                    filter.offer(CaseCopy { info: &info, label, is_bad: meta.is_bad, text }, meta)
                {
                    sink.put(&case, &reporter.progress)?;
                }
                if filter.is_full() {
                    return sink.flush(&reporter.progress).map(|()| Some(meta.place));
                }
            }
            sink.flush(&reporter.progress)?;
        }
    }
    Ok(None)
}
