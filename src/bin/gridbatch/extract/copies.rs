//! Copies the selected cases on the pool's threads, with the hashes and scores by which the caller filters them.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use gridbatch::internal::{Batch, Field, Form, InputInfo, Part, Row};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CopyStyle {
    /// The case is copied as it stands.
    Verbatim,
    /// The case is written in the judge's form, with a `$` line.
    Clean,
    /// The case is written in the judge's form of a file with one case.
    File,
}

/// This says how a case gets its score for `--top` or `--sample`.
#[derive(Clone, Copy)]
pub(crate) enum Scoring {
    By(Field),
    /// A score depends on the seed and on the case's place alone, and so not on the threads.
    Random {
        seed: u64,
    },
}

impl Scoring {
    /// Returns `None` for a case that does not have the field.
    fn score(self, batch: &Batch, row: Row) -> Option<u64> {
        match self {
            Self::By(field) => Some(batch.column(field)?[row.index]),
            Self::Random { seed } => {
                let place = [batch.info.ordinal, row.offset].map(u64::to_le_bytes);
                Some(xxhash_rust::xxh3::xxh3_64_with_seed(place.as_flattened(), seed))
            }
        }
    }
}

pub(crate) struct Copier {
    pub(crate) style: CopyStyle,
    pub(crate) keeps_bad: bool,
    pub(crate) needs_hash: bool,
    pub(crate) scoring: Option<Scoring>,
    /// A case with a lower score cannot be kept, and is not copied.
    pub(crate) min_score: Arc<AtomicU64>,
}

#[derive(Clone, Copy)]
pub(crate) struct CaseMeta {
    pub(crate) place: u64,
    pub(crate) offset: u64,
    /// The hash is 0 unless hashes are asked for.
    pub(super) hash: u128,
    /// The filter sets this flag, on the caller's thread.
    pub(super) is_duplicate: bool,
    pub(super) score: u64,
    pub(crate) is_bad: bool,
    end: usize,
}

#[derive(Default)]
pub(crate) struct Copies {
    pub(super) meta: Vec<CaseMeta>,
    text: Vec<u8>,
}

/// A `CaseCopy` is one case that is ready to be written.
pub(crate) struct CaseCopy<'a> {
    pub(crate) info: &'a Arc<InputInfo>,
    /// The label is the case's number, or its offset in an input that has no numbers.
    pub(crate) label: u64,
    pub(crate) is_bad: bool,
    pub(crate) text: &'a [u8],
}

impl Copier {
    pub(crate) fn copy(&self, batch: &Batch) -> Copies {
        let (mut copies, min_score) = (Copies::default(), self.min_score.load(Ordering::Relaxed));
        let terminator = Form::chosen(batch.info.puzzle, self.style == CopyStyle::Clean).terminator();
        copies.meta.reserve(if min_score == 0 { batch.answers().len() } else { 0 });
        for row in batch.rows() {
            let is_bad = row.bad().is_some();
            let score = self.scoring.map_or(Some(0), |scoring| scoring.score(batch, row));
            let Some(score) =
                score.filter(|&score| score >= min_score && (!is_bad || self.keeps_bad && row.is_whole()))
            else {
                continue;
            };
            if is_bad || self.style == CopyStyle::Verbatim {
                row.write_verbatim(&mut copies.text);
            } else {
                row.write_clean(&mut copies.text);
                copies.text.extend_from_slice(terminator);
            }
            let hash = if self.needs_hash { row.hash() } else { 0 };
            copies.meta.push(CaseMeta {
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
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&CaseMeta, &[u8])> {
        self.meta
            .iter()
            .scan(0, |start, meta| Some((meta, &self.text[std::mem::replace(start, meta.end)..meta.end])))
    }
}

impl Part for Copies {
    fn bytes(&self) -> usize {
        self.meta.bytes() + self.text.len()
    }
}
