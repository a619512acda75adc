//! The flags that several verbs share, so that each means the same everywhere.

use std::num::NonZero;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{Engine, Puzzle, batch::Plan};

#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "THREADS", value_parser = thread_count)]
    pub(super) threads: Option<NonZero<usize>>,
}

impl Threads {
    pub(super) fn count(self) -> usize {
        crate::batch::ordered::threads(self.threads)
    }

    pub(super) fn pool(self) -> anyhow::Result<rayon::ThreadPool> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.count()).build()?)
    }
}

pub(super) fn thread_count(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().ok().filter(|count: &NonZero<usize>| count.get() <= 4096).ok_or("expected 1 to 4096")
}

/// How an input is read.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct Scan {
    /// The puzzle [default: recognised from the text]
    #[arg(long, value_parser = puzzle(), ignore_case = true)]
    pub(super) puzzle: Option<Puzzle>,

    #[command(flatten)]
    pub(super) threads: Threads,
}

impl Scan {
    pub(super) fn plan(self) -> Plan {
        Plan { puzzle: self.puzzle, threads: self.threads.threads, ..Plan::default() }
    }
}

#[derive(clap::Args)]
pub(super) struct Extension {
    /// The extension of answer files
    #[arg(long, default_value = "ans", value_parser = extension)]
    pub(super) ext: String,
}

fn extension(text: &str) -> Result<String, &'static str> {
    let extension = text.trim_start_matches('.');
    if extension.is_empty() || extension.contains(['/', '\\']) {
        Err("expected an extension such as ans or out")
    } else if crate::files::is_input_name(format!("name.{extension}").as_ref()) {
        Err("that is an input's extension, and the answers would overwrite inputs")
    } else {
        Ok(extension.to_owned())
    }
}

/// A parser and not a `ValueEnum`, which would make clap part of the library's interface.
pub(super) fn puzzle() -> impl TypedValueParser<Value = Puzzle> {
    let named =
        |name: String| Puzzle::ALL.iter().copied().find(|puzzle| puzzle.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Puzzle::ALL.iter().map(|puzzle| puzzle.name()))
        .try_map(move |name| named(name).ok_or("no such puzzle"))
}

pub(super) fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["fast", "reference"])
        .map(|name| if name == "fast" { Engine::Fast } else { Engine::Reference })
}
