//! Describes what a comparison or a run found.

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use gridbatch::internal::{counted, printable};

use crate::judge::{Cause, Difference, Failure, RunResult, SetupFault, Tally, Verdict};

pub(super) const FLAKY_CAUSES: &str =
    "look for a variable that is never set, or an index past an array's end";

const MAX_SHOWN_LINES: usize = 10;
const MAX_SHOWN_WIDTH: usize = 200;

/// Sums up the verdict in a few words, which start with `ok` or `wrong`.
pub(super) fn summary(verdict: &Verdict) -> String {
    let Verdict { tally, timeouts, crashes, .. } = verdict;
    let cases = counted(tally.cases, "case");
    if verdict.is_right() {
        return match verdict.transient_timeouts {
            0 => format!("ok: {cases}"),
            count => format!("ok: {cases} ({})", transient_timeouts(count)),
        };
    }
    let faults = [
        (tally.differing + tally.missing - timeouts - crashes, "differs", "differ"),
        (*crashes, "crashes", "crash"),
        (*timeouts, "times out", "time out"),
    ];
    let words = |(count, one, many)| format!("{count} of {cases} {}", if count == 1 { one } else { many });
    let faults: Vec<_> = faults.into_iter().filter(|&(count, ..)| count > 0).map(words).collect();
    let wrong = if verdict.is_flaky { "wrong and flaky" } else { "wrong" };
    match &verdict.bad_ending {
        Some(ending) => format!("{wrong}: the run on {cases} ended in {ending}"),
        None if faults.is_empty() => format!("{wrong}, though no answer differs in {cases}"),
        None => format!("{wrong}: {}", faults.join(", ")),
    }
}

/// Returns the lines under the summary, the most important first. A right verdict has none.
pub(super) fn details(verdict: &Verdict) -> Vec<String> {
    let Verdict { timeouts, not_run, transient_timeouts: transient, .. } = *verdict;
    let notes = [
        verdict.is_flaky.then(|| format!("the first failure did not repeat: {FLAKY_CAUSES}")),
        (not_run > 0)
            .then(|| format!("not run after {timeouts} time-outs: {}", counted(not_run, "more case"))),
        (transient > 0 && !verdict.is_right()).then(|| transient_timeouts(transient)),
    ];
    differences(&verdict.tally).into_iter().chain(notes.into_iter().flatten()).collect()
}

pub(super) fn transient_timeouts(count: u64) -> String {
    format!("{} did not repeat on a second run", counted(count, "time-out"))
}

/// Says in one line why a run is wrong, if it is.
pub(super) fn fault(result: &RunResult) -> Option<String> {
    result.failure()?;
    Some(match result.bad_ending() {
        Some(ending) => ending + &last_error_line(&result.stderr),
        None => differences(&result.tally).join("; "),
    })
}

pub(super) fn ensure_started(command: &str, failure: Option<Failure>, stderr: &[u8]) -> Result<()> {
    let has_started = !failure.is_some_and(Failure::is_failure_to_start);
    ensure!(has_started, "cannot start `{}`{}", printable(command.as_bytes()), last_error_line(stderr));
    Ok(())
}

/// Returns the lines that show what the program printed on a small input, and why that is a fault of its set-up.
pub(super) fn setup_fault(fault: &SetupFault) -> Vec<String> {
    let RunResult { stdout, stderr, .. } = &fault.failing.attempt.result;
    let heading = format!("The fault {}: a small input gives {}.", fault.place(), fault.failing.failure);
    let explanation = fault.explanation().flat_map(|text| Vec::from_iter(text.lines().map(String::from)));
    [heading].into_iter().chain(stdout_head(stdout)).chain(stderr_tail(stderr)).chain(explanation).collect()
}

/// Returns a colon and the last line of the program's standard error, if it wrote any.
fn last_error_line(stderr: &[u8]) -> String {
    stderr_tail(stderr).pop().map_or(String::new(), |line| format!(": {}", line.trim()))
}

/// Returns a line each for a common cause, for the first differences, and for missing or extra output.
pub(super) fn differences(tally: &Tally) -> Vec<String> {
    let line = |difference @ Difference { case, expected, .. }: &Difference| {
        format!("case {case}: expected {expected}, got {}", difference.got_in_words())
    };
    let mut lines: Vec<_> = cause(tally).into_iter().chain(tally.examples.iter().map(line)).collect();
    if let Some(first) = tally.first_missing.filter(|_| tally.cause != Some(Cause::Layout)) {
        lines.push(format!("missing: {}, from case {first} on", counted(tally.missing, "answer")));
    }
    if tally.extra > 0 && !tally.flooded {
        lines.push(format!("extra: {} after the last answer", counted(tally.extra, "line")));
    }
    lines
}

fn cause(tally: &Tally) -> Option<String> {
    // Equal answers in a row hide where the line is.
    let place = format!("at case {} or just before it", tally.first_wrong()?);
    Some(match tally.cause? {
        Cause::Layout => "all the numbers are right, and only the layout differs: one answer on each line is expected, though Kattis accepts any".into(),
        Cause::MissingLine => format!("one missing line, {place}, has shifted the rest, which is right"),
        Cause::ExtraLine => format!("one extra line, {place}, has shifted the rest, which is right"),
    })
}

/// Returns the last lines of the program's standard error under a heading, if it wrote any.
pub(super) fn stderr_tail(stderr: &[u8]) -> Vec<String> {
    let lines: Vec<_> = stderr.trim_ascii_end().lines().collect();
    with_heading("the end of its standard error:", &lines[lines.len().saturating_sub(MAX_SHOWN_LINES)..])
}

/// Returns the first lines of the program's output under a heading, if it printed any.
pub(super) fn stdout_head(stdout: &[u8]) -> Vec<String> {
    let mut lines: Vec<_> = stdout.trim_ascii_end().lines().take(MAX_SHOWN_LINES + 1).collect();
    if let Some(one_more) = lines.get_mut(MAX_SHOWN_LINES) {
        *one_more = "…".as_bytes();
    }
    with_heading("it printed:", &lines)
}

fn with_heading(heading: &str, lines: &[&[u8]]) -> Vec<String> {
    let shown = |line: &&[u8]| {
        let start = printable(&line[..line.len().min(MAX_SHOWN_WIDTH)].replace("\t", "    "));
        format!("  {start}{}", if line.len() > MAX_SHOWN_WIDTH { "…" } else { "" })
    };
    lines.first().map(|_| heading.to_owned()).into_iter().chain(lines.iter().map(shown)).collect()
}
