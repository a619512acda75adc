//! Runs jobs on several threads, and yields what they send in the order of the jobs.
//!
//! ```text
//! lister ─▶ queue ─▶ workers ─▶ a channel for each job ─▶ the caller
//!    └─────────────── the window of those channels ──────────▲
//! ```
//!
//! The queue, the window and each channel are bounded. So a slow caller, or one slow job, holds the others back and
//! memory stays flat. The lister is one of the workers: it takes a job whenever the queue is full, so it can decode
//! a stream without a pause and still be of use on a mapped file. Jobs start in order, so one may wait for an
//! earlier one. Nobody waits for the threads: one that is stuck on a silent pipe cannot keep the caller from leaving.

mod pool;

use std::{
    any::Any,
    io,
    iter::Flatten,
    marker::PhantomData,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    thread,
};

use crossbeam_channel::{IntoIter, Receiver, Sender, bounded};

pub(crate) use self::pool::Pool;

/// How many parts a job can send before the caller has come to it.
const PARTS_AHEAD: usize = 3;

/// The caller has gone.
pub(crate) struct Closed;

pub(crate) type Outbox<'a, T> = &'a mut dyn FnMut(T) -> Result<(), Closed>;

/// One thread's state.
pub(crate) trait Work: Sized + 'static {
    type Job: Send + 'static;
    type Part: Send + 'static;

    fn work(&mut self, job: Self::Job, send: Outbox<Self::Part>) -> Result<(), Closed>;

    /// Whether the job may take longer than starting a thread for it.
    fn is_worth_a_thread(_job: &Self::Job) -> bool {
        true
    }
}

/// Jobs and parts travel without their types. Channels are much code, and so they are compiled only once.
type Parcel = Box<dyn Any + Send>;

fn unwrap<T: 'static>(parcel: Parcel) -> T {
    *parcel.downcast().expect("a pool has one type of job, and one of part")
}

type AnyWorker = Box<dyn FnMut(Parcel, Outbox<Parcel>) -> Result<(), Closed>>;
type MakeWorker = Arc<dyn Fn() -> AnyWorker + Send + Sync>;
/// Each job comes with whether it is worth a thread.
type List = Box<dyn FnOnce(Outbox<(bool, Parcel)>) -> Result<(), Closed> + Send>;
type Channel = Receiver<thread::Result<Parcel>>;

/// The parts of all jobs. A panic in the pool goes on in the thread that asks for the next.
pub(crate) struct Ordered<T>(Flatten<IntoIter<Channel>>, PhantomData<T>);

impl<T: Send + 'static> Ordered<T> {
    /// `list` hands over the jobs. Threads start only as jobs come, and each makes its own `worker`.
    pub(crate) fn start<W: Work<Part = T>>(
        pool: &Pool,
        worker: impl Fn() -> W + Send + Sync + 'static,
        list: impl FnOnce(Outbox<W::Job>) -> Result<(), Closed> + Send + 'static,
    ) -> io::Result<Self> {
        let make_worker = move || {
            let mut worker = worker();
            Box::new(move |job, send: Outbox<Parcel>| {
                worker.work(unwrap(job), &mut |part| send(Box::new(part)))
            }) as AnyWorker
        };
        let list = move |submit: Outbox<(bool, Parcel)>| {
            list(&mut |job| submit((W::is_worth_a_thread(&job), Box::new(job))))
        };
        let window = Lister::start(pool, Arc::new(make_worker), Box::new(list))?;
        Ok(Self(window.into_iter().flatten(), PhantomData))
    }
}

impl<T: 'static> Iterator for Ordered<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        Some(unwrap(self.0.next()?.unwrap_or_else(|payload| panic::resume_unwind(payload))))
    }
}

/// How many jobs can be listed before the caller takes anything.
pub(crate) fn window_len(pool: &Pool) -> usize {
    4 * pool.threads()
}

/// A job, and its channel.
struct Ticket(Parcel, Sender<thread::Result<Parcel>>);

impl Ticket {
    fn serve(self, worker: &mut AnyWorker) -> Result<(), Closed> {
        let Self(job, channel) = self;
        let work = || worker(job, &mut |part| channel.send(Ok(part)).map_err(|_| Closed));
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
            let _ = channel.send(Err(payload));
            Err(Closed)
        })
    }
}

struct Lister {
    worker: AnyWorker,
    window: Sender<Channel>,
    queue: Sender<Ticket>,
    waiting: Receiver<Ticket>,
    helpers: usize,
}

impl Lister {
    fn start(pool: &Pool, make_worker: MakeWorker, list: List) -> io::Result<Receiver<Channel>> {
        let (threads, (window, channels)) = (pool.threads(), bounded(window_len(pool)));
        thread::Builder::new().spawn(move || {
            let (queue, waiting) = bounded(2 * threads);
            let mut lister = Self { worker: make_worker(), window, queue, waiting, helpers: 0 };
            let mut submit = |(is_worth_a_thread, job)| {
                if is_worth_a_thread && lister.helpers + 1 < threads {
                    lister.add_helper(Arc::clone(&make_worker));
                }
                lister.submit(job)
            };
            let listed = panic::catch_unwind(AssertUnwindSafe(|| list(&mut submit)));
            lister.finish(listed.map(drop));
        })?;
        Ok(channels)
    }

    /// A thread that the system refuses costs only speed.
    fn add_helper(&mut self, make_worker: MakeWorker) {
        let waiting = self.waiting.clone();
        let help = move || serve_all(&waiting, &mut make_worker());
        self.helpers += usize::from(thread::Builder::new().spawn(help).is_ok());
    }

    fn submit(&mut self, job: Parcel) -> Result<(), Closed> {
        let (channel, receiver) = bounded(PARTS_AHEAD);
        self.window.send(receiver).map_err(|_| Closed)?;
        let ticket = Ticket(job, channel);
        if self.helpers == 0 {
            return ticket.serve(&mut self.worker);
        }
        let oldest = self.queue.is_full().then(|| self.waiting.try_recv().ok()).flatten();
        self.queue.send(ticket).map_err(|_| Closed)?;
        oldest.map_or(Ok(()), |ticket| ticket.serve(&mut self.worker))
    }

    fn finish(self, listed: thread::Result<()>) {
        let Self { mut worker, window, queue, waiting, .. } = self;
        if let Err(payload) = listed {
            let (channel, receiver) = bounded(1);
            let _ = (channel.send(Err(payload)), window.send(receiver));
        }
        drop((window, queue));
        serve_all(&waiting, &mut worker);
    }
}

/// Once the caller has gone the other jobs are only dropped, which lets go of any that wait for them.
fn serve_all(waiting: &Receiver<Ticket>, worker: &mut AnyWorker) {
    let _ = waiting.iter().try_for_each(|ticket| ticket.serve(worker));
    waiting.iter().for_each(drop);
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use super::*;

    /// Sends a job's number as many times as its last digit says, and panics at 0.
    struct Repeat;

    impl Work for Repeat {
        type Job = usize;
        type Part = usize;

        fn work(&mut self, job: usize, send: Outbox<usize>) -> Result<(), Closed> {
            assert_ne!(job, 0);
            (0..job % 10).try_for_each(|_| send(job))
        }
    }

    fn run(threads: usize, mut jobs: impl Iterator<Item = usize> + Send + 'static) -> Ordered<usize> {
        Ordered::start(&Pool::new(NonZero::new(threads)), || Repeat, move |submit| jobs.try_for_each(submit))
            .unwrap()
    }

    #[test]
    fn parts_come_in_the_order_of_their_jobs() {
        for threads in [1, 2, 5] {
            assert!(run(threads, 1..500).eq((1..500).flat_map(|job| vec![job; job % 10])));
        }
    }

    #[test]
    fn a_panic_reaches_the_caller() {
        for threads in [1, 3] {
            let in_a_job = run(threads, (1..100).chain(0..100));
            let in_the_lister = run(threads, (1..100).inspect(|&job| assert_ne!(job, 50)));
            for parts in [in_a_job, in_the_lister] {
                assert!(panic::catch_unwind(AssertUnwindSafe(|| parts.count())).is_err());
            }
        }
    }
}
