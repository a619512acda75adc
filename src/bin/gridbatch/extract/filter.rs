//! Applies the flags that depend on the order of all inputs: `--unique`, then `--limit`, and then `--top` or `--sample`.

use std::sync::{Arc, atomic::AtomicU64};

use foldhash::HashSet;

use super::{
    copies::{CaseCopy, CaseMeta, Copies},
    top::TopCases,
};

pub(crate) struct Filter {
    seen: Option<HashSet<u128>>,
    limit: Option<u64>,
    top: Option<TopCases>,
    pub(crate) duplicates: u64,
    /// This many cases have counted towards the limit.
    pub(crate) taken: u64,
}

impl Filter {
    /// With `top_len`, only that number of cases is kept: those with the highest scores.
    pub(crate) fn new(is_unique: bool, limit: Option<u64>, top_len: Option<usize>) -> Self {
        Self {
            seen: is_unique.then(HashSet::default),
            limit,
            top: top_len.map(TopCases::new),
            duplicates: 0,
            taken: 0,
        }
    }

    /// Returns the score below which a case need not be offered.
    pub(crate) fn min_score(&self) -> Arc<AtomicU64> {
        let must_see_all = self.seen.is_some() || self.limit.is_some();
        self.top.as_ref().filter(|_| !must_see_all).map(|top| Arc::clone(&top.min_score)).unwrap_or_default()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.limit == Some(self.taken)
    }

    /// Call this before the cases are offered. Lookups in a large set miss the cache, and in a loop of their own the
    /// misses overlap.
    pub(crate) fn mark_duplicates(&mut self, copies: &mut Copies) {
        let Some(seen) = &mut self.seen else { return };
        for meta in &mut copies.meta {
            meta.is_duplicate = !seen.insert(meta.hash);
        }
    }

    /// Gives the case back if it is to be written now.
    #[inline]
    pub(crate) fn offer<'a>(&mut self, case: CaseCopy<'a>, meta: &CaseMeta) -> Option<CaseCopy<'a>> {
        if meta.is_duplicate {
            self.duplicates += 1;
            return None;
        }
        self.taken += 1;
        let Some(top) = &mut self.top else { return Some(case) };
        top.offer(case, meta.score);
        None
    }

    /// Returns the cases that could not be written before the end.
    pub(crate) fn deferred(&mut self) -> impl Iterator<Item = CaseCopy<'_>> {
        self.top.iter_mut().flat_map(TopCases::cases)
    }
}
