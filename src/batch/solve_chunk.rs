//! Fills batches with the chosen cases of one chunk.

use std::io;

use bstr::ByteSlice;

use super::{
    BadCase, CaseList, CaseSelector, CheckLevel, Condition, Error, InputInfo, Plan, Totals,
    columns::Columns,
    cursor::Cursor,
    evaluate::{CaseEvaluator, SolvedCase, within_limit},
    tiny_cache::TinyGridCache,
};
use crate::{
    bits::tiny::TINY_READ_LEN,
    input::{Chunk, RawCase},
    text::{Fault, Skipped, count_lines, counted},
};

/// The loop over the cases of one chunk.
pub(super) struct ChunkSolver<'a> {
    plan: &'a Plan,
    info: &'a InputInfo,
    chunk: &'a Chunk,
    cursor: Cursor<'a>,
    /// The totals of the batch that is being filled.
    totals: Totals,
    /// The number of the last case that was read. It is true only where cases are chosen by number.
    number: u64,
    /// The place of the last fault, and the number of lines before it. The next fault counts on from there.
    lines: Option<(usize, u64)>,
}

impl<'a> ChunkSolver<'a> {
    pub(super) fn new(plan: &'a Plan, info: &'a InputInfo, chunk: &'a Chunk) -> Self {
        let cursor =
            Cursor::new(chunk, info.puzzle, plan.limit, matches!(plan.check, CheckLevel::Strict { .. }));
        Self { plan, info, chunk, cursor, totals: Totals::default(), number: 0, lines: None }
    }

    /// Counts the cases that are left, without checking them. Also gives the cursor behind them.
    pub(super) fn count_cases(&self) -> (u64, Cursor<'a>) {
        let mut cursor = self.cursor.clone();
        (cursor.by_ref().count() as u64, cursor)
    }

    /// Takes the number of earlier cases. A chunk with no chosen case is then done.
    pub(super) fn start_at(&mut self, before: u64, list: &CaseList, (own, behind): (u64, Cursor<'a>)) {
        self.number = before;
        if !behind.no_dollars && list.next_from(before + 1).is_none_or(|next| next > before + own) {
            (self.cursor, self.totals.cases) = (behind, own);
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.cursor.is_done()
    }

    /// Whether later blocks may have cases. In an input with no `$` line, one chunk has them all.
    pub(super) fn has_later_blocks(&self) -> bool {
        !self.cursor.no_dollars
    }

    /// How far the chunk's text has been read.
    pub(super) fn position(&self) -> usize {
        self.cursor.at
    }

    /// Makes the next batch. Returns its totals, and what ends the input after it, if anything does.
    pub(super) fn fill(
        &mut self,
        evaluator: &mut CaseEvaluator,
        columns: &mut Columns,
        is_cancelled: &dyn Fn() -> bool,
    ) -> (Totals, Result<(), Error>) {
        let mut end = Ok(());
        let reached = match self.take_cases(evaluator, columns, is_cancelled) {
            Ok(()) if self.is_done() => self.chunk.range.end,
            Ok(()) => self.cursor.at,
            Err((error, start)) => {
                end = Err(error);
                start
            }
        };
        (Totals { offset: self.offset(reached), ..std::mem::take(&mut self.totals) }, end)
    }

    /// Goes on until the columns are full or the chunk is done. An error comes with the start of its case.
    fn take_cases(
        &mut self,
        evaluator: &mut CaseEvaluator,
        columns: &mut Columns,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), (Error, usize)> {
        let Plan { needs, filter, .. } = self.plan;
        columns.clear(needs);
        let can_hold = filter.conditions.iter().all(|condition| condition.field.applies_to(self.info.puzzle));
        let wants_only_answers = needs.fields.is_empty() && !needs.text && filter.conditions.is_empty();
        let (mut cache, mut last_len) = (TinyGridCache::new(self.chunk.text()), usize::MAX);
        while !self.cursor.is_done() && !columns.is_full() {
            // Tiny grids are looked for only after a short case, so that a dump of larger ones pays nothing.
            if last_len <= TINY_READ_LEN && !cache.is_paused(self.cursor.at) {
                last_len = usize::MAX;
                self.take_tiny_cases(&mut cache, evaluator, columns);
                continue;
            }
            self.number += 1;
            if !self.is_selected() {
                let start = self.cursor.at;
                self.skip().map_err(|bad| (bad.into(), start))?;
                continue;
            }
            let place = (self.totals.cases + 1, self.cursor.at);
            let fast = evaluator.fast_path(&mut self.cursor);
            last_len = fast.as_ref().map_or(usize::MAX, |(raw, _)| raw.len());
            let (raw, case) = match fast {
                // A small case takes 50 ns, so even storing a `SolvedCase` would be measurable.
                Some((raw, case)) if wants_only_answers => {
                    self.count(raw, case.skipped);
                    columns.push_answer(place, case.answer);
                    continue;
                }
                Some(taken) => taken,
                // A batch of slow cases can take long.
                None if is_cancelled() => break,
                None => match self.take_on_slow_path(place, evaluator, columns) {
                    Ok(Some(taken)) => taken,
                    Ok(None) => continue,
                    // The case is not counted, so the caller cannot think that it has all it chose.
                    Err(end) => return Err((end, place.1)),
                },
            };
            self.count(raw, case.skipped);
            let holds = |condition: &Condition| condition.holds(evaluator.field(condition.field, raw, &case));
            if can_hold && filter.conditions.iter().all(holds) {
                columns.push(needs, place, raw, &case, evaluator);
            }
        }
        Ok(())
    }

    /// Goes on for as long as the cases are good tiny grids, which are solved many at once.
    #[inline(never)]
    fn take_tiny_cases(
        &mut self,
        cache: &mut TinyGridCache,
        evaluator: &mut CaseEvaluator,
        columns: &mut Columns,
    ) {
        let Plan { needs, filter, check, required, limit, .. } = self.plan;
        if limit.0 < TINY_READ_LEN || matches!(self.info.selector, CaseSelector::Holding(_)) {
            return;
        }
        cache.scan(&evaluator.solver, self.cursor.at);
        let mut cases = cache.cases(self.cursor.at, self.chunk.range.end);
        cases = cases.part(0..cases.iter().len().min(columns.room()));
        if let CaseSelector::Numbers(list) = &self.info.selector {
            let is_chosen = |number| list.next_from(number) == Some(number);
            cases = cases.take_while(|index, _| is_chosen(self.number + 1 + index as u64));
        }
        if *check != CheckLevel::Solve || !required.is_empty() {
            cases = cases.take_while(|_, case| evaluator.accepts_tiny(case, required));
        }
        let Some(last) = cases.iter().next_back() else { return };

        let (first, count) = (self.totals.cases + 1, cases.iter().len() as u64);
        if filter.conditions.is_empty() {
            columns.push_tiny(needs, first, cases, evaluator);
        } else {
            for (index, case) in cases.iter().enumerate() {
                if evaluator.tiny_meets(case, &filter.conditions) {
                    columns.push_tiny(needs, first + index as u64, cases.part(index..index + 1), evaluator);
                }
            }
        }
        self.cursor.at = last.end();
        cache.advance(count as usize);
        self.number += count;
        self.totals.cases += count;
        self.totals.evaluated += count;
    }

    #[inline(always)]
    fn count(&mut self, raw: RawCase, skipped: Skipped) {
        self.totals.cases += 1;
        self.totals.evaluated += 1;
        if skipped.title {
            self.totals.first_title.get_or_insert(self.totals.cases);
        }
        if skipped.note {
            self.totals.first_note.get_or_insert(self.totals.cases);
        }
        if self.cursor.is_unclosed(raw) {
            self.totals.is_unclosed = true;
        }
    }

    /// Steps over a case unchecked, unless a fault in it hides a chosen one.
    fn skip(&mut self) -> Result<(), BadCase> {
        let start = self.cursor.at;
        let Some(raw) = self.cursor.next() else { return Ok(()) };
        if matches!(&self.info.selector, CaseSelector::Numbers(list) if list.next_from(self.number).is_some())
        {
            self.check_series(raw).map_err(|fault| self.bad_case(fault, start, raw))?;
        }
        self.totals.cases += 1;
        Ok(())
    }

    /// Cases back to back end at a fault, whatever the verb checks.
    fn check_series(&self, raw: RawCase) -> Result<(), Fault> {
        if !self.cursor.has_ended_a_series(raw) {
            return Ok(());
        }
        let parse = || self.info.puzzle.rules().parse(raw.text).map(drop);
        within_limit(raw, self.plan.limit, parse).map_err(|mut fault| {
            if let unread @ 1.. = raw.text[fault.at..].lines().skip(1).count() {
                let lines = counted(unread, "line");
                fault.cause += &format!(
                    "; with no `$` lines, a fault ends the input: {lines} after it could not be read"
                );
            }
            fault
        })
    }

    /// Takes the next case on the slow path. Gives `None` if only blanks were left, or if the case was bad and has its row.
    #[inline(never)]
    fn take_on_slow_path(
        &mut self,
        place: (u64, usize),
        evaluator: &mut CaseEvaluator,
        columns: &mut Columns,
    ) -> Result<Option<(RawCase<'a>, SolvedCase)>, Error> {
        let Some(raw) = self.cursor.next() else { return Ok(None) };
        if evaluator.is_too_long(raw) {
            return Err(io::Error::from(io::ErrorKind::FileTooLarge).into());
        }
        let (series, is_cut) = (self.check_series(raw), self.cursor.may_be_cut_off(raw));
        let is_whole = !is_cut
            && !raw.is_past(self.plan.limit)
            && (series.is_ok() || !self.info.puzzle.rules().holds_several_cases(raw.text));
        let result =
            if is_cut { Err(evaluator.cut_off(raw)) } else { series.and_then(|()| evaluator.slow_path(raw)) };
        let bad = match result {
            Ok(case) => return Ok(Some((raw, case))),
            Err(fault) => self.bad_case(fault, place.1, raw),
        };
        if !self.plan.keep_going {
            return Err(bad.into());
        }
        columns.push_bad(&self.plan.needs, place, raw, is_whole, bad);
        self.totals.cases += 1;
        self.totals.evaluated += 1;
        self.totals.is_unclosed |= is_cut;
        Ok(None)
    }

    #[inline]
    fn is_selected(&self) -> bool {
        match &self.info.selector {
            CaseSelector::Numbers(list) => list.next_from(self.number) == Some(self.number),
            CaseSelector::Holding(byte) => {
                byte.checked_sub(self.offset(self.cursor.at)).is_some_and(|into| {
                    self.cursor.clone().next().is_some_and(|raw| {
                        into < raw.len() as u64 || raw.terminator.is_empty() && raw.is_past(self.plan.limit)
                    })
                })
            }
            _ => true,
        }
    }

    fn offset(&self, at: usize) -> u64 {
        self.chunk.offset + at as u64
    }

    fn bad_case(&mut self, fault: Fault, start: usize, raw: RawCase) -> BadCase {
        let text = self.chunk.text();
        let lines_before = match self.lines {
            _ if self.info.span.is_some() => 0,
            Some((known, lines)) => lines + count_lines(&text[known..start]),
            None => self.chunk.lines_before(start),
        };
        self.lines = Some((start, lines_before));
        let lines_before = self.info.span.is_none().then_some(lines_before);
        BadCase::new(fault, &text[start..][..raw.len()], self.offset(start), lines_before)
    }
}
