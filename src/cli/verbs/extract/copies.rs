//! The workers' share: the text of each chosen case, and what the main thread decides by.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use super::ranking::Rank;
use crate::{
    batch::{Batch, InputInfo, Part},
    puzzles::Form,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Verbatim,
    /// The judge's, with a `$` line.
    Clean,
    /// The judge's form of a file with one case.
    File,
}

pub(super) struct Copier {
    pub(super) spelling: Spelling,
    pub(super) keeps_bad: bool,
    pub(super) hashes: bool,
    pub(super) rank: Option<Rank>,
    /// A case with a lower score cannot be kept, and is not copied.
    pub(super) bar: Arc<AtomicU64>,
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub(super) place: u64,
    pub(super) offset: u64,
    pub(super) hash: Option<u128>,
    pub(super) score: u64,
    pub(super) is_bad: bool,
    end: usize,
}

#[derive(Default)]
pub(super) struct Copies {
    facts: Vec<Facts>,
    text: Vec<u8>,
}

/// One case on its way out.
pub(super) struct CaseCopy<'a> {
    pub(super) info: &'a Arc<InputInfo>,
    pub(super) number: Option<u64>,
    pub(super) facts: Facts,
    pub(super) text: &'a [u8],
}

impl Copier {
    pub(super) fn copy(&self, batch: &Batch) -> Copies {
        let (mut copies, bar) = (Copies::default(), self.bar.load(Ordering::Relaxed));
        let closer = Form::chosen(batch.info.puzzle, self.spelling == Spelling::Clean).closer();
        for row in batch.rows() {
            let is_bad = row.bad().is_some();
            let score = self.rank.map_or(Some(0), |rank| rank.score(batch, row));
            let Some(score) =
                score.filter(|&score| score >= bar && (!is_bad || self.keeps_bad && row.is_whole()))
            else {
                continue;
            };
            if is_bad || self.spelling == Spelling::Verbatim {
                row.write_verbatim(&mut copies.text);
            } else {
                row.write_clean(&mut copies.text);
                copies.text.extend_from_slice(closer);
            }
            let hash = self.hashes.then(|| row.hash());
            copies.facts.push(Facts {
                place: row.place,
                offset: row.offset,
                hash,
                score,
                is_bad,
                end: copies.text.len(),
            });
        }
        copies
    }
}

impl Copies {
    pub(super) fn iter(&self) -> impl Iterator<Item = (Facts, &[u8])> {
        self.facts.iter().scan(0, |start, &facts| {
            Some((facts, &self.text[std::mem::replace(start, facts.end)..facts.end]))
        })
    }
}

impl Part for Copies {
    fn bytes(&self) -> usize {
        self.facts.bytes() + self.text.len()
    }
}
