//! Where results go: standard output, or a file that appears whole or not at all.

use std::{
    fmt,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    progress::Progress,
    reading::{Source, shown},
};
use crate::files::{AtomicFile, Identity};

#[derive(clap::Args)]
pub(super) struct Destination {
    /// Write to this file, atomically, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

impl Destination {
    pub(super) fn open(&self, inputs: &[Source]) -> Result<Output> {
        Output::open(self.output.as_deref(), inputs)
    }
}

pub(super) enum Output {
    Stdout { is_terminal: bool },
    File(AtomicFile, String),
}

impl Output {
    /// Refuses an output that is also one of the inputs, by any name.
    pub(super) fn open(path: Option<&Path>, inputs: &[Source]) -> Result<Self> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let identity = path.map_or_else(Identity::of_stdout, Identity::of_path);
        if let Some(input) = identity.and_then(|_| inputs.iter().find(|input| input.identity() == identity)) {
            bail!("{input}: this input is also the output, and would be lost");
        }
        // `/dev/stdout` may be a file that the shell appends to.
        match path.filter(|path| {
            !(path.starts_with("/dev") && identity.is_some() && identity == Identity::of_stdout())
        }) {
            Some(path) => Ok(Self::File(
                AtomicFile::create(path).with_context(|| cannot_write(path))?,
                cannot_write(path),
            )),
            None => Ok(Self::Stdout { is_terminal: io::stdout().is_terminal() }),
        }
    }

    pub(super) fn write(&mut self, bytes: &[u8], progress: &Progress) -> Result<()> {
        let print = || io::stdout().write_all(bytes).context("cannot write to standard output");
        match self {
            Self::Stdout { is_terminal: true } if !bytes.is_empty() => progress.suspend(print),
            Self::Stdout { .. } => print(),
            Self::File(file, failure) => file.write_all(bytes).with_context(|| failure.clone()),
        }
    }

    pub(super) fn write_whole(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes, &Progress::hidden())?;
        self.finish()
    }

    pub(super) fn finish(self) -> Result<()> {
        match self {
            Self::Stdout { .. } => io::stdout().flush().context("cannot write to standard output"),
            Self::File(file, failure) => file.commit().context(failure),
        }
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", shown(path))
}

pub(super) fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    AtomicFile::write(path, contents).with_context(|| cannot_write(path))
}

/// Prints a line of a report. A reader that has gone does not change the verdict.
pub(super) fn say(line: impl fmt::Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

/// Prints the lines of a report, indented.
pub(super) fn say_indented(lines: impl IntoIterator<Item = impl fmt::Display>) -> Result<()> {
    lines.into_iter().try_for_each(|line| say(format_args!("  {line}")))
}
