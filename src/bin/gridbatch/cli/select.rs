//! Defines the flags that select cases, which are the same in `solve`, `stats` and `extract`.

use std::{collections::HashMap, ops::RangeInclusive, rc::Rc, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use gridbatch::internal::{
    CaseFilter, CaseList, CaseSelector, FileId, Shard, Source, Sources, counted, decode, range,
};

use super::{conditions::WhereArgs, exit::print_message};
use crate::records::{Dialect, Record, RecordReader, RecordValue};

#[derive(clap::Args)]
pub(super) struct SelectArgs {
    /// Take only these cases of each input: 17, 10-20, 5,9,100-, or @FILE for a list, or for CSV or JSONL records
    #[arg(long, value_name = "LIST", value_parser = case_flag)]
    case: Option<CaseFlag>,

    /// Take only the I-th of N equal shares: whole tests of a folder, a zip or several paths, or a byte range of one file
    #[arg(long, value_name = "I/N", conflicts_with = "case")]
    shard: Option<Shard>,

    #[command(flatten)]
    conditions: WhereArgs,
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

impl SelectArgs {
    /// Lists the files on disk that the verb reads, including the list of `--case`.
    pub(super) fn files_read(&self, inputs: &Sources) -> impl Iterator<Item = (Source, Option<FileId>)> {
        let list = if let Some(CaseFlag::File(list)) = &self.case { Some(list) } else { None };
        let inputs = inputs.files().map(|(name, identity)| (name.source, identity));
        inputs.chain(list.map(|list| (list.clone(), list.identity())))
    }

    pub(super) fn filter(&self, inputs: &[Source]) -> Result<CaseFilter> {
        let selector = match (&self.case, self.shard) {
            (Some(CaseFlag::List(list)), _) => CaseSelector::Numbers(Arc::clone(list)),
            (Some(CaseFlag::File(list)), _) => {
                let both_piped = list.is_stdin() && inputs.iter().any(Source::is_stdin);
                ensure!(!both_piped, "the input and the list of --case cannot both be standard input");
                read_list(list).with_context(|| list.to_string())?
            }
            (None, shard) => shard.map_or(CaseSelector::All, CaseSelector::Shard),
        };
        Ok(CaseFilter { selector, conditions: self.conditions.conditions.clone() })
    }
}

/// Reads a list of numbers and ranges, or of `file,case`, or records with those columns or keys.
fn read_list(list: &Source) -> Result<CaseSelector> {
    let mut text = decode(list.file()?)?;
    let dialect = Dialect::detect(&mut text)?.unwrap_or_else(|| Dialect::of_bare_list(&mut text));
    let mut records = RecordReader::new(text, dialect);
    let (mut ranges, mut unnumbered) = (HashMap::<Option<Rc<str>>, Vec<RangeInclusive<u64>>>::new(), 0);
    while let Some(record) = records.read()? {
        let Record { line, file, case, .. } = record?;
        // `check` prints such a record for an extra line, or for a crash in a run on a whole dump.
        if case == RecordValue::Empty {
            unnumbered += 1;
            continue;
        }
        let range = range(&case.to_string()).map_err(|cause| anyhow!("line {line}: {cause}"))?;
        ranges.entry(file).or_default().push(range);
    }
    if unnumbered > 0 {
        let records = counted(unnumbered, "record");
        ensure!(!ranges.is_empty(), "found {records}, but none has a case number");
        print_message(format_args!("{list}: note: skipped {records} with no case number"));
    }
    if let Some(of_one_input) = ranges.remove(&None) {
        ensure!(ranges.is_empty(), "some records have a `file`, and others have none");
        return Ok(CaseSelector::Numbers(Arc::new(CaseList::from_iter(of_one_input).of_one_input())));
    }
    let lists = ranges
        .into_iter()
        .filter_map(|(file, ranges)| Some((file?.to_string(), Arc::new(CaseList::from_iter(ranges)))));
    Ok(CaseSelector::NumbersOf(Arc::new(lists.collect())))
}
