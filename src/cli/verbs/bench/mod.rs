mod table;

use std::{
    fs::File,
    io::{self, Seek, Write},
    num::NonZero,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::{
    Puzzle,
    batch::{Amount, Batch, Plan, Recipe},
    cli::{
        exit::{Exit, Rejected, tell},
        findings,
        flags::{self, Globs, Simd},
        output::say,
        progress::Progress,
        reading::Reading,
    },
    input::{Source, Sources},
    judge::Program,
    measure::{Failure, Figures, Subject, Times, cpu_name},
    pool::Cores,
    puzzles::Profile,
};

/// The other program gets no more rounds once it has taken this long.
const AGAINST_TIME: Duration = Duration::from_secs(10);

/// Measure the speed on a dump, or on the nine standard workloads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch bench --size 20MB --puzzle fenceposts
  gridbatch bench data/killbots.in --threads 1,2 --against 'gridbatch solve --engine reference'")]
pub(in crate::cli) struct Args {
    /// A dump, a folder or an archive [default: the standard workloads]
    file: Option<PathBuf>,

    /// How many threads to use: several numbers, such as 1,2,4 [default: 1, and one for each core]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = flags::thread_count)]
    threads: Vec<NonZero<usize>>,

    /// Also time this shell command, with the dump on its standard input, and check its answers
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,

    /// How long one run of the program may take
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = flags::duration)]
    timeout: Duration,

    /// How the figures are printed
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,

    /// The puzzle; without a file, only its workloads are run
    #[arg(long, value_parser = flags::puzzle(), ignore_case = true)]
    puzzle: Option<Puzzle>,

    /// The size of each standard workload
    #[arg(long, default_value = "512MB", value_parser = flags::size, conflicts_with = "file")]
    size: u64,

    /// The least number of timed runs
    #[arg(long, value_name = "N", default_value = "7")]
    rounds: NonZero<usize>,

    #[command(flatten)]
    globs: Globs,

    #[command(flatten)]
    simd: Simd,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    cpu: Option<String>,
    simd: String,
    workloads: Vec<Workload>,
}

#[derive(Serialize)]
struct Workload {
    name: String,
    puzzle: &'static str,
    #[serde(flatten)]
    figures: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Against>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Against {
    /// The ratio is to gridbatch's fastest run.
    Right {
        seconds: Times,
        gb_per_s: f64,
        time_over_gridbatch: f64,
    },
    Wrong {
        error: String,
    },
}

pub(in crate::cli) fn run(mut args: Args) -> Result<Exit> {
    if args.threads.is_empty() {
        args.threads = [1, Cores::available()].into_iter().filter_map(NonZero::new).collect();
    }
    args.threads.dedup();
    let rival = args
        .against
        .as_ref()
        .map(|line| Program::from_shell_line(line, args.timeout.into(), tell))
        .transpose()?;
    let mut report = Report {
        version: env!("CARGO_PKG_VERSION"),
        cpu: cpu_name(),
        simd: args.simd.level().to_string(),
        workloads: vec![],
    };
    let mut add = |workload: Workload| {
        if args.format == Format::Table {
            table::print(&report, &workload)?;
        }
        report.workloads.push(workload);
        anyhow::Ok(())
    };

    if let Some(source) = args.file.as_ref().map(Source::from) {
        let is_piped =
            source.is_stdin() || source.0.metadata().is_ok_and(|data| !data.is_file() && !data.is_dir());
        ensure!(!is_piped, "{source}: expected a regular file, as it is read many times");
        let sources = || Ok(args.globs.list(std::slice::from_ref(&source)));
        add(measure(&args, rival.as_ref(), &source, (&sources, source.file().ok().as_ref()), args.puzzle)?)?;
    } else {
        for &puzzle in args.puzzle.as_ref().map_or(Puzzle::ALL, std::slice::from_ref) {
            for profile in puzzle.rules().profiles().iter().filter(|profile| profile.is_workload) {
                let name = Source::from(format!("{puzzle}-{}", profile.name));
                let file =
                    generate(profile, args.size).context("cannot write a workload to a temporary file")?;
                let sources = || Ok(Sources::of_file(name.clone(), rewound(&file)?));
                add(measure(&args, rival.as_ref(), &name, (&sources, Some(&file)), Some(puzzle))?)?;
            }
        }
    }
    match args.format {
        Format::Table => say(table::KEY)?,
        Format::Json => say(serde_json::to_string_pretty(&report)?)?,
    }
    let is_wrong = |workload: &Workload| matches!(workload.against, Some(Against::Wrong { .. }));
    Ok(Exit::verdict(!report.workloads.iter().any(is_wrong)))
}

/// The file has no name, so nothing is left of it however the run ends.
fn generate(profile: &'static Profile, size: u64) -> Result<File> {
    let mut file = tempfile::tempfile()?;
    let recipe = Recipe { profile, seed: 1, sides: profile.sides.clone() };
    recipe.generate(Amount::Bytes(size), &Cores::default(), |stretch| file.write_all(&stretch.text))?;
    // Or the kernel would write it back during the rounds.
    file.sync_data()?;
    Ok(file)
}

fn measure(
    args: &Args,
    rival: Option<&Program>,
    name: &Source,
    (sources, file): (&dyn Fn() -> io::Result<Sources>, Option<&File>),
    puzzle: Option<Puzzle>,
) -> Result<Workload> {
    let (subject, progress) = (Subject { sources, puzzle, simd: args.simd.level() }, Progress::steps(None));
    let measured = subject
        .measure(&args.threads, args.rounds.get(), || progress.show(0, || format!("measuring {name}")));
    drop(progress);
    let figures = match measured {
        Ok(figures) => figures,
        Err(Failure::BadCase(name, bad)) => bail!(Rejected::case(name, &bad)),
        Err(Failure::Unread(name, error)) => return Err(error).context(name.to_string()),
        Err(Failure::Io(error)) => return Err(error).context(name.to_string()),
        Err(failure) => bail!(Rejected(format!("{name}: {failure}"))),
    };
    let against = rival.map(|rival| against(args, rival, name, (&subject, file), &figures)).transpose()?;
    Ok(Workload { name: name.for_records().into_owned(), puzzle: figures.puzzle.name(), figures, against })
}

fn against(
    args: &Args,
    program: &Program,
    name: &Source,
    (subject, file): (&Subject, Option<&File>),
    own: &Figures,
) -> Result<Against> {
    // Solved beforehand, so that the program has the cores to itself.
    let mut answers = Vec::new();
    let plan = Plan { puzzle: Some(own.puzzle), ..Default::default() };
    let mut reading = Reading::start((subject.sources)()?, plan, |batch: &Batch| batch.answers().to_vec())?;
    let is_alone = reading.next_input().transpose()?.is_some_and(|heading| heading.name.member.is_none());
    let file = file
        .filter(|_| is_alone)
        .with_context(|| format!("{name}: --against needs one dump; `gridbatch extract` makes one"))?;
    while let Some(part) = reading.next_part()? {
        answers.extend(part);
    }

    let (started, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || times.len() < args.rounds.get() && started.elapsed() < AGAINST_TIME {
        let trial = program.run_alone(&rewound(file)?, &answers)?;
        if trial.follows_timeout {
            tell(format_args!("{name}: note: {}", findings::passing_timeouts(1)));
        }
        // The shell's way of saying so.
        let has_started = !matches!(trial.failure().and_then(|failure| failure.exit_code()), Some(126 | 127));
        ensure!(has_started, "cannot start the command of --against{}", findings::last_words(&trial));
        if let Some(error) = findings::fault(&trial) {
            return Ok(Against::Wrong { error });
        }
        times.push(trial.time);
    }
    let (seconds, fastest) =
        (Times::of(times), own.runs.iter().map(|run| run.seconds.median).fold(f64::MAX, f64::min));
    Ok(Against::Right {
        seconds,
        gb_per_s: own.bytes as f64 / seconds.median / 1e9,
        time_over_gridbatch: seconds.median / fastest,
    })
}

fn rewound(file: &File) -> io::Result<File> {
    let mut file = file.try_clone()?;
    file.rewind().map(|()| file)
}
