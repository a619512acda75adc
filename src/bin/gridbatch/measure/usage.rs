//! Measures the time, the CPU time and the peak memory of one run of a program.
//!
//! A new process starts as a copy of its parent, and the system counts that copy towards its peak memory. So a fresh,
//! small wrapper, `gridbatch --measure-usage COMMAND…`, is the parent. It waits for the command, and adds a line with
//! the figures to its standard error.

use std::{env, ffi::OsString, io, process::ExitCode, time::Duration};

use bstr::ByteSlice;

const FLAG: &str = "--measure-usage";

/// The wrapper's line goes on with the elapsed time and the CPU time in nanoseconds, and the peak memory in bytes.
const LINE_PREFIX: &str = "\ngridbatch usage: ";

/// What a program has used, together with the children that it has waited for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Usage {
    pub(super) time: Duration,
    /// The CPU time, if the system reports it.
    pub(super) cpu_time: Option<Duration>,
    /// The peak memory in bytes, if the system reports it.
    pub(super) peak_memory: Option<u64>,
}

impl Usage {
    /// Takes the wrapper's line out of a program's standard error.
    pub(super) fn take_from(stderr: &mut Vec<u8>) -> Option<Self> {
        let line = stderr.split_off(stderr.rfind(LINE_PREFIX)?);
        let mut numbers = line[LINE_PREFIX.len()..]
            .fields_with(char::is_whitespace)
            .map(|number| number.to_str().ok()?.parse().ok());
        let mut next = || numbers.next().flatten();
        let (time, cpu_time) = (Duration::from_nanos(next()?), Duration::from_nanos(next()?));
        Some(Self { time, cpu_time: Some(cpu_time), peak_memory: Some(next()?) })
    }

    /// The usage of two runs, one after the other.
    pub(super) fn plus(self, next: Self) -> Self {
        Self {
            time: self.time + next.time,
            cpu_time: self.cpu_time.zip(next.cpu_time).map(|(first, second)| first + second),
            peak_memory: self.peak_memory.max(next.peak_memory),
        }
    }
}

/// The words that put a command under the wrapper. There are none outside Unix.
pub(super) fn wrapper() -> io::Result<Vec<OsString>> {
    Ok(if cfg!(unix) { vec![env::current_exe()?.into(), FLAG.into()] } else { Vec::new() })
}

/// Does the work of the wrapper, if this process was started as one.
pub(crate) fn run_as_usage_wrapper() -> Option<ExitCode> {
    let mut words = env::args_os().skip(1);
    let _program = words.next().filter(|word| word == FLAG).and_then(|_| words.next())?;
    #[cfg(unix)]
    return Some(unix::run(std::process::Command::new(_program).args(words)));
    #[cfg(not(unix))]
    None
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::{
        io::{self, Write},
        os::unix::process::{CommandExt, ExitStatusExt},
        process::{Command, ExitCode},
        time::Instant,
    };

    use rustix::process::{self, WaitOptions};

    /// The exit code with which a shell reports a command that it cannot find.
    const CANNOT_START: u8 = 127;

    /// Runs the command, reports its usage, and ends in the way that the command did.
    pub(super) fn run(command: &mut Command) -> ExitCode {
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        // With a hook the child is forked. Without one it would share this binary's pages, and be charged for them.
        // SAFETY: the hook does nothing.
        unsafe { command.pre_exec(|| Ok(())) };
        let started = Instant::now();
        let status = match command.status() {
            Ok(status) => status,
            Err(error) => {
                let _ = writeln!(io::stderr(), "{}: {error}", command.get_program().display());
                return CANNOT_START.into();
            }
        };
        let time = started.elapsed().as_nanos();
        // A child that outlives the command may be doing its work, and then these figures would be too low.
        if process::wait(WaitOptions::NOHANG).is_err() {
            let (cpu_time, peak_memory) = usage_of_children();
            let _ = io::stderr()
                .write_all(format!("{}{time} {cpu_time} {peak_memory}\n", super::LINE_PREFIX).as_bytes());
        }
        if let Some(signal) = status.signal() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        status.code().map_or(ExitCode::FAILURE, |code| (code as u8).into())
    }

    /// The CPU time in nanoseconds, and the peak memory in bytes.
    fn usage_of_children() -> (u64, u64) {
        // SAFETY: all zeros are a valid `rusage`, and the call only fills it in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
            usage
        };
        let nanos = |time: libc::timeval| time.tv_sec as u64 * 1_000_000_000 + time.tv_usec as u64 * 1000;
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        (nanos(usage.ru_utime) + nanos(usage.ru_stime), usage.ru_maxrss as u64 * unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_line_is_read_and_the_programs_own_words_stay() {
        let mut stderr = format!("oops{LINE_PREFIX}1 1 1\n{LINE_PREFIX}7 5 4096\n").into_bytes();
        let [time, cpu_time] = [7, 5].map(Duration::from_nanos);
        let usage = Usage { time, cpu_time: Some(cpu_time), peak_memory: Some(4096) };
        assert_eq!(Usage::take_from(&mut stderr), Some(usage));
        assert_eq!(stderr, format!("oops{LINE_PREFIX}1 1 1\n").as_bytes());
        assert_eq!(Usage::take_from(&mut b"oops".to_vec()), None);
    }
}
