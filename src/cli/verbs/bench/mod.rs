mod notes;
mod report;
mod rivals;
mod table;

use std::{num::NonZero, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail, ensure};

use self::{
    report::{Report, Workload},
    rivals::Rivals,
    table::Printer,
};
use crate::{
    Puzzle,
    cli::{
        exit::{Exit, Rejected, tell},
        flags::{self, Globs, Simd},
        output::say,
        progress::Progress,
    },
    input::Source,
    measure::{NoSpeed, Subject, cpu_name},
    parallel::Pool,
};

/// Measure the speed of gridbatch, and compare programs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch bench --size 20MB --puzzle fenceposts
  gridbatch bench data/killbots.in --against 'gridbatch solve' --against 'gridbatch solve -j 1'
  gridbatch bench data/knights.in --per-case --against docs/duel.c")]
pub(in crate::cli) struct Args {
    /// A dump, a folder or an archive [default: the standard workloads]
    file: Option<PathBuf>,

    /// How many threads to use: several numbers, such as 1,2,4 [default: 1, and one for each core]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = flags::thread_count)]
    threads: Vec<NonZero<usize>>,

    /// A rival: a shell command or a source file. It is timed, and its answers are checked; may be repeated
    #[arg(long, value_name = "COMMAND")]
    against: Vec<String>,

    /// The rivals read one case in each run; time them on a sample of the cases
    #[arg(long, requires = "against")]
    per_case: bool,

    /// Exit with 1 if a later rival is shown to take more than RATIO times as long as the first
    #[arg(long, value_name = "RATIO", value_parser = ratio, requires = "against")]
    max_ratio: Option<f64>,

    /// How long one run of a rival may take
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = flags::duration)]
    timeout: Duration,

    /// How the figures are printed
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    /// The puzzle; without a file, only its workloads are run
    #[arg(long, value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Option<Puzzle>,

    /// The size of each standard workload; slow rivals make it smaller
    #[arg(long, default_value = "512MB", value_parser = flags::size, conflicts_with = "file")]
    size: u64,

    /// The least number of timed runs [default: 7, and 3 for slow rivals]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZero<usize>>,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    simd: Simd,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Markdown,
    Json,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0)
        .ok_or("expected a ratio such as 1.05")
}

pub(in crate::cli) fn run(mut args: Args) -> Result<Exit> {
    ensure!(
        args.max_ratio.is_none() || args.against.len() > 1,
        "--max-ratio compares later rivals with the first, so it needs --against twice"
    );
    if args.threads.is_empty() {
        args.threads = [1, Pool::available()].into_iter().filter_map(NonZero::new).collect();
    }
    args.threads.dedup();
    let (rivals, simd) = (Rivals::build(&args)?, args.simd.level());
    let mut report = Report {
        version: env!("CARGO_PKG_VERSION"),
        cpu: cpu_name(),
        simd: simd.to_string(),
        workloads: vec![],
    };
    let printer =
        (args.format != Format::Json).then_some(Printer { is_markdown: args.format == Format::Markdown });
    let mut add = |subject: &Subject| {
        let workload = measure(&args, subject, rivals.as_ref())?;
        printer.map_or(Ok(()), |printer| printer.workload(&report, &workload))?;
        report.workloads.push(workload);
        anyhow::Ok(())
    };

    if let Some(source) = args.file.as_ref().map(Source::from) {
        let is_piped =
            source.is_stdin() || source.0.metadata().is_ok_and(|data| !data.is_file() && !data.is_dir());
        ensure!(!is_piped, "{source}: expected a regular file, as it is read many times");
        add(&Subject::at(source, args.globs.pick(), args.puzzle, simd))?;
    } else {
        for &puzzle in args.puzzle.as_ref().map_or(Puzzle::ALL, std::slice::from_ref) {
            for profile in puzzle.rules().profiles().iter().filter(|profile| profile.is_workload) {
                if args.per_case && !puzzle.is_within_limits(&*profile.case(1, 0, &profile.sides)) {
                    tell(format_args!(
                        "{puzzle}-{}: note: left out, as it is past the judge's limits",
                        profile.name
                    ));
                    continue;
                }
                let generate = |size| {
                    Subject::generate(puzzle, profile, size, simd)
                        .context("cannot write a workload to a temporary file")
                };
                add(&rivals
                    .as_ref()
                    .map_or_else(|| generate(args.size), |rivals| rivals.fit(puzzle, generate))?)?;
            }
        }
    }
    match printer {
        Some(printer) => printer.ending(&report)?,
        None => say(serde_json::to_string_pretty(&report)?)?,
    }
    Ok(Exit::verdict(report.workloads.iter().all(Workload::is_well)))
}

fn measure(args: &Args, subject: &Subject, rivals: Option<&Rivals>) -> Result<Workload> {
    let (name, progress) = (&subject.name, Progress::steps(None));
    let measured =
        subject.measure(&args.threads, args.rounds, || progress.show(0, || format!("measuring {name}")));
    drop(progress);
    let figures = match measured {
        Ok(figures) => figures,
        Err(NoSpeed::BadCase(name, bad)) => bail!(Rejected::case(name, &bad)),
        Err(NoSpeed::Unread(name, error)) => return Err(error).context(name.to_string()),
        Err(NoSpeed::Io(error)) => return Err(error).context(name.to_string()),
        Err(cause) => bail!(Rejected(format!("{name}: {cause}"))),
    };
    let standings = rivals.map(|rivals| rivals.race(subject, figures.puzzle)).transpose()?;
    Ok(Workload::new(name, figures, standings))
}
