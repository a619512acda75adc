//! Writes answers as lines, JSON or CSV. The pool's threads write millions of records a second, so the text that
//! repeats is formatted once for each batch.

use std::{fmt, io::Write, path::Path, str::FromStr};

use gridbatch::internal::{Batch, Field, Form, Row, is_named_as_packed};

use super::{json::push_lines, spreadsheet::as_spreadsheet_text};

/// `--fields` adds these columns to a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExtraColumn {
    Field(Field),
    /// This column holds the case in the judge's form. No condition can use it.
    Text,
}

impl ExtraColumn {
    fn field(self) -> Option<Field> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }

    /// Returns the field that a batch needs for this column. For the text that is its length, to make room for it.
    pub(crate) fn needed_field(self) -> Field {
        self.field().unwrap_or(Field::Bytes)
    }
}

impl FromStr for ExtraColumn {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name.trim().eq_ignore_ascii_case("text") {
            return Ok(Self::Text);
        }
        name.parse().map(Self::Field).map_err(|fields| format!("{fields}, text"))
    }
}

impl fmt::Display for ExtraColumn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.field().map_or("text", Field::name))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum RecordFormat {
    /// One answer on each line
    Plain,
    /// One JSON object on each line
    Jsonl,
    /// A header, then one row for each case
    Csv,
}

impl RecordFormat {
    /// Returns the format that a name such as `a.csv` or `a.jsonl.gz` asks for.
    pub(crate) fn of_path(path: &Path) -> Self {
        let path = if is_named_as_packed(path) { &path.with_extension("") } else { path };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Self::Csv,
            Some("jsonl") => Self::Jsonl,
            _ => Self::Plain,
        }
    }

    pub(crate) fn header(self, fields: &[ExtraColumn]) -> String {
        let more: String = fields.iter().map(|field| format!(",{field}")).collect();
        if self == Self::Csv {
            format!("file,case,offset,puzzle,answer,error{more}\n")
        } else {
            String::new()
        }
    }

    pub(crate) fn write(self, batch: &Batch, fields: &[ExtraColumn]) -> Vec<u8> {
        let mut text = Vec::new();
        match self {
            Self::Plain if !batch.has_bad_cases() => push_answers(&mut text, batch.answers()),
            Self::Plain => batch.rows().for_each(|row| match row.bad() {
                Some(_) => text.extend_from_slice(b"error\n"),
                None => push_answers(&mut text, &[row.answer()]),
            }),
            Self::Jsonl | Self::Csv => {
                let mut writer = RecordWriter::new(self, batch, fields);
                text.reserve(writer.likely_len(batch));
                batch.rows().for_each(|row| writer.write(row, &mut text));
            }
        }
        text
    }
}

/// Writes the records of one batch, and holds the fixed text between their values.
struct RecordWriter<'a> {
    is_json: bool,
    cases_before: Option<u64>,
    start: String,
    before_offset: &'static str,
    before_answer: String,
    /// Each field comes with the text before it, and with its values.
    fields: Vec<(ExtraColumn, String, Option<&'a [u64]>)>,
    null: &'static str,
    /// These bytes follow a case in the judge's form.
    terminator: &'static [u8],
    /// Each case's text passes through this buffer.
    case: Vec<u8>,
}

impl<'a> RecordWriter<'a> {
    fn new(format: RecordFormat, batch: &'a Batch, fields: &[ExtraColumn]) -> Self {
        let (is_json, file, puzzle) =
            (format == RecordFormat::Jsonl, batch.info.name.for_records(), batch.info.puzzle);
        let key = |field: ExtraColumn| if is_json { format!(r#","{field}":"#) } else { ",".into() };
        let fields = fields
            .iter()
            .map(|&field| (field, key(field), field.field().and_then(|field| batch.column(field))))
            .collect();
        let (start, before_offset, before_answer, null) = match is_json {
            true => (
                format!(r#"{{"file":{},"case":"#, json(&file)),
                r#","offset":"#,
                format!(r#","puzzle":"{puzzle}","answer":"#),
                "null",
            ),
            false => (csv(&as_spreadsheet_text(&file)) + ",", ",", format!(",{puzzle},"), ""),
        };
        let (cases_before, terminator) = (batch.cases_before, Form::of_judge(puzzle).terminator());
        Self {
            is_json,
            cases_before,
            start,
            before_offset,
            before_answer,
            fields,
            null,
            terminator,
            case: Vec::new(),
        }
    }

    /// Estimates the length of the batch's records, so that they are not copied as their buffer grows.
    fn likely_len(&self, batch: &Batch) -> usize {
        let keys: usize = self.fields.iter().map(|(_, key, _)| key.len() + 8).sum();
        let cases = batch.column(Field::Bytes).filter(|_| batch.has_text()).unwrap_or_default();
        let text_len = cases.iter().sum::<u64>() as usize;
        // Each line end of a case takes two bytes.
        batch.answers().len() * (self.start.len() + self.before_answer.len() + keys + 32)
            + text_len
            + text_len / 8
    }

    #[inline]
    fn write(&mut self, row: Row, text: &mut Vec<u8>) {
        let put = |text: &mut Vec<u8>, before: &str, value: Option<u64>| {
            text.extend_from_slice(before.as_bytes());
            let mut digits = itoa::Buffer::new();
            text.extend_from_slice(value.map_or(self.null, |value| digits.format(value)).as_bytes());
        };
        let bad = row.bad();
        put(text, &self.start, self.cases_before.map(|before| before + row.place));
        put(text, self.before_offset, Some(row.offset));
        put(text, &self.before_answer, bad.is_none().then(|| row.answer()));
        match (bad, self.is_json) {
            (Some(bad), true) => text.extend(format!(r#","error":{}"#, json(&bad.to_string())).bytes()),
            (Some(bad), false) => text.extend(format!(",{}", csv(&bad.to_string())).bytes()),
            (None, true) => {}
            (None, false) => text.push(b','),
        }
        for (field, key, column) in &self.fields {
            match (field, bad) {
                (ExtraColumn::Field(Field::Hash), None) => {
                    let quote = if self.is_json { "\"" } else { "" };
                    write!(text, "{key}{quote}{:032x}{quote}", row.hash()).expect("a vector takes all");
                }
                (ExtraColumn::Text, None) => {
                    self.case.clear();
                    row.write_clean(&mut self.case);
                    self.case.extend_from_slice(self.terminator);
                    text.extend_from_slice(key.as_bytes());
                    push_lines(text, &self.case);
                }
                _ => put(text, key, column.filter(|_| bad.is_none()).map(|column| column[row.index])),
            }
        }
        text.extend_from_slice(if self.is_json { b"}\n" } else { b"\n" });
    }
}

fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn csv(text: &str) -> String {
    if text.contains([',', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}

/// Appends one line for each answer.
pub(crate) fn push_answers(text: &mut Vec<u8>, answers: &[u64]) {
    text.reserve(3 * answers.len() + 1);
    for &answer in answers {
        // Small cases come by the million, and whether an answer has one digit or two is too random to branch on.
        if answer < 100 {
            let (tens, units, short) = (answer as u32 / 10, answer as u32 % 10, u32::from(answer < 10));
            let line = (u32::from_le_bytes(*b"00\n\0") + tens + (units << 8)) >> (8 * short);
            let len = text.len() + 3 - short as usize;
            text.extend_from_slice(&line.to_le_bytes());
            text.truncate(len);
        } else {
            text.extend_from_slice(itoa::Buffer::new().format(answer).as_bytes());
            text.push(b'\n');
        }
    }
}
