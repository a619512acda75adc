//! What the caller sees: one input after another, and the parts of each.

use std::{io, num::NonZero, sync::Arc};

use super::{
    Batch, CaseSelector, Error, InputInfo, Part, Plan, Totals,
    events::{Delivery, InputEvent, Resources, StopFlag},
    pipeline::Pipeline,
};
use crate::{
    input::{Name, Sources},
    parallel::Window,
};

/// An archive with less text than this is read to its end, whatever is chosen, so that its checksum is tried.
const SHORT_ARCHIVE: u64 = 64 << 10;

/// Dropping it stops the work, and waits for the tasks that are running.
pub(crate) struct Run<P> {
    /// `None` once nothing more is wanted.
    events: Option<Window<InputEvent<P>>>,
    /// The input whose parts are being taken.
    current: Option<Current>,
    pub(crate) totals: Totals,
    /// For the user, and not about any one input.
    pub(crate) notes: Vec<String>,
}

struct Current {
    info: Arc<InputInfo>,
    stop: StopFlag,
    resources: Resources,
    has_enough: bool,
}

impl<P: Part> Run<P> {
    /// `render` makes the part of each batch, on one of the pool's threads.
    pub(crate) fn start(
        sources: Sources,
        plan: Plan,
        render: impl Fn(&Batch) -> P + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let events = Some(Pipeline::start(sources, plan, render)?);
        Ok(Self { events, current: None, totals: Totals::default(), notes: Vec::new() })
    }

    /// Leaves what is left of the current input.
    pub(crate) fn next_input(&mut self) -> Option<Result<Arc<InputInfo>, (Name, io::Error)>> {
        self.stop_input();
        loop {
            match self.events.as_mut()?.next()? {
                InputEvent::Start(info, stop, resources) => {
                    let offset = info.span.as_ref().map_or(0, |span| span.start);
                    self.totals = Totals { offset, ..Totals::default() };
                    self.current =
                        Some(Current { info: Arc::clone(&info), stop, resources, has_enough: false });
                    return Some(Ok(info));
                }
                InputEvent::Unread(name, error) => return Some(Err((name, error))),
                InputEvent::Note(note) => self.notes.push(note),
                _ => {}
            }
        }
    }

    /// `None` at the end of the input, and after an error.
    pub(crate) fn next_part(&mut self) -> Option<Result<Delivery<P>, Error>> {
        let Current { info, has_enough, .. } = self.current.as_ref()?;
        let cases_before = info.span.is_none().then_some(self.totals.cases);
        let number = |place| NonZero::new(cases_before? + place);
        let is_short_archive = info.has_checksum && self.totals.offset < SHORT_ARCHIVE;
        let event = if *has_enough && !is_short_archive { None } else { self.events.as_mut()?.next() };
        let error = match event {
            Some(InputEvent::Delivery(mut delivery, totals)) => {
                delivery.bad.iter_mut().for_each(|(place, bad)| bad.set_case(number(*place)));
                self.add(totals);
                return Some(Ok(delivery));
            }
            Some(InputEvent::End) => None,
            Some(InputEvent::Failed(Error::BadCase(mut bad))) if !has_enough => {
                bad.set_case(number(1));
                Some(bad.into())
            }
            None | Some(InputEvent::Failed(Error::BadCase(_))) => {
                self.totals.unverified = info.has_checksum;
                None
            }
            Some(InputEvent::Failed(error)) => Some(error),
            Some(_) => unreachable!("an input ends with its end, or with an error"),
        };
        self.stop_input();
        error.map(Err)
    }

    /// The caller has enough of this input. A short archive still gives its parts, and any damage.
    pub(crate) fn have_enough(&mut self) {
        self.current.iter_mut().for_each(|current| current.has_enough = true);
    }

    /// How many bytes have been read and of how many, for an input that is alone and a regular file.
    pub(crate) fn progress(&self) -> Option<(u64, u64)> {
        let (Current { info, resources, .. }, offset) = (self.current.as_ref()?, self.totals.offset);
        Some(match (&info.span, resources.file.as_ref()?) {
            (Some(span), _) => (offset.saturating_sub(span.start), span.end - span.start),
            (None, file) => (if info.is_compressed { file.bytes_read() } else { offset }, file.len()),
        })
    }

    fn stop_input(&mut self) {
        let Some(Current { info, stop, .. }) = self.current.take() else { return };
        stop.set();
        // A pipe that has nothing more to say must not be waited for.
        if info.is_alone && !info.name.is_in_archive {
            self.events = None;
        }
    }

    fn add(&mut self, batch: Totals) {
        let Some(Current { info, resources, has_enough, .. }) = &mut self.current else { return };
        if let Some(map) = &resources.map {
            // Jobs release their own chunks. This catches the pages that the kernel mapped beside those.
            map.release_behind(self.totals.offset as usize..batch.offset as usize);
        }
        self.totals.add(batch);
        *has_enough |= match info.selector {
            CaseSelector::Holding(_) => self.totals.examined > 0,
            ref selector => selector.ends_within(self.totals.cases),
        };
    }
}
