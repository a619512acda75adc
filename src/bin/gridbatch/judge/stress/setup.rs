//! Finds a fault that has nothing to do with the puzzle. Shrinking it would only give a meaningless case.
//!
//! `stress` starts with this check. The other verbs call [`SetupFault::behind`] when a program has failed.

use std::io;

use bstr::ByteSlice;
use gridbatch::{
    Puzzle,
    internal::{Cases, Form, PuzzleExt, printable},
};

use super::{Attempt, FailingRun, Schedule, StressTester};
use crate::judge::{Failure, Program, RunResult, control::is_interrupted, parallel};

/// How many of the first runs of the search are tried.
const FIRST_RUNS: u64 = 6;

/// How many inputs must time out. Each takes the whole time limit.
const TIMEOUT_RUNS: u64 = 3;

/// How many inputs must fail alike, if the failure is no time-out.
const ALIKE_RUNS: u64 = 48;

pub(crate) enum SetupCheck {
    Faulty(SetupFault),
    /// The set-up is sound. This holds the first ordinary failure, if the check has met one.
    Sound(Option<FailingRun>),
}

pub(crate) struct SetupFault {
    /// The first run that shows the fault.
    pub(crate) failing: FailingRun,
    symptom: Symptom,
    /// No run has read its standard input.
    pub(crate) never_reads: bool,
    /// How many inputs were tried.
    inputs: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symptom {
    PrintsNothing,
    PrintsTheSame,
    FailsTheSameWay,
    /// The program prints the right answers among other text.
    PrintsMore,
    /// The output varies, but cannot come from the input.
    PrintsAnything,
}

impl SetupFault {
    pub(crate) const PRINTS_MORE: &str = "The program prints the right answer among other text, such as debug lines.\n  \
        Print only the answer, and send the rest to standard error.";

    /// Looks for a fault behind a failure on the user's input, by running the program on some small inputs.
    pub(crate) fn behind(
        failure: Failure,
        program: &Program,
        (puzzle, form): (Puzzle, Form),
        threads: usize,
    ) -> io::Result<Option<Self>> {
        let tester = StressTester::new(puzzle, program.for_small_inputs(), form, threads);
        let schedule = Schedule::new(puzzle, form, 1, puzzle.rules().judge_sides());
        let SetupCheck::Faulty(fault) = tester.check_setup(&schedule)? else { return Ok(None) };
        // These runs may have had less time than the user gave, and a program for one subtask may refuse their inputs.
        let must_match = fault.always_ends_badly() || fault.failing.failure == Failure::Timeout;
        Ok((!must_match || fault.failing.failure == failure).then_some(fault))
    }

    /// Says what is wrong and what mends it, in paragraphs.
    pub(crate) fn explanation(&self) -> impl Iterator<Item = String> {
        let all = format!("all {} inputs that were tried", self.inputs);
        let symptom = match self.symptom {
            Symptom::PrintsNothing => Some(format!(
                "The program prints nothing, on {all}.\n  \
                 The answer must go to standard output, and not to a file such as output.txt."
            )),
            Symptom::PrintsTheSame => {
                let line = self.failing.attempt.result.stdout.trim_ascii().lines().next().unwrap_or_default();
                Some(format!("The program prints the same for {all}: {:.80}", printable(line)))
            }
            Symptom::FailsTheSameWay if self.failing.failure == Failure::Timeout => Some(format!(
                "The program times out on {all}, though they are small.\n  \
                 If it only starts slowly, raise --timeout."
            )),
            Symptom::FailsTheSameWay if self.own_error().is_some() => {
                Some(format!("The program fails in the same way on {all}. Its error is shown above."))
            }
            Symptom::FailsTheSameWay => Some(format!(
                "The program fails in the same way on {all}.\n  \
                 Check the command, and how the program reads its input. Its source file works as a command too."
            )),
            Symptom::PrintsMore => Some(Self::PRINTS_MORE.into()),
            Symptom::PrintsAnything => None,
        };
        let unread = match self.symptom {
            // The program may not even have started.
            Symptom::FailsTheSameWay => "It never reads its input, which comes on standard input.",
            _ => {
                "The program never reads its input.\n  \
                 That comes on standard input: remove any freopen, and open no file such as input.txt."
            }
        };
        // An error may come before the program gets to its input. Only one about a missing file points at the input.
        let is_cause =
            self.never_reads && self.own_error().is_none_or(|error| error.contains_str("FileNotFound"));
        symptom.into_iter().chain(is_cause.then(|| unread.into()))
    }

    /// Completes a sentence that starts with "the fault".
    pub(crate) fn place(&self) -> &'static str {
        if self.own_error().is_some() {
            "does not depend on the input"
        } else {
            "is in how the program is set up"
        }
    }

    /// Returns the message of a program that always crashes with one, such as a `NameError`. It beats any guess.
    fn own_error(&self) -> Option<&[u8]> {
        let crashes = self.always_ends_badly() && matches!(self.failing.failure, Failure::Crash(_));
        Some(self.failing.attempt.result.stderr.trim_ascii()).filter(|error| crashes && !error.is_empty())
    }

    /// Whether every run ended in the same crash, time-out or flood. Such a program says nothing about an input.
    pub(crate) fn always_ends_badly(&self) -> bool {
        self.symptom == Symptom::FailsTheSameWay
    }
}

impl StressTester {
    pub(crate) fn check_setup(&self, schedule: &Schedule) -> io::Result<SetupCheck> {
        let first = self.attempt(schedule.input(0))?;
        let is_timeout = first.result.failure() == Some(Failure::Timeout);
        let inputs = |runs: std::ops::Range<u64>| Vec::from_iter(runs.map(|run| schedule.input(run)));
        let mut attempts = vec![first];
        if !attempts[0].prints_more() {
            let few = inputs(1..if is_timeout { TIMEOUT_RUNS } else { FIRST_RUNS });
            self.attempt_until(&few, &mut attempts, |first, next| {
                next.prints_more() || next.is_unlike_timeout(first)
            })?;
        }
        if let Some(index) = attempts.iter().position(Attempt::prints_more) {
            return self.conclude(attempts, index, Some(Symptom::PrintsMore));
        }

        let are_alike = |attempts: &[Attempt]| attempts.iter().all(|next| next.is_like(&attempts[0]));
        let is_unlike = |first: &Attempt, next: &Attempt| !next.is_like(first);
        // More inputs would tell nothing about a program that looks at none.
        let is_settled =
            is_timeout || never_read(&attempts) && attempts.iter().any(Attempt::fails_without_reading);
        if are_alike(&attempts) && !is_settled {
            self.attempt_until(&inputs(FIRST_RUNS..ALIKE_RUNS), &mut attempts, is_unlike)?;
        }
        // Some mistakes give one answer for most small inputs, but none does for its own naming cases.
        let has_failed = attempts.iter().any(|attempt| attempt.result.failure().is_some());
        if has_failed && are_alike(&attempts) && !is_settled && symptom(&attempts) == Symptom::PrintsTheSame {
            let naming = self.naming_runs();
            self.attempt_until(&naming, &mut attempts, is_unlike)?;
        }
        let symptom = (are_alike(&attempts) && !is_interrupted()).then(|| symptom(&attempts));
        self.conclude(attempts, 0, symptom)
    }

    /// Tries the inputs, until `is_enough` holds of the first attempt and the latest.
    fn attempt_until(
        &self,
        inputs: &[Cases],
        attempts: &mut Vec<Attempt>,
        is_enough: impl Fn(&Attempt, &Attempt) -> bool + Sync,
    ) -> io::Result<()> {
        let ends = |next: &io::Result<Attempt>| {
            is_interrupted() || next.as_ref().map_or(true, |next| is_enough(&attempts[0], next))
        };
        for next in parallel::map_until(self.threads, inputs, |cases| self.attempt(cases.clone()), ends) {
            attempts.push(next?);
        }
        Ok(())
    }

    /// Turns the symptom into a fault, if the first failure from `start` on repeats.
    fn conclude(
        &self,
        attempts: Vec<Attempt>,
        start: usize,
        mut symptom: Option<Symptom>,
    ) -> io::Result<SetupCheck> {
        let never_reads = never_read(&attempts);
        let inputs = attempts.len();
        for failing in attempts.into_iter().skip(start).filter_map(Attempt::failed) {
            match (self.confirmed(failing)?, symptom) {
                (Some(failing), Some(symptom)) if !failing.is_flaky() => {
                    return Ok(SetupCheck::Faulty(SetupFault { failing, symptom, never_reads, inputs }));
                }
                (Some(failing), _) => return Ok(SetupCheck::Sound(Some(failing))),
                (None, _) => symptom = None,
            }
        }
        Ok(SetupCheck::Sound(None))
    }
}

fn never_read(attempts: &[Attempt]) -> bool {
    attempts.iter().all(|attempt| attempt.result.has_ignored_input)
}

/// Returns what these attempts have in common. They must be alike.
fn symptom(attempts: &[Attempt]) -> Symptom {
    let first = &attempts[0].result;
    if !attempts.iter().all(|attempt| has_same_result(&attempt.result, first)) {
        Symptom::PrintsAnything
    } else if first.bad_ending().is_some() {
        Symptom::FailsTheSameWay
    } else if first.stdout.trim_ascii().is_empty() {
        Symptom::PrintsNothing
    } else {
        Symptom::PrintsTheSame
    }
}

fn has_same_result(a: &RunResult, b: &RunResult) -> bool {
    a.ending == b.ending && (a.bad_ending().is_some() || a.stdout == b.stdout)
}

impl Attempt {
    /// Whether the input has made no difference.
    fn is_like(&self, first: &Self) -> bool {
        has_same_result(&self.result, &first.result)
            || self.fails_without_reading() && first.fails_without_reading()
    }

    /// Whether the program has failed without reading its input.
    fn fails_without_reading(&self) -> bool {
        self.result.has_ignored_input && self.result.failure().is_some()
    }

    /// Whether just one of the two has timed out. That settles it, and more time-outs would be slow.
    fn is_unlike_timeout(&self, first: &Self) -> bool {
        let has_timed_out = |attempt: &Self| attempt.result.failure() == Some(Failure::Timeout);
        has_timed_out(self) != has_timed_out(first)
    }

    /// Whether the program failed only by printing more: the right answers are lines among others, or end each line.
    pub(crate) fn prints_more(&self) -> bool {
        let lines = Vec::from_iter(
            self.result.stdout.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()),
        );
        let answers = Vec::from_iter(self.answers.iter().map(u64::to_string));
        let mut rest = lines.iter();
        let are_lines = answers.iter().all(|answer| rest.any(|line| *line == answer.as_bytes()));
        let ends = |(line, answer): (&&[u8], &String)| {
            line.strip_suffix(answer.as_bytes())
                .is_some_and(|label| matches!(label.last(), Some(b' ' | b':' | b'=')))
        };
        let is_more = if lines.len() > answers.len() {
            are_lines
        } else {
            lines.len() == answers.len() && lines.iter().zip(&answers).all(ends)
        };
        is_more && self.result.failure().is_some() && self.result.bad_ending().is_none()
    }
}
