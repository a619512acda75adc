//! The cases on which speed is measured. They are read again in every round.

use std::{
    env,
    ffi::OsString,
    fs::File,
    io::{self, Seek, Write},
    num::NonZero,
    ops::ControlFlow,
    process::{Command, Stdio},
    sync::Arc,
};

use gridbatch::{
    Error, Puzzle,
    internal::{
        Batch, BatchRun, CaseRanges, DumpSize, Format, GenSpec, InputInfo, MemberFilter, Part, Plan, Pool,
        ReadMode, SimdLevel, Source, Sources, Stream,
    },
};

use super::{
    error::{BenchError, check_interrupt},
    usage::{self, Usage},
};

pub(crate) struct Workload {
    /// The path of a dump, a folder or an archive. A generated workload has only a name.
    pub(crate) name: Source,
    pub(crate) members: MemberFilter,
    /// A generated dump. The file has no name, so nothing is left of it however the run ends.
    pub(crate) generated: Option<File>,
    pub(crate) puzzle: Option<Puzzle>,
    pub(crate) simd: SimdLevel,
    pub(crate) access: ReadMode,
}

impl Workload {
    /// Writes a dump of `size` bytes to a temporary file. A smaller dump is the start of a larger one.
    pub(crate) fn generate_dump(spec: &GenSpec, size: u64) -> io::Result<File> {
        let write = |mut file: File| {
            let (selection, pool) = (CaseRanges::first(DumpSize::Bytes(size)), Pool::default());
            let written = spec.generate(&selection, &pool, |cases| {
                check_interrupt()?;
                anyhow::Ok(file.write_all(&cases.text)?)
            });
            written.map_err(io::Error::other)?;
            // Without this, the kernel would write the file to the disk during the rounds.
            file.sync_data().map(|()| file)
        };
        tempfile::tempfile().and_then(write).map_err(|error| {
            io::Error::other(format!("cannot write a workload to a temporary file: {error}"))
        })
    }

    pub(super) fn sources(&self) -> io::Result<Sources> {
        Ok(match &self.generated {
            None => Sources::list(std::slice::from_ref(&self.name), self.members.clone()),
            Some(file) => Sources::of_file(self.name.clone(), rewound(file)?),
        })
    }

    /// Solves the workload, and gives `take` the part of each batch, in order, until it breaks off.
    /// Returns the number of bytes in the inputs that were read to their end.
    pub(super) fn read<P: Part>(
        &self,
        plan: Plan,
        render: fn(&Batch) -> P,
        mut take: impl FnMut(&Arc<InputInfo>, P) -> Result<ControlFlow<()>, BenchError>,
    ) -> Result<u64, BenchError> {
        let plan = Plan { puzzle: self.puzzle, simd: self.simd, access: self.access, ..plan };
        let (mut run, mut bytes) = (BatchRun::start(self.sources()?, plan, render)?, 0);
        while let Some(input) = run.next_input() {
            let info = input.map_err(|(name, error)| BenchError::Unreadable(name, error))?;
            while let Some(output) = run.next_part() {
                check_interrupt()?;
                let output = output.map_err(|error| match error {
                    Error::Io(error) => BenchError::Unreadable(info.name.clone(), error),
                    Error::BadCase(bad) => BenchError::BadCase(info.name.clone(), bad),
                    other => BenchError::Unreadable(info.name.clone(), io::Error::other(other)),
                })?;
                if take(&info, output.part)?.is_break() {
                    return Ok(bytes);
                }
            }
            bytes += run.totals.offset;
        }
        Ok(bytes)
    }

    /// Opens the workload, if it is one file that is neither compressed nor an archive.
    pub(super) fn plain_file(&self) -> io::Result<Option<File>> {
        let file = match &self.generated {
            None if !self.name.0.is_file() => return Ok(None),
            None => &self.name.file()?,
            Some(file) => file,
        };
        let is_plain = Format::of(&mut Stream::new(rewound(file)?)) == Format::Plain;
        is_plain.then(|| rewound(file)).transpose()
    }

    /// The command with which this binary solves its standard input.
    pub(super) fn solve_command(&self, threads: NonZero<usize>) -> io::Result<Vec<OsString>> {
        let mut words = vec!["solve".into(), format!("--threads={threads}"), format!("--simd={}", self.simd)];
        words.extend(self.puzzle.map(|puzzle| format!("--puzzle={puzzle}")));
        words.extend((self.access == ReadMode::Read).then(|| "--no-mmap".into()));
        Ok([env::current_exe()?.into()].into_iter().chain(words.into_iter().map(OsString::from)).collect())
    }

    /// Measures one `gridbatch solve` in a process of its own, which holds no memory from earlier work.
    pub(super) fn solve_usage(&self, threads: NonZero<usize>) -> io::Result<Option<Usage>> {
        let words = [usage::wrapper()?, self.solve_command(threads)?].concat();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdout(Stdio::null());
        if let MemberFilter::Globs(patterns) = &self.members {
            command.args(patterns.iter().map(|pattern| format!("--glob={pattern}")));
        }
        match self.plain_file()? {
            Some(file) => command.stdin(file),
            None => command.arg("--").arg(&self.name.0),
        };
        let mut output = command.output()?;
        Ok(Usage::take_from(&mut output.stderr).filter(|_| output.status.success()))
    }
}

fn rewound(file: &File) -> io::Result<File> {
    let mut file = file.try_clone()?;
    file.rewind().map(|()| file)
}
