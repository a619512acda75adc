//! What the caller sees: one input after another, and the parts of each.

use std::{io, num::NonZero, sync::Arc, time::Duration};

use super::{
    Batch, CaseSelector, Error, InputInfo, Part, Plan, Totals,
    events::{BatchOutput, InputEvent},
    pipeline::Pipeline,
};
use crate::{
    input::{Input, Name},
    parallel::{StepResult, Window},
};

/// An archive with less text than this is read to its end, whatever is chosen, so that its checksum is tried.
const SHORT_ARCHIVE_LEN: u64 = 64 << 10;

/// A pipe that is silent for this long is not read on for its checksum alone, as its writer may wait for the answer.
const PIPE_TIMEOUT: Duration = Duration::from_millis(250);

/// The caller's end of the pipeline. Dropping it cancels the work, and waits for the tasks that are running.
pub struct BatchRun<P> {
    /// The events, until nothing more is wanted.
    events: Option<Window<InputEvent<P>>>,
    /// The input whose parts are being taken.
    pub(super) current: Option<Arc<InputInfo>>,
    /// Whether the caller has all that it wants of the current input.
    has_enough: bool,
    /// What has been seen of the current input.
    pub totals: Totals,
    /// Notes for the user that are not about any one input.
    #[cfg(feature = "cli")]
    pub notes: Vec<String>,
    #[cfg(feature = "cli")]
    pub(super) progress: crate::input::ReadProgress,
}

impl<P: Part> BatchRun<P> {
    /// Starts to solve one input. `render` makes each batch's part, on one of the pool's threads.
    pub(crate) fn of_input(
        name: Name,
        open: impl FnOnce() -> io::Result<Input<'static>> + Send + 'static,
        plan: Plan,
        render: impl Fn(&Batch) -> P + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let path = Some(name.source.0.clone());
        Pipeline::start(plan, path, render, move |pipeline, window| pipeline.read(1, &name, open, window))
            .map(Self::new)
    }

    pub(super) fn new(events: Window<InputEvent<P>>) -> Self {
        Self {
            events: Some(events),
            current: None,
            has_enough: false,
            totals: Totals::default(),
            #[cfg(feature = "cli")]
            notes: Vec::new(),
            #[cfg(feature = "cli")]
            progress: Default::default(),
        }
    }

    /// Cancels what is left of the current input, and goes on to the next.
    pub fn next_input(&mut self) -> Option<Result<Arc<InputInfo>, (Name, io::Error)>> {
        self.cancel_input();
        loop {
            match self.events.as_mut()?.next()? {
                InputEvent::Start(info) => {
                    let offset = info.span.as_ref().map_or(0, |span| span.start);
                    self.totals = Totals { offset, ..Totals::default() };
                    (self.current, self.has_enough) = (Some(Arc::clone(&info)), false);
                    return Some(Ok(info));
                }
                InputEvent::Unread(name, error) => return Some(Err((name, error))),
                #[cfg(feature = "cli")]
                InputEvent::Note(note) => self.notes.push(note),
                // These belong to an input that has been cancelled.
                InputEvent::BatchOutput(..) | InputEvent::End(_) | InputEvent::Failed(_) => {}
            }
        }
    }

    /// Takes the next part of the current input. Returns `None` at the input's end, and after an error.
    pub fn next_part(&mut self) -> Option<Result<BatchOutput<P>, Error>> {
        let info = Arc::clone(self.current.as_ref()?);
        let result = if self.wants_more(&info) {
            match self.events.as_mut()?.next() {
                Some(InputEvent::BatchOutput(output, totals)) => {
                    return Some(Ok(self.accept(&info, output, totals)));
                }
                Some(InputEvent::End(cases)) => self.check_count(cases),
                Some(InputEvent::Failed(error)) => self.fail(&info, error),
                _ => Err(Error::skipped()),
            }
        } else {
            self.totals.unverified = info.has_checksum;
            Ok(())
        };
        self.cancel_input();
        result.err().map(Err)
    }

    /// Says that the caller has enough of this input. A short archive still gives its parts, and any damage.
    #[cfg(feature = "cli")]
    pub fn have_enough(&mut self) {
        self.has_enough = true;
    }

    fn wants_more(&self, info: &InputInfo) -> bool {
        let is_short_archive = info.has_checksum && self.totals.offset < SHORT_ARCHIVE_LEN;
        let is_silent = || self.events.as_ref().is_none_or(|events| !events.is_ready_within(PIPE_TIMEOUT));
        !self.has_enough || is_short_archive && !(info.is_pipe && is_silent())
    }

    fn accept(&mut self, info: &InputInfo, mut output: BatchOutput<P>, batch: Totals) -> BatchOutput<P> {
        for (place, bad) in &mut output.bad {
            bad.set_case(self.case_number(info, *place));
        }
        if let Some(map) = info.map.upgrade() {
            // Jobs release their own chunks. This catches the pages that the kernel mapped beside those.
            map.release_behind(self.totals.offset as usize..batch.offset as usize);
        }
        self.totals.add(batch);
        self.has_enough |= match &info.selector {
            CaseSelector::Holding(_) => self.totals.evaluated > 0,
            selector => selector.ends_within(self.totals.cases),
        };
        output
    }

    /// Checks that the caller has got as many cases as the blocks have counted.
    fn check_count(&self, mut counted: StepResult<u64>) -> Result<(), Error> {
        if counted.try_recv() == Ok(Some(self.totals.cases)) { Ok(()) } else { Err(Error::skipped()) }
    }

    /// A bad case after the wanted ones is no error. It only keeps the checksum from being reached.
    fn fail(&mut self, info: &InputInfo, error: Error) -> Result<(), Error> {
        match error {
            Error::BadCase(_) if self.has_enough => {
                self.totals.unverified = info.has_checksum;
                Ok(())
            }
            Error::BadCase(mut bad) => {
                bad.set_case(self.case_number(info, 1));
                Err(bad.into())
            }
            Error::Io(_) => Err(error),
        }
    }

    /// The number of the case that has this place in the next batch, if the input was read from its start.
    fn case_number(&self, info: &InputInfo, place: u64) -> Option<NonZero<u64>> {
        NonZero::new(self.totals.cases + place).filter(|_| info.span.is_none())
    }

    fn cancel_input(&mut self) {
        let Some(info) = self.current.take() else { return };
        info.cancel();
        // A pipe that has nothing more to say must not be waited for.
        if info.is_lone_file() {
            self.events = None;
        }
    }
}
