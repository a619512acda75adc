//! Reads records back, also after a spreadsheet or a data frame has saved them.
//!
//! Only `file`, `case` and `answer` are read. The first lines tell the format, and the file's name never does.

use std::{
    fmt,
    io::{self, BufRead, BufReader, Chain, Read},
    rc::Rc,
};

use bstr::ByteSlice;
use gridbatch::internal::{Stream, blank, counted, printable};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::spreadsheet::from_spreadsheet_text;

/// A header is looked for in this many bytes at the start.
const MAX_HEAD_LEN: usize = 64 << 10;

const DELIMITERS: [u8; 4] = *b",;\t|";

pub(crate) struct Record {
    pub(crate) line: u64,
    /// Records in a row that name the same file share its name.
    pub(crate) file: Option<Rc<str>>,
    pub(crate) case: Cell,
    /// This is `None` if the record has no such column or key.
    #[expect(dead_code)]
    pub(crate) answer: Option<Cell>,
}

/// A line that is no record, though the lines after it may be.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct BadLine {
    pub(crate) line: u64,
    pub(crate) cause: String,
}

/// The value of one column or key.
#[derive(Debug, PartialEq)]
pub(crate) enum Cell {
    /// The value is blank, or JSON's `null`.
    Empty,
    Number(u64),
    Text(String),
}

impl Cell {
    /// A whole number may have a fraction of zeros, as in `3.0` or `3,00`. But `3.000` stays text, since it is three
    /// thousand in many countries.
    fn parse(text: &[u8]) -> Self {
        let text = blank::trim(text);
        let (whole, fraction) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let is_whole = match fraction {
            [] => true,
            [b'.' | b',', zeros @ ..] => zeros.len() != 3 && zeros.iter().all(|&digit| digit == b'0'),
            _ => false,
        };
        match whole.to_str().ok().filter(|_| is_whole).and_then(|digits| digits.parse().ok()) {
            Some(number) => Self::Number(number),
            None if text.is_empty() => Self::Empty,
            None => Self::Text(text.to_str_lossy().into()),
        }
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(match Value::deserialize(json)? {
            Value::Null => Self::Empty,
            Value::String(text) => Self::parse(text.as_bytes()),
            value => value.as_u64().map_or_else(|| Self::parse(value.to_string().as_bytes()), Self::Number),
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The format of a file of records, as its first lines show it.
pub(crate) struct Layout {
    /// The records start after this many bytes, which hold this many lines.
    skipped_len: usize,
    skipped_lines: u64,
    syntax: Syntax,
}

enum Syntax {
    Jsonl,
    Csv { delimiter: u8, line_end: u8, columns: Columns },
}

/// The positions of the columns of a CSV file.
#[derive(Clone, Copy)]
struct Columns {
    len: usize,
    file: Option<usize>,
    case: usize,
    answer: Option<usize>,
    /// The header has blanks round its delimiters, so blanks round a file's name are no part of it.
    is_padded: bool,
}

impl Layout {
    /// Recognises JSON lines, or CSV with a header. Blank lines and titles may stand above the header, but numbers may
    /// not. The text is only looked at, so any other text can still be read from its start.
    pub(crate) fn detect(text: &mut Stream) -> io::Result<Option<Self>> {
        let (mut skipped_len, mut skipped_lines, mut is_first) = (bom_len(text), 0, true);
        while let Some(line) = peek_line(text, skipped_len) {
            let layout = |skipped_len, skipped_lines, syntax| Self { skipped_len, skipped_lines, syntax };
            if is_first && is_json(line.trim_ascii()) {
                return Ok(Some(layout(skipped_len, skipped_lines, Syntax::Jsonl)));
            }
            is_first &= line.trim_ascii().is_empty();
            (skipped_len, skipped_lines) = (skipped_len + line.len(), skipped_lines + 1);
            if let Some(syntax) = Syntax::of_header(line)? {
                return Ok(Some(layout(skipped_len, skipped_lines, syntax)));
            }
            if line.split(|byte| DELIMITERS.contains(byte)).any(is_numeric) {
                break;
            }
        }
        Ok(None)
    }

    /// Returns the layout of a list with no header, whose lines are all `case` or all `file,case`.
    pub(crate) fn of_bare_list(text: &mut Stream) -> Self {
        let (skipped_len, head) = (bom_len(text), text.peek(MAX_HEAD_LEN));
        let first_line = head[skipped_len..].trim_ascii_start();
        let has_file = split_row(first_line, b',').len() > 1;
        let line_end = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let (file, case) = if has_file { (Some(0), 1) } else { (None, 0) };
        let columns = Columns { len: case + 1, file, case, answer: None, is_padded: false };
        Self { skipped_len, skipped_lines: 0, syntax: Syntax::Csv { delimiter: b',', line_end, columns } }
    }
}

impl Syntax {
    /// Returns `None` if the line is no header.
    fn of_header(line: &[u8]) -> io::Result<Option<Self>> {
        let rows = DELIMITERS.map(|delimiter| (delimiter, split_row(line, delimiter)));
        let has = |row: &csv::ByteRecord, name| row.iter().any(|field| is_named(field, name));
        let Some((delimiter, row)) = rows.iter().find(|(_, row)| has(row, "case")) else {
            let lacks_case = rows.iter().any(|(_, row)| row.len() > 1 && has(row, "answer"));
            return if lacks_case && !line.split(|byte| DELIMITERS.contains(byte)).any(is_numeric) {
                Err(io::Error::other("the header has a column `answer`, but no column `case`"))
            } else {
                Ok(None)
            };
        };
        let position = |name| {
            let mut positions = (0..row.len()).filter(|&column| is_named(&row[column], name));
            match (positions.next(), positions.next()) {
                (_, Some(_)) => Err(io::Error::other(format!("the header has two columns `{name}`"))),
                (position, None) => Ok(position),
            }
        };
        let file = position("file")?;
        let columns = Columns {
            len: row.len(),
            file,
            case: position("case")?.expect("the row was chosen by this column"),
            answer: position("answer")?,
            is_padded: row.iter().any(|field| blank::trim(field) != field),
        };
        let line_end = if line.ends_with(b"\r") { b'\r' } else { b'\n' };
        Ok(Some(Self::Csv { delimiter: *delimiter, line_end, columns }))
    }
}

/// Arrays and indented objects count too, so that the message on them names the cause.
fn is_json(first_line: &[u8]) -> bool {
    matches!(first_line, [b'{' | b'['] | [b'[', b'{', ..])
        || first_line.starts_with(b"{") && first_line.contains(&b'"')
}

fn bom_len(text: &mut Stream) -> usize {
    if text.peek(blank::BOM.len()).starts_with(blank::BOM.as_bytes()) { blank::BOM.len() } else { 0 }
}

/// Returns the line that begins at `start`, with its LF, CRLF or CR. It does not wait for more of a pipe than that.
fn peek_line<'a>(text: &'a mut Stream, start: usize) -> Option<&'a [u8]> {
    let mut wanted = start + 1;
    let end = loop {
        let head = text.peek(wanted);
        let line_end = head[start..].find_byteset(b"\r\n").map(|len| start + len);
        match line_end.map(|at| (at, &head[at..])) {
            Some((at, [b'\r', b'\n', ..])) => break at + 2,
            Some((at, [b'\n', ..] | [b'\r', _, ..])) => break at + 1,
            _ if head.len() < wanted || head.len() >= MAX_HEAD_LEN => break head.len(),
            _ => wanted = head.len() + 1,
        }
    };
    (start < end.min(MAX_HEAD_LEN)).then(|| &text.peek(end)[start..end])
}

/// Splits the first row of the text.
fn split_row(text: &[u8], delimiter: u8) -> csv::ByteRecord {
    let rows = csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(text);
    rows.into_byte_records().next().and_then(Result::ok).unwrap_or_default()
}

fn is_named(field: &[u8], name: &str) -> bool {
    blank::trim(field).trim_with(|c| c == '"').eq_ignore_ascii_case(name.as_bytes())
}

/// Returns whether the field looks like a number or a range.
fn is_numeric(field: &[u8]) -> bool {
    let field = field.trim_with(|c| c.is_whitespace() || c == '"');
    field.first().is_some_and(u8::is_ascii_digit) && field.iter().all(|byte| b"0123456789.-".contains(byte))
}

/// Yields the records of a file. It skips blank lines, and the repeated headers of files that were joined.
pub(crate) struct Records {
    parser: Parser,
    skipped_lines: u64,
    last_file: Option<Rc<str>>,
}

enum Parser {
    Jsonl {
        text: BufReader<Stream<'static>>,
        buffer: Vec<u8>,
        lines: u64,
    },
    Csv {
        rows: Box<csv::Reader<Chain<Stream<'static>, &'static [u8]>>>,
        row: csv::ByteRecord,
        columns: Columns,
    },
}

#[derive(Deserialize)]
struct JsonRecord {
    #[serde(alias = "File", alias = "FILE")]
    file: Option<String>,
    #[serde(alias = "Case", alias = "CASE", default, deserialize_with = "present")]
    case: Option<Cell>,
    #[serde(alias = "Answer", alias = "ANSWER", default, deserialize_with = "present")]
    answer: Option<Cell>,
}

/// Tells a `null` from a missing key, which serde would not.
fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Cell>, D::Error> {
    Cell::deserialize(json).map(Some)
}

impl Records {
    pub(crate) fn new(mut text: Stream<'static>, layout: Layout) -> io::Result<Self> {
        io::copy(&mut text.by_ref().take(layout.skipped_len as u64), &mut io::sink())?;
        let parser = match layout.syntax {
            Syntax::Jsonl => Parser::Jsonl { text: BufReader::new(text), buffer: Vec::new(), lines: 0 },
            Syntax::Csv { delimiter, line_end, columns } => {
                // If every row ends with the last byte of its line, the reader's count of lines is right after each.
                let rows = csv::ReaderBuilder::new()
                    .has_headers(false)
                    .flexible(true)
                    .delimiter(delimiter)
                    .terminator(csv::Terminator::Any(line_end))
                    .from_reader(text.chain(if line_end == b'\n' { &b"\n"[..] } else { b"" }));
                Parser::Csv { rows: rows.into(), row: csv::ByteRecord::new(), columns }
            }
        };
        Ok(Self { parser, skipped_lines: layout.skipped_lines, last_file: None })
    }

    /// Returns `None` at the end.
    pub(crate) fn next(&mut self) -> io::Result<Option<Result<Record, BadLine>>> {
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
                if !row.iter().all(is_blank)
                    && !row.get(columns.case).is_some_and(|case| is_named(case, "case"))
                {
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

impl Columns {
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
        let answer = self.answer.map(|column| Cell::parse(&row[column]));
        Ok(Record { line, file, case: Cell::parse(&row[self.case]), answer })
    }
}
