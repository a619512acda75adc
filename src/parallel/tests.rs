//! Tests the window and the sequencer on many threads, with tiny jobs and random delays.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use super::{
    slots::{BUDGET_PER_THREAD, LARGE_JOBS_PER_THREAD, SLOT_BYTES, SLOTS_PER_THREAD},
    *,
};
use crate::puzzles::Rng;

const THREADS: [usize; 6] = [1, 2, 3, 8, 17, 64];

/// Each part claims this size, so that a few of them fill a slot.
const PART_LEN: usize = SLOT_BYTES / 3;

/// The most parts that may wait in this many slots. Each thread may send one part after the budget is used up.
fn max_parts_ahead(slots: usize, threads: usize) -> usize {
    ((1 + slots) * SLOT_BYTES + threads * BUDGET_PER_THREAD) / PART_LEN + threads + 1
}

fn delay(rng: &mut Rng) {
    match rng.below(16) {
        0 => thread::sleep(Duration::from_micros(rng.below(300) as u64)),
        1 => thread::yield_now(),
        _ => {}
    }
}

fn parts_of(seed: u64, job: usize) -> usize {
    Rng::new(seed, job as u64).pick(&[0, 1, 1, 1, 1, 2, 2, 11, 40])
}

#[derive(Default)]
struct Counters {
    jobs_started: AtomicUsize,
    parts_made: AtomicUsize,
    busy: AtomicUsize,
    forks: AtomicUsize,
}

/// Each part is its job, and its number among all parts, which the job learns from a sequencer.
fn numbered(
    threads: usize,
    seed: u64,
    jobs: usize,
    panics_at: usize,
) -> (Window<(usize, usize)>, Arc<Counters>) {
    let counters = Arc::new(Counters::default());
    let shared = Arc::clone(&counters);
    let read = move |feeder: &Feeder<_>| {
        let (mut sequencer, mut rng) = (Sequencer::new(0), Rng::new(!seed, 0));
        (0..jobs).try_for_each(|job| {
            let (ticket, counters, parts) = (sequencer.next(), Arc::clone(&shared), parts_of(seed, job));
            let work = move |outbox: Arc<Outbox<_>>| async move {
                let mut rng = Rng::new(seed, !job as u64);
                counters.jobs_started.fetch_add(1, SeqCst);
                delay(&mut rng);
                assert!(job != panics_at, "job {job}");
                let before = ticket.run(move |count| std::mem::replace(count, *count + parts));
                let Ok(before) = before.await else { return };
                for number in before..before + parts {
                    outbox.room().await;
                    counters.busy.fetch_add(1, SeqCst);
                    delay(&mut rng);
                    counters.parts_made.fetch_add(1, SeqCst);
                    outbox.send((job, number), PART_LEN);
                    counters.busy.fetch_sub(1, SeqCst);
                }
            };
            delay(&mut rng);
            if rng.one_in(9) {
                feeder.wait_for_idle_thread();
            }
            if rng.one_in(9) { feeder.run_here(work) } else { feeder.submit(work) }
        })
    };
    (Window::with_reader(&Pool::of(threads), read).unwrap(), counters)
}

fn expected(seed: u64, jobs: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..jobs).flat_map(move |job| vec![job; parts_of(seed, job)]).zip(0..)
}

#[test]
fn parts_come_in_order_with_their_numbers_and_stay_a_bounded_way_ahead() {
    for (seed, threads) in (0..12).zip(THREADS.into_iter().cycle()) {
        let (window, counters) = numbered(threads, seed, 1000, usize::MAX);
        let (slots, mut rng) = (SLOTS_PER_THREAD * threads, Rng::new(seed, 7));
        let parts = window.inspect(|&(job, number)| {
            if rng.one_in(200) {
                thread::sleep(Duration::from_millis(5));
            }
            assert!(counters.jobs_started.load(SeqCst) <= job + 1 + slots);
            assert!(counters.parts_made.load(SeqCst) <= number + max_parts_ahead(slots, threads));
        });
        assert!(parts.eq(expected(seed, 1000)), "seed {seed}");
    }
}

#[test]
fn nothing_runs_after_an_early_drop_and_nothing_is_kept() {
    for (seed, threads) in (0..30).zip(THREADS.into_iter().cycle()) {
        let (window, counters) = numbered(threads, seed, usize::MAX, usize::MAX);
        let len = Rng::new(seed, 7).below(100);
        assert!(window.take(len).eq(expected(seed, usize::MAX).take(len)));
        let progress = || [&counters.jobs_started, &counters.parts_made].map(|count| count.load(SeqCst));
        let at_the_drop = progress();
        assert_eq!(counters.busy.load(SeqCst), 0);
        let deadline = Instant::now() + Duration::from_secs(60);
        while Arc::strong_count(&counters) > 1 {
            assert!(Instant::now() < deadline, "a job or the reader is still kept, seed {seed}");
            thread::yield_now();
        }
        assert_eq!(progress(), at_the_drop);
    }
}

/// Each job sends the numbers of its own range, and gives each step to a fork when it is told to.
fn forking(threads: usize, jobs: usize, steps: usize) -> (Window<usize>, Arc<Counters>) {
    let counters = Arc::new(Counters::default());
    let shared = Arc::clone(&counters);
    let step = |outbox: Arc<Outbox<usize>>, counters: Arc<Counters>, number: usize| async move {
        outbox.room().await;
        delay(&mut Rng::new(1, number as u64));
        counters.parts_made.fetch_add(1, SeqCst);
        outbox.send(number, PART_LEN);
    };
    let read = move |feeder: &Feeder<_>| {
        (0..jobs).try_for_each(|job| {
            let counters = Arc::clone(&shared);
            feeder.submit(move |outbox| async move {
                for number in job * steps..(job + 1) * steps {
                    if outbox.should_fork().await {
                        counters.forks.fetch_add(1, SeqCst);
                        outbox.fork(|outbox| step(outbox, Arc::clone(&counters), number));
                    } else {
                        step(Arc::clone(&outbox), Arc::clone(&counters), number).await;
                    }
                }
            })
        })
    };
    (Window::with_reader(&Pool::of(threads), read).unwrap(), counters)
}

#[test]
fn forks_keep_the_order_and_the_bound() {
    for (threads, jobs) in THREADS.into_iter().flat_map(|threads| [1, 2, 9].map(|jobs| (threads, jobs))) {
        let (window, counters) = forking(threads, jobs, 200);
        let slots = (SLOTS_PER_THREAD + LARGE_JOBS_PER_THREAD) * threads;
        let parts = window.inspect(|&number| {
            if number % 97 == 0 {
                thread::sleep(Duration::from_millis(2));
            }
            assert!(counters.parts_made.load(SeqCst) <= number + max_parts_ahead(slots, threads));
        });
        assert!(parts.eq(0..jobs * 200), "{threads} threads, {jobs} jobs");
        assert_eq!(counters.forks.load(SeqCst) > 0, threads > 1, "{threads} threads, {jobs} jobs");
    }
}

#[test]
fn a_later_job_runs_ahead_until_the_budget_is_used() {
    let (window, counters) = forking(2, 2, 1000);
    let deadline = Instant::now() + Duration::from_secs(60);
    // Nothing is taken, and the slots' own shares are far less than this.
    while counters.parts_made.load(SeqCst) < 2 * BUDGET_PER_THREAD / PART_LEN {
        assert!(Instant::now() < deadline);
        thread::yield_now();
    }
    assert!(window.eq(0..2000));
}

#[test]
fn a_panic_in_a_step_ends_the_sequence() {
    let mut sequencer = Sequencer::new(0);
    let (first, second, third) = (sequencer.next(), sequencer.next(), sequencer.next());
    let (_, mut behind) = (second.run::<()>(|_| panic!("in a step")), third.run(|count| *count));
    assert!(catch_unwind(AssertUnwindSafe(|| first.run(|count| *count += 1))).is_err());
    assert!(behind.try_recv().is_err());
    assert!(sequencer.next().run(|count| *count).try_recv().is_err());
}

#[test]
fn a_drop_does_not_wait_for_a_silent_reader() {
    let (_silence, pipe) = mpsc::channel();
    let read = move |feeder: &Feeder<u8>| {
        feeder.send(1).and_then(|()| pipe.iter().try_for_each(|it| feeder.send(it)))
    };
    assert_eq!(Window::with_reader(&Pool::of(2), read).unwrap().next(), Some(1));
}

#[test]
fn a_panic_reaches_the_caller_after_all_earlier_parts() {
    for (seed, threads) in (0..).zip(THREADS) {
        let (window, mut parts) = (numbered(threads, seed, 400, 200).0, Vec::new());
        let payload =
            catch_unwind(AssertUnwindSafe(|| window.for_each(|part| parts.push(part)))).unwrap_err();
        assert_eq!(payload.downcast_ref::<String>().unwrap(), "job 200");
        assert!(parts.into_iter().eq(expected(seed, 200)));
    }
}

#[test]
fn a_caller_that_feeds_its_own_window_gets_the_parts_in_order() {
    for threads in THREADS {
        let mut window = Window::new(&Pool::of(threads));
        let make = |job| move || (delay(&mut Rng::new(1, job)), job).1;
        let early = Vec::from_iter((0..600).filter_map(|job| window.push(make(job))));
        assert_eq!(early.len(), 600 - SLOTS_PER_THREAD * threads);
        assert!(early.into_iter().chain(window).eq(0..600));
    }
}
