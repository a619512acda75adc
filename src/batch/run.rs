//! What the caller sees: one input after another, and the parts of each.

use std::{
    any::Any,
    io,
    marker::PhantomData,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    BadCase, Batch, CaseSelector, Error, Plan,
    feed::Feed,
    worker::{Finish, Worker},
};
use crate::{
    compression::FileRange,
    input::{Mapped, Name, Sources},
    parallel::Ordered,
    puzzles::Puzzle,
    text::Skipped,
};

/// What a verb makes of a batch.
pub(crate) trait Part: Any + Send {
    /// About how much memory it holds.
    fn bytes(&self) -> usize {
        0
    }
}

impl<T: Send + 'static> Part for Vec<T> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

pub(crate) struct Delivery<P> {
    pub(crate) part: P,
    /// The batch's bad cases, where the plan keeps going.
    pub(crate) bad: Vec<BadCase>,
}

impl Delivery<Box<dyn Part>> {
    pub(super) fn bytes(&self) -> usize {
        self.part.bytes() + 256 * self.bad.len()
    }
}

/// What is known of an input before its cases are read.
pub(crate) struct InputInfo {
    pub(crate) name: Name,
    /// It grows from input to input.
    pub(crate) ordinal: u64,
    pub(crate) puzzle: Puzzle,
    pub(crate) places: CaseSelector,
    /// Whether it is all that the paths stand for.
    pub(crate) is_alone: bool,
    /// Where the wanted cases start, if the text is not read from its start. Cases and lines then have no numbers.
    pub(crate) span: Option<Range<u64>>,
    /// For an input that is alone and a regular file.
    pub(super) file: Option<FileRange>,
    pub(super) is_packed: bool,
    pub(super) has_checksum: bool,
    /// It is then read to its end, whatever is chosen, so that a checksum is tried.
    pub(super) is_short: bool,
    pub(super) map: Option<Arc<Mapped>>,
    pub(super) stopped: AtomicBool,
}

impl InputInfo {
    /// Only the caller stops an input, once it has all that it wants. So no earlier block is ever dropped.
    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// How many bytes have been read at this offset in the text, and of how many.
    pub(crate) fn progress(&self, offset: u64) -> Option<(u64, u64)> {
        Some(match (&self.span, self.file.as_ref()?) {
            (Some(span), _) => (offset.saturating_sub(span.start), span.end - span.start),
            (None, file) => (if self.is_packed { file.bytes_read() } else { offset }, file.len()),
        })
    }
}

/// What has been seen of an input so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub(crate) cases: u64,
    /// Those that were in a chosen place.
    pub(crate) examined: u64,
    /// How far into the text the run has come.
    pub(crate) offset: u64,
    pub(crate) skipped: Skipped,
    /// The last case has no `$`, though others have.
    pub(crate) open_end: bool,
    /// The run stopped before the end of an archive, where its checksum is.
    pub(crate) unverified: bool,
}

pub(super) enum Message {
    Delivery(Delivery<Box<dyn Part>>, Totals),
    News(News),
}

pub(super) enum News {
    Start(Arc<InputInfo>),
    End,
    /// The input ends here. Whatever else comes of it is ignored.
    Failed(Error),
    Unread(Name, io::Error),
    Note(String),
}

/// Dropping it stops the workers.
pub(crate) struct Run<P> {
    /// `None` once nothing more is wanted.
    messages: Option<std::iter::Flatten<Ordered<Vec<Message>>>>,
    /// The input whose parts are being taken.
    current: Option<Arc<InputInfo>>,
    pub(crate) totals: Totals,
    /// For the user, and not about any one input.
    pub(crate) notes: Vec<String>,
    /// The workers do not know the type, so that they are compiled once for all verbs.
    part: PhantomData<P>,
}

impl<P: Part> Run<P> {
    /// `finish` makes the part of each batch, on a worker's thread.
    pub(crate) fn start(
        sources: Sources,
        plan: Plan,
        finish: impl Fn(&Batch) -> P + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let (pool, finish): (_, Arc<Finish>) =
            (plan.pool.clone(), Arc::new(move |batch| Box::new(finish(batch))));
        let feed = Arc::new(Feed::new(plan, &sources));
        let lister = Arc::clone(&feed);
        let worker = move || Worker::new(Arc::clone(&feed), Arc::clone(&finish));
        let messages = Ordered::start(&pool, worker, move |submit| lister.sources(sources, submit))?;
        Ok(Self {
            messages: Some(messages.flatten()),
            current: None,
            totals: Totals::default(),
            notes: Vec::new(),
            part: PhantomData,
        })
    }

    /// Leaves what is left of the current input.
    pub(crate) fn next_input(&mut self) -> Option<Result<Arc<InputInfo>, (Name, io::Error)>> {
        self.stop_input();
        loop {
            match self.messages.as_mut()?.next()? {
                Message::News(News::Start(info)) => {
                    self.totals = Totals {
                        offset: info.span.as_ref().map_or(0, |span| span.start),
                        ..Totals::default()
                    };
                    return Some(Ok(Arc::clone(self.current.insert(info))));
                }
                Message::News(News::Unread(name, error)) => return Some(Err((name, error))),
                Message::News(News::Note(note)) => self.notes.push(note),
                _ => {}
            }
        }
    }

    /// `None` at the end of the input, and after an error.
    pub(crate) fn next_part(&mut self) -> Option<Result<Delivery<P>, Error>> {
        self.current.as_ref()?;
        let end = match self.messages.as_mut()?.next() {
            Some(Message::Delivery(Delivery { part, bad }, totals)) => {
                self.add(totals);
                let part = *(part as Box<dyn Any>).downcast().expect("`finish` has made the part");
                return Some(Ok(Delivery { part, bad }));
            }
            Some(Message::News(News::Failed(error))) => Some(Err(error)),
            Some(Message::News(News::End)) => None,
            _ => unreachable!("an input ends with its end, or with an error"),
        };
        self.stop_input();
        end
    }

    /// The caller has enough of this input. A short one still gives its parts, and its end.
    pub(crate) fn have_enough(&mut self) {
        if let Some(info) = self.current.as_ref().filter(|info| !info.is_short) {
            self.totals.unverified = info.has_checksum;
            self.stop_input();
        }
    }

    fn stop_input(&mut self) {
        let Some(info) = self.current.take() else { return };
        info.stopped.store(true, Ordering::Relaxed);
        // A pipe that has nothing more to say must not be waited for.
        if info.is_alone && !info.name.is_in_archive {
            self.messages = None;
        }
    }

    fn add(&mut self, batch: Totals) {
        let (totals, Some(info)) = (&mut self.totals, &self.current) else { return };
        if let Some(map) = &info.map {
            // Workers release their own chunks. This catches the pages that the kernel mapped beside those.
            map.release_behind(totals.offset as usize..batch.offset as usize);
        }
        totals.cases += batch.cases;
        totals.examined += batch.examined;
        totals.offset = totals.offset.max(batch.offset);
        totals.skipped |= batch.skipped;
        totals.open_end |= batch.open_end;
        let has_all = match &info.places {
            CaseSelector::Numbers(list) => list.last().is_some_and(|last| totals.cases >= last),
            CaseSelector::Holding(_) => totals.examined > 0,
            _ => false,
        };
        if has_all {
            self.have_enough();
        }
    }
}
