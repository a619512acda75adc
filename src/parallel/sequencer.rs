//! Short steps that must be done in order, such as cutting a stream or counting its cases.

use std::{
    collections::BTreeMap,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, mpsc},
    thread,
};

use futures_channel::oneshot;

use super::lock;

/// What a step returns, once it has run. It is an error if the sequence has ended before that step.
pub(crate) type StepResult<R> = oneshot::Receiver<R>;

/// Gives out tickets for a value. The steps that use the value run in the order of their tickets.
///
/// A step that comes early is parked, and the thread that closes the gap runs all the steps behind it. So nobody waits
/// for a ticket, and a step is never held up by its own job.
pub(crate) struct Sequencer<S> {
    queue: Arc<Mutex<Queue<S>>>,
    given: u64,
}

/// The right to run one step. A ticket that is dropped unused, or whose step panics, ends the sequence:
/// no later step runs.
pub(crate) struct Ticket<S> {
    queue: Option<Arc<Mutex<Queue<S>>>>,
    number: u64,
}

struct Queue<S> {
    /// The value is `None` while a step has it, and after the end.
    value: Option<S>,
    next: u64,
    parked: BTreeMap<u64, Step<S>>,
}

type Step<S> = Box<dyn FnOnce(&mut Option<S>) + Send>;

impl<S> Sequencer<S> {
    pub(crate) fn new(value: S) -> Self {
        Self {
            queue: Arc::new(Mutex::new(Queue { value: Some(value), next: 0, parked: BTreeMap::new() })),
            given: 0,
        }
    }

    pub(crate) fn next(&mut self) -> Ticket<S> {
        self.given += 1;
        Ticket { queue: Some(Arc::clone(&self.queue)), number: self.given - 1 }
    }

    /// Looks at the value after the steps of all tickets so far. This waits, so it is for the reader alone.
    pub(crate) fn wait<R: Send + 'static>(&mut self, scan: fn(&S) -> R) -> Option<R>
    where
        S: 'static,
    {
        let (sender, receiver) = mpsc::channel();
        drop(self.next().run(move |value| sender.send(scan(value))));
        receiver.recv().ok()
    }
}

impl<S> Ticket<S> {
    /// The step runs after those of all earlier tickets, whether or not anybody awaits its result.
    pub(crate) fn run<R: Send + 'static>(
        mut self,
        step: impl FnOnce(&mut S) -> R + Send + 'static,
    ) -> StepResult<R> {
        let (sender, result) = oneshot::channel();
        self.take(Box::new(move |value| drop(value.as_mut().map(|value| sender.send(step(value))))));
        result
    }

    fn take(&mut self, step: Step<S>) {
        let Some(shared) = self.queue.take() else { return };
        let (mut queue, mut panicked) = (lock(&shared), None);
        queue.parked.insert(self.number, step);
        while let next = queue.next
            && let Some(step) = queue.parked.remove(&next)
        {
            let mut value = queue.value.take();
            drop(queue);
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| step(&mut value))) {
                (value, panicked) = (None, Some(payload));
            }
            queue = lock(&shared);
            (queue.value, queue.next) = (value, next + 1);
        }
        drop(queue);
        if let Some(payload) = panicked.filter(|_| !thread::panicking()) {
            panic::resume_unwind(payload);
        }
    }
}

impl<S> Drop for Ticket<S> {
    fn drop(&mut self) {
        self.take(Box::new(|value| *value = None));
    }
}
