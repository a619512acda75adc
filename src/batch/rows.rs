//! A batch of cases as a verb sees it. The verb turns it into its part, on one of the pool's threads.

use super::{BadCase, BatchNeeds, InputInfo, columns::Columns};
#[cfg(feature = "cli")]
use super::{
    Field,
    columns::{CleanLocation, Text},
    evaluate::write_unpadded,
};
use crate::input::Chunk;

/// A bounded number of solved cases, with what the plan asks for.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library needs only the answers"))]
pub struct Batch<'a> {
    pub info: &'a InputInfo,
    /// The number of cases before the batch, if the plan needs numbers and the input has them.
    pub cases_before: Option<u64>,
    pub(super) needs: &'a BatchNeeds,
    pub(super) chunk: &'a Chunk,
    pub(super) columns: &'a Columns,
}

impl Batch<'_> {
    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        let (place, start) = self.columns.places[index];
        Row { batch: self, index, place, offset: self.chunk.offset + start as u64 }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.columns.places.len()).map(|index| self.row(index))
    }
}

/// One chosen case.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    batch: &'a Batch<'a>,
    pub index: usize,
    /// The case's number, less the cases before the batch.
    pub place: u64,
    pub offset: u64,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn bad(&self) -> Option<&'a BadCase> {
        let bad = &self.batch.columns.bad;
        bad.binary_search_by_key(&self.index, |&(row, _)| row).ok().map(|found| &bad[found].1)
    }

    #[inline]
    pub fn answer(&self) -> u64 {
        self.batch.columns.answers[self.index]
    }
}

#[cfg(feature = "cli")]
impl Batch<'_> {
    pub fn has_text(&self) -> bool {
        self.needs.text
    }

    pub fn has_bad_cases(&self) -> bool {
        !self.columns.bad.is_empty()
    }

    /// The answer of each row. A bad case has 0.
    pub fn answers(&self) -> &[u64] {
        &self.columns.answers
    }

    /// A field's value in each row, if the plan needs it and the puzzle has it. Hashes are in the rows.
    pub fn column(&self, field: Field) -> Option<&[u64]> {
        let index = self.needs.fields.iter().position(|&needed| needed == field);
        let column = if field == Field::Answer { self.answers() } else { &self.columns.fields[index?] };
        (field != Field::Hash && field.applies_to(self.info.puzzle)).then_some(column)
    }
}

#[cfg(feature = "cli")]
impl Row<'_> {
    pub fn hash(&self) -> u128 {
        self.batch.columns.hashes[self.index]
    }

    /// Whether the case has a whole text of its own, which may be copied.
    pub fn is_whole(&self) -> bool {
        !matches!(self.batch.columns.texts[self.index].clean, CleanLocation::Nowhere { is_whole: false })
    }

    /// Appends the case as it stands, good or bad, with a `$` line.
    pub fn write_verbatim(&self, text: &mut Vec<u8>) {
        let (Text { len, terminator_len, .. }, start) =
            (&self.batch.columns.texts[self.index], self.batch.columns.places[self.index].1);
        let (case, terminator) = self.batch.chunk.text()[start..][..*len].split_at(len - terminator_len);
        for part in [case, if terminator.is_empty() { b"$" } else { terminator }] {
            text.extend_from_slice(part);
            if part.last().is_some_and(|&byte| byte != b'\n') {
                text.push(b'\n');
            }
        }
    }

    /// Appends a good case in the judge's spelling, without a `$`.
    pub fn write_clean(&self, text: &mut Vec<u8>) {
        let Batch { chunk, columns, .. } = self.batch;
        match &columns.texts[self.index].clean {
            CleanLocation::InChunk(lines) => text.extend_from_slice(&chunk.text()[lines.clone()]),
            CleanLocation::Padded(lines) => write_unpadded(&chunk.text()[lines.clone()], text),
            CleanLocation::Rewritten(case) => text.extend_from_slice(&columns.rewritten[case.clone()]),
            CleanLocation::Nowhere { .. } => {}
        }
    }
}
