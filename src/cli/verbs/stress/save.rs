//! Where the failing input goes, and how to replay it.

use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result};

use super::words::is_readable;
use crate::{
    Puzzle,
    cli::{advice::path_word, output::Output},
    judge::Attempt,
};

/// Writes the input to `--output`, or else to a temporary file that stays if it is too long to print.
pub(super) fn save(
    attempt: &Attempt,
    puzzle: Puzzle,
    output: Option<(Output, PathBuf)>,
) -> Result<Option<PathBuf>> {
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

pub(super) fn replay_command(attempt: &Attempt, puzzle: Puzzle, saved: Option<&PathBuf>) -> Option<String> {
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
