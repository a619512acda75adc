//! Leaves nothing behind when a signal ends the run.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::exit::Exit;
use crate::judge::control;

/// If this is set, the first Ctrl-C only interrupts the programs that run, and the verb ends by itself.
static SURVIVES_INTERRUPT: AtomicBool = AtomicBool::new(false);

static IS_TERMINATING: AtomicBool = AtomicBool::new(false);

pub(super) fn survive_first_interrupt() {
    SURVIVES_INTERRUPT.store(true, Ordering::Relaxed);
}

/// Blocks for ever if the signal thread has begun to end the process. Its clean-up makes other work fail, and such a
/// failure must not become the exit code.
pub(super) fn block_if_terminating() {
    while IS_TERMINATING.load(Ordering::Relaxed) {
        std::thread::park();
    }
}

/// Returns whether the verb will end by itself after this Ctrl-C.
fn survives_interrupt() -> bool {
    SURVIVES_INTERRUPT.load(Ordering::Relaxed) && !control::interrupt()
}

fn clean_up() {
    IS_TERMINATING.store(true, Ordering::Relaxed);
    control::end_all();
    crate::files::remove_temp_files();
}

/// Windows calls the handler on a new thread: for Ctrl-C, for Ctrl-Break, and when the console closes.
#[cfg(windows)]
#[allow(unsafe_code)]
pub(super) fn watch() -> Result<()> {
    use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};

    extern "system" fn handle(event: u32) -> windows_sys::core::BOOL {
        if event == CTRL_C_EVENT && survives_interrupt() {
            return true.into();
        }
        clean_up();
        std::process::exit(Exit::Interrupted as i32)
    }

    // SAFETY: the handler is safe code, and lives as long as the process.
    match unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) } {
        0 => Err(std::io::Error::last_os_error().into()),
        _ => Ok(()),
    }
}

/// Starts a thread that waits for signals.
#[cfg(unix)]
pub(super) fn watch() -> Result<()> {
    use signal_hook::{consts::*, iterator::Signals, low_level};

    use super::exit::print_message;

    // The runtime's SIGBUS handler would be chained to ours, and ends the process. Without it, the thread that
    // hit the end of a shrunken file keeps retrying until the watcher has cleaned up.
    set_disposition(SIGBUS, libc::SIG_DFL);
    // If it is ignored, a child's exit status is thrown away.
    set_disposition(SIGCHLD, libc::SIG_DFL);
    // A file past its size limit then fails to write, like one on a full disk.
    set_disposition(SIGXFSZ, libc::SIG_IGN);

    // `nohup`, and a shell's `&`, keep their meaning.
    let mut signals = Signals::new([SIGBUS])?;
    for signal in terminating_signals().chain([SIGTSTP]).filter(|&signal| !is_ignored(signal)) {
        // An emulator or a debugger may keep a signal for itself.
        let _ = signals.add_signal(signal);
    }
    let watcher = move || {
        for signal in &mut signals {
            if signal == SIGTSTP {
                control::pause_all(|| drop(low_level::raise(SIGSTOP)));
                continue;
            } else if signal == SIGINT && survives_interrupt() {
                continue;
            }
            clean_up();
            if signal == SIGBUS {
                print_message(
                    "gridbatch: an input file shrank or became unreadable while it was mapped; try --no-mmap",
                );
                low_level::exit(Exit::Trouble as i32);
            }
            set_disposition(signal, libc::SIG_DFL);
            let _ = low_level::raise(signal);
            low_level::exit(128 + signal);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(watcher)?;
    Ok(())
}

/// Lists the signals that end a process and can be caught, except those that report a fault in its own code.
#[cfg(unix)]
fn terminating_signals() -> impl Iterator<Item = libc::c_int> {
    use libc::*;

    let everywhere = [
        SIGHUP, SIGINT, SIGQUIT, SIGTRAP, SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGXCPU, SIGVTALRM,
        SIGPROF, SIGSYS,
    ];
    #[cfg(target_os = "linux")]
    let here = [SIGIO, SIGPWR, SIGSTKFLT].into_iter().chain(SIGRTMIN()..=SIGRTMAX());
    #[cfg(not(target_os = "linux"))]
    let here = [];
    everywhere.into_iter().chain(here)
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Sets a signal to `SIG_DFL` or `SIG_IGN`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn set_disposition(signal: libc::c_int, disposition: libc::sighandler_t) {
    assert!([libc::SIG_DFL, libc::SIG_IGN].contains(&disposition));
    // SAFETY: neither disposition runs any code.
    unsafe { libc::signal(signal, disposition) };
}
