//! A program and all that it starts. None of them is left behind.
//!
//! On Unix the program leads a process group, which is killed as one. A child may leave the group, as daemons
//! do; on Linux `orphans` deals with that. On Windows the program is in a `job`, which no child can leave.
//!
//! The crate `process-wrap` does not fit. Its jobs let a crash wait in a dialog, and hide a program's exit for as long
//! as a child lives. On Unix it would replace two calls, and neither the orphans nor the pause.

use std::{
    collections::BTreeMap,
    io,
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
};

#[cfg(unix)]
use rustix::process::{Pid, Signal};

/// The registry is locked while a program starts, so that the new process is not taken for an orphan.
static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    started: 0,
    leaders: BTreeMap::new(),
    #[cfg(target_os = "linux")]
    orphans: super::orphans::Orphans::new(),
    #[cfg(windows)]
    jobs: BTreeMap::new(),
});

struct Registry {
    started: u64,
    /// The process of each program that runs now, by the number of its run.
    leaders: BTreeMap<u64, u32>,
    #[cfg(target_os = "linux")]
    orphans: super::orphans::Orphans,
    #[cfg(windows)]
    jobs: BTreeMap<u64, super::job::JobObject>,
}

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct ProcessTree {
    pub(super) leader: Child,
    /// The number of the run, until it has ended.
    run: Option<u64>,
}

impl ProcessTree {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        // Programs look for this variable, and read a file of their author's if it is not set.
        command.env("ONLINE_JUDGE", "1");
        #[cfg(unix)]
        start_as_at_a_judge(command);
        let registry = &mut *registry();
        #[cfg(target_os = "linux")]
        registry.orphans.adopt_from_now_on();
        let run = registry.started;
        #[cfg(unix)]
        let leader = command.spawn()?;
        #[cfg(windows)]
        let (leader, job) = super::job::JobObject::start(command)?;
        #[cfg(windows)]
        registry.jobs.insert(run, job);
        registry.leaders.insert(run, leader.id());
        registry.started += 1;
        Ok(Self { leader, run: Some(run) })
    }

    pub(super) fn end(&mut self) {
        let Some(run) = self.run.take() else { return };
        #[cfg(unix)]
        signal_group(self.leader.id(), Signal::KILL);
        let _ = self.leader.kill();
        let _ = self.leader.wait();
        let registry = &mut *registry();
        registry.leaders.remove(&run);
        #[cfg(windows)]
        registry.jobs.remove(&run);
        #[cfg(target_os = "linux")]
        registry.orphans.kill_those_of_ended_runs(&registry.leaders, registry.started);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.end();
    }
}

pub(super) fn end_all() {
    // The registry stays locked, so no program starts any more.
    let registry = &mut **Box::leak(Box::new(registry()));
    #[cfg(unix)]
    registry.signal(Signal::KILL);
    #[cfg(windows)]
    registry.jobs.clear();
    #[cfg(target_os = "linux")]
    registry.orphans.kill_those_of_ended_runs(&BTreeMap::new(), registry.started);
}

#[cfg(unix)]
pub(super) fn pause_all(wait: impl FnOnce()) {
    let registry = registry();
    registry.signal(Signal::STOP);
    wait();
    registry.signal(Signal::CONT);
}

#[cfg(unix)]
impl Registry {
    fn signal(&self, signal: Signal) {
        self.leaders.values().for_each(|&leader| signal_group(leader, signal));
        #[cfg(target_os = "linux")]
        self.orphans.signal_descendants(signal);
    }
}

#[cfg(unix)]
fn signal_group(leader: u32, signal: Signal) {
    if let Some(group) = Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(group, signal);
    }
}

/// Gives the program a large stack, no core file, and no ignored or blocked signal, whatever this process has
/// inherited.
#[cfg(unix)]
#[allow(unsafe_code)]
fn start_as_at_a_judge(command: &mut Command) {
    use std::{mem::MaybeUninit, os::unix::process::CommandExt};

    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    const STACK_BYTES: u64 = 512 << 20;
    const LAST_SIGNAL: libc::c_int = 64;

    let prepare = || {
        for (resource, wanted) in [(Resource::Stack, STACK_BYTES), (Resource::Core, 0)] {
            let maximum = getrlimit(resource).maximum;
            let _ =
                setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum });
        }
        let mut none = MaybeUninit::uninit();
        // SAFETY: the default disposition runs no code, and `sigemptyset` fills the set before it is read.
        unsafe {
            for signal in 1..=LAST_SIGNAL {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::sigemptyset(none.as_mut_ptr());
            libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), std::ptr::null_mut());
        }
        Ok(())
    };
    // SAFETY: `prepare` makes only system calls. It neither allocates nor locks, so it may run after a fork.
    unsafe { command.process_group(0).pre_exec(prepare) };
}
