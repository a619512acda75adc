//! Defines the flags that select cases, which are the same in `solve`, `stats` and `extract`.

use std::{collections::HashMap, ops::RangeInclusive, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};

use super::{conditions::Conditions, records::from_spreadsheet_text};
use crate::{
    batch::{CaseList, CaseSelector, Choice, range},
    compression::decode,
    files::Identity,
    input::{Shard, Source, Sources},
};

#[derive(clap::Args)]
pub(super) struct Choosing {
    /// Take only these cases of each input: 17, 10-20, 5,9,100-, or @FILE for a list with one on each line
    #[arg(long, value_name = "LIST", value_parser = case_flag)]
    case: Option<CaseFlag>,

    /// Take only the cases that start in the I-th of N equal byte ranges of the text
    #[arg(long, value_name = "I/N", conflicts_with = "case")]
    shard: Option<Shard>,

    #[command(flatten)]
    conditions: Conditions,
}

#[derive(Clone)]
enum CaseFlag {
    List(Arc<CaseList>),
    File(Source),
}

fn case_flag(text: &str) -> Result<CaseFlag, String> {
    match text.strip_prefix('@') {
        Some(path) => Ok(CaseFlag::File(path.into())),
        None => Ok(CaseFlag::List(Arc::new(text.parse()?))),
    }
}

impl Choosing {
    /// Lists the files on disk that the verb reads, including the list of `--case`.
    pub(super) fn files_read(&self, inputs: &Sources) -> impl Iterator<Item = (Source, Option<Identity>)> {
        let list = if let Some(CaseFlag::File(list)) = &self.case { Some(list) } else { None };
        let inputs = inputs.files().map(|(name, identity)| (name.source, identity));
        inputs.chain(list.map(|list| (list.clone(), list.identity())))
    }

    pub(super) fn choice(&self, inputs: &[Source]) -> Result<Choice> {
        let selector = match (&self.case, self.shard) {
            (Some(CaseFlag::List(list)), _) => CaseSelector::Numbers(Arc::clone(list)),
            (Some(CaseFlag::File(list)), _) => {
                let both_piped = list.is_stdin() && inputs.iter().any(Source::is_stdin);
                ensure!(!both_piped, "the input and the list of --case cannot both be standard input");
                read_list(list).with_context(|| list.to_string())?
            }
            (None, shard) => shard.map_or(CaseSelector::All, CaseSelector::Shard),
        };
        Ok(Choice { selector, conditions: self.conditions.conditions.clone() })
    }
}

/// Each line is a number or a range, or all are `file,case`. A header may name those columns among others.
fn read_list(list: &Source) -> Result<CaseSelector> {
    let mut lines = csv::ReaderBuilder::new().has_headers(false).from_reader(decode(list.file()?)?);
    let (mut columns, mut ranges) = (None, HashMap::<Option<String>, Vec<RangeInclusive<u64>>>::new());
    for line in lines.byte_records() {
        let line = line.map_err(|error| match error.position() {
            Some(place) => anyhow!("line {}: expected as many columns as in the first line", place.line()),
            None => error.into(),
        })?;
        let named = |name: &str| line.iter().position(|field| field.trim_ascii() == name.as_bytes());
        if let (None, Some(case)) = (columns, named("case")) {
            columns = Some((named("file"), case));
            continue;
        }
        let number = line.position().map_or(0, csv::Position::line);
        ensure!(
            columns.is_some() || line.len() <= 2,
            "line {number}: expected one number or range, or `file,case`"
        );
        let (file, case) = *columns.get_or_insert(if line.len() == 2 { (Some(0), 1) } else { (None, 0) });
        let text = |column: usize| String::from_utf8_lossy(&line[column]);
        if file.is_some() || !text(case).trim().is_empty() {
            let range = range(&text(case)).map_err(|cause| anyhow!("line {number}: {cause}"))?;
            ranges.entry(file.map(|file| from_spreadsheet_text(&text(file)).into())).or_default().push(range);
        }
    }
    if let Some(ranges) = ranges.remove(&None) {
        return Ok(CaseSelector::Numbers(Arc::new(CaseList::from_iter(ranges).of_one_input())));
    }
    let lists =
        ranges.into_iter().filter_map(|(file, ranges)| Some((file?, Arc::new(CaseList::from_iter(ranges)))));
    Ok(CaseSelector::NumbersOf(Arc::new(lists.collect())))
}
