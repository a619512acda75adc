//! Words what a comparison or a run found.

use bstr::ByteSlice;

use crate::{
    judge::{Difference, Failure, Tally, Trial},
    text::{counted, printable},
};

const STDERR_LINES: usize = 10;
const STDERR_WIDTH: usize = 200;

/// A line for each of the first differences, and for missing or extra lines.
pub(super) fn differences(tally: &Tally) -> Vec<String> {
    let line = |Difference { case, expected, got }: &Difference| {
        format!("case {case}: expected {expected}, got {got}")
    };
    let mut lines: Vec<_> = tally.examples.iter().map(line).collect();
    if tally.missing > 0 {
        let first = tally.cases - tally.missing + 1;
        lines.push(format!("missing: {}, from case {first} on", counted(tally.missing, "answer")));
    }
    if tally.extra > 0 && !tally.flooded {
        lines.push(format!("extra: {} after the last answer", counted(tally.extra, "line")));
    }
    lines
}

/// How the run ended, if that is a failure in itself.
pub(super) fn ending(trial: &Trial) -> Option<String> {
    match trial.failure()? {
        Failure::Timeout => {
            Some(format!("a time-out after {:.1} s (see --timeout)", trial.time.as_secs_f64()))
        }
        Failure::WrongAnswer | Failure::TooFewAnswers | Failure::TooManyLines => None,
        failure => Some(failure.to_string()),
    }
}

/// The last lines of the program's standard error under a heading, if it wrote any.
pub(super) fn stderr_tail(stderr: &[u8]) -> Vec<String> {
    let lines: Vec<_> = stderr.trim_end().lines().collect();
    let shown =
        lines[lines.len().saturating_sub(STDERR_LINES)..].iter().map(|line| match line.get(..STDERR_WIDTH) {
            Some(start) => format!("  {}…", printable(start)),
            None => format!("  {}", printable(line)),
        });
    (!lines.is_empty())
        .then(|| "the end of its standard error:".to_owned())
        .into_iter()
        .chain(shown)
        .collect()
}
