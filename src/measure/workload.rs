//! What is measured. It is read again and again.

use std::{
    env,
    ffi::OsString,
    fs::File,
    io::{self, Seek, Write},
    num::NonZero,
    process::{Command, Stdio},
};

use super::usage::{self, Usage};
use crate::{
    Puzzle,
    bits::SimdLevel,
    compression::{Format, Stream},
    generate::{Amount, Order, Selection, Subtask},
    input::{Access, Pick, Source, Sources},
    parallel::Pool,
    puzzles::Profile,
};

pub(crate) struct Workload {
    pub(crate) name: Source,
    origin: Origin,
    pub(super) puzzle: Option<Puzzle>,
    pub(super) simd: SimdLevel,
    pub(super) access: Access,
}

enum Origin {
    /// The name is the path of a dump, a folder or an archive.
    Path(Pick),
    /// The file has no name, so nothing is left of it however the run ends.
    Generated(File),
}

impl Workload {
    pub(crate) fn at(
        path: Source,
        pick: Pick,
        puzzle: Option<Puzzle>,
        simd: SimdLevel,
        access: Access,
    ) -> Self {
        Self { name: path, origin: Origin::Path(pick), puzzle, simd, access }
    }

    /// A standard workload. A smaller one is the start of a larger one.
    pub(crate) fn generate(
        puzzle: Puzzle,
        profile: &'static Profile,
        size: u64,
        simd: SimdLevel,
        access: Access,
    ) -> io::Result<Self> {
        let order = Order::new(Subtask::whole(puzzle), profile, 1, None).map_err(io::Error::other)?;
        let write = |mut file: File| {
            let (selection, pool) = (Selection::first(Amount::Bytes(size)), Pool::default());
            let written = order.generate(&selection, &pool, |made| anyhow::Ok(file.write_all(&made.text)?));
            written.map_err(io::Error::other)?;
            // Or the kernel would write it back during the rounds.
            file.sync_data().map(|()| file)
        };
        let file = tempfile::tempfile().and_then(write).map_err(|error| {
            io::Error::other(format!("cannot write a workload to a temporary file: {error}"))
        })?;
        let name = format!("{puzzle}-{}", profile.name).into();
        Ok(Self { name, origin: Origin::Generated(file), puzzle: Some(puzzle), simd, access })
    }

    pub(crate) fn sources(&self) -> io::Result<Sources> {
        Ok(match &self.origin {
            Origin::Path(pick) => Sources::list(std::slice::from_ref(&self.name), pick.clone()),
            Origin::Generated(file) => Sources::of_file(self.name.clone(), rewound(file)?),
        })
    }

    /// The one file that it is, if that is neither packed nor an archive.
    pub(crate) fn plain_file(&self) -> io::Result<Option<File>> {
        let file = match &self.origin {
            Origin::Path(_) if !self.name.0.is_file() => return Ok(None),
            Origin::Path(_) => &self.name.file()?,
            Origin::Generated(file) => file,
        };
        let is_plain = Format::of(&mut Stream::new(rewound(file)?)) == Format::Plain;
        is_plain.then(|| rewound(file)).transpose()
    }

    /// The command with which this binary solves its standard input.
    pub(super) fn solve_command(&self, threads: NonZero<usize>) -> io::Result<Vec<OsString>> {
        let mut words = vec!["solve".into(), format!("--threads={threads}"), format!("--simd={}", self.simd)];
        words.extend(self.puzzle.map(|puzzle| format!("--puzzle={puzzle}")));
        words.extend((self.access == Access::Read).then(|| "--no-mmap".into()));
        Ok([env::current_exe()?.into()].into_iter().chain(words.into_iter().map(OsString::from)).collect())
    }

    /// Of solving it in a process of its own, which holds nothing from earlier work.
    pub(super) fn usage(&self, threads: NonZero<usize>) -> io::Result<Option<Usage>> {
        let words = [usage::wrapper()?, self.solve_command(threads)?].concat();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdout(Stdio::null());
        if let Origin::Path(Pick::Globs(patterns)) = &self.origin {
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
