//! A program while it runs. Each of its pipes has a thread that nobody waits for, so none can block the caller.

use std::{
    collections::VecDeque,
    io::{self, Read, Write},
    process::{ChildStdin, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use super::{
    Ending, Program, ProgramInput, RunResult, Timeout,
    control::{Stopwatch, is_interrupted},
    process_tree::ProcessTree,
    shell,
    start_advice::cannot_start,
};
use crate::judge::Tally;

/// How often a silent program is checked for its exit or its time-out.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// How long the pipes may stay open once the program and its children are gone.
const PIPE_GRACE_PERIOD: Duration = Duration::from_secs(1);

const PIPE_LEN: usize = 64 << 10;
const STDOUT_HEAD_LEN: usize = 64 << 10;
const STDERR_TAIL_LEN: usize = 4 << 10;

enum OutputChunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// Reading from this gives the program's standard output, which ends at the time-out at the latest.
pub(super) struct RunningProgram {
    timeout: Timeout,
    tree: ProcessTree,
    stopwatch: Stopwatch,
    /// How many bytes of input the program has been given.
    input_len: Arc<AtomicU64>,
    is_abandoned: Arc<AtomicBool>,
    /// While answers are due and the output is open, they may come from a child that outlives the program.
    awaits_answers: bool,
    output: Receiver<OutputChunk>,
    /// The output that has arrived and is not yet read.
    stdout: VecDeque<u8>,
    /// The start of the whole output, for a report.
    stdout_head: Vec<u8>,
    stderr: VecDeque<u8>,
    ended: Option<(Ending, Duration)>,
}

impl RunningProgram {
    pub(super) fn start(program: &Program, input: ProgramInput) -> io::Result<Self> {
        let (input_len, stdin, blocks, is_abandoned) = match input {
            ProgramInput::File(file) => (file.metadata()?.len(), Stdio::from(file), None, Arc::default()),
            ProgramInput::Pipe { blocks, is_abandoned } => (0, Stdio::piped(), Some(blocks), is_abandoned),
        };
        let mut command = shell::command(&program.command);
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        let stopwatch = Stopwatch::start();
        let mut tree =
            ProcessTree::start(&mut command).map_err(|error| cannot_start(&program.command, &error))?;

        let (input_len, (sender, output)) = (Arc::new(AtomicU64::new(input_len)), sync_channel(4));
        let leader = &mut tree.leader;
        if let Some((stdin, blocks)) = leader.stdin.take().zip(blocks) {
            let input_len = Arc::clone(&input_len);
            thread::Builder::new().spawn(move || write_all(stdin, blocks.into_iter(), &input_len))?;
        }
        forward(leader.stdout.take(), OutputChunk::Stdout, sender.clone())?;
        forward(leader.stderr.take(), OutputChunk::Stderr, sender)?;
        Ok(Self {
            timeout: program.timeout,
            tree,
            stopwatch,
            input_len,
            is_abandoned,
            awaits_answers: true,
            output,
            stdout: VecDeque::new(),
            stdout_head: Vec::new(),
            stderr: VecDeque::new(),
            ended: None,
        })
    }

    /// From now on the run is over as soon as the program exits.
    pub(super) fn expect_no_more(&mut self) {
        self.awaits_answers = false;
    }

    /// Waits for the program's end. `tally` is the result of comparing its output.
    pub(super) fn finish(mut self, tally: Tally) -> io::Result<RunResult> {
        // A program closes its pipes a moment before it can be reaped.
        let mut pause = Duration::from_micros(20);
        let (ending, time) = loop {
            self.poll()?;
            match self.ended {
                _ if tally.flooded => break (Ending::Flooded, self.stopwatch.elapsed()),
                Some(ended) => break ended,
                None => thread::sleep(pause),
            }
            pause = POLL_INTERVAL.min(pause * 5 / 4);
        };
        Ok(RunResult {
            tally,
            ending,
            stdout: self.stdout_head,
            stderr: self.stderr.into(),
            has_ignored_input: false,
            time,
            follows_timeout: false,
            is_flaky: false,
        })
    }

    /// Ends the program and its children, if it has exited or its time is up.
    fn poll(&mut self) -> io::Result<()> {
        if self.ended.is_some() {
            return Ok(());
        }
        let megabytes = (self.input_len.load(Ordering::Relaxed) / 1_000_000) as u32;
        let limit = self.timeout.base + self.timeout.per_megabyte * megabytes;
        let time = self.stopwatch.elapsed();
        let ending = match self.tree.leader.try_wait()? {
            _ if is_interrupted() || self.is_abandoned.load(Ordering::Relaxed) => Ending::Interrupted,
            Some(status) if status.success() && self.awaits_answers && time <= limit => return Ok(()),
            Some(status) => Ending::Exited(status),
            None if time > limit => Ending::TimedOut,
            None => return Ok(()),
        };
        self.tree.end();
        self.ended = Some((ending, time));
        Ok(())
    }
}

impl Read for RunningProgram {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut gone_since = None;
        while self.stdout.is_empty() {
            self.poll()?;
            match self.output.recv_timeout(POLL_INTERVAL) {
                Ok(OutputChunk::Stdout(bytes)) => {
                    self.stdout_head.extend(bytes.iter().take(STDOUT_HEAD_LEN - self.stdout_head.len()));
                    self.stdout = bytes.into();
                }
                Ok(OutputChunk::Stderr(bytes)) => {
                    self.stderr.extend(bytes);
                    self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_TAIL_LEN));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if self.ended.is_some()
                && gone_since.get_or_insert_with(Instant::now).elapsed() > PIPE_GRACE_PERIOD
            {
                break;
            }
        }
        self.stdout.read(buffer)
    }
}

/// A program need not read its input, so an error only ends the feeding.
fn write_all(
    mut stdin: ChildStdin,
    blocks: impl Iterator<Item = Vec<u8>>,
    input_len: &AtomicU64,
) -> io::Result<()> {
    for block in blocks {
        input_len.fetch_add(block.len() as u64, Ordering::Relaxed);
        stdin.write_all(&block)?;
    }
    Ok(())
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    kind: fn(Vec<u8>) -> OutputChunk,
    sender: SyncSender<OutputChunk>,
) -> io::Result<()> {
    let mut pipe = pipe.expect("the output is piped");
    let copy = move || {
        let mut buffer = vec![0; PIPE_LEN];
        loop {
            match pipe.read(&mut buffer) {
                Ok(len @ 1..) if sender.send(kind(buffer[..len].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    };
    thread::Builder::new().spawn(copy).map(drop)
}
