//! Compares an output with the right answers, a line at a time and in constant memory.

use std::io::{self, BufRead, BufReader, Read};

use crate::text::{blank, printable};

/// How many differences are kept.
const EXAMPLES: usize = 5;

/// A line is read this much at a time. No answer is nearly as long.
const LINE_PART: u64 = 4096;

/// How much of a wrong line is shown.
const SHOWN: usize = 40;

/// How much more a program may print than its answers need.
const FLOOD_BYTES: u64 = 4 << 20;
const FLOOD_BYTES_PER_CASE: u64 = 64;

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
    /// The output was too long to be read to its end.
    pub(crate) flooded: bool,
}

impl Tally {
    pub(crate) fn agrees(&self) -> bool {
        self.differing + self.missing + self.extra == 0
    }

    /// Counts the latest case as wrong.
    pub(crate) fn add_difference(&mut self, expected: u64, got: impl FnOnce() -> String) {
        self.differing += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(Difference { case: self.cases, expected, got: got() });
        }
    }

    /// The first case without a right answer.
    pub(crate) fn first_wrong(&self) -> Option<u64> {
        let first_missing = (self.missing > 0).then(|| self.cases - self.missing + 1);
        self.examples.first().map(|difference| difference.case).or(first_missing)
    }
}

/// Line ends, blanks round an answer, a BOM and blank lines at the end make no difference.
pub(crate) struct Comparison<R> {
    output: BufReader<R>,
    line: Vec<u8>,
    /// How much has been read that was not a right answer and its line end. Only a program's is counted.
    untidy_bytes: Option<u64>,
    tally: Tally,
}

impl<R: Read> Comparison<R> {
    pub(crate) fn of_file(text: R) -> Self {
        Self::new(text, None)
    }

    pub(super) fn of_program(output: R) -> Self {
        Self::new(output, Some(0))
    }

    fn new(output: R, untidy_bytes: Option<u64>) -> Self {
        let output = BufReader::with_capacity(64 << 10, output);
        Self { output, line: Vec::new(), untidy_bytes, tally: Tally::default() }
    }

    /// Holds the next line to the next case's answer.
    pub(crate) fn expect(&mut self, expected: u64) -> io::Result<()> {
        self.tally.cases += 1;
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(expected).as_bytes();
        let ahead = self.output.buffer();
        let line_end = match ahead.get(digits.len()..) {
            Some([b'\n', ..]) => 1,
            Some([b'\r', b'\n', ..]) => 2,
            _ => 0,
        };
        if line_end > 0 && digits.iter().zip(ahead).all(|(a, b)| a == b) {
            self.output.consume(digits.len() + line_end);
        } else if self.tally.missing > 0 || !self.read_line()? {
            self.tally.missing += 1;
        } else if blank::trim(&self.line) != digits {
            self.tally.add_difference(expected, || shown(&self.line));
        }
        Ok(())
    }

    pub(super) fn output(&mut self) -> &mut R {
        self.output.get_mut()
    }

    pub(crate) fn finish(self) -> io::Result<Tally> {
        Ok(self.finish_with_output()?.0)
    }

    pub(super) fn finish_with_output(mut self) -> io::Result<(Tally, R)> {
        while self.read_line()? {
            self.tally.extra += u64::from(!blank::trim(&self.line).is_empty());
        }
        Ok((self.tally, self.output.into_inner()))
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        let mut any = false;
        while !self.tally.flooded {
            let read = self.output.by_ref().take(LINE_PART).read_until(b'\n', &mut self.line)?;
            any |= read > 0;
            if let Some(bytes) = &mut self.untidy_bytes {
                *bytes += read as u64;
                self.tally.flooded = *bytes > FLOOD_BYTES + FLOOD_BYTES_PER_CASE * self.tally.cases;
            }
            if read == 0 || self.line.pop_if(|byte| *byte == b'\n').is_some() {
                break;
            }
            self.line = squeezed(&self.line);
        }
        Ok(any)
    }
}

/// A short stand-in for the start of a long line: whatever follows, both are the same answer or both are none.
fn squeezed(start: &[u8]) -> Vec<u8> {
    match blank::trim(start) {
        text if text.len() > SHOWN => [&text[..SHOWN], b"?"].concat(),
        text if blank::trim_end(start).len() < start.len() => [text, b" "].concat(),
        text => text.to_vec(),
    }
}

fn shown(line: &[u8]) -> String {
    match blank::trim(line) {
        [] => "a blank line".into(),
        line if line.len() > SHOWN => printable(&line[..SHOWN]) + "…",
        line => printable(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_of_blanks_neither_hide_nor_join_anything() {
        let agrees = |line: String| {
            let mut comparison = Comparison::of_program(line.as_bytes());
            comparison.expect(12).and_then(|()| comparison.finish()).unwrap().agrees()
        };
        let runs = || [1, 4094, 4095, 4096, 4097, 8191, 8192].into_iter().map(|len| " ".repeat(len));
        for (first, second) in runs().flat_map(|first| runs().map(move |second| (first.clone(), second))) {
            assert!(agrees(format!("{first}12{second}\n")));
            assert!(!agrees(format!("{first}1{second}2\n")));
            assert!(!agrees(format!("{first}12{second}x{first}")));
        }
    }
}
