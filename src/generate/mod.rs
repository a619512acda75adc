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

use std::{io, ops::Range};

use crate::{
    parallel::{Pool, Window},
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
        let mut jobs =
            (0..count).step_by(per_job).map(|first| first..count.min(first.saturating_add(per_job as u64)));
        // Fresh memory costs more than filling it, so what has been written is used again.
        let (mut window, mut written) = (Window::new(pool), None);
        while room > 0 {
            let next = jobs.by_ref().find_map(|indices| {
                let (recipe, old) = (self.clone(), written.take().unwrap_or_default());
                window.push(move || recipe.make(indices, old))
            });
            let Some(mut generated) = next.or_else(|| window.next()) else { break };
            generated.end_with_case_reaching(room);
            room = room.saturating_sub(generated.text.len() as u64);
            write(&generated)?;
            written = Some(generated);
        }
        Ok(())
    }

    fn make(&self, indices: Range<u64>, mut generated: Generated) -> Generated {
        generated.text.clear();
        generated.ends.clear();
        for index in indices {
            self.profile.case(self.seed, index, &self.sides).write(&mut generated.text);
            generated.text.extend_from_slice(Form::Dump.closer());
            generated.ends.push(generated.text.len());
        }
        generated
    }
}
