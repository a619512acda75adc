//! Compares records, which name their cases, with the right answers.
//!
//! As long as each record is for the next case, it is compared at once, and nothing is kept. From the first record that
//! is not, the right answers go into a table. The other records are looked up there once all inputs have been solved.

use std::{collections::HashMap, io, rc::Rc};

use gridbatch::internal::{Name, counted, printable};

use super::{MAX_EXAMPLES, Mismatches, RightAnswer, answer_table::AnswerTable, excerpt};
use crate::{
    judge::Failure,
    records::{BadLine, Record, RecordReader, RecordValue},
};

pub(crate) struct RecordComparison {
    reader: RecordReader,
    /// This record has been read, but not yet compared. It comes with its case number.
    peeked: Option<(u64, Record)>,
    inputs: Vec<InputCases>,
    input_indices: HashMap<String, usize>,
    /// The first record names this file.
    first_file: Option<Rc<str>>,
    /// The first record names no file, so there must be only one input.
    lacks_file: bool,
    /// A lone input may have been piped, moved or packed since its records were made. It then goes by `first_file`.
    is_renamed: bool,
    /// This many cases, counted over all inputs, were compared at once. The table has those after them.
    in_order: u64,
    table: AnswerTable,
    tally: RecordTally,
}

struct InputCases {
    name: Rc<Name>,
    /// The earlier inputs have this many cases.
    cases_before: u64,
    cases: u64,
    /// The input was not read to its end, so nothing is known of its later cases.
    has_failed: bool,
}

/// Counts what a [`RecordComparison`] has found. Each case is right, wrong or missing.
#[derive(Default)]
pub(crate) struct RecordTally {
    pub(crate) right: u64,
    pub(crate) wrong: u64,
    pub(crate) missing: u64,
    /// This many lines are no record, or name a case that an earlier line has named, or that does not exist.
    pub(crate) wrong_lines: u64,
    pub(crate) failed_inputs: usize,
    /// These are the first few of each kind.
    pub(crate) wrong_examples: Vec<WrongCase>,
    pub(crate) missing_examples: Vec<WrongCase>,
    pub(crate) line_examples: Vec<BadLine>,
    /// The records of a lone input call it by this other name.
    pub(crate) other_name: Option<Rc<str>>,
    /// The mismatches are kept only if all of them are wanted.
    pub(crate) mismatches: Option<Mismatches>,
}

pub(crate) struct WrongCase {
    pub(crate) input: Rc<Name>,
    pub(crate) case: u64,
    pub(crate) expected: RightAnswer,
    /// This text is safe to print. It is `None` for a missing answer.
    pub(crate) got: Option<String>,
}

impl RecordComparison {
    pub(crate) fn new(reader: RecordReader, keeps_mismatches: bool) -> io::Result<Self> {
        let mut comparison = Self {
            reader,
            peeked: None,
            inputs: Vec::new(),
            input_indices: HashMap::new(),
            first_file: None,
            lacks_file: false,
            is_renamed: false,
            in_order: 0,
            table: AnswerTable::new(),
            tally: RecordTally {
                mismatches: keeps_mismatches.then(Mismatches::new),
                ..RecordTally::default()
            },
        };
        if let Some((case, first)) = comparison.next_record()? {
            if first.answer.is_none() {
                return Err(io::Error::other("the records have a `case`, but no `answer`"));
            }
            (comparison.first_file, comparison.lacks_file) = (first.file.clone(), first.file.is_none());
            comparison.peeked = Some((case, first));
        }
        Ok(comparison)
    }

    /// Starts the next input. `is_alone` says that no other will come.
    pub(crate) fn start_input(&mut self, name: &Name, is_alone: bool) -> io::Result<()> {
        if self.lacks_file && !self.inputs.is_empty() {
            return Err(io::Error::other("with several inputs, each record needs a `file`"));
        }
        let key = without_dot(&name.for_records()).to_owned();
        self.is_renamed = is_alone && self.first_file.as_deref().is_some_and(|file| without_dot(file) != key);
        self.input_indices.entry(key).or_insert(self.inputs.len());
        let cases_before = self.in_order + self.table.len();
        self.inputs.push(InputCases { name: name.clone().into(), cases_before, cases: 0, has_failed: false });
        Ok(())
    }

    /// Notes that the current input cannot be read to its end. The records of its later cases count for nothing.
    pub(crate) fn fail_input(&mut self) {
        self.inputs.last_mut().expect("an input has been started").has_failed = true;
        self.tally.failed_inputs += 1;
    }

    /// Takes the right answer of the current input's next case.
    pub(crate) fn expect(&mut self, expected: RightAnswer) -> io::Result<()> {
        let input = self.inputs.len() - 1;
        self.inputs[input].cases += 1;
        let case = self.inputs[input].cases;
        if self.table.len() == 0 {
            match self.next_record()? {
                Some((named, record)) if named == case && self.input_of(&record) == Ok(input) => {
                    self.in_order += 1;
                    return self.compare(input, case, expected, record.answer);
                }
                other => self.peeked = other,
            }
        }
        self.table.push(expected)
    }

    /// Compares the other records. Call it after the last input.
    pub(crate) fn finish(mut self) -> io::Result<RecordTally> {
        while let Some((case, record)) = self.next_record()? {
            self.ensure_one_name(&record)?;
            self.look_up(case, record)?;
        }
        for input in 0..self.inputs.len() {
            let InputCases { cases_before, cases, .. } = self.inputs[input];
            for case in self.in_order.saturating_sub(cases_before) + 1..=cases {
                if let Some(expected) = self.take_answer(input, case)? {
                    self.add_wrong_case(input, case, expected, None)?;
                }
            }
        }
        Ok(RecordTally { other_name: self.first_file.filter(|_| self.is_renamed), ..self.tally })
    }

    /// Returns the next record that has a case number, and that number. It counts the lines before it as wrong.
    fn next_record(&mut self) -> io::Result<Option<(u64, Record)>> {
        if let Some(peeked) = self.peeked.take() {
            return Ok(Some(peeked));
        }
        while let Some(line) = self.reader.read()? {
            match line {
                Err(bad) => self.add_wrong_line(bad, None)?,
                Ok(record) => match case_number(&record.case) {
                    Ok(case) => return Ok(Some((case, record))),
                    Err(cause) => self.add_wrong_line(BadLine { line: record.line, cause }, record.file)?,
                },
            }
        }
        Ok(None)
    }

    fn look_up(&mut self, case: u64, record: Record) -> io::Result<()> {
        let cause = match self.input_of(&record).map(|input| (input, &self.inputs[input])) {
            Err(cause) => cause,
            Ok((_, InputCases { name, cases, has_failed, .. })) if case > *cases => {
                if *has_failed {
                    return Ok(());
                }
                format!("there is no case {case}: {name} has {}", counted(cases, "case"))
            }
            Ok((input, _)) => match self.take_answer(input, case)? {
                Some(expected) => return self.compare(input, case, expected, record.answer),
                None => format!("case {case} of {} is given twice", self.inputs[input].name),
            },
        };
        self.add_wrong_line(BadLine { line: record.line, cause }, record.file)
    }

    /// Fails if the records of a renamed input name several files, as any of them could be the input.
    fn ensure_one_name(&self, Record { line, file, .. }: &Record) -> io::Result<()> {
        match (&self.first_file, file) {
            (Some(first), Some(file)) if self.is_renamed && first != file => {
                let [first, file] = [first, file].map(|name| printable(name.as_bytes()));
                let input = &self.inputs[0].name;
                let cause = format!(
                    "line {line}: the first record is of '{first}', and this one of '{file}', but the only input is {input}"
                );
                Err(io::Error::new(io::ErrorKind::InvalidData, cause))
            }
            _ => Ok(()),
        }
    }

    /// Returns the index of the input that a record gives an answer for, or why there is none.
    fn input_of(&self, record: &Record) -> Result<usize, String> {
        match &record.file {
            _ if record.answer.is_none() => Err("the record has no `answer`".into()),
            None if self.lacks_file => Ok(0),
            None => Err("the record has no `file`".into()),
            Some(_) if self.is_renamed && record.file == self.first_file => Ok(0),
            Some(file) => self.input_indices.get(without_dot(file)).copied().ok_or_else(|| {
                let (file, first) = (printable(file.as_bytes()), &self.inputs[0].name);
                format!("'{file}' is none of the inputs, which have names such as '{first}'")
            }),
        }
    }

    /// Returns `None` if the case has had its record.
    fn take_answer(&mut self, input: usize, case: u64) -> io::Result<Option<RightAnswer>> {
        let index = (self.inputs[input].cases_before + case - 1).checked_sub(self.in_order);
        index.map_or(Ok(None), |index| self.table.take(index))
    }

    /// `solve --keep-going` leaves the answer of a bad case empty, so that is as right as `error`.
    fn compare(
        &mut self,
        input: usize,
        case: u64,
        expected: RightAnswer,
        got: Option<RecordValue>,
    ) -> io::Result<()> {
        match (expected, got.filter(|got| *got != RecordValue::Empty)) {
            (RightAnswer::Number(expected), Some(RecordValue::Number(got))) if got == expected => {}
            (RightAnswer::Error, Some(RecordValue::Text(got))) if got == "error" => {}
            (RightAnswer::Error, None) => {}
            (_, got) => return self.add_wrong_case(input, case, expected, got.as_ref().map(value_excerpt)),
        }
        self.tally.right += 1;
        Ok(())
    }

    fn add_wrong_case(
        &mut self,
        input: usize,
        case: u64,
        expected: RightAnswer,
        got: Option<String>,
    ) -> io::Result<()> {
        let (tally, input) = (&mut self.tally, &self.inputs[input].name);
        let (count, examples, failure) = match got {
            Some(_) => (&mut tally.wrong, &mut tally.wrong_examples, Failure::WrongAnswer),
            None => (&mut tally.missing, &mut tally.missing_examples, Failure::TooFewAnswers),
        };
        *count += 1;
        if examples.len() < MAX_EXAMPLES {
            examples.push(WrongCase { input: Rc::clone(input), case, expected, got: got.clone() });
        }
        let Some(mismatches) = &mut tally.mismatches else { return Ok(()) };
        mismatches.push_in(Some(input.for_records().into()), failure, Some((case, expected)), got)
    }

    fn add_wrong_line(&mut self, bad: BadLine, file: Option<Rc<str>>) -> io::Result<()> {
        self.tally.wrong_lines += 1;
        if let Some(mismatches) = &mut self.tally.mismatches {
            let file = file.map(|file| file.to_string());
            mismatches.push_in(file, Failure::TooManyLines, None, Some(bad.to_string()))?;
        }
        if self.tally.line_examples.len() < MAX_EXAMPLES {
            self.tally.line_examples.push(bad);
        }
        Ok(())
    }
}

impl RecordTally {
    pub(crate) fn agrees(&self) -> bool {
        self.wrong + self.missing + self.wrong_lines == 0
    }
}

fn case_number(value: &RecordValue) -> Result<u64, String> {
    match *value {
        RecordValue::Number(0) => Err("there is no case 0: cases are numbered from 1".into()),
        RecordValue::Number(case) => Ok(case),
        RecordValue::Empty => Err("the record has no case number".into()),
        RecordValue::Text(_) => Err(format!("expected a case number, and found '{}'", value_excerpt(value))),
    }
}

/// `./tests/1.in` and `tests/1.in` are one file.
fn without_dot(name: &str) -> &str {
    name.trim_start_matches("./")
}

fn value_excerpt(value: &RecordValue) -> String {
    excerpt(value.to_string().as_bytes())
}
