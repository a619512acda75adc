//! Reports a hunt as it goes on, so that the reader needs nothing else.

use std::path::PathBuf;

use anyhow::Result;

use super::{
    save::{replay_command, save},
    words,
};
use crate::{
    Puzzle,
    cli::{
        findings,
        output::{Output, say, say_indented},
        progress::Progress,
    },
    input::Source,
    judge::{Activity, Event, FailingRun, Failure, Reporter, SetupFault, control::is_interrupted},
    text::{counted, shown},
};

pub(super) struct Report<'a> {
    pub(super) puzzle: Puzzle,
    pub(super) seed: u64,
    pub(super) from: Option<&'a Source>,
    pub(super) output: Option<(Output, PathBuf)>,
    pub(super) saved: Option<PathBuf>,
    /// Of the step that is under way.
    pub(super) progress: Progress,
}

impl Reporter for Report<'_> {
    type Error = anyhow::Error;

    fn show(&self, activity: Activity) {
        self.progress.show(0, || match activity {
            Activity::Searching(tried) => words::no_failure_in(tried),
            Activity::Shrinking { bytes } => format!("shrinking: {bytes} bytes; Ctrl-C keeps this"),
            Activity::Naming { runs } => format!("naming: {}; Ctrl-C ends this", counted(runs, "run")),
        });
    }

    fn report(&mut self, event: Event) -> Result<()> {
        self.progress = Progress::steps(None);
        match event {
            Event::SetupFault(fault) => {
                words::setup_fault(fault)?;
                let saved = save(&fault.failing.attempt, self.puzzle, self.output.take())?;
                saved.map_or(Ok(()), |path| say(format_args!("\nsaved as {}", shown(&path))))
            }
            Event::PassingTimeouts(count) => say(format_args!("note: {}", findings::passing_timeouts(count))),
            Event::NoFailure(tried) => words::no_failure(tried, self.seed),
            Event::Found(failure, time) => match self.from.filter(|_| time.is_none()) {
                Some(source) => say(format_args!("found {failure} in {source}")),
                None => {
                    say(format_args!("found {failure} after {:.1} s", time.unwrap_or_default().as_secs_f64()))
                }
            },
            Event::Shrunk(shrunk) => words::shrunk(&shrunk),
            Event::Input(failing) => self.input(failing),
            Event::Hint(hint) => words::hint(&hint),
            Event::Naming if is_interrupted() => Ok(()),
            Event::Naming => say("\nLooking for known mistakes. That takes a few hundred short runs."),
            Event::Named(failing, named) => {
                if !named.is_empty() || !is_interrupted() {
                    words::mistakes(named)?;
                }
                if failing.failure == Failure::Timeout && !named.iter().any(|named| named.explains_input) {
                    say("If the program is only slow, raise --timeout or lower --side.")?;
                }
                Ok(())
            }
            Event::End(failing) => self.end(failing),
        }
    }
}

impl Report<'_> {
    fn input(&mut self, FailingRun { attempt, .. }: &FailingRun) -> Result<()> {
        words::attempt(attempt)?;
        self.saved = save(attempt, self.puzzle, self.output.take())?;
        if attempt.result.is_flaky {
            let causes = findings::FLAKY_CAUSES;
            say(format_args!(
                "\nThe program is flaky: another run on this input was right.\n  To find the cause, {causes}."
            ))
        } else if attempt.prints_more() {
            say(format_args!("\n{}", SetupFault::PRINTS_MORE))
        } else {
            words::replay(attempt, self.puzzle)
        }
    }

    fn end(&self, failing: &FailingRun) -> Result<()> {
        say(format_args!("\nseed: {}", self.seed))?;
        if let Some(path) = &self.saved {
            say(format_args!("saved as {}", shown(path)))?;
        }
        let Some(command) = replay_command(&failing.attempt, self.puzzle, self.saved.as_ref()) else {
            return Ok(());
        };
        say("To see the right answer step by step:")?;
        say_indented([command])
    }
}
