//! Makes a dump of random cases in parallel.

mod allowed;
mod deal;
mod generator;
mod order;
mod refusal;
mod search;
mod subtask;

pub use self::{generator::Generator, refusal::Refusal};
pub(crate) use self::{
    order::{Order, profile_named},
    subtask::{MAX_GENERATED_SIDE, Subtask},
};

use std::{io, ops::Range, sync::mpsc};

use crate::{
    parallel::{Closed, Ordered, Outbox, Pool, Work},
    puzzles::{Form, Profile, Sides},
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
pub(crate) struct Generated {
    pub(crate) text: Vec<u8>,
    ends: Vec<usize>,
}

impl Generated {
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
        pool: &Pool,
        mut write: impl FnMut(&Generated) -> Result<(), E>,
    ) -> Result<(), E> {
        let (count, mut room) = match amount {
            Amount::Cases(count) => (count, u64::MAX),
            Amount::Bytes(len) => (u64::MAX, len),
        };
        let per_job = (JOB_CELLS / self.sides.end().pow(2)).clamp(1, 4096);
        // Fresh memory costs more than filling it, so what has been written goes back to the workers.
        let (give_back, written) = mpsc::channel();
        let mut jobs = (0..count).step_by(per_job).map(move |first| {
            (first..count.min(first.saturating_add(per_job as u64)), written.try_recv().unwrap_or_default())
        });
        let maker = Maker(self.clone(), pool.clone());
        for mut generated in
            Ordered::start(pool, move || maker.clone(), move |submit| jobs.try_for_each(submit))?
        {
            if room == 0 {
                break;
            }
            generated.end_with_case_reaching(room);
            room = room.saturating_sub(generated.text.len() as u64);
            write(&generated)?;
            let _ = give_back.send(generated);
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Maker(Recipe, Pool);

impl Work for Maker {
    type Job = (Range<u64>, Generated);
    type Part = Generated;

    fn work(&mut self, (indices, mut generated): Self::Job, send: Outbox<Generated>) -> Result<(), Closed> {
        generated.text.clear();
        generated.ends.clear();
        let Self(Recipe { profile, seed, sides }, pool) = self;
        pool.busy(|| {
            for index in indices {
                profile.case(*seed, index, sides).write(&mut generated.text);
                generated.text.extend_from_slice(Form::Dump.closer());
                generated.ends.push(generated.text.len());
            }
        });
        send(generated)
    }
}
