//! Does a list of slow jobs on a few threads, which end with the list.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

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
    let results = Vec::from_iter(jobs.iter().map(|_| Mutex::new(None)));
    for_each_until(threads, jobs.len(), &|index| {
        let result = work(&jobs[index]);
        is_enough(results[index].lock().expect("only this job has its place").insert(result))
    });
    results.into_iter().map_while(|result| result.into_inner().ok()?).collect()
}

/// Starts the jobs in order, until one returns `true`. It is not generic, as threads are much code.
fn for_each_until(threads: usize, jobs: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
    let (next, has_enough) = (AtomicUsize::new(0), AtomicBool::new(false));
    let take_jobs = || {
        while !has_enough.load(Relaxed)
            && let index = next.fetch_add(1, Relaxed)
            && index < jobs
        {
            has_enough.fetch_or(work(index), Relaxed);
        }
    };
    thread::scope(|scope| {
        // The caller is one of the threads, so the jobs get done even if no other can start.
        for _ in 1..threads.min(jobs) {
            let _ = thread::Builder::new().spawn_scoped(scope, take_jobs);
        }
        take_jobs();
    });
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
