//! What depends on the order of all inputs: `--unique`, then `--limit`, and then `--top` or `--sample`.

use std::sync::{Arc, atomic::AtomicU64};

use foldhash::HashSet;

use super::{
    copies::{CaseCopy, Copies, Facts},
    ranking::Ranking,
};

pub(crate) struct Filter {
    seen: Option<HashSet<u128>>,
    limit: Option<u64>,
    ranking: Option<Ranking>,
    pub(crate) duplicates: u64,
    /// The cases that count for the limit.
    pub(crate) taken: u64,
}

impl Filter {
    /// With `ranked`, only so many of the best cases are kept.
    pub(crate) fn new(is_unique: bool, limit: Option<u64>, ranked: Option<usize>) -> Self {
        Self {
            seen: is_unique.then(HashSet::default),
            limit,
            ranking: ranked.map(Ranking::new),
            duplicates: 0,
            taken: 0,
        }
    }

    /// The score below which a case need not be offered.
    pub(crate) fn bar(&self) -> Arc<AtomicU64> {
        let must_see_all = self.seen.is_some() || self.limit.is_some();
        self.ranking
            .as_ref()
            .filter(|_| !must_see_all)
            .map(|ranking| Arc::clone(&ranking.bar))
            .unwrap_or_default()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.limit == Some(self.taken)
    }

    /// Comes before the cases are offered. A large set misses the cache, and in a loop of their own the misses overlap.
    pub(crate) fn mark_duplicates(&mut self, copies: &mut Copies) {
        let Some(seen) = &mut self.seen else { return };
        for facts in &mut copies.facts {
            facts.is_duplicate = !seen.insert(facts.hash);
        }
    }

    /// Gives the case back if it is to be written now.
    #[inline]
    pub(crate) fn offer<'a>(&mut self, case: CaseCopy<'a>, facts: &Facts) -> Option<CaseCopy<'a>> {
        if facts.is_duplicate {
            self.duplicates += 1;
            return None;
        }
        self.taken += 1;
        let Some(ranking) = &mut self.ranking else { return Some(case) };
        ranking.offer(case, facts.score);
        None
    }

    /// The cases that could not be written before the end.
    pub(crate) fn held_back(&mut self) -> impl Iterator<Item = CaseCopy<'_>> {
        self.ranking.iter_mut().flat_map(Ranking::winners)
    }
}
