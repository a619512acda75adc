//! Makes a dump of random cases in parallel.

use std::{io, ops::Range, sync::mpsc};

use crate::{
    pool::{Closed, Cores, Ordered, Outbox, Work},
    puzzles::{Profile, Sides},
};

/// About how many cells one job makes.
const JOB_CELLS: usize = 1 << 20;

/// All that the bytes of a generated dump depend on, but for where it ends.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) profile: &'static Profile,
    pub(crate) seed: u64,
    pub(crate) sides: Sides,
}

#[derive(Clone, Copy)]
pub(crate) enum Amount {
    Cases(u64),
    /// The dump ends with the case that reaches this size.
    Bytes(u64),
}

/// Whole cases, each with its `$` line.
#[derive(Default)]
pub(crate) struct Stretch {
    pub(crate) text: Vec<u8>,
    ends: Vec<usize>,
}

impl Stretch {
    pub(crate) fn cases(&self) -> usize {
        self.ends.len()
    }

    fn end_with_case_reaching(&mut self, len: u64) {
        self.ends.truncate(self.ends.partition_point(|&end| (end as u64) < len) + 1);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }
}

impl Recipe {
    /// Hands the dump to `write`, in order.
    pub(crate) fn generate<E: From<io::Error>>(
        &self,
        amount: Amount,
        cores: &Cores,
        mut write: impl FnMut(&Stretch) -> Result<(), E>,
    ) -> Result<(), E> {
        let (count, mut room) = match amount {
            Amount::Cases(count) => (count, u64::MAX),
            Amount::Bytes(len) => (u64::MAX, len),
        };
        let per_job = (JOB_CELLS / self.sides.end().pow(2)).clamp(1, 4096);
        // Fresh memory costs more than filling it, so a written stretch goes back to the workers.
        let (give_back, written) = mpsc::channel();
        let mut jobs = (0..count).step_by(per_job).map(move |first| {
            (first..count.min(first.saturating_add(per_job as u64)), written.try_recv().unwrap_or_default())
        });
        let maker = Maker(self.clone(), cores.clone());
        for mut stretch in
            Ordered::start(cores, move || maker.clone(), move |submit| jobs.try_for_each(submit))?
        {
            if room == 0 {
                break;
            }
            stretch.end_with_case_reaching(room);
            room = room.saturating_sub(stretch.text.len() as u64);
            write(&stretch)?;
            let _ = give_back.send(stretch);
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Maker(Recipe, Cores);

impl Work for Maker {
    type Job = (Range<u64>, Stretch);
    type Part = Stretch;

    fn work(&mut self, (indices, mut stretch): Self::Job, send: Outbox<Stretch>) -> Result<(), Closed> {
        stretch.text.clear();
        stretch.ends.clear();
        let Self(Recipe { profile, seed, sides }, cores) = self;
        cores.busy(|| {
            for index in indices {
                profile.case(*seed, index, sides).write(&mut stretch.text);
                stretch.text.extend_from_slice(b"$\n");
                stretch.ends.push(stretch.text.len());
            }
        });
        send(stretch)
    }
}
