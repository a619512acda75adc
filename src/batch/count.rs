//! Passes the number of cases from block to block. A worker that does not need it does not wait for it.

use crossbeam_channel::{Receiver, Sender, bounded};

/// Some cases, and those of earlier blocks whose count has not come yet.
#[derive(Default)]
struct Sum {
    known: u64,
    earlier: Option<Receiver<Sum>>,
}

/// One block's place in the chain.
pub(super) struct Count {
    before: Sum,
    to_next: Sender<Sum>,
}

/// Makes the counts of one input's blocks.
#[derive(Default)]
pub(super) struct CountChain(Option<Receiver<Sum>>);

impl CountChain {
    pub(super) fn next(&mut self) -> Count {
        let (to_next, next) = bounded(1);
        Count { before: Sum { known: 0, earlier: self.0.replace(next) }, to_next }
    }
}

impl Count {
    /// How many cases come before the block. `None` if an earlier block has ended the input.
    pub(super) fn wait(&mut self) -> Option<u64> {
        self.add_up(|earlier| earlier.recv().ok());
        self.before.earlier.is_none().then_some(self.before.known)
    }

    /// Adds the block's own cases.
    pub(super) fn pass(mut self, cases: u64) {
        self.add_up(|earlier| earlier.try_recv().ok());
        self.before.known += cases;
        let _ = self.to_next.send(self.before);
    }

    fn add_up(&mut self, hear: impl Fn(&Receiver<Sum>) -> Option<Sum>) {
        while let Some(Sum { known, earlier }) = self.before.earlier.as_ref().and_then(&hear) {
            self.before = Sum { known: self.before.known + known, earlier };
        }
    }
}
