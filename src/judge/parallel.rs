//! Does a list of slow jobs on a few threads, which end with the list.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
};

/// More programs at once than this would only make each other time out.
const RUNS_PER_CORE: usize = 4;

/// How many programs run at once, if so many threads are allowed.
pub(super) fn runs_at_once(threads: usize) -> usize {
    threads.min(RUNS_PER_CORE * thread::available_parallelism().map_or(1, usize::from))
}

/// The result of each job, in their order.
pub(crate) fn map<T: Sync, R: Send>(threads: usize, jobs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_until(threads, jobs, work, |_| false)
}

/// The results of the first jobs, in their order. No job starts after a result that `is_enough`.
pub(crate) fn map_until<T: Sync, R: Send>(
    threads: usize,
    jobs: &[T],
    work: impl Fn(&T) -> R + Sync,
    is_enough: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let (next, has_enough) = (AtomicUsize::new(0), AtomicBool::new(false));
    let take_job = || {
        let index = (!has_enough.load(Relaxed)).then(|| next.fetch_add(1, Relaxed))?;
        let result = work(jobs.get(index)?);
        has_enough.fetch_or(is_enough(&result), Relaxed);
        Some((index, result))
    };
    let take_jobs = || Vec::from_iter(std::iter::from_fn(take_job));
    let mut results = thread::scope(|scope| {
        // The caller is one of the threads, so the jobs get done even if no other can start.
        let others: Vec<_> = (1..threads.min(jobs.len()))
            .map_while(|_| thread::Builder::new().spawn_scoped(scope, take_jobs).ok())
            .collect();
        let mut results = take_jobs();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_those_of_the_first_jobs_in_order() {
        let jobs = Vec::from_iter(0..500);
        for threads in [1, 3, 16] {
            assert_eq!(map(threads, &jobs, |&job| job), jobs);
            let first = map_until(threads, &jobs, |&job| job, |&job| job >= 100);
            assert!((101..=100 + threads).contains(&first.len()) && jobs.starts_with(&first));
        }
    }
}
