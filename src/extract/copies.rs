//! The pool's share: the text of each chosen case, and what the caller decides by.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use crate::{
    batch::{Batch, Field, InputInfo, Part, Row},
    puzzles::Form,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Verbatim,
    /// The judge's, with a `$` line.
    Clean,
    /// The judge's form of a file with one case.
    File,
}

/// What gives a case its score.
#[derive(Clone, Copy)]
pub(crate) enum Rank {
    By(Field),
    /// A score depends on the seed and on the case's place alone, and so not on the threads.
    Drawn {
        seed: u64,
    },
}

impl Rank {
    /// `None` for a case that does not have the field.
    fn score(self, batch: &Batch, row: Row) -> Option<u64> {
        match self {
            Self::By(field) => Some(batch.column(field)?[row.index]),
            Self::Drawn { seed } => {
                let place = [batch.info.ordinal, row.offset].map(u64::to_le_bytes);
                Some(xxhash_rust::xxh3::xxh3_64_with_seed(place.as_flattened(), seed))
            }
        }
    }
}

pub(crate) struct Copier {
    pub(crate) spelling: Spelling,
    pub(crate) keeps_bad: bool,
    pub(crate) hashes: bool,
    pub(crate) rank: Option<Rank>,
    /// A case with a lower score cannot be kept, and is not copied.
    pub(crate) bar: Arc<AtomicU64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) place: u64,
    pub(crate) offset: u64,
    /// It is 0 unless hashes are asked for.
    pub(super) hash: u128,
    /// The filter sets it.
    pub(super) is_duplicate: bool,
    pub(super) score: u64,
    pub(crate) is_bad: bool,
    end: usize,
}

#[derive(Default)]
pub(crate) struct Copies {
    pub(super) facts: Vec<Facts>,
    text: Vec<u8>,
}

/// One case on its way out.
pub(crate) struct CaseCopy<'a> {
    pub(crate) info: &'a Arc<InputInfo>,
    /// Its number, or its offset in an input that has no numbers.
    pub(crate) label: u64,
    pub(crate) is_bad: bool,
    pub(crate) text: &'a [u8],
}

impl Copier {
    pub(crate) fn copy(&self, batch: &Batch) -> Copies {
        let (mut copies, bar) = (Copies::default(), self.bar.load(Ordering::Relaxed));
        let closer = Form::chosen(batch.info.puzzle, self.spelling == Spelling::Clean).closer();
        copies.facts.reserve(if bar == 0 { batch.answers().len() } else { 0 });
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
            let hash = if self.hashes { row.hash() } else { 0 };
            copies.facts.push(Facts {
                place: row.place,
                offset: row.offset,
                hash,
                is_duplicate: false,
                score,
                is_bad,
                end: copies.text.len(),
            });
        }
        copies
    }
}

impl Copies {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Facts, &[u8])> {
        self.facts
            .iter()
            .scan(0, |start, facts| Some((facts, &self.text[std::mem::replace(start, facts.end)..facts.end])))
    }
}

impl Part for Copies {
    fn bytes(&self) -> usize {
        self.facts.bytes() + self.text.len()
    }
}
