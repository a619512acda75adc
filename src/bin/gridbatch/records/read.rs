//! Reads records back, also after a spreadsheet or a data frame has saved them.
//!
//! Only `file`, `case` and `answer` are read.

use std::{
    io::{self, BufRead, Chain, Cursor, Read},
    rc::Rc,
};

use bstr::ByteSlice;
use gridbatch::internal::{Stream, blank, counted, printable};
use serde::{Deserialize, Deserializer};

use super::{
    dialect::{CsvColumns, Dialect, Syntax, is_named},
    spreadsheet::from_spreadsheet_text,
    value::RecordValue,
};

/// A row of this byte is added after a CSV file. If it arrives within a field, a quote was never closed.
const END_MARK: u8 = 0;

pub(crate) struct Record {
    pub(crate) line: u64,
    /// Records in a row that name the same file share its name.
    pub(crate) file: Option<Rc<str>>,
    pub(crate) case: RecordValue,
    /// This is `None` if the record has no such column or key.
    pub(crate) answer: Option<RecordValue>,
}

/// This line is no record, though the lines after it may be.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct BadLine {
    pub(crate) line: u64,
    pub(crate) cause: String,
}

/// Reads the records of a file. It skips blank lines, and the repeated headers of files that were joined.
pub(crate) struct RecordReader {
    parser: Parser,
    skipped_lines: u64,
    last_file: Option<Rc<str>>,
}

enum Parser {
    Jsonl {
        text: Stream<'static>,
        buffer: Vec<u8>,
        lines: u64,
    },
    Csv {
        rows: Box<csv::Reader<Chain<Stream<'static>, Cursor<[u8; 2]>>>>,
        row: csv::ByteRecord,
        columns: CsvColumns,
    },
}

#[derive(Deserialize)]
struct JsonRecord {
    #[serde(alias = "File", alias = "FILE")]
    file: Option<String>,
    #[serde(alias = "Case", alias = "CASE", default, deserialize_with = "present")]
    case: Option<RecordValue>,
    #[serde(alias = "Answer", alias = "ANSWER", default, deserialize_with = "present")]
    answer: Option<RecordValue>,
}

/// Tells a `null` from a missing key, which serde would not.
fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<RecordValue>, D::Error> {
    RecordValue::deserialize(json).map(Some)
}

impl RecordReader {
    pub(crate) fn new(mut text: Stream<'static>, dialect: Dialect) -> Self {
        // The dialect has looked at these bytes, so they are in the stream's buffer.
        text.consume(dialect.skipped_len);
        let parser = match dialect.syntax {
            Syntax::Jsonl => Parser::Jsonl { text, buffer: Vec::new(), lines: 0 },
            Syntax::Csv { delimiter, line_end, columns } => {
                // If every row ends with the last byte of its line, the reader's count of lines is right after each.
                let rows = csv::ReaderBuilder::new()
                    .has_headers(false)
                    .flexible(true)
                    .delimiter(delimiter)
                    .terminator(csv::Terminator::Any(line_end))
                    .from_reader(text.chain(Cursor::new([line_end, END_MARK])));
                Parser::Csv { rows: rows.into(), row: csv::ByteRecord::new(), columns }
            }
        };
        Self { parser, skipped_lines: dialect.skipped_lines, last_file: None }
    }

    /// Returns `None` at the end.
    pub(crate) fn read(&mut self) -> io::Result<Option<Result<Record, BadLine>>> {
        let Self { parser, skipped_lines, last_file } = self;
        let mut shared = |name: &str| {
            last_file.take_if(|last| **last != *name);
            Rc::clone(last_file.get_or_insert_with(|| name.into()))
        };
        match parser {
            Parser::Jsonl { text, buffer, lines } => loop {
                buffer.clear();
                if text.read_until(b'\n', buffer)? == 0 {
                    return Ok(None);
                }
                *lines += 1;
                if !buffer.trim_ascii().is_empty() {
                    let line = *skipped_lines + *lines;
                    return Ok(Some(
                        parse_json(buffer, line, &mut shared).map_err(|cause| BadLine { line, cause }),
                    ));
                }
            },
            Parser::Csv { rows, row, columns } => loop {
                if !rows.read_byte_record(row)? {
                    return Ok(None);
                }
                if row.as_slice().ends_with(&[END_MARK]) && row.as_slice().len() > 1 {
                    let line = *skipped_lines + row.position().map_or(0, csv::Position::line);
                    let cause = "a quote is never closed, so the rest of the file cannot be read".into();
                    return Ok(Some(Err(BadLine { line, cause })));
                }
                if row.as_slice() != [END_MARK] && !row.iter().all(is_blank) && !columns.is_header(row) {
                    let line = *skipped_lines + (rows.position().line() - 1).max(rows.position().record());
                    return Ok(Some(
                        columns.parse(row, line, &mut shared).map_err(|cause| BadLine { line, cause }),
                    ));
                }
            },
        }
    }
}

fn is_blank(field: &[u8]) -> bool {
    blank::trim(field).is_empty()
}

fn parse_json(text: &[u8], line: u64, shared: impl FnOnce(&str) -> Rc<str>) -> Result<Record, String> {
    // serde would also fill the fields from an array.
    let record = Some(text).filter(|text| text.trim_ascii().starts_with(b"{")).map(serde_json::from_slice);
    let Some(Ok(JsonRecord { file, case, answer })) = record else {
        let start = printable(&text[..text.trim_ascii_end().len().min(40)]);
        return Err(format!(
            "expected one whole JSON object with each key once, but the line starts with '{start}'"
        ));
    };
    Ok(Record {
        line,
        file: file.as_deref().map(shared),
        case: case.ok_or("the record has no `case`")?,
        answer,
    })
}

impl CsvColumns {
    /// Whether the row repeats the header. After a header with other columns, the values would be read from the wrong ones.
    fn is_header(&self, row: &csv::ByteRecord) -> bool {
        let has = |column: Option<usize>, name| {
            column.is_none_or(|column| row.get(column).is_some_and(|field| is_named(field, name)))
        };
        has(Some(self.case), "case") && has(self.answer, "answer") && has(self.file, "file")
    }

    /// Spreadsheets drop and add empty columns at the end of a row. Any other change may have shifted the values.
    fn parse(
        &self,
        row: &csv::ByteRecord,
        line: u64,
        shared: impl FnOnce(&str) -> Rc<str>,
    ) -> Result<Record, String> {
        let last_used = self.file.max(self.answer).unwrap_or(0).max(self.case);
        if row.len() <= last_used || !row.iter().skip(self.len).all(is_blank) {
            return Err(format!("expected {}, and found {}", counted(self.len, "column"), row.len()));
        }
        let file = self.file.map(|column| {
            let name = if self.is_padded { blank::trim(&row[column]) } else { &row[column] };
            // The last column still has the CR of a CRLF.
            let name = name.strip_suffix(b"\r").filter(|_| column + 1 == row.len()).unwrap_or(name);
            shared(from_spreadsheet_text(&name.to_str_lossy()))
        });
        let answer = self.answer.map(|column| RecordValue::parse(&row[column]));
        Ok(Record { line, file, case: RecordValue::parse(&row[self.case]), answer })
    }
}
