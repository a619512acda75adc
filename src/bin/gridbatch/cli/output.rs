//! Writes results to standard output, or to a file that appears whole or not at all.

use std::{
    fmt,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use gridbatch::internal::{Compressor, FileId, Pool, Source, is_named_as_archive, is_named_as_packed};

use super::progress::Progress;
use crate::files::{AtomicFile, cannot_write};

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// Write to this file, atomically, and not to standard output; .gz and .zst are compressed
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

impl OutputArgs {
    pub(super) fn open(
        &self,
        inputs: impl Iterator<Item = (Source, Option<FileId>)>,
        pool: &Pool,
    ) -> Result<Output> {
        Output::open_checked(self.output.as_deref(), inputs, pool)
    }
}

pub(super) enum Output {
    Stdout { is_terminal: bool },
    File { file: AtomicFile, compressor: Option<Box<Compressor>>, path: PathBuf },
}

impl Output {
    /// Opens the output for a short result. It must not be one of the inputs, under any name.
    pub(super) fn open(path: Option<&Path>, inputs: &[Source]) -> Result<Self> {
        Self::open_checked(
            path,
            inputs.iter().map(|input| (input.clone(), input.identity())),
            &Pool::default(),
        )
    }

    fn open_checked(
        path: Option<&Path>,
        mut inputs: impl Iterator<Item = (Source, Option<FileId>)>,
        pool: &Pool,
    ) -> Result<Self> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let identity = path.map_or_else(FileId::of_stdout, FileId::of_path);
        if let Some((input, _)) = identity.and_then(|_| inputs.find(|(_, input)| *input == identity)) {
            bail!("{input}: this input is also the output, and would be lost");
        }
        path.map_or(Ok(Self::Stdout { is_terminal: io::stdout().is_terminal() }), |path| {
            Self::file(path, pool)
        })
    }

    pub(super) fn file(path: &Path, pool: &Pool) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let compressor = match extension.as_str() {
            "gz" | "zst" if is_named_as_archive(path) => {
                bail!(
                    "{}: gridbatch writes no tar or other archive; take that out of the name",
                    cannot_write(path)
                )
            }
            "gz" => Some(Compressor::gzip(pool).into()),
            "zst" => Some(Compressor::zstd(pool).into()),
            _ if is_named_as_packed(path) => {
                bail!(
                    "{}: gridbatch can compress only to .gz and .zst, and not to .{extension}",
                    cannot_write(path)
                )
            }
            _ => None,
        };
        Ok(Self::File {
            file: AtomicFile::create(path).with_context(|| cannot_write(path))?,
            compressor,
            path: path.into(),
        })
    }

    /// Returns whether another program reads the output. A verb that writes a dump then draws no progress bar, since
    /// that program is often gridbatch, and two bars would overwrite each other.
    pub(super) fn is_pipe(&self) -> bool {
        matches!(self, Self::Stdout { .. }) && is_stdout_a_pipe()
    }

    pub(super) fn write(&mut self, bytes: &[u8], progress: &Progress) -> Result<()> {
        let print = || io::stdout().write_all(bytes).context("cannot write to standard output");
        match self {
            _ if bytes.is_empty() => Ok(()),
            Self::Stdout { is_terminal: true } => progress.suspend(print),
            Self::Stdout { .. } => print(),
            Self::File { file, compressor: Some(compressor), path } => {
                compressor.write(bytes, file).with_context(|| cannot_write(path))
            }
            Self::File { file, compressor: None, path } => {
                file.write_all(bytes).with_context(|| cannot_write(path))
            }
        }
    }

    pub(super) fn write_whole(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes, &Progress::hidden())?;
        self.finish()
    }

    pub(super) fn finish(self) -> Result<()> {
        match self {
            Self::Stdout { .. } => io::stdout().flush().context("cannot write to standard output"),
            Self::File { mut file, compressor, path } => {
                let packed = compressor.map_or(Ok(()), |compressor| compressor.finish(&mut file));
                packed.and_then(|()| file.commit()).with_context(|| cannot_write(&path))
            }
        }
    }
}

/// Some shells join the programs of a pipeline with sockets.
#[cfg(unix)]
fn is_stdout_a_pipe() -> bool {
    use rustix::fs::{FileType, fstat};

    fstat(io::stdout())
        .is_ok_and(|stat| matches!(FileType::from_raw_mode(stat.st_mode), FileType::Fifo | FileType::Socket))
}

#[cfg(windows)]
fn is_stdout_a_pipe() -> bool {
    winapi_util::file::typ(winapi_util::HandleRef::stdout()).is_ok_and(|kind| kind.is_pipe())
}

pub(super) fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    Output::file(path, &Pool::default())?.write_whole(contents)
}

/// Prints a line of a report. A closed pipe does not change the verdict.
pub(super) fn print_line(line: impl fmt::Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

/// Prints the lines of a report, indented.
pub(super) fn print_indented(lines: impl IntoIterator<Item = impl fmt::Display>) -> Result<()> {
    lines.into_iter().try_for_each(|line| print_line(format_args!("  {line}")))
}
