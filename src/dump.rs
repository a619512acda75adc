//! The library's way to a dump's answers.

use std::{
    fmt,
    io::{self, Read},
    num::NonZero,
    path::Path,
};

use crate::{
    BadCase, Engine, Puzzle,
    batch::{Outcome, Plan, Run},
    bits::SimdLevel,
    input::{Access, Input},
    puzzles::Solver,
};

/// Cases of one puzzle, each followed by a line with only `$`. It may be gzip, zstd, or UTF-16 with a BOM.
///
/// ```
/// use gridbatch::{Dump, Puzzle};
///
/// let dump = Dump::from_reader("@+\n$\n@?\n$\n#@#\n$\n".as_bytes())?;
/// let answers = dump.puzzle(Puzzle::Killbots).threads(2).answers()?;
/// let values: Vec<_> = answers.map(|answer| answer.ok().map(|answer| answer.value)).collect();
/// assert_eq!(values, [Some(1), None, Some(2)]);
/// # Ok::<(), gridbatch::Error>(())
/// ```
#[must_use]
pub struct Dump {
    input: Input,
    plan: Plan,
    engine: Engine,
}

impl Dump {
    /// Opens a file, and maps it where it can.
    ///
    /// A mapped file must not change while it is read; if it shrinks, the process gets SIGBUS. Where that may
    /// happen, give the file to [`Dump::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Input::open(path.as_ref(), Access::Map).map(Self::new)
    }

    /// Takes the dump from a reader, which needs no buffer. The cases are still solved in parallel.
    pub fn from_reader(reader: impl Read + Send + 'static) -> io::Result<Self> {
        Input::from_reader(reader).map(Self::new)
    }

    fn new(input: Input) -> Self {
        Self { input, plan: Plan::default(), engine: Engine::default() }
    }

    /// Names the puzzle. By default it is recognised from the text.
    pub fn puzzle(mut self, puzzle: Puzzle) -> Self {
        self.plan.puzzle = Some(puzzle);
        self
    }

    /// Sets the number of threads. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.plan.threads = NonZero::new(threads);
        self
    }

    /// Chooses the solver.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// Starts solving. The threads stay a bounded distance ahead of the iterator, and stop when it is dropped.
    pub fn answers(self) -> io::Result<Answers> {
        let run = Run::start(self.input, &self.plan, |puzzle| {
            Solver::new(puzzle, self.engine, SimdLevel::default())
        })?;
        Ok(Answers { run, batch: Vec::new().into_iter() })
    }
}

impl fmt::Debug for Dump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Dump")
            .field("puzzle", &self.plan.puzzle)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}

/// A dump's answers, in order. It goes on after a bad case, and ends after an I/O error.
pub struct Answers {
    run: Run<u64>,
    batch: std::vec::IntoIter<Outcome<u64>>,
}

impl Answers {
    /// The puzzle that was named or recognised.
    pub fn puzzle(&self) -> Puzzle {
        self.run.puzzle
    }

    /// Whether the last case had no `$` though others had. Ask once the iterator has ended.
    pub fn may_be_cut_off(&self) -> bool {
        self.run.seen.open_end
    }
}

impl Iterator for Answers {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(Outcome { number, offset, result }) = self.batch.next() {
                let case = number.map_or(0, NonZero::get);
                return Some(result.map(|value| Answer { case, offset, value }).map_err(Error::from));
            }
            match self.run.next()? {
                Ok(batch) => self.batch = Vec::from_iter(batch.into_outcomes()).into_iter(),
                Err(error) => return Some(Err(error.into())),
            }
        }
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Answers").field("puzzle", &self.run.puzzle).finish_non_exhaustive()
    }
}

/// The answer to one case of a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The case's number, from 1.
    pub case: u64,
    /// The offset of the case's first byte in the decoded text.
    pub offset: u64,
    /// The answer itself.
    pub value: u64,
}

/// Why a dump gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One case is bad. Those after it are not affected.
    #[error(transparent)]
    BadCase(#[from] BadCase),
}
