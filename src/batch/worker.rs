//! One thread's work: from a block to batches, and from each batch to the verb's part.

use std::{num::NonZero, sync::Arc};

use super::{
    Batch, CaseSelector, Error, InputInfo, Part, Plan,
    count::Count,
    examine::Examiner,
    feed::{Feed, Job},
    rows::Columns,
    run::{Delivery, Message, News},
    solve_chunk::Walk,
};
use crate::{
    input::Block,
    parallel::{Closed, Outbox, Work},
};

/// Messages wait until they weigh this much, or their job ends: each sending may wake the caller's thread.
const SENDING_BYTES: usize = 1 << 20;
const MESSAGE_BYTES: usize = 1 << 10;

pub(super) type Finish = dyn Fn(&Batch) -> Box<dyn Part> + Send + Sync;

pub(super) struct Worker {
    feed: Arc<Feed>,
    finish: Arc<Finish>,
    /// One for each puzzle that has been met.
    examiners: Vec<Examiner>,
    columns: Columns,
    unsent: Vec<Message>,
    unsent_bytes: usize,
}

impl Work for Worker {
    type Job = Job;
    type Part = Vec<Message>;

    fn work(&mut self, job: Job, send: Outbox<Self::Part>) -> Result<(), Closed> {
        self.run(job, send)?;
        self.flush(send)
    }

    fn is_worth_a_thread(job: &Job) -> bool {
        match job {
            Job::Tell(_) => false,
            Job::Solve(info, ..) => !info.is_short,
            Job::Members(_) => true,
        }
    }
}

impl Worker {
    pub(super) fn new(feed: Arc<Feed>, finish: Arc<Finish>) -> Self {
        Self {
            feed,
            finish,
            examiners: Vec::new(),
            columns: Columns::default(),
            unsent: Vec::new(),
            unsent_bytes: 0,
        }
    }

    fn run(&mut self, job: Job, send: Outbox<Vec<Message>>) -> Result<(), Closed> {
        match job {
            Job::Tell(news) => self.tell(Message::News(news), send),
            Job::Solve(info, ..) if info.is_stopped() => Ok(()),
            Job::Solve(info, block, count) => self.solve(&info, block, count, send),
            Job::Members(members) => {
                let feed = Arc::clone(&self.feed);
                members.into_iter().try_for_each(|(ordinal, member)| {
                    feed.member(ordinal, member, &mut |job| self.run(job, send))
                })
            }
        }
    }

    fn tell(&mut self, message: Message, send: Outbox<Vec<Message>>) -> Result<(), Closed> {
        self.unsent_bytes +=
            MESSAGE_BYTES + if let Message::Delivery(delivery, _) = &message { delivery.bytes() } else { 0 };
        self.unsent.push(message);
        if self.unsent_bytes >= SENDING_BYTES { self.flush(send) } else { Ok(()) }
    }

    fn flush(&mut self, send: Outbox<Vec<Message>>) -> Result<(), Closed> {
        self.unsent_bytes = 0;
        if self.unsent.is_empty() { Ok(()) } else { send(std::mem::take(&mut self.unsent)) }
    }

    /// Where it stops early without a word, an earlier block has ended the input, and has said why.
    fn solve(
        &mut self,
        info: &InputInfo,
        block: Block,
        count: Count,
        send: Outbox<Vec<Message>>,
    ) -> Result<(), Closed> {
        let chunk = match block.into_chunk() {
            Ok(Some(chunk)) => chunk,
            Ok(None) => {
                count.pass(0);
                return Ok(());
            }
            Err(error) => return self.tell(Message::News(News::Failed(error.into())), send),
        };
        let feed = Arc::clone(&self.feed);
        let plan = &feed.plan;
        let (mut walk, mut before, mut cases) = (Walk::new(plan, info, &chunk), None, 0);
        let mut count = match &info.places {
            CaseSelector::Numbers(list) => {
                let Some(earlier) = walk.start_numbering(list, count) else { return Ok(()) };
                before = Some(earlier);
                None
            }
            _ => Some(count),
        };

        loop {
            let examiner = examiner(&mut self.examiners, info, plan);
            let end = plan.pool.busy(|| walk.fill(examiner, &mut self.columns));
            let is_last = end.is_some() || walk.cursor.is_done();
            let needs_number = plan.needs.numbers || !self.columns.bad.is_empty() || end.is_some();
            if let Some(count) = count.as_mut().filter(|_| needs_number && info.span.is_none()) {
                let Some(earlier) = count.wait() else { return Ok(()) };
                before = Some(earlier);
            }
            let (mut totals, cases_before) =
                (std::mem::take(&mut walk.totals), before.map(|before| before + cases));
            cases += totals.cases;
            totals.offset = chunk.offset + if is_last { chunk.range.end } else { walk.cursor.at } as u64;
            if let Some(count) = count.take_if(|_| is_last && end.is_none()) {
                count.pass(cases);
            }

            self.columns.number_bad_cases(cases_before);
            let batch =
                Batch { info, cases_before, needs: &plan.needs, chunk: &chunk, columns: &self.columns };
            let part = plan.pool.busy(|| (self.finish)(&batch));
            let delivery = Delivery { part, bad: self.columns.bad.drain(..).map(|(_, bad)| bad).collect() };
            self.tell(Message::Delivery(delivery, totals), send)?;
            if let Some(mut error) = end {
                if let Error::BadCase(bad) = &mut error {
                    bad.set_case(before.and_then(|before| NonZero::new(before + cases + 1)));
                }
                self.tell(Message::News(News::Failed(error)), send)?;
            }
            if is_last {
                let read_to = walk.cursor.at;
                chunk.release(read_to);
                return Ok(());
            }
        }
    }
}

fn examiner<'a>(examiners: &'a mut Vec<Examiner>, info: &InputInfo, plan: &Plan) -> &'a mut Examiner {
    let index =
        examiners.iter().position(|examiner| examiner.solver.puzzle == info.puzzle).unwrap_or_else(|| {
            examiners.push(Examiner::new(info.puzzle, plan));
            examiners.len() - 1
        });
    &mut examiners[index]
}
