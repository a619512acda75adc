//! A run on a dump that is too large to copy. The caller feeds it, and a thread compares its answers.
//!
//! The text waits for the program, but the right answers must not: a program may read everything before it prints.
//! They pile up instead, packed and within a limit.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crossbeam_channel::{SendTimeoutError, Sender};

use super::packed_answers;
use crate::judge::{Program, RunResult, program::ProgramInput};

/// The most bytes of packed answers that wait in memory.
const MAX_PENDING_BYTES: usize = 128 << 20;

/// How much of the copied text is fed at a time.
const BLOCK_BYTES: u64 = 64 << 10;

/// How often a program that does not read is checked again.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct PipedRun {
    text: Option<Sender<Vec<u8>>>,
    answers: Option<Sender<Vec<u8>>>,
    /// How many bytes of answers are not yet compared. Those in the temporary file count as one byte.
    pending_bytes: Arc<AtomicUsize>,
    is_abandoned: Arc<AtomicBool>,
    comparer: Option<JoinHandle<io::Result<RunResult>>>,
}

impl PipedRun {
    /// Starts the program, and feeds it the cases that were copied so far.
    pub(super) fn start(program: Program, mut text: &File, mut answers: &File) -> io::Result<Self> {
        text.rewind()?;
        answers.rewind()?;
        let (text_sender, blocks) = crossbeam_channel::bounded(2);
        let (answer_sender, later) = crossbeam_channel::unbounded::<Vec<u8>>();
        let (pending_bytes, is_abandoned) = (Arc::new(AtomicUsize::new(1)), Arc::<AtomicBool>::default());

        let (uncompared, mut compared) = (Arc::clone(&pending_bytes), 1);
        let later = std::iter::from_fn(move || {
            uncompared.fetch_sub(std::mem::take(&mut compared), Relaxed);
            let packed = later.recv().ok()?;
            compared = packed.len();
            Some(packed_answers::unpack(Cursor::new(packed)))
        });
        let answers = packed_answers::unpack(BufReader::new(answers.try_clone()?)).chain(later.flatten());
        let input = ProgramInput::Pipe { blocks, is_abandoned: Arc::clone(&is_abandoned) };
        let comparer = Some(thread::Builder::new().spawn(move || program.run(input, answers))?);

        let mut piped = Self {
            text: Some(text_sender),
            answers: Some(answer_sender),
            pending_bytes,
            is_abandoned,
            comparer,
        };
        loop {
            let mut block = Vec::new();
            if text.take(BLOCK_BYTES).read_to_end(&mut block)? == 0 {
                return Ok(piped);
            }
            piped.feed(block);
        }
    }

    pub(super) fn push(&mut self, text: Vec<u8>, packed: Vec<u8>) -> io::Result<()> {
        // A program that takes no more input can be waited for.
        while self.pending_bytes.load(Relaxed) > MAX_PENDING_BYTES && self.is_comparing() {
            if self.text.is_some() {
                return Err(io::Error::other(format!(
                    "the program has read so many cases without answering that their answers fill {} MiB; \
                     check the dump in parts",
                    MAX_PENDING_BYTES >> 20
                )));
            }
            thread::sleep(POLL_INTERVAL);
        }
        self.pending_bytes.fetch_add(packed.len(), Relaxed);
        // If the comparer has failed, `finish` tells why.
        let _ = self.answers.as_ref().map(|answers| answers.send(packed));
        self.feed(text);
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<RunResult> {
        self.join().expect("only dropping ends the run before")
    }

    /// Waits until the program takes the block. One that has answered cases without reading them gets no more: it
    /// may be waiting for its output to be read, and that needs the later cases.
    fn feed(&mut self, mut block: Vec<u8>) {
        while let Some(text) = &self.text {
            match text.send_timeout(block, POLL_INTERVAL) {
                Ok(()) => return,
                Err(SendTimeoutError::Timeout(unsent))
                    if self.pending_bytes.load(Relaxed) > 0 && self.is_comparing() =>
                {
                    block = unsent;
                }
                Err(_) => return self.text = None,
            }
        }
    }

    fn is_comparing(&self) -> bool {
        self.comparer.as_ref().is_some_and(|comparer| !comparer.is_finished())
    }

    fn join(&mut self) -> Option<io::Result<RunResult>> {
        (self.text, self.answers) = (None, None);
        Some(self.comparer.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Drop for PipedRun {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Relaxed);
        self.join();
    }
}
