//! Defines the flags that several verbs share, so that each means the same everywhere.

use std::{num::NonZero, time::Duration};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridbatch::{
    Engine, Puzzle,
    internal::{MAX_GENERATED_SIDE, Plan, Pool, ReadMode, Sides, SimdLevel},
};

pub(super) use super::members::{Extension, Globs};

#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct ThreadArgs {
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "THREADS", value_parser = thread_count)]
    pub(super) threads: Option<NonZero<usize>>,
}

impl ThreadArgs {
    pub(super) fn count(self) -> usize {
        self.pool().threads()
    }

    pub(super) fn pool(self) -> Pool {
        Pool::new(self.threads)
    }
}

pub(super) fn thread_count(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().ok().filter(|count: &NonZero<usize>| count.get() <= 4096).ok_or("expected 1 to 4096")
}

// These flags say how inputs are read. clap would show a doc comment as the summary of each verb that has these flags.
#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// The puzzle [default: recognised from the text]
    #[arg(long, value_parser = puzzle(), ignore_case = true)]
    pub(super) puzzle: Option<Puzzle>,

    #[command(flatten)]
    pub(super) globs: Globs,

    #[command(flatten)]
    pub(super) threads: ThreadArgs,

    #[command(flatten)]
    pub(super) mapping: MmapArgs,
}

impl InputArgs {
    pub(super) fn plan(&self) -> Plan {
        Plan {
            puzzle: self.puzzle,
            pool: self.threads.pool(),
            access: self.mapping.access(),
            ..Plan::default()
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct MmapArgs {
    /// Do not map files into memory; better on a network file system
    #[arg(long)]
    no_mmap: bool,
}

impl MmapArgs {
    pub(super) fn access(self) -> ReadMode {
        if self.no_mmap { ReadMode::Read } else { ReadMode::Map }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct SimdArgs {
    /// The instruction set, such as avx2 [default: the widest that the CPU has]
    #[arg(long, value_name = "LEVEL")]
    simd: Option<SimdLevel>,
}

impl SimdArgs {
    pub(super) fn level(self) -> SimdLevel {
        self.simd.unwrap_or_default()
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct SeedArgs {
    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(super) seed: u64,
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct BatchArgs {
    /// Give the program many cases in one run, with `$` lines
    #[arg(long, requires = "command")]
    pub(super) batch: bool,
}

/// Parses a puzzle's name. Deriving `ValueEnum` would make clap part of the library's interface.
pub(super) fn puzzle() -> impl TypedValueParser<Value = Puzzle> {
    PossibleValuesParser::new(Puzzle::ALL.iter().map(|puzzle| puzzle.name()))
        .try_map(|name| name.parse::<Puzzle>())
}

pub(super) fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["fast", "reference"])
        .map(|name| if name == "fast" { Engine::Fast } else { Engine::Reference })
}

pub(super) fn sides(text: &str) -> Result<Sides, String> {
    let (min, max) = text.split_once('-').unwrap_or((text, text));
    match [min, max].map(|side| side.trim().parse()) {
        [Ok(min @ 1..), Ok(max @ ..=MAX_GENERATED_SIDE)] if min <= max => Ok(min..=max),
        _ => Err(format!("expected a side or a range within 1-{MAX_GENERATED_SIDE}, such as 40 or 4-40")),
    }
}

/// Formats a range of sides so that [`sides`] can parse it.
pub(super) fn sides_text(sides: &Sides) -> String {
    if sides.start() == sides.end() {
        sides.end().to_string()
    } else {
        format!("{}-{}", sides.start(), sides.end())
    }
}

pub(super) fn size(text: &str) -> Result<u64, &'static str> {
    parse_size::parse_size(text).ok().filter(|&size| size > 0).ok_or("expected a size such as 500MB or 10GiB")
}

/// Parses a duration. A bare number means seconds.
pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    const MAX: Duration = Duration::from_secs(1 << 32);
    let text = if text.ends_with(|c: char| c.is_ascii_digit()) { &format!("{text}s") } else { text };
    let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
    time.map(|time| time.min(MAX)).ok_or("expected a time such as 500ms, 10s or 2m")
}
