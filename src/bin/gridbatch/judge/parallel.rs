//! Does a list of slow jobs, such as runs of other people's programs, a few at a time.
//!
//! These jobs wait, which a task of the solver's pool must never do. So a list has a pool of its own, which ends with it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::{ThreadBuilder, ThreadPoolBuilder, prelude::*};

/// Returns the result of each job, in the jobs' order.
pub(crate) fn map<T: Sync, R: Send>(threads: usize, jobs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_until(threads, jobs, work, |_| false)
}

/// Returns the results of the first jobs, in order. No job starts after a result that `is_enough`.
pub(crate) fn map_until<T: Sync, R: Send>(
    threads: usize,
    jobs: &[T],
    work: impl Fn(&T) -> R + Sync,
    is_enough: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let has_enough = AtomicBool::new(false);
    let waiting = || jobs.iter().enumerate().take_while(|_| !has_enough.load(Relaxed));
    let run = |(index, job)| {
        let result = work(job);
        has_enough.fetch_or(is_enough(&result), Relaxed);
        (index, result)
    };
    // `par_iter` would start in the middle of the list too. The bridge hands out the jobs in their order.
    let mut results: Vec<_> = ThreadPoolBuilder::new()
        .num_threads(threads.min(jobs.len()).max(1))
        .build_scoped(ThreadBuilder::run, |pool| pool.install(|| waiting().par_bridge().map(run).collect()))
        // The jobs get done even if no thread can start.
        .unwrap_or_else(|_| waiting().map(run).collect());
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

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

    #[test]
    fn every_thread_takes_a_job_while_the_others_wait() {
        for threads in [1, 2, 7, 16] {
            let all_run = Barrier::new(threads);
            let leaders = map(threads, &vec![(); 3 * threads], |()| all_run.wait().is_leader());
            assert_eq!(leaders.into_iter().filter(|&is_leader| is_leader).count(), 3);
        }
    }
}
