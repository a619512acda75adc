//! The public interface for solving a dump.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    num::NonZero,
    path::Path,
    sync::Arc,
    vec,
};

use crate::{
    BadCase, Engine, Error, Puzzle,
    batch::{Batch, BatchRun, InputInfo, Plan, Row},
    compression::Stream,
    files,
    input::{Input, Name},
    parallel::Pool,
};

/// Cases of one puzzle, each followed by a line with only `$`. It may be gzip, zstd, xz, bzip2, or UTF-16 with a BOM.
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
    open: Box<dyn FnOnce() -> io::Result<Input<'static>> + Send>,
    plan: Plan,
}

impl Dump {
    /// Opens a file, and maps it where it can.
    ///
    /// A mapped file must not change until its [`Answers`] are dropped; if it shrinks, the process gets SIGBUS. Where that may
    /// happen, give the file to [`Dump::from_reader`].
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = File::open(path)?;
        if files::regular(&file).is_none() {
            return Self::from_reader(file);
        }
        Ok(Self::new(|| Input::of_file(file)))
    }

    /// Takes the dump from a reader, which needs no buffer. The cases are still solved in parallel.
    ///
    /// The reader runs on another thread. If it panics there, the panic goes on in the thread that asks for answers.
    pub fn from_reader(mut reader: impl Read + Send + 'static) -> io::Result<Self> {
        // A reader that gives nothing but an error says so at once.
        let mut head = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut head)?;
        Ok(Self::of_reader(io::Cursor::new(head).chain(reader)))
    }

    /// Takes the dump from borrowed bytes. They are copied, as the threads may outlive the borrow; bytes that you own
    /// can go to [`Dump::from_reader`] in an [`io::Cursor`] without a copy.
    pub fn from_slice(text: &[u8]) -> Self {
        Self::of_reader(io::Cursor::new(text.to_vec()))
    }

    fn of_reader(reader: impl Read + Send + 'static) -> Self {
        Self::new(|| Input::new(Stream::new(reader), None))
    }

    /// `open` runs on the reader thread, as it may wait for the first bytes.
    fn new(open: impl FnOnce() -> io::Result<Input<'static>> + Send + 'static) -> Self {
        Self { open: Box::new(open), plan: Plan { keep_going: true, ..Plan::default() } }
    }

    /// Names the puzzle. By default it is recognised from the text.
    pub fn puzzle(mut self, puzzle: Puzzle) -> Self {
        self.plan.puzzle = Some(puzzle);
        self
    }

    /// Sets the number of threads. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.plan.pool = Pool::new(NonZero::new(threads));
        self
    }

    /// Chooses the solver.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.plan.engine = engine;
        self
    }

    /// Starts solving. The threads stay a bounded distance ahead of the iterator.
    ///
    /// Dropping the iterator waits until they have left the file, which may then be changed. They are a rayon pool of
    /// their own, so this may be called inside a `par_iter`.
    pub fn answers(self) -> io::Result<Answers> {
        let mut run = BatchRun::of_input(Name::of(&"-".into()), self.open, self.plan, |batch: &Batch| {
            let answer = |row: Row| {
                row.bad().is_none().then(|| Answer {
                    case: row.place,
                    offset: row.offset,
                    value: row.answer(),
                })
            };
            batch.rows().map(answer).collect()
        })?;
        let info = run.next_input().expect("a dump is one input").map_err(|(_, error)| error)?;
        Ok(Answers { run, info, batch: Vec::new().into_iter(), bad: Vec::new().into_iter(), cases_before: 0 })
    }
}

impl fmt::Debug for Dump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Dump")
            .field("puzzle", &self.plan.puzzle)
            .field("engine", &self.plan.engine)
            .finish_non_exhaustive()
    }
}

/// A dump's answers, in order. It goes on after a bad case, and ends after an I/O error.
pub struct Answers {
    run: BatchRun<Vec<Option<Answer>>>,
    info: Arc<InputInfo>,
    /// The answers of the current batch, whose cases are counted from the batch's own start.
    batch: vec::IntoIter<Option<Answer>>,
    /// What is wrong with each case of the batch that has no answer.
    bad: vec::IntoIter<(u64, BadCase)>,
    cases_before: u64,
}

impl Answers {
    /// The puzzle that was named or recognised.
    pub fn puzzle(&self) -> Puzzle {
        self.info.puzzle
    }

    /// Whether the last case had no `$` though others had. Ask once the iterator has ended.
    ///
    /// Such a grid is a [`BadCase`], as it may have lost rows. A whole duel has its answer, but later duels may be lost.
    pub fn may_be_cut_off(&self) -> bool {
        self.run.totals.is_unclosed
    }
}

impl Iterator for Answers {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(result) = self.batch.next() {
                return Some(match result {
                    Some(answer) => Ok(Answer { case: self.cases_before + answer.case, ..answer }),
                    None => Err(self.bad.next().expect("each bad row has its fault").1.into()),
                });
            }
            self.cases_before = self.run.totals.cases;
            match self.run.next_part()? {
                Ok(output) => (self.batch, self.bad) = (output.part.into_iter(), output.bad.into_iter()),
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Answers").field("puzzle", &self.puzzle()).finish_non_exhaustive()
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
