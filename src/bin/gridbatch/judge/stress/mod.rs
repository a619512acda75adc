//! Looks for an input on which a program fails, makes it small, and names the mistakes.
//!
//! [`StressTester::run`] has these steps in order. They take a while, so each result is reported as soon as it is
//! there.

mod hints;
mod mistakes;
mod naming;
mod schedule;
mod search;
mod setup;
mod shrink;
mod tester;

use std::{io, time::Duration};

use self::setup::SetupCheck;
pub(crate) use self::{
    hints::Hint,
    mistakes::NamedMistake,
    schedule::Schedule,
    search::{SearchStats, StartingTest},
    setup::SetupFault,
    shrink::ShrinkStats,
    tester::{Attempt, FailingRun, StressTester},
};
use super::{Failure, control::Stopwatch};

/// How long the steps may take.
pub(crate) struct TimeLimits {
    pub(crate) search: Duration,
    pub(crate) shrink: Duration,
    pub(crate) shrink_timeout: Duration,
}

pub(crate) trait Reporter {
    type Error: From<io::Error>;

    fn show(&self, activity: Activity);

    fn report(&mut self, event: StressEvent) -> Result<(), Self::Error>;
}

/// What the tester is busy with.
pub(crate) enum Activity<'a> {
    Searching(&'a SearchStats),
    Shrinking { bytes: usize },
    Naming { runs: usize },
}

/// The results of the steps, in the order in which they can come.
pub(crate) enum StressEvent<'a> {
    SetupFault(&'a SetupFault),
    /// This many time-outs did not repeat.
    TransientTimeouts(u64),
    NoFailure(&'a SearchStats),
    /// A failure, and how long the search took. One in the user's own test has no time.
    Found(Failure, Option<Duration>),
    Shrunk(ShrinkStats),
    /// The failing input in its final form.
    Input(&'a FailingRun),
    Hint(Hint),
    Naming,
    Named(&'a FailingRun, &'a [NamedMistake]),
    End(&'a FailingRun),
}

impl StressTester {
    /// Takes all the steps, from the `known` failure if there is one. Returns whether the program has failed.
    pub(crate) fn run<R: Reporter>(
        &self,
        schedule: &Schedule,
        known: Option<FailingRun>,
        time_limits: &TimeLimits,
        reporter: &mut R,
    ) -> Result<bool, R::Error> {
        let (stopwatch, is_known) = (Stopwatch::start(), known.is_some());
        let early = match self.check_setup(schedule)? {
            SetupCheck::Faulty(fault) => {
                return reporter.report(StressEvent::SetupFault(&fault)).map(|()| true);
            }
            SetupCheck::Sound(early) => known.or(early),
        };
        let found = match early {
            Some(failing) => Ok(failing),
            None => {
                self.search(schedule, time_limits.search, |tried| reporter.show(Activity::Searching(tried)))?
            }
        };
        if let count @ 1.. = self.transient_timeouts() {
            reporter.report(StressEvent::TransientTimeouts(count))?;
        }
        let mut failing = match found {
            Ok(failing) => failing,
            Err(tried) => return reporter.report(StressEvent::NoFailure(&tried)).map(|()| false),
        };
        reporter.report(StressEvent::Found(failing.failure, (!is_known).then(|| stopwatch.elapsed())))?;

        let mut is_smallest = false;
        if !failing.is_flaky() {
            let time = if failing.failure == Failure::Timeout {
                time_limits.shrink_timeout
            } else {
                time_limits.shrink
            };
            let show = |best: &Attempt| reporter.show(Activity::Shrinking { bytes: best.text.len() });
            let (smallest, stats) = self.shrink(failing, time, show)?;
            (failing, is_smallest) = (smallest, stats.is_smallest);
            reporter.report(StressEvent::Shrunk(stats))?;
        }
        reporter.report(StressEvent::Input(&failing))?;

        if !failing.is_flaky() && !failing.attempt.prints_more() {
            self.hints(&failing, is_smallest)?
                .into_iter()
                .try_for_each(|hint| reporter.report(StressEvent::Hint(hint)))?;
            reporter.report(StressEvent::Naming)?;
            let named =
                self.name_mistakes(&failing.attempt, &|runs| reporter.show(Activity::Naming { runs }))?;
            reporter.report(StressEvent::Named(&failing, &named))?;
        }
        reporter.report(StressEvent::End(&failing)).map(|()| true)
    }
}
