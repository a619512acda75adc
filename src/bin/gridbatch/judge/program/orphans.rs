//! Processes that have left their program's group. This process adopts each once its parent is gone.
//!
//! Nothing tells which run an orphan came from, except that the run had started when the orphan was first seen. So
//! it is killed when all those runs have ended, and one run never ends another's processes.

use std::{collections::BTreeMap, fs};

use rustix::{
    io::Errno,
    process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid},
};

pub(super) struct Orphans {
    /// The children that this process had at its start, such as a shell's `>(tee log)`. They are not ours to kill.
    inherited: Option<Vec<u32>>,
    /// Maps each orphan to the number of runs that had started when it was first seen.
    seen_after: BTreeMap<u32, u64>,
}

impl Orphans {
    pub(super) const fn new() -> Self {
        Self { inherited: None, seen_after: BTreeMap::new() }
    }

    pub(super) fn adopt_from_now_on(&mut self) {
        self.inherited.get_or_insert_with(|| {
            let _ = set_child_subreaper(Some(getpid()));
            children_of("self")
        });
    }

    /// Kills the orphans that can belong to no live run. `leaders` has the live runs, and `started` counts all runs.
    pub(super) fn kill_those_of_ended_runs(&mut self, leaders: &BTreeMap<u64, u32>, started: u64) {
        let oldest_run = leaders.keys().next().copied().unwrap_or(started);
        let mut has_killed = true;
        // Each death may bring more orphans.
        while std::mem::take(&mut has_killed) {
            for orphan in self.children().filter(|child| !leaders.values().any(|leader| leader == child)) {
                let is_due = *self.seen_after.entry(orphan).or_insert(started) <= oldest_run;
                if is_due && kill_and_reap(orphan) {
                    self.seen_after.remove(&orphan);
                    has_killed = true;
                }
            }
        }
    }

    /// Signals parents before their children, so that no process starts a child that would be missed.
    pub(super) fn signal_descendants(&self, signal: Signal) {
        let mut waiting: Vec<_> = self.children().collect();
        while let Some(process) = waiting.pop() {
            if Pid::from_raw(process as i32).is_some_and(|pid| kill_process(pid, signal).is_ok()) {
                waiting.extend(children_of(&process.to_string()));
            }
        }
    }

    fn children(&self) -> impl Iterator<Item = u32> + use<> {
        let own = |inherited: &Vec<u32>| {
            Vec::from_iter(children_of("self").into_iter().filter(|child| !inherited.contains(child)))
        };
        self.inherited.as_ref().map(own).into_iter().flatten()
    }
}

/// Returns whether the process is gone. Another thread may have reaped it.
fn kill_and_reap(process: u32) -> bool {
    Pid::from_raw(process as i32).is_some_and(|pid| {
        let reaped = kill_process(pid, Signal::KILL).and_then(|()| waitpid(Some(pid), WaitOptions::empty()));
        reaped.err() != Some(Errno::PERM)
    })
}

/// The kernel lists children by the thread that started or adopted them.
fn children_of(process: &str) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}
