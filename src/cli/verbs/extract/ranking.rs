//! Keeps the cases with the highest scores. With random scores, those are a uniform sample.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::Result;

use super::copies::{CaseCopy, Facts};
use crate::batch::{Batch, Field, InputInfo, Row};

#[derive(Clone, Copy)]
pub(super) enum Rank {
    By(Field),
    /// A score depends on the seed and on the case's place alone, and so not on the threads.
    Drawn {
        seed: u64,
    },
}

impl Rank {
    /// `None` for a case that does not have the field.
    pub(super) fn score(self, batch: &Batch, row: Row) -> Option<u64> {
        match self {
            Self::By(field) => Some(batch.column(field)?[row.index]),
            Self::Drawn { seed } => {
                let place = [batch.info.ordinal, row.offset].map(u64::to_le_bytes);
                Some(xxhash_rust::xxh3::xxh3_64_with_seed(place.as_flattened(), seed))
            }
        }
    }
}

pub(super) struct Ranking {
    len: usize,
    offered: u64,
    /// The first is the next to go: it has the lowest score, and came last of its equals.
    kept: BTreeMap<(u64, Reverse<u64>), Kept>,
    bar: Arc<AtomicU64>,
}

struct Kept {
    info: Arc<InputInfo>,
    number: Option<u64>,
    facts: Facts,
    text: Vec<u8>,
}

impl Ranking {
    pub(super) fn new(len: usize) -> Self {
        Self { len, offered: 0, kept: BTreeMap::new(), bar: Arc::default() }
    }

    /// The least score that a later case needs.
    pub(super) fn bar(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.bar)
    }

    pub(super) fn offer(&mut self, CaseCopy { info, number, facts, text }: CaseCopy) {
        if facts.score < self.bar.load(Ordering::Relaxed) {
            return;
        }
        self.offered += 1;
        self.kept.insert(
            (facts.score, Reverse(self.offered)),
            Kept { info: Arc::clone(info), number, facts, text: text.into() },
        );
        if self.kept.len() > self.len
            && let Some(((score, _), _)) = self.kept.pop_first()
        {
            self.bar.store(score.saturating_add(1), Ordering::Relaxed);
        }
    }

    /// In the order of the input.
    pub(super) fn for_each(self, mut take: impl FnMut(CaseCopy) -> Result<()>) -> Result<()> {
        let mut kept = Vec::from_iter(self.kept);
        kept.sort_by_key(|&((_, Reverse(order)), _)| order);
        kept.iter().try_for_each(|(_, Kept { info, number, facts, text })| {
            take(CaseCopy { info, number: *number, facts: *facts, text })
        })
    }
}
