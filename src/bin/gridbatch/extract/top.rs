//! Keeps the cases with the highest scores. With random scores, those are a uniform sample.
//!
//! Cases are appended to one text, in their order. Whenever that has grown by a quarter, the lowest are removed.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use gridbatch::internal::InputInfo;

use super::copies::CaseCopy;

/// Pruning is not worth its time until the cases have grown by this many bytes.
const MIN_GROWTH: usize = 256 << 10;

pub(crate) struct TopCases {
    /// This many cases are wanted.
    len: usize,
    entries: Vec<Entry>,
    text: Vec<u8>,
    /// Each input comes with the number of its entries.
    inputs: Vec<(Arc<InputInfo>, usize)>,
    /// A later case needs at least this score.
    pub(super) min_score: Arc<AtomicU64>,
    bytes_after_pruning: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    score: u64,
    label: u64,
    len: u32,
    is_bad: bool,
}

impl TopCases {
    pub(crate) fn new(len: usize) -> Self {
        Self {
            len,
            entries: Vec::new(),
            text: Vec::new(),
            inputs: Vec::new(),
            min_score: Arc::default(),
            bytes_after_pruning: 0,
        }
    }

    pub(crate) fn offer(&mut self, CaseCopy { info, label, is_bad, text }: CaseCopy, score: u64) {
        if score < self.min_score.load(Ordering::Relaxed) {
            return;
        }
        match self.inputs.last_mut() {
            Some((last, cases)) if Arc::ptr_eq(last, info) => *cases += 1,
            _ => self.inputs.push((Arc::clone(info), 1)),
        }
        self.entries.push(Entry {
            score,
            label,
            len: text.len().try_into().expect("a case has a limit"),
            is_bad,
        });
        self.text.extend_from_slice(text);
        if self.bytes() - self.bytes_after_pruning > MIN_GROWTH.max(self.bytes_after_pruning / 4) {
            self.prune();
        }
    }

    /// Returns the best cases, in the order of the input.
    pub(crate) fn cases(&mut self) -> impl Iterator<Item = CaseCopy<'_>> {
        self.prune();
        let infos = self.inputs.iter().flat_map(|(info, cases)| std::iter::repeat_n(info, *cases));
        let mut rest = &self.text[..];
        infos.zip(&self.entries).map(move |(info, &Entry { label, len, is_bad, .. })| {
            let text;
            (text, rest) = rest.split_at(len as usize);
            CaseCopy { info, label, is_bad, text }
        })
    }

    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.entries[..])
    }

    fn prune(&mut self) {
        if self.entries.len() > self.len {
            let mut scores = Vec::from_iter(self.entries.iter().map(|case| case.score));
            let (best, &mut cutoff, _) = scores.select_nth_unstable_by(self.len, |a, b| b.cmp(a));
            // Of equal scores the first ones win.
            let mut ties = best.iter().filter(|&&score| score == cutoff).count();
            self.retain(|score| {
                let keeps_tie = score == cutoff && ties > 0;
                ties -= usize::from(keeps_tie);
                score > cutoff || keeps_tie
            });
            self.min_score.store(cutoff.saturating_add(1), Ordering::Relaxed);
        }
        self.bytes_after_pruning = self.bytes();
    }

    fn retain(&mut self, mut keeps: impl FnMut(u64) -> bool) {
        let (mut read, mut written, mut text_read, mut text_written) = (0, 0, 0, 0);
        self.inputs.retain_mut(|(_, cases)| {
            for _ in 0..std::mem::take(cases) {
                let (case, len) = (self.entries[read], self.entries[read].len as usize);
                if keeps(case.score) {
                    self.entries[written] = case;
                    self.text.copy_within(text_read..text_read + len, text_written);
                    (written, text_written, *cases) = (written + 1, text_written + len, *cases + 1);
                }
                (read, text_read) = (read + 1, text_read + len);
            }
            *cases > 0
        });
        self.entries.truncate(written);
        self.text.truncate(text_written);
    }
}
