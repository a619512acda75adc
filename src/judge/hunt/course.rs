//! A hunt from start to end. It takes a while, so each result is reported as soon as it is there.

use std::{io, time::Duration};

use super::{
    attempts::{Find, Hunt},
    clues::Clue,
    names::Named,
    schedule::Schedule,
    search::Tried,
    setup::{Setup, SetupFault},
    shrink::Shrunk,
};
use crate::judge::{Failure, control::Stopwatch};

/// How long the steps may take.
pub(crate) struct Patience {
    pub(crate) search: Duration,
    pub(crate) shrink: Duration,
    pub(crate) shrink_timeout: Duration,
}

pub(crate) trait Reporter {
    type Error: From<io::Error>;

    fn show(&self, activity: Activity);

    fn report(&mut self, event: Event) -> Result<(), Self::Error>;
}

/// What the hunt is busy with.
pub(crate) enum Activity<'a> {
    Searching(&'a Tried),
    Shrinking { bytes: usize },
    Naming { runs: usize },
}

/// In the order in which they can come.
pub(crate) enum Event<'a> {
    SetupFault(&'a SetupFault),
    /// So many time-outs did not repeat.
    PassingTimeouts(u64),
    NoFailure(&'a Tried),
    /// It has no time if it was known at the start.
    Found(Failure, Option<Duration>),
    Shrunk(Shrunk),
    /// The failing input as it stays.
    Input(&'a Find),
    Clue(Clue),
    Naming,
    Named(&'a Find, &'a [Named]),
    End(&'a Find),
}

impl Hunt {
    /// Returns whether the program has failed.
    pub(crate) fn run<R: Reporter>(
        &self,
        schedule: &Schedule,
        known: Option<Find>,
        patience: &Patience,
        reporter: &mut R,
    ) -> Result<bool, R::Error> {
        let (stopwatch, is_known) = (Stopwatch::start(), known.is_some());
        let early = match self.try_setup(schedule)? {
            Setup::Faulty(fault) => return reporter.report(Event::SetupFault(&fault)).map(|()| true),
            Setup::Sound(early) => known.or(early),
        };
        let found = match early {
            Some(find) => Ok(find),
            None => {
                self.search(schedule, patience.search, |tried| reporter.show(Activity::Searching(tried)))?
            }
        };
        if let count @ 1.. = self.passing_timeouts() {
            reporter.report(Event::PassingTimeouts(count))?;
        }
        let mut find = match found {
            Ok(find) => find,
            Err(tried) => return reporter.report(Event::NoFailure(&tried)).map(|()| false),
        };
        reporter.report(Event::Found(find.failure, (!is_known).then(|| stopwatch.elapsed())))?;

        let mut is_smallest = false;
        if !find.is_flaky {
            let time =
                if find.failure == Failure::Timeout { patience.shrink_timeout } else { patience.shrink };
            let shrunk = self.shrink(&mut find, time, |best| {
                reporter.show(Activity::Shrinking { bytes: best.text.len() })
            })?;
            is_smallest = shrunk.is_smallest;
            reporter.report(Event::Shrunk(shrunk))?;
        }
        reporter.report(Event::Input(&find))?;

        if !find.is_flaky && !find.attempt.prints_more() {
            self.clues(&find, is_smallest)?
                .into_iter()
                .try_for_each(|clue| reporter.report(Event::Clue(clue)))?;
            reporter.report(Event::Naming)?;
            let named =
                self.name_mistakes(&find.attempt, &|runs| reporter.show(Activity::Naming { runs }))?;
            reporter.report(Event::Named(&find, &named))?;
        }
        reporter.report(Event::End(&find)).map(|()| true)
    }
}
