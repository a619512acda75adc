//! Prints the report of `stress` step by step, and saves the failing input.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result};
use gridbatch::{
    Puzzle,
    internal::{Source, counted, shown},
};

use super::words::{self, is_readable};
use crate::{
    cli::{
        advice::path_word,
        findings,
        output::{Output, print_indented, print_line},
        progress::Progress,
    },
    judge::{
        Activity, Attempt, FailingRun, Failure, Reporter, SetupFault, StressEvent, control::is_interrupted,
    },
};

pub(super) struct Report<'a> {
    pub(super) puzzle: Puzzle,
    pub(super) seed: u64,
    pub(super) from: Option<&'a Source>,
    pub(super) output: Option<(Output, PathBuf)>,
    pub(super) saved: Option<PathBuf>,
    /// The progress line of the step that is under way.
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

    fn report(&mut self, event: StressEvent) -> Result<()> {
        self.progress = Progress::steps(None);
        match event {
            StressEvent::SetupFault(fault) => {
                words::setup_fault(fault)?;
                let saved = save(&fault.failing.attempt, self.puzzle, self.output.take())?;
                saved.map_or(Ok(()), |path| print_line(format_args!("\nsaved as {}", shown(&path))))
            }
            StressEvent::TransientTimeouts(count) => {
                print_line(format_args!("note: {}", findings::transient_timeouts(count)))
            }
            StressEvent::NoFailure(tried) => words::no_failure(tried, self.seed),
            StressEvent::Found(failure, time) => match self.from.filter(|_| time.is_none()) {
                Some(source) => print_line(format_args!("found {failure} in {source}")),
                None => print_line(format_args!(
                    "found {failure} after {:.1} s",
                    time.unwrap_or_default().as_secs_f64()
                )),
            },
            StressEvent::Shrunk(shrunk) => words::shrunk(&shrunk),
            StressEvent::Input(failing) => self.input(failing),
            StressEvent::Hint(hint) => words::hint(&hint),
            StressEvent::Naming if is_interrupted() => Ok(()),
            StressEvent::Naming => {
                print_line("\nLooking for known mistakes. That takes a few hundred short runs.")
            }
            StressEvent::Named(failing, named) => {
                words::mistakes(named)?;
                if failing.failure == Failure::Timeout && !named.iter().any(|named| named.explains_input) {
                    print_line("If the program is only slow, raise --timeout or lower --side.")?;
                }
                Ok(())
            }
            StressEvent::End(failing) => self.end(failing),
        }
    }
}

impl Report<'_> {
    fn input(&mut self, FailingRun { attempt, .. }: &FailingRun) -> Result<()> {
        words::attempt(attempt)?;
        self.saved = save(attempt, self.puzzle, self.output.take())?;
        if attempt.result.is_flaky {
            let causes = findings::FLAKY_CAUSES;
            print_line(format_args!(
                "\nThe program is flaky: another run on this input was right.\n  To find the cause, {causes}."
            ))
        } else if attempt.prints_more() {
            print_line(format_args!("\n{}", SetupFault::PRINTS_MORE))
        } else {
            words::replay(attempt, self.puzzle)
        }
    }

    fn end(&self, failing: &FailingRun) -> Result<()> {
        print_line(format_args!("\nseed: {}", self.seed))?;
        if let Some(path) = &self.saved {
            print_line(format_args!("saved as {}", shown(path)))?;
        }
        let Some(command) = replay_command(&failing.attempt, self.puzzle, self.saved.as_ref()) else {
            return Ok(());
        };
        print_line("To see the right answer step by step:")?;
        print_indented([command])
    }
}

/// Writes the input to `--output`, or else to a temporary file that stays if it is too long to print.
fn save(attempt: &Attempt, puzzle: Puzzle, output: Option<(Output, PathBuf)>) -> Result<Option<PathBuf>> {
    if let Some((output, path)) = output {
        output.write_whole(&attempt.text)?;
        return Ok(Some(path).filter(|path| path.as_os_str() != "-"));
    } else if is_readable(attempt) && cfg!(unix) {
        // Windows has no `printf` for the hint, so it always gets a file.
        return Ok(None);
    }
    let keep = || {
        let mut file = tempfile::Builder::new().prefix(&format!("{puzzle}-")).suffix(".in").tempfile()?;
        file.write_all(&attempt.text)?;
        anyhow::Ok(file.keep()?.1)
    };
    keep().map(Some).context("cannot save the input in a temporary file; -o FILE picks another place")
}

fn replay_command(attempt: &Attempt, puzzle: Puzzle, saved: Option<&PathBuf>) -> Option<String> {
    let case = match attempt.result.tally.first_wrong() {
        Some(number @ 2..) => format!(" --case {number}"),
        _ => String::new(),
    };
    match saved {
        Some(path) => Some(format!("gridbatch show {}{case}", path_word(path))),
        None => is_readable(attempt).then(|| {
            format!("printf -- '{}' | gridbatch show - --puzzle {puzzle}{case}", attempt.text.escape_ascii())
        }),
    }
}
