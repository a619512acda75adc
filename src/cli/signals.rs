//! Leaves nothing behind when a signal ends the run.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

/// The first Ctrl-C only interrupts the programs that run, and the verb ends by itself.
static IS_GENTLE: AtomicBool = AtomicBool::new(false);

static IS_DYING: AtomicBool = AtomicBool::new(false);

pub(super) fn survive_first_interrupt() {
    IS_GENTLE.store(true, Ordering::Relaxed);
}

/// Lets the watcher end the process, if it has begun to. What fails after that is its doing, and no verdict.
pub(super) fn yield_if_dying() {
    while IS_DYING.load(Ordering::Relaxed) {
        std::thread::park();
    }
}

#[cfg(not(unix))]
pub(super) fn watch() -> Result<()> {
    Ok(())
}

/// Starts a thread that waits for signals.
#[cfg(unix)]
pub(super) fn watch() -> Result<()> {
    use signal_hook::{consts::*, iterator::Signals, low_level};

    use super::exit::{Exit, tell};

    // The runtime's SIGBUS handler would be chained to ours, and ends the process. Without it, the thread that
    // hit the end of a shrunken file keeps retrying until the watcher has cleaned up.
    set_disposition(SIGBUS, libc::SIG_DFL);
    // A file past its size limit then fails to write, like one on a full disk.
    set_disposition(SIGXFSZ, libc::SIG_IGN);
    // `nohup` keeps its meaning.
    let hang_up = (set_disposition(SIGHUP, libc::SIG_IGN) != libc::SIG_IGN).then_some(SIGHUP);

    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGBUS].into_iter().chain(hang_up))?;
    let watcher = move || {
        for signal in &mut signals {
            if signal == SIGINT && IS_GENTLE.load(Ordering::Relaxed) && !crate::judge::interrupt() {
                continue;
            }
            IS_DYING.store(true, Ordering::Relaxed);
            crate::judge::end_all_programs();
            crate::files::abandon_all();
            if signal == SIGBUS {
                tell(
                    "gridbatch: an input file shrank or became unreadable while it was mapped; try --no-mmap",
                );
                low_level::exit(Exit::Trouble as i32);
            }
            let _ = low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(watcher)?;
    Ok(())
}

/// Sets a signal to `SIG_DFL` or `SIG_IGN`, and returns what it was.
#[cfg(unix)]
#[allow(unsafe_code)]
fn set_disposition(signal: libc::c_int, disposition: libc::sighandler_t) -> libc::sighandler_t {
    assert!([libc::SIG_DFL, libc::SIG_IGN].contains(&disposition));
    // SAFETY: neither disposition runs any code.
    unsafe { libc::signal(signal, disposition) }
}
