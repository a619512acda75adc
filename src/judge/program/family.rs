//! A program and all that it starts. None of them outlives the run.
//!
//! On Unix the program leads a process group, which is killed as one. A child may leave the group, as daemons
//! do; on Linux this process adopts it once its parent is gone, and kills it then.

use std::{
    collections::BTreeSet,
    io,
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// The programs that run now. It is locked while one starts, so that a new one is not taken for an orphan.
static LEADERS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

fn leaders() -> MutexGuard<'static, BTreeSet<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Family {
    pub(super) leader: Child,
    has_ended: bool,
}

impl Family {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        let mut leaders = leaders();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(target_os = "linux")]
        orphans::adopt_from_now_on();
        let leader = command.spawn()?;
        leaders.insert(leader.id());
        Ok(Self { leader, has_ended: false })
    }

    pub(super) fn end(&mut self) {
        if std::mem::replace(&mut self.has_ended, true) {
            return;
        }
        kill_group(self.leader.id());
        let _ = self.leader.kill();
        let _ = self.leader.wait();
        let mut leaders = leaders();
        leaders.remove(&self.leader.id());
        #[cfg(target_os = "linux")]
        orphans::kill_all_but(&leaders);
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}

/// Kills all programs and lets no new one start. For a process that is about to die of a signal.
pub(crate) fn end_all_programs() {
    let leaders = leaders();
    leaders.iter().copied().for_each(kill_group);
    #[cfg(target_os = "linux")]
    orphans::kill_all_but(&BTreeSet::new());
    std::mem::forget(leaders);
}

fn kill_group(_leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(_leader as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

#[cfg(target_os = "linux")]
mod orphans {
    use std::{collections::BTreeSet, fs, sync::OnceLock};

    use rustix::process::{
        Pid, Signal, WaitOptions, getpgid, getpid, kill_process, set_child_subreaper, waitpid,
    };

    /// Children that came with an `exec`, such as a shell's `>(tee log)`. They are not ours to kill.
    static INHERITED: OnceLock<Vec<Pid>> = OnceLock::new();

    pub(super) fn adopt_from_now_on() {
        INHERITED.get_or_init(|| {
            let _ = set_child_subreaper(Some(getpid()));
            children()
        });
    }

    /// Spares the groups of the programs that still run.
    pub(super) fn kill_all_but(leaders: &BTreeSet<u32>) {
        let Some(inherited) = INHERITED.get() else { return };
        let leads = |pid: Pid| leaders.contains(&(pid.as_raw_nonzero().get() as u32));
        let is_spared =
            |&pid: &Pid| inherited.contains(&pid) || leads(pid) || getpgid(Some(pid)).is_ok_and(leads);
        let reap =
            |pid| kill_process(pid, Signal::KILL).and_then(|()| waitpid(Some(pid), WaitOptions::empty()));
        // Each death may bring more orphans.
        while children().into_iter().filter(|pid| !is_spared(pid)).filter_map(|pid| reap(pid).ok()).count()
            > 0
        {}
    }

    /// The kernel lists children by the thread that started or adopted them.
    fn children() -> Vec<Pid> {
        let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let lists: String =
            threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
        lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
    }
}
