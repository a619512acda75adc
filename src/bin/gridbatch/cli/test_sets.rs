//! Writes a test, and prints the table of what tests catch, for the verbs that make test sets.

use std::{fs, iter, path::PathBuf};

use anyhow::{Context, Result};
use gridbatch::internal::Subtask;

use super::output::{print_indented, print_line, write_file};
use crate::{
    files::cannot_write,
    judge::{Coverage, Score, TestCase, suite::Limits},
    records::push_answers,
};

pub(super) fn limits(subtask: &Subtask) -> Result<Limits> {
    Limits::new(subtask).context("no test inside the judge's limits can be made")
}

/// The first path gets the input, and each of the others gets the answers.
pub(super) fn write(paths: impl IntoIterator<Item = PathBuf>, input: &[u8], answers: &[u64]) -> Result<()> {
    let mut text = Vec::new();
    push_answers(&mut text, answers);
    for (path, contents) in paths.into_iter().zip(iter::once(input).chain(iter::repeat(&text[..]))) {
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
        write_file(&path, contents)?;
    }
    Ok(())
}

/// Prints a row for each known mistake. `name` describes the best catch, and `also` the other tests that catch it.
pub(super) fn print_catches(
    coverage: &Coverage,
    name: impl Fn(TestCase) -> String,
    also: impl Fn(&[usize]) -> String,
) -> Result<()> {
    let row = |Score { mistake, catches, variants, survivors }| {
        let first = match catches.first().map(|&catch| name(catch)) {
            None => "SURVIVES".into(),
            Some(test) if survivors.is_empty() => test,
            Some(test) => format!("SURVIVES in {} of {variants} variants; else {test}", survivors.len()),
        };
        let mut others = Vec::from_iter(catches.iter().skip(1).map(|catch| catch.test));
        others.sort();
        [mistake.name.into(), first, if others.is_empty() { String::new() } else { also(&others) }]
    };
    let heading = ["known mistake", "caught by", "also by"].map(String::from);
    let rows = Vec::from_iter([heading].into_iter().chain(coverage.scores().map(row)));
    let width = rows.iter().map(|[_, first, _]| first.chars().count()).max().unwrap_or(0).min(200);
    rows.iter().try_for_each(|[mistake, first, others]| {
        print_line(format!("{mistake:26} {first:width$}  {others}").trim_end())
    })?;
    let hidden = Vec::from_iter(coverage.mistakes_set_aside().map(|mistake| mistake.name));
    if !hidden.is_empty() {
        print_line("\nno case of the subtask was found that shows:")?;
        print_indented(hidden)?;
    }
    Ok(())
}
