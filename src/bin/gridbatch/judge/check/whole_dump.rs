//! Checks a program with one run for a whole dump. As at a judge, the program reads a file, unless the dump is too
//! large.

use std::{
    fs::File,
    io::{self, BufReader, Seek, Write},
};

use gridbatch::internal::Form;

use super::{Verdict, packed_answers, piped::PipedRun};
use crate::judge::{
    Program, RightAnswer, RunResult,
    program::{RetryPolicy, cannot_copy, temporary_file},
};

/// A dump of more than this many bytes is piped, and not copied to a file.
const MAX_COPY_LEN: u64 = 256 << 20;

/// Cases are handed on in blocks of about this many bytes.
const BLOCK_BYTES: usize = 64 << 10;

pub(super) struct WholeDumpCheck {
    program: Program,
    /// The cases that are not yet handed on. `answers` has their packed answers.
    text: Vec<u8>,
    answers: Vec<u8>,
    route: Route,
    max_copy_len: u64,
}

enum Route {
    Files { text: File, answers: File, len: u64 },
    Program(PipedRun),
}

impl WholeDumpCheck {
    pub(super) fn new(program: Program) -> io::Result<Self> {
        let route = Route::Files { text: temporary_file()?, answers: temporary_file()?, len: 0 };
        Ok(Self { program, text: Vec::new(), answers: Vec::new(), route, max_copy_len: MAX_COPY_LEN })
    }

    pub(super) fn push(&mut self, text: &[u8], answer: RightAnswer) -> io::Result<()> {
        if answer != RightAnswer::Error {
            self.text.extend_from_slice(text);
            self.text.extend_from_slice(Form::Dump.terminator());
        }
        packed_answers::pack(&mut self.answers, answer);
        if self.text.len().max(self.answers.len()) < BLOCK_BYTES { Ok(()) } else { self.flush() }
    }

    pub(super) fn finish(mut self) -> io::Result<Verdict> {
        self.flush()?;
        let (text, answers) = match self.route {
            // Every case was bad.
            Route::Files { len: 0, .. } => return Ok(Verdict::default()),
            Route::Files { text, answers, .. } => (text, answers),
            Route::Program(piped) => return verdict(piped.finish()?),
        };
        let run = || {
            (&answers).rewind()?;
            self.program.run_on_copy(&text, packed_answers::unpack(BufReader::new(&answers)))
        };
        verdict(run()?.confirmed(RetryPolicy::QuickFailures, run)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.route {
            Route::Files { text, answers, len } if *len + self.text.len() as u64 > self.max_copy_len => {
                self.route = Route::Program(PipedRun::start(self.program.clone(), text, answers)?);
                return self.flush();
            }
            Route::Files { text, answers, len } => {
                text.write_all(&self.text)
                    .and_then(|()| answers.write_all(&self.answers))
                    .map_err(cannot_copy)?;
                *len += self.text.len() as u64;
            }
            Route::Program(piped) => piped.push(self.text.clone(), self.answers.clone())?,
        }
        self.text.clear();
        self.answers.clear();
        Ok(())
    }
}

fn verdict(mut result: RunResult) -> io::Result<Verdict> {
    let (failure, bad_ending) = (result.failure(), result.bad_ending());
    if let Some((failure, ending)) = failure.zip(bad_ending.clone()) {
        result.tally.keep(failure, None, || Some(ending))?;
    }
    Ok(Verdict {
        failure,
        bad_ending,
        transient_timeouts: result.follows_timeout.into(),
        has_ignored_input: result.has_ignored_input,
        is_flaky: result.is_flaky,
        time: Some(result.time),
        stderr: if failure.is_some() { result.stderr } else { Vec::new() },
        ..result.tally.into()
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;

    const CASES: u64 = 150_000;

    /// Each case is its own answer, and all but the first few are past the limit of a copy.
    fn piped_to(line: &str, timeout: Duration) -> WholeDumpCheck {
        let program = Program::from_shell_line(line, timeout.into(), drop).unwrap();
        let mut run = WholeDumpCheck { max_copy_len: 300_000, ..WholeDumpCheck::new(program).unwrap() };
        (1..=CASES).for_each(|case| run.push(format!("{case}\n").as_bytes(), case.into()).unwrap());
        run
    }

    #[test]
    fn a_piped_program_may_read_as_it_goes_or_everything_first_or_nothing() {
        let verdict = |line| piped_to(line, Duration::from_secs(600)).finish().unwrap();
        for line in ["test -p /dev/stdin && grep -v '[$]'", "grep -v '[$]' | sort -n", "seq 150000"] {
            let verdict = verdict(line);
            assert!(verdict.is_right() && verdict.tally.cases == CASES, "{line}");
        }
        assert_eq!(verdict("grep -v '[$]' | sed 149999s/9/8/").tally.first_wrong(), Some(CASES - 1));
        assert_eq!(verdict("true").tally.missing, CASES);
        assert_eq!(verdict("cat").tally.first_wrong(), Some(2));
        assert_eq!(verdict("yes").bad_ending.unwrap(), "a flood of output");
    }

    #[test]
    fn a_piped_program_that_hangs_times_out_or_is_dropped() {
        let verdict = piped_to("sleep 600", Duration::from_millis(100)).finish().unwrap();
        assert!(verdict.bad_ending.unwrap().starts_with("a time-out"));

        let pid = tempfile::NamedTempFile::new().unwrap();
        let line = format!("echo $$ > '{}'; cat > /dev/null; exec sleep 6000", pid.path().display());
        drop(piped_to(&line, Duration::from_secs(6000)));
        let pid = std::fs::read_to_string(pid).unwrap().trim().parse().unwrap();
        assert!(rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid).unwrap()).is_err());
    }
}
