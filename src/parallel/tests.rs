//! The window and the turns, on many threads, with tiny jobs and random delays.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::Duration,
};

use super::{slots::FULL_BYTES, window::SLOTS_A_THREAD, *};
use crate::puzzles::Dice;

const THREADS: [usize; 6] = [1, 2, 3, 8, 17, 64];

/// So many parts fill a slot.
const PARTS_A_SLOT: usize = 3;

fn dawdle(dice: &mut Dice) {
    match dice.below(16) {
        0 => thread::sleep(Duration::from_micros(dice.below(300) as u64)),
        1 => thread::yield_now(),
        _ => {}
    }
}

fn parts_of(seed: u64, job: usize) -> usize {
    Dice::new(seed, job as u64).pick(&[0, 1, 1, 1, 2, 11])
}

#[derive(Default)]
struct Counters {
    jobs_started: AtomicUsize,
    parts_made: AtomicUsize,
    busy: AtomicUsize,
}

/// Each part is its job, and its number among all parts, which the job learns in turn.
fn numbered(
    threads: usize,
    seed: u64,
    jobs: usize,
    panics_at: usize,
) -> (Window<(usize, usize)>, Arc<Counters>) {
    let counters = Arc::new(Counters::default());
    let shared = Arc::clone(&counters);
    let read = move |feeder: &Feeder<_>| {
        let (mut turns, mut dice) = (Turns::new(0), Dice::new(!seed, 0));
        (0..jobs).try_for_each(|job| {
            let (turn, counters, parts) = (turns.next(), Arc::clone(&shared), parts_of(seed, job));
            let work = move |outbox: Arc<Outbox<_>>| async move {
                let mut dice = Dice::new(seed, !job as u64);
                counters.jobs_started.fetch_add(1, SeqCst);
                dawdle(&mut dice);
                assert!(job != panics_at, "job {job}");
                let before = turn.run(move |count| std::mem::replace(count, *count + parts));
                let Ok(before) = before.await else { return };
                for number in before..before + parts {
                    outbox.room().await;
                    counters.busy.fetch_add(1, SeqCst);
                    dawdle(&mut dice);
                    counters.parts_made.fetch_add(1, SeqCst);
                    outbox.send((job, number), FULL_BYTES / PARTS_A_SLOT);
                    counters.busy.fetch_sub(1, SeqCst);
                }
            };
            dawdle(&mut dice);
            if dice.one_in(9) {
                feeder.wait_for_idle_thread();
            }
            if dice.one_in(9) { feeder.run_here(work) } else { feeder.submit(work) }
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
        let (slots, mut dice) = (SLOTS_A_THREAD * threads, Dice::new(seed, 7));
        let parts = window.inspect(|&(job, number)| {
            if dice.one_in(200) {
                thread::sleep(Duration::from_millis(5));
            }
            assert!(counters.jobs_started.load(SeqCst) <= job + 1 + slots);
            assert!(counters.parts_made.load(SeqCst) <= number + (1 + slots) * PARTS_A_SLOT);
        });
        assert!(parts.eq(expected(seed, 1000)), "seed {seed}");
    }
}

#[test]
fn nothing_runs_after_an_early_drop_and_nothing_is_kept() {
    for (seed, threads) in (0..30).zip(THREADS.into_iter().cycle()) {
        let (window, counters) = numbered(threads, seed, usize::MAX, usize::MAX);
        let len = Dice::new(seed, 7).below(100);
        assert!(window.take(len).eq(expected(seed, usize::MAX).take(len)));
        let progress = || [&counters.jobs_started, &counters.parts_made].map(|count| count.load(SeqCst));
        let at_the_drop = progress();
        assert_eq!(counters.busy.load(SeqCst), 0);
        while Arc::strong_count(&counters) > 1 {
            thread::yield_now();
        }
        assert_eq!(progress(), at_the_drop);
    }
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
        let make = |job| move || (dawdle(&mut Dice::new(1, job)), job).1;
        let early = Vec::from_iter((0..600).filter_map(|job| window.push(make(job))));
        assert_eq!(early.len(), 600 - SLOTS_A_THREAD * threads);
        assert!(early.into_iter().chain(window).eq(0..600));
    }
}
