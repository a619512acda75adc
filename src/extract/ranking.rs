//! Keeps the cases with the highest scores. With random scores, those are a uniform sample.
//!
//! Cases are appended to one text, in their order. Whenever that has grown by a quarter, the losers are taken out.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use super::copies::CaseCopy;
use crate::batch::InputInfo;

/// Less growth is not worth a pruning.
const LEAST_GROWTH: usize = 256 << 10;

pub(super) struct Ranking {
    /// How many cases are wanted.
    len: usize,
    kept: Vec<Kept>,
    text: Vec<u8>,
    /// The inputs of the kept cases, each with how many those are.
    inputs: Vec<(Arc<InputInfo>, usize)>,
    /// The least score that a later case needs.
    pub(super) bar: Arc<AtomicU64>,
    bytes_after_pruning: usize,
}

#[derive(Clone, Copy)]
struct Kept {
    score: u64,
    label: u64,
    len: u32,
    is_bad: bool,
}

impl Ranking {
    pub(super) fn new(len: usize) -> Self {
        Self {
            len,
            kept: Vec::new(),
            text: Vec::new(),
            inputs: Vec::new(),
            bar: Arc::default(),
            bytes_after_pruning: 0,
        }
    }

    pub(super) fn offer(&mut self, CaseCopy { info, label, is_bad, text }: CaseCopy, score: u64) {
        if score < self.bar.load(Ordering::Relaxed) {
            return;
        }
        match self.inputs.last_mut() {
            Some((last, cases)) if Arc::ptr_eq(last, info) => *cases += 1,
            _ => self.inputs.push((Arc::clone(info), 1)),
        }
        self.kept.push(Kept {
            score,
            label,
            len: text.len().try_into().expect("a case has a limit"),
            is_bad,
        });
        self.text.extend_from_slice(text);
        if self.bytes() - self.bytes_after_pruning > LEAST_GROWTH.max(self.bytes_after_pruning / 4) {
            self.prune();
        }
    }

    /// The winners, in the order of the input.
    pub(super) fn winners(&mut self) -> impl Iterator<Item = CaseCopy<'_>> {
        self.prune();
        let infos = self.inputs.iter().flat_map(|(info, cases)| std::iter::repeat_n(info, *cases));
        let mut rest = &self.text[..];
        infos.zip(&self.kept).map(move |(info, &Kept { label, len, is_bad, .. })| {
            let text;
            (text, rest) = rest.split_at(len as usize);
            CaseCopy { info, label, is_bad, text }
        })
    }

    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.kept[..])
    }

    fn prune(&mut self) {
        if self.kept.len() > self.len {
            let mut scores = Vec::from_iter(self.kept.iter().map(|case| case.score));
            let (winners, &mut best_loser, _) = scores.select_nth_unstable_by(self.len, |a, b| b.cmp(a));
            // Of equal scores the first ones win.
            let mut ties = winners.iter().filter(|&&score| score == best_loser).count();
            self.retain(|score| {
                let wins_tie = score == best_loser && ties > 0;
                ties -= usize::from(wins_tie);
                score > best_loser || wins_tie
            });
            self.bar.store(best_loser.saturating_add(1), Ordering::Relaxed);
        }
        self.bytes_after_pruning = self.bytes();
    }

    fn retain(&mut self, mut wins: impl FnMut(u64) -> bool) {
        let (mut read, mut written, mut text_read, mut text_written) = (0, 0, 0, 0);
        self.inputs.retain_mut(|(_, cases)| {
            for _ in 0..std::mem::take(cases) {
                let (case, len) = (self.kept[read], self.kept[read].len as usize);
                if wins(case.score) {
                    self.kept[written] = case;
                    self.text.copy_within(text_read..text_read + len, text_written);
                    (written, text_written, *cases) = (written + 1, text_written + len, *cases + 1);
                }
                (read, text_read) = (read + 1, text_read + len);
            }
            *cases > 0
        });
        self.kept.truncate(written);
        self.text.truncate(text_written);
    }
}
