//! Counts how much of the chosen inputs has been read, in stored bytes.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::member::Member;
use crate::input::Input;

/// The total while it is not known, as with a pipe among the inputs.
const UNKNOWN: u64 = u64::MAX;

/// A handle to two counters. The walk sets the total, and each file adds what is read of it, on any thread.
#[derive(Clone)]
pub(crate) struct ReadProgress {
    read: Arc<AtomicU64>,
    total: Arc<AtomicU64>,
}

impl Default for ReadProgress {
    fn default() -> Self {
        Self { read: Arc::default(), total: Arc::new(UNKNOWN.into()) }
    }
}

impl ReadProgress {
    /// The bytes that have been read and their total, if that is known.
    pub(crate) fn get(&self) -> Option<(u64, u64)> {
        let total = self.total.load(Relaxed);
        (total != UNKNOWN).then(|| (self.read.load(Relaxed).min(total), total))
    }

    /// Opens the member, and counts its reads. Those of an archive's member are counted with the archive.
    pub(crate) fn open(&self, member: &Member) -> io::Result<Input<'static>> {
        member.open().inspect(|input| self.watch(input))
    }

    /// Counts the reads of this input, if it is a file.
    pub(super) fn watch(&self, input: &Input) {
        input.file.iter().for_each(|file| file.count_into(&self.read));
    }

    pub(super) fn set_total(&self, total: Option<u64>) {
        self.total.store(total.unwrap_or(UNKNOWN), Relaxed);
    }

    /// Corrects the total for an archive that has counted whole, once its chosen members are known.
    pub(super) fn replace_in_total(&self, estimate: u64, exact: u64) {
        self.set_total(self.get().map(|(_, total)| total.saturating_sub(estimate) + exact));
    }
}
