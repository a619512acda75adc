//! Compares an output with the right answers, a line at a time and in constant memory. `records` does the same for
//! an output whose lines name their cases.

mod answer;
mod answer_table;
mod cause;
mod mismatches;
mod records;
mod tally;

use std::io::{self, BufRead, BufReader, Read};

use gridbatch::internal::{blank, printable};

use self::cause::{CauseFinder, LinePair};
pub(crate) use self::{
    answer::RightAnswer,
    cause::Cause,
    mismatches::Mismatches,
    records::{RecordComparison, RecordTally, WrongCase},
    tally::{Difference, Tally},
};
use super::Failure;

/// This many differences are kept for the report.
const MAX_EXAMPLES: usize = 5;

/// A line is read at most this many bytes at a time. No answer is nearly as long.
const MAX_READ_LEN: u64 = 4096;

/// This many bytes of a wrong line are shown.
const MAX_SHOWN_LEN: usize = 40;

/// A program may print this many bytes more than its answers need, in all and for each case.
const FLOOD_BYTES: u64 = 4 << 20;
const FLOOD_BYTES_PER_CASE: u64 = 64;

/// Line ends, blanks round an answer, a BOM and blank lines at the end make no difference.
pub(crate) struct Comparison<R> {
    output: BufReader<R>,
    line: Vec<u8>,
    /// This many bytes were not a right answer or its line end. They are counted only for a program.
    untidy_bytes: Option<u64>,
    tally: Tally,
    /// The finder sees nothing before the first difference.
    cause_finder: CauseFinder,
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
        Self {
            output,
            line: Vec::new(),
            untidy_bytes,
            tally: Tally::default(),
            cause_finder: CauseFinder::default(),
        }
    }

    pub(crate) fn keeping_mismatches(self, is_wanted: bool) -> Self {
        Self { tally: Tally::new(is_wanted), ..self }
    }

    pub(crate) fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }

    /// Compares the next line with the next case's answer.
    pub(crate) fn expect(&mut self, expected: impl Into<RightAnswer>) -> io::Result<()> {
        let expected = expected.into();
        self.tally.cases += 1;
        let mut digits = itoa::Buffer::new();
        let digits = expected.spelled(&mut digits).as_bytes();
        let ahead = self.output.buffer();
        let line_end = match ahead.get(digits.len()..) {
            Some([b'\n', ..]) => 1,
            Some([b'\r', b'\n', ..]) => 2,
            _ => 0,
        };
        if line_end > 0 && digits.iter().zip(ahead).all(|(a, b)| a == b) {
            if self.tally.differing > 0 {
                self.cause_finder.read(&ahead[..digits.len() + line_end]);
                self.cause_finder.compare(LinePair {
                    expected: Some(expected),
                    got: Some(expected),
                    is_empty: false,
                });
            }
            self.output.consume(digits.len() + line_end);
            return Ok(());
        }
        if self.tally.missing > 0 || !self.read_line()? {
            self.tally.missing += 1;
            self.tally.first_missing = self.tally.first_missing.or(Some(self.tally.latest_case()));
            self.tally.keep(Failure::TooFewAnswers, Some(expected), || None)?;
        } else if blank::trim(&self.line) != digits {
            self.tally.add_difference(Failure::WrongAnswer, expected, || excerpt(&self.line))?;
        }
        self.track_cause(Some(expected));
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
            if !blank::trim(&self.line).is_empty() {
                self.tally.extra += 1;
                self.tally.keep(Failure::TooManyLines, None, || Some(excerpt(&self.line)))?;
                self.track_cause(None);
            }
        }
        let has_cause = self.tally.differing > 0 && !self.tally.flooded;
        self.tally.cause = self.cause_finder.cause().filter(|_| has_cause);
        Ok((self.tally, self.output.into_inner()))
    }

    /// Hands the latest line to the [`CauseFinder`].
    fn track_cause(&mut self, expected: Option<RightAnswer>) {
        let line = blank::trim(&self.line);
        if self.tally.agrees() {
            self.cause_finder.clear();
        } else {
            self.cause_finder.compare(LinePair {
                expected,
                got: RightAnswer::parse(line),
                is_empty: line.is_empty(),
            });
        }
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        let mut any = false;
        while !self.tally.flooded {
            let read = self.output.by_ref().take(MAX_READ_LEN).read_until(b'\n', &mut self.line)?;
            let mut part = &self.line[self.line.len() - read..];
            if let Some(rest) =
                part.strip_prefix(blank::BOM.as_bytes()).filter(|_| self.tally.cases == 1 && !any)
            {
                (part, self.tally.has_bom) = (rest, true);
            }
            self.cause_finder.read(part);
            any |= read > 0;
            if let Some(bytes) = &mut self.untidy_bytes {
                *bytes += read as u64;
                self.tally.flooded = *bytes > FLOOD_BYTES + FLOOD_BYTES_PER_CASE * self.tally.cases;
            }
            if read == 0 || self.line.pop_if(|byte| *byte == b'\n').is_some() {
                break;
            }
            self.line = shortened(&self.line);
        }
        Ok(any)
    }
}

/// Returns a short stand-in for the start of a long line: whatever follows, both are the same answer or both are none.
fn shortened(start: &[u8]) -> Vec<u8> {
    match blank::trim(start) {
        text if text.len() > MAX_SHOWN_LEN => [&text[..MAX_SHOWN_LEN], b"?"].concat(),
        text if blank::trim_end(start).len() < start.len() => [text, b" "].concat(),
        text => text.to_vec(),
    }
}

fn excerpt(line: &[u8]) -> String {
    match blank::trim(line) {
        line if line.len() > MAX_SHOWN_LEN => printable(&line[..MAX_SHOWN_LEN]) + "…",
        line => printable(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_cause_of_all_differences_is_found() {
        let cause = |output: &str| {
            let mut comparison = Comparison::of_file(output.as_bytes());
            [3_u64, 12, 12, 0, 7].into_iter().try_for_each(|answer| comparison.expect(answer)).unwrap();
            comparison.finish().unwrap().cause
        };
        let far_apart = format!("3{}12 12 0 7", " ".repeat(4094));
        for layout in ["3 12 12 0 7", "\u{feff}3\t12\r\n12\n0\n7\n", "3\n\n12\n12\n0\n7\n", &far_apart] {
            assert_eq!(cause(layout), Some(Cause::Layout), "{layout:?}");
        }
        for (lines, expected) in [
            ("12 12 0 7", Some(Cause::MissingLine)),
            ("3 12 0 7  ", Some(Cause::MissingLine)),
            ("debug 3 12 12 0 7", Some(Cause::ExtraLine)),
            ("3 12 12 12 0 7 ", Some(Cause::ExtraLine)),
            ("3 12 12 0 7", None),
            ("3 12 12 0", None),
            ("3 12 12 0 7 7", None),
            ("3 12 12 0 8", None),
            ("3 1 2 12 0 7", None),
            ("31212 0 7", None),
            ("12 12 1 7", None),
            ("12 12 00 7", None),
            ("12 0 7", None),
            ("a b 3 12 12 0 7", None),
            ("a 3 12 12 0 7 7", None),
        ] {
            assert_eq!(cause(&lines.replace(' ', "\n")), expected, "{lines}");
        }
    }

    #[test]
    fn long_runs_of_blanks_neither_hide_nor_join_anything() {
        let agrees = |line: String| {
            let mut comparison = Comparison::of_program(line.as_bytes());
            comparison.expect(12_u64).and_then(|()| comparison.finish()).unwrap().agrees()
        };
        let runs = || [1, 4094, 4095, 4096, 4097, 8191, 8192].into_iter().map(|len| " ".repeat(len));
        for (first, second) in runs().flat_map(|first| runs().map(move |second| (first.clone(), second))) {
            assert!(agrees(format!("{first}12{second}\n")));
            assert!(!agrees(format!("{first}1{second}2\n")));
            assert!(!agrees(format!("{first}12{second}x{first}")));
        }
    }
}
