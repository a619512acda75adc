//! The flags of `bench`.

use std::{num::NonZero, path::PathBuf, time::Duration};

use gridbatch::{
    Puzzle,
    internal::{Sides, Source},
};

use crate::cli::flags::{self, Globs, MmapArgs, SimdArgs};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch bench --size 20MB --puzzle fenceposts
  gridbatch bench data/killbots.in --against 'gridbatch solve' --against 'gridbatch solve -j 1'
  gridbatch bench --puzzle knights --side 8,40 --size 1MB -o run.json
  gridbatch bench data/killbots.in -j 1,2 --against 'gridbatch solve -j {threads}'
  gridbatch bench data/knights.in --per-case --against docs/duel.c")]
pub(in crate::cli) struct Args {
    /// Dumps, folders and archives; each is one workload [default: the standard workloads]
    #[arg(value_name = "PATH")]
    pub(super) files: Vec<Source>,

    /// Generate one workload for each side or range of sides, such as 4,16,100-200
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = flags::sides)]
    #[arg(requires = "puzzle", conflicts_with = "files")]
    pub(super) side: Vec<Sides>,

    /// How many threads to use: several numbers, such as 1,2,4 [default: 1, and one for each core]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = flags::thread_count)]
    pub(super) threads: Vec<NonZero<usize>>,

    /// A rival: a shell command or a source file. It is timed, and its answers are checked; may be repeated. With {threads} in it, it runs on each number of --threads
    #[arg(long, value_name = "COMMAND")]
    pub(super) against: Vec<String>,

    /// The rivals read one case in each run; time them on a sample of the cases
    #[arg(long, requires = "against")]
    pub(super) per_case: bool,

    /// Exit with 1 if a later rival is shown to take more than RATIO times as long as the first
    #[arg(long, value_name = "RATIO", value_parser = ratio, requires = "against")]
    pub(super) max_ratio: Option<f64>,

    /// How long one run of a rival may take
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = flags::duration)]
    pub(super) timeout: Duration,

    /// How the figures are printed
    #[arg(long, value_enum, default_value_t = ReportFormat::Table)]
    pub(super) format: ReportFormat,

    /// Also write the figures to this file, atomically: .json, .md or .csv
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,

    /// The puzzle; without a path, only its workloads are run
    #[arg(long, value_parser = flags::puzzle(), ignore_case = true)]
    pub(super) puzzle: Option<Puzzle>,

    /// The size of each generated workload; slow rivals make it smaller
    #[arg(long, default_value = "512MB", value_parser = flags::size, conflicts_with = "files")]
    pub(super) size: u64,

    /// The least number of timed runs [default: 7, and 3 for slow rivals]
    #[arg(long, value_name = "N")]
    pub(super) rounds: Option<NonZero<usize>>,

    #[command(flatten)]
    pub(super) globs: Globs,

    #[command(flatten)]
    pub(super) simd: SimdArgs,

    #[command(flatten)]
    pub(super) mapping: MmapArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ReportFormat {
    Table,
    Markdown,
    Json,
    Csv,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0)
        .ok_or("expected a ratio such as 1.05")
}
