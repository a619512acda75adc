//! The chosen cases of a stretch of input, kept in columns. A verb turns them into its part, on the worker's thread.

use std::{num::NonZero, ops::Range};

use super::{
    BadCase, Field, InputInfo, Needs,
    examine::{Examined, Examiner, write_unpadded},
    lookahead::{TinyCase, TinyCases},
};
use crate::input::{Chunk, RawCase};

/// A batch ends at so many rows, or at so many bytes of text and messages.
pub(super) const MOST_ROWS: usize = 32 << 10;
const MOST_BYTES: usize = 1 << 20;
pub(super) const BAD_CASE_BYTES: usize = 256;

/// It is filled again and again.
#[derive(Default)]
pub(super) struct Columns {
    /// Each row's place among the batch's cases, from 1, and where it starts in the chunk.
    places: Vec<(u64, usize)>,
    answers: Vec<u64>,
    /// For each field that is needed, but for the hash.
    fields: Vec<Vec<u64>>,
    hashes: Vec<u128>,
    texts: Vec<Text>,
    /// The cases that the tolerant parser took, in the judge's spelling.
    rewritten: Vec<u8>,
    /// Each with its row.
    bad: Vec<(usize, BadCase)>,
    bytes: usize,
}

struct Text {
    /// Of the raw case, and of its `$` line.
    len: usize,
    closer_len: usize,
    clean: Clean,
}

/// Where the case is in the judge's spelling.
enum Clean {
    InChunk(Range<usize>),
    /// But for blanks at the ends of its lines.
    Padded(Range<usize>),
    Rewritten(Range<usize>),
    /// A case past the limit has no text at all, and neither has one that has taken later cases with it.
    Nowhere {
        is_whole: bool,
    },
}

impl Columns {
    pub(super) fn clear(&mut self, needs: &Needs) {
        self.fields.resize(needs.fields.len(), Vec::new());
        self.fields.iter_mut().chain([&mut self.answers]).for_each(Vec::clear);
        self.places.clear();
        self.hashes.clear();
        self.texts.clear();
        self.rewritten.clear();
        self.bad.clear();
        self.bytes = 0;
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.places.len() >= MOST_ROWS || self.bytes >= MOST_BYTES
    }

    #[inline]
    pub(super) fn room(&self) -> usize {
        MOST_ROWS - self.places.len()
    }

    /// A whole row, where the plan needs nothing else.
    #[inline]
    pub(super) fn push_answer(&mut self, place: (u64, usize), answer: u64) {
        self.places.push(place);
        self.answers.push(answer);
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        needs: &Needs,
        place: (u64, usize),
        raw: RawCase,
        case: &Examined,
        examiner: &mut Examiner,
    ) {
        self.push_answer(place, case.answer);
        for (&field, column) in needs.fields.iter().zip(&mut self.fields) {
            match field {
                Field::Hash => self.hashes.push(examiner.field(field, raw, case)),
                _ if field.applies_to(examiner.solver.puzzle) => {
                    column.push(examiner.field(field, raw, case) as u64)
                }
                _ => {}
            }
        }
        if needs.text {
            let in_chunk = |lines: &Range<usize>| place.1 + lines.start..place.1 + lines.end;
            let clean = match &case.lines {
                Some(lines) if examiner.solver.is_tidy(&raw.text[lines.clone()]) => {
                    Clean::InChunk(in_chunk(lines))
                }
                Some(lines) => Clean::Padded(in_chunk(lines)),
                None => {
                    let start = self.rewritten.len();
                    self.rewritten.extend_from_slice(examiner.solver.tidied());
                    Clean::Rewritten(start..self.rewritten.len())
                }
            };
            self.push_text(raw, clean);
        }
    }

    /// A row for each, one column after another. The first has the place `first`.
    #[inline]
    pub(super) fn push_tiny(&mut self, needs: &Needs, first: u64, cases: TinyCases, examiner: &mut Examiner) {
        self.places.extend(cases.iter().enumerate().map(|(index, case)| (first + index as u64, case.start)));
        self.answers.extend(cases.iter().map(TinyCase::answer));
        for (&field, column) in needs.fields.iter().zip(&mut self.fields) {
            match field {
                Field::Hash => {
                    self.hashes.extend(cases.iter().map(|case| examiner.tiny_field(Field::Hash, case)))
                }
                _ if field.applies_to(examiner.solver.puzzle) => {
                    column.extend(cases.iter().map(|case| examiner.tiny_field(field, case) as u64))
                }
                _ => {}
            }
        }
        if needs.text {
            self.texts.extend(cases.iter().map(|case| {
                let (raw, lines) = (case.raw(), case.lines());
                let clean = if case.tidy().is_some() { Clean::InChunk(lines) } else { Clean::Padded(lines) };
                Text { len: raw.len(), closer_len: raw.closer.len(), clean }
            }));
            self.bytes += cases.iter().map(|case| case.end() - case.start).sum::<usize>();
        }
    }

    /// Its row holds its bytes, and else zeros, so that the columns stay level.
    pub(super) fn push_bad(
        &mut self,
        needs: &Needs,
        place: (u64, usize),
        raw: RawCase,
        is_whole: bool,
        bad: BadCase,
    ) {
        self.bad.push((self.places.len(), bad));
        self.places.push(place);
        self.answers.push(0);
        for (&field, column) in needs.fields.iter().zip(&mut self.fields) {
            column.push(if field == Field::Bytes && is_whole { raw.len() as u64 } else { 0 });
        }
        self.hashes.push(0);
        self.bytes += BAD_CASE_BYTES;
        if needs.text {
            self.push_text(raw, Clean::Nowhere { is_whole });
        }
    }

    fn push_text(&mut self, raw: RawCase, clean: Clean) {
        self.texts.push(Text { len: raw.len(), closer_len: raw.closer.len(), clean });
        self.bytes += raw.len();
    }

    pub(super) fn number_bad_cases(&mut self, cases_before: u64) {
        for (row, bad) in &mut self.bad {
            bad.set_case(NonZero::new(cases_before + self.places[*row].0));
        }
    }

    /// Each with its place.
    pub(super) fn take_bad_cases(&mut self) -> Vec<(u64, BadCase)> {
        self.bad.drain(..).map(|(row, bad)| (self.places[row].0, bad)).collect()
    }
}

pub(crate) struct Batch<'a> {
    pub(crate) info: &'a InputInfo,
    /// If the plan needs numbers, and the input has them.
    pub(crate) cases_before: Option<u64>,
    pub(super) needs: &'a Needs,
    pub(super) chunk: &'a Chunk,
    pub(super) columns: &'a Columns,
}

impl Batch<'_> {
    pub(crate) fn has_text(&self) -> bool {
        self.needs.text
    }

    pub(crate) fn has_bad_cases(&self) -> bool {
        !self.columns.bad.is_empty()
    }

    /// A bad case has 0.
    pub(crate) fn answers(&self) -> &[u64] {
        &self.columns.answers
    }

    /// A field's value in each row, if the plan needs it and the puzzle has it. Hashes are in the rows.
    pub(crate) fn column(&self, field: Field) -> Option<&[u64]> {
        let index = self.needs.fields.iter().position(|&needed| needed == field);
        let column = if field == Field::Answer { self.answers() } else { &self.columns.fields[index?] };
        (field != Field::Hash && field.applies_to(self.info.puzzle)).then_some(column)
    }

    #[inline]
    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        let (place, start) = self.columns.places[index];
        Row { batch: self, index, place, offset: self.chunk.offset + start as u64 }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.columns.places.len()).map(|index| self.row(index))
    }
}

/// One chosen case.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    batch: &'a Batch<'a>,
    pub(crate) index: usize,
    /// Its number, less the cases before the batch.
    pub(crate) place: u64,
    pub(crate) offset: u64,
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn bad(&self) -> Option<&'a BadCase> {
        let bad = &self.batch.columns.bad;
        bad.binary_search_by_key(&self.index, |&(row, _)| row).ok().map(|found| &bad[found].1)
    }

    #[inline]
    pub(crate) fn answer(&self) -> u64 {
        self.batch.columns.answers[self.index]
    }

    pub(crate) fn hash(&self) -> u128 {
        self.batch.columns.hashes[self.index]
    }

    /// Whether it has a text of its own.
    pub(crate) fn is_whole(&self) -> bool {
        !matches!(self.batch.columns.texts[self.index].clean, Clean::Nowhere { is_whole: false })
    }

    /// Appends the case as it stands, good or bad, with a `$` line.
    pub(crate) fn write_verbatim(&self, text: &mut Vec<u8>) {
        let (Text { len, closer_len, .. }, start) =
            (&self.batch.columns.texts[self.index], self.batch.columns.places[self.index].1);
        let (case, closer) = self.batch.chunk.text()[start..][..*len].split_at(len - closer_len);
        for part in [case, if closer.is_empty() { b"$" } else { closer }] {
            text.extend_from_slice(part);
            if part.last().is_some_and(|&byte| byte != b'\n') {
                text.push(b'\n');
            }
        }
    }

    /// Appends a good case in the judge's spelling, without a `$`.
    pub(crate) fn write_clean(&self, text: &mut Vec<u8>) {
        let Batch { chunk, columns, .. } = self.batch;
        match &columns.texts[self.index].clean {
            Clean::InChunk(lines) => text.extend_from_slice(&chunk.text()[lines.clone()]),
            Clean::Padded(lines) => write_unpadded(&chunk.text()[lines.clone()], text),
            Clean::Rewritten(case) => text.extend_from_slice(&columns.rewritten[case.clone()]),
            Clean::Nowhere { .. } => {}
        }
    }
}
