//! Compares an output with the right answers, a line at a time and in constant memory.

use std::io::{self, BufRead, BufReader, Read};

use crate::{
    input::decode,
    text::{blank, printable},
};

/// How many differences are kept.
const EXAMPLES: usize = 5;

/// A line is read this much at a time. No answer is nearly as long.
const LINE_PART: u64 = 4096;

pub(crate) struct Difference {
    pub(crate) case: u64,
    pub(crate) expected: u64,
    /// Safe to print.
    pub(crate) got: String,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) cases: u64,
    pub(crate) differing: u64,
    pub(crate) examples: Vec<Difference>,
    /// Cases past the output's end.
    pub(crate) missing: u64,
    /// Lines past the last case, blank ones aside.
    pub(crate) extra: u64,
}

impl Tally {
    pub(crate) fn agrees(&self) -> bool {
        self.differing + self.missing + self.extra == 0
    }

    /// The first case without a right answer.
    pub(crate) fn first_wrong(&self) -> Option<u64> {
        let first_missing = (self.missing > 0).then(|| self.cases - self.missing + 1);
        self.examples.first().map(|difference| difference.case).or(first_missing)
    }
}

/// Line ends, blanks round an answer, a BOM and blank lines at the end make no difference.
pub(crate) struct Comparison<'a> {
    output: BufReader<Box<dyn Read + Send + 'a>>,
    line: Vec<u8>,
    tally: Tally,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(output: impl Read + Send + 'a) -> io::Result<Self> {
        Ok(Self { output: BufReader::new(decode(output)?.1), line: Vec::new(), tally: Tally::default() })
    }

    /// Holds the next line to the next case's answer.
    pub(crate) fn expect(&mut self, expected: u64) -> io::Result<()> {
        self.tally.cases += 1;
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(expected).as_bytes();
        let ahead = self.output.buffer();
        if ahead.get(digits.len()) == Some(&b'\n') && digits.iter().zip(ahead).all(|(a, b)| a == b) {
            self.output.consume(digits.len() + 1);
        } else if self.tally.missing > 0 || !self.read_line()? {
            self.tally.missing += 1;
        } else if blank::trim(&self.line) != digits {
            self.tally.differing += 1;
            if self.tally.examples.len() < EXAMPLES {
                self.tally.examples.push(Difference {
                    case: self.tally.cases,
                    expected,
                    got: shown(&self.line),
                });
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> io::Result<Tally> {
        while self.read_line()? {
            self.tally.extra += u64::from(!blank::trim(&self.line).is_empty());
        }
        Ok(self.tally)
    }

    /// Of a long line, only the first parts that are not blank are kept.
    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        let mut any = false;
        loop {
            let kept = self.line.len();
            let read = self.output.by_ref().take(LINE_PART).read_until(b'\n', &mut self.line)?;
            any |= read > 0;
            let ended = read == 0 || self.line.pop_if(|byte| *byte == b'\n').is_some();
            if kept as u64 > LINE_PART || blank::trim(&self.line[kept..]).is_empty() {
                self.line.truncate(kept);
            }
            if ended {
                return Ok(any);
            }
        }
    }
}

fn shown(line: &[u8]) -> String {
    match blank::trim(line) {
        [] => "a blank line".into(),
        line if line.len() > 40 => printable(&line[..40]) + "…",
        line => printable(line),
    }
}
