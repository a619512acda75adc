//! What the pipeline tells its caller.

use std::{
    io,
    ops::Range,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{BadCase, CaseSelector, Error};
use crate::{
    input::{Mapped, Name},
    parallel::StepResult,
    puzzles::{Puzzle, Size},
};

/// An input that could be opened has a start, its outputs, and then an end or a failure.
pub(super) enum InputEvent<P> {
    Start(Arc<InputInfo>),
    BatchOutput(BatchOutput<P>, Totals),
    /// The end brings the number of cases that the blocks have counted.
    End(StepResult<u64>),
    /// Whatever else comes of the input is ignored.
    Failed(Error),
    Unread(Name, io::Error),
    #[cfg(feature = "cli")]
    Note(String),
}

/// What a verb makes of a batch.
pub trait Part: Send + 'static {
    /// About how much memory the part holds.
    fn bytes(&self) -> usize {
        0
    }
}

impl Part for Size {}

impl<T: Send + 'static> Part for Vec<T> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

/// A batch's part on its way to the caller.
pub struct BatchOutput<P> {
    pub part: P,
    /// The batch's bad cases, where the plan keeps going, each with its place in the batch.
    pub bad: Vec<(u64, BadCase)>,
}

/// What is known of an input before its cases are read. It holds no file, so it may be kept.
pub struct InputInfo {
    pub name: Name,
    /// The input's place among all that the paths stand for. It grows from input to input.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library has one input"))]
    pub ordinal: u64,
    pub puzzle: Puzzle,
    pub selector: CaseSelector,
    /// Whether this input is all that the paths stand for.
    pub is_alone: bool,
    /// Where the wanted cases start, if the text is not read from its start. Cases and lines then have no numbers.
    pub span: Option<Range<u64>>,
    /// Whether a read may wait for another program.
    pub(super) is_pipe: bool,
    pub(super) is_compressed: bool,
    /// Whether reading it to the end tries a checksum.
    pub(super) has_checksum: bool,
    /// The map, for as long as jobs read it. The caller gives its pages back.
    pub(super) map: Weak<Mapped>,
    pub(super) is_cancelled: AtomicBool,
}

impl InputInfo {
    /// Whether this input is all that the paths stand for, and no member of an archive.
    pub fn is_lone_file(&self) -> bool {
        self.is_alone && !self.name.is_in_archive
    }

    /// Only the caller cancels an input, once it has all that it wants of it. So no wanted block is ever dropped.
    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// What has been seen of a batch, or of an input so far.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub cases: u64,
    /// The number of cases that the selector chose.
    pub evaluated: u64,
    /// How far into the text the run has come.
    pub offset: u64,
    /// The places of the first case with a title above it, and of the first with a note below it.
    pub first_title: Option<u64>,
    pub first_note: Option<u64>,
    /// Whether the last case has no `$`, though others have.
    pub is_unclosed: bool,
    /// Whether the run stopped before the end of an archive, where its checksum is.
    pub unverified: bool,
}

impl Totals {
    pub(super) fn add(&mut self, batch: Self) {
        self.first_title = self.first_title.or(batch.first_title.map(|place| self.cases + place));
        self.first_note = self.first_note.or(batch.first_note.map(|place| self.cases + place));
        self.cases += batch.cases;
        self.evaluated += batch.evaluated;
        self.offset = self.offset.max(batch.offset);
        self.is_unclosed |= batch.is_unclosed;
    }

    /// Forgets what was seen after this case, as how much that is depends on where the batches end.
    #[cfg(feature = "cli")]
    pub fn rewind_to(&mut self, case: u64) {
        self.first_title.take_if(|&mut place| place > case);
        self.first_note.take_if(|&mut place| place > case);
        self.is_unclosed &= case == self.cases;
    }
}
