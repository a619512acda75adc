use std::{ffi::OsString, time::Duration};

use gridbatch::internal::Source;

use crate::cli::flags::{self, BatchArgs, Extension, InputArgs};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch check data/killbots.in data/killbots.ans
  gridbatch check data -- gridbatch solve")]
#[command(override_usage = "gridbatch check [OPTIONS] <INPUT> <OUTPUT>
       gridbatch check [OPTIONS] <INPUT> -- <COMMAND>...")]
#[command(group = clap::ArgGroup::new("what").args(["output", "command"]).required(true))]
pub(in crate::cli) struct Args {
    /// A dump, a folder or an archive; `-` is standard input
    pub(super) input: Source,

    /// The answers to check: lines, CSV or JSONL records, or a folder or an archive of answer files; `-` is standard input
    pub(super) output: Option<Source>,

    /// The program and its arguments
    #[arg(last = true)]
    pub(super) command: Vec<OsString>,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    /// How long one run of the program may take [default: 10s, and 1s for each MB that it reads]
    #[arg(long, value_name = "TIME", value_parser = flags::duration, requires = "command")]
    pub(super) timeout: Option<Duration>,

    /// How the result is printed
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(super) format: Format,

    /// Report a bad case, and go on; an output has `error` in its place, and a program does not get it
    #[arg(long)]
    pub(super) keep_going: bool,

    /// Print failures only
    #[arg(short, long)]
    pub(super) quiet: bool,

    #[command(flatten)]
    pub(super) extension: Extension,

    #[command(flatten)]
    pub(super) input_args: InputArgs,
}

impl Args {
    pub(super) fn keeps_mismatches(&self) -> bool {
        self.format == Format::Jsonl
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// A short report
    Text,
    /// A JSON record for every mismatch; the report goes to standard error
    Jsonl,
}
