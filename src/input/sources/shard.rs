//! Shares whole tests out among shards.

use crate::input::Shard;

/// A shard of whole tests. Their stored bytes are laid end to end, and a test belongs to the shard that has its middle.
pub(super) struct TestShard {
    shard: Shard,
    total: u64,
    /// Where the next test starts.
    position: u64,
}

impl TestShard {
    pub(super) const NO_TAR: &str = "--shard cannot share out a tar, which has no list of its members and is read only from its start; unpack it and name the folder, or use a zip";
    pub(super) const NO_PIPE: &str =
        "--shard shares out several inputs by their sizes, and a pipe has none; save it as a file";

    pub(super) fn new(shard: Shard, lens: impl IntoIterator<Item = u64>) -> Self {
        let mut new = Self { shard, total: 0, position: 0 };
        new.add_tests(lens);
        new
    }

    /// All tests must be added before the first is taken.
    pub(super) fn add_tests(&mut self, lens: impl IntoIterator<Item = u64>) {
        self.total += lens.into_iter().map(weight).sum::<u64>();
    }

    /// Moves past the next test, and says whether it belongs to this shard.
    pub(super) fn takes_next(&mut self, len: u64) -> bool {
        // A file that has grown since it was measured must not push the last tests out of every shard.
        let middle = (self.position + weight(len) / 2).min(self.total.saturating_sub(1));
        self.position += weight(len);
        self.shard.span(self.total).contains(&middle)
    }
}

/// An empty test counts as one byte, so that it has a place too.
fn weight(len: u64) -> u64 {
    len.max(1)
}
