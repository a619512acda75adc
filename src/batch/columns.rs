//! The chosen cases of a stretch of input, as a job gathers them.

use std::{num::NonZero, ops::Range};

use super::{
    BadCase, BatchNeeds, Field,
    evaluate::{CaseEvaluator, SolvedCase},
    tiny_cache::{TinyCase, TinyCases},
};
use crate::input::RawCase;

/// A batch ends at this many rows, or at this many bytes of text and messages.
pub(super) const MAX_ROWS: usize = 32 << 10;
const MAX_BYTES: usize = 1 << 20;

/// About how much memory the message of a bad case takes.
pub(super) const BAD_CASE_BYTES: usize = 256;

/// The rows of one batch, stored by column. Later batches use the same memory.
#[derive(Default)]
pub(super) struct Columns {
    /// Each row's place among the batch's cases, from 1, and where it starts in the chunk.
    pub(super) places: Vec<(u64, usize)>,
    pub(super) answers: Vec<u64>,
    /// A column for each field that is needed. Hashes are too wide for these, and have their own.
    pub(super) fields: Vec<Vec<u64>>,
    pub(super) hashes: Vec<u128>,
    pub(super) texts: Vec<Text>,
    /// The cases that the tolerant parser took, in the judge's spelling.
    pub(super) rewritten: Vec<u8>,
    /// The bad cases, each with its row.
    pub(super) bad: Vec<(usize, BadCase)>,
    bytes: usize,
}

/// Where a row's text is.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command copies cases"))]
pub(super) struct Text {
    /// The length of the raw case, with its `$` line.
    pub(super) len: usize,
    pub(super) terminator_len: usize,
    pub(super) clean: CleanLocation,
}

/// Where the case is in the judge's spelling.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command copies cases"))]
pub(super) enum CleanLocation {
    InChunk(Range<usize>),
    /// The case is in the chunk, but has blanks at the ends of its lines.
    Padded(Range<usize>),
    Rewritten(Range<usize>),
    /// A bad case has no clean text. It is not even whole if it is past the limit, may be cut off, or has taken later
    /// cases with it.
    Nowhere {
        is_whole: bool,
    },
}

impl Columns {
    pub(super) fn clear(&mut self, needs: &BatchNeeds) {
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
        self.places.len() >= MAX_ROWS || self.bytes >= MAX_BYTES
    }

    #[inline]
    pub(super) fn room(&self) -> usize {
        MAX_ROWS - self.places.len()
    }

    /// Adds a whole row, where the plan needs nothing else.
    #[inline]
    pub(super) fn push_answer(&mut self, place: (u64, usize), answer: u64) {
        self.places.push(place);
        self.answers.push(answer);
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        needs: &BatchNeeds,
        place: (u64, usize),
        raw: RawCase,
        case: &SolvedCase,
        evaluator: &mut CaseEvaluator,
    ) {
        self.push_answer(place, case.answer);
        for (&field, column) in needs.fields.iter().zip(&mut self.fields) {
            match field {
                Field::Hash => self.hashes.push(evaluator.field(field, raw, case)),
                _ if field.applies_to(evaluator.solver.puzzle) => {
                    column.push(evaluator.field(field, raw, case) as u64)
                }
                _ => {}
            }
        }
        if needs.text {
            let in_chunk = |lines: &Range<usize>| place.1 + lines.start..place.1 + lines.end;
            let clean = match &case.lines {
                Some(lines) if evaluator.solver.is_tidy(&raw.text[lines.clone()]) => {
                    CleanLocation::InChunk(in_chunk(lines))
                }
                Some(lines) => CleanLocation::Padded(in_chunk(lines)),
                None => {
                    let start = self.rewritten.len();
                    self.rewritten.extend_from_slice(evaluator.solver.tidied());
                    CleanLocation::Rewritten(start..self.rewritten.len())
                }
            };
            self.push_text(raw, clean);
        }
    }

    /// Adds a row for each case, one column after another. The first case has the place `first`.
    #[inline]
    pub(super) fn push_tiny(
        &mut self,
        needs: &BatchNeeds,
        first: u64,
        cases: TinyCases,
        evaluator: &mut CaseEvaluator,
    ) {
        self.places.extend(cases.iter().enumerate().map(|(index, case)| (first + index as u64, case.start)));
        self.answers.extend(cases.iter().map(TinyCase::answer));
        for (&field, column) in needs.fields.iter().zip(&mut self.fields) {
            match field {
                Field::Hash => {
                    self.hashes.extend(cases.iter().map(|case| evaluator.tiny_field(Field::Hash, case)))
                }
                _ if field.applies_to(evaluator.solver.puzzle) => {
                    column.extend(cases.iter().map(|case| evaluator.tiny_field(field, case) as u64))
                }
                _ => {}
            }
        }
        if needs.text {
            self.texts.extend(cases.iter().map(|case| {
                let (raw, lines) = (case.raw(), case.lines());
                let clean = if case.tidy().is_some() {
                    CleanLocation::InChunk(lines)
                } else {
                    CleanLocation::Padded(lines)
                };
                Text { len: raw.len(), terminator_len: raw.terminator.len(), clean }
            }));
            self.bytes += cases.iter().map(|case| case.end() - case.start).sum::<usize>();
        }
    }

    /// Adds a bad case. Its row has its length and otherwise zeros, so that the columns stay level.
    pub(super) fn push_bad(
        &mut self,
        needs: &BatchNeeds,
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
            self.push_text(raw, CleanLocation::Nowhere { is_whole });
        }
    }

    fn push_text(&mut self, raw: RawCase, clean: CleanLocation) {
        self.texts.push(Text { len: raw.len(), terminator_len: raw.terminator.len(), clean });
        self.bytes += raw.len();
    }

    pub(super) fn number_bad_cases(&mut self, cases_before: u64) {
        for (row, bad) in &mut self.bad {
            bad.set_case(NonZero::new(cases_before + self.places[*row].0));
        }
    }

    /// Takes the bad cases, each with its place.
    pub(super) fn take_bad_cases(&mut self) -> Vec<(u64, BadCase)> {
        self.bad.drain(..).map(|(row, bad)| (self.places[row].0, bad)).collect()
    }
}
