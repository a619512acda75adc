//! What one run of a program costs.
//!
//! A new process starts as a copy of its parent, and the system counts that copy towards its peak memory. So a fresh,
//! small `gridbatch --meter COMMAND…` is the parent. It waits for the command, and adds a line to its standard error.

use std::{env, ffi::OsString, io, process::ExitCode, time::Duration};

use bstr::ByteSlice;

const FLAG: &str = "--meter";

/// It is followed by the nanoseconds on the clock, those of the CPUs, and the peak memory in bytes.
const MARK: &str = "\ngridbatch meter: ";

/// Of a program, with the children that it has waited for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Usage {
    pub(super) time: Duration,
    /// These two are known where the system tells.
    pub(super) cpu_time: Option<Duration>,
    pub(super) peak_memory: Option<u64>,
}

impl Usage {
    /// Takes the meter's line out of a program's standard error.
    pub(super) fn take_from(stderr: &mut Vec<u8>) -> Option<Self> {
        let line = stderr.split_off(stderr.rfind(MARK)?);
        let mut numbers = line[MARK.len()..]
            .fields_with(char::is_whitespace)
            .map(|number| number.to_str().ok()?.parse().ok());
        let mut next = || numbers.next().flatten();
        let (time, cpu_time) = (Duration::from_nanos(next()?), Duration::from_nanos(next()?));
        Some(Self { time, cpu_time: Some(cpu_time), peak_memory: Some(next()?) })
    }

    /// Of two runs, one after the other.
    pub(super) fn and(self, next: Self) -> Self {
        Self {
            time: self.time + next.time,
            cpu_time: self.cpu_time.zip(next.cpu_time).map(|(first, second)| first + second),
            peak_memory: self.peak_memory.max(next.peak_memory),
        }
    }
}

/// What goes before a command. Only Unix has a meter.
pub(super) fn wrapper() -> io::Result<Vec<OsString>> {
    Ok(if cfg!(unix) { vec![env::current_exe()?.into(), FLAG.into()] } else { Vec::new() })
}

/// If this process was started as a meter, does all its work.
pub(crate) fn run_as_meter() -> Option<ExitCode> {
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

    /// As a shell reports a command that it cannot find.
    const CANNOT_START: u8 = 127;

    /// Ends as the command did.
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
                .write_all(format!("{}{time} {cpu_time} {peak_memory}\n", super::MARK).as_bytes());
        }
        if let Some(signal) = status.signal() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        status.code().map_or(ExitCode::FAILURE, |code| (code as u8).into())
    }

    /// Nanoseconds and bytes.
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
        let mut stderr = format!("oops{MARK}1 1 1\n{MARK}7 5 4096\n").into_bytes();
        let [time, cpu_time] = [7, 5].map(Duration::from_nanos);
        let usage = Usage { time, cpu_time: Some(cpu_time), peak_memory: Some(4096) };
        assert_eq!(Usage::take_from(&mut stderr), Some(usage));
        assert_eq!(stderr, format!("oops{MARK}1 1 1\n").as_bytes());
        assert_eq!(Usage::take_from(&mut b"oops".to_vec()), None);
    }
}
