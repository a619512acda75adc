//! Recognises a file of records by its first lines, and never by its name.

use std::io;

use bstr::ByteSlice;
use gridbatch::internal::{Stream, blank};

/// A header is looked for in this many bytes at the start.
const MAX_HEAD_LEN: usize = 64 << 10;

/// This many lines may stand above a header.
const MAX_TITLE_LINES: u64 = 20;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// A `Dialect` says where the records of a file start, and how they are written.
pub(crate) struct Dialect {
    /// The records start after this many bytes, which hold this many lines.
    pub(super) skipped_len: usize,
    pub(super) skipped_lines: u64,
    pub(super) syntax: Syntax,
}

pub(super) enum Syntax {
    Jsonl,
    Csv { delimiter: u8, line_end: u8, columns: CsvColumns },
}

/// Holds the number of columns of a CSV file, and the positions of those that are read.
#[derive(Clone, Copy)]
pub(super) struct CsvColumns {
    pub(super) len: usize,
    pub(super) file: Option<usize>,
    pub(super) case: usize,
    pub(super) answer: Option<usize>,
    /// The header has blanks round its delimiters, so blanks round a file's name are no part of it.
    pub(super) is_padded: bool,
}

impl Dialect {
    /// Recognises JSON lines, or CSV with a header. Blank lines and titles may stand above the header, but numbers may
    /// not. The text is only looked at, so any other text can still be read from its start.
    pub(crate) fn detect(text: &mut Stream) -> io::Result<Option<Self>> {
        let bom_len = bom_len(text);
        let (mut skipped_len, mut skipped_lines) = (bom_len, 0);
        while skipped_lines <= MAX_TITLE_LINES
            && let Some(line) = peek_line(text, skipped_len)
        {
            if is_json(line.trim_ascii()) {
                // JSON lines have no titles, so any text above them is reported.
                return Ok(Some(Self { skipped_len: bom_len, skipped_lines: 0, syntax: Syntax::Jsonl }));
            }
            (skipped_len, skipped_lines) = (skipped_len + line.len(), skipped_lines + 1);
            if let Some(syntax) = Syntax::of_header(line)? {
                return Ok(Some(Self { skipped_len, skipped_lines, syntax }));
            }
            if has_number(line) {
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
        let columns = CsvColumns { len: case + 1, file, case, answer: None, is_padded: false };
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
            return if lacks_case && !has_number(line) {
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
        let columns = CsvColumns {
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
fn is_json(line: &[u8]) -> bool {
    matches!(line, [b'{'] | [b'[', b'{', ..]) || line.starts_with(b"{") && line.contains(&b'"')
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

pub(super) fn is_named(field: &[u8], name: &str) -> bool {
    blank::trim(field).trim_with(|c| c == '"').eq_ignore_ascii_case(name.as_bytes())
}

/// Returns whether a field of the line looks like a number or a range.
fn has_number(line: &[u8]) -> bool {
    line.split(|byte| DELIMITERS.contains(byte)).any(|field| {
        let field = field.trim_with(|c| c.is_whitespace() || c == '"');
        field.first().is_some_and(u8::is_ascii_digit)
            && field.iter().all(|byte| b"0123456789.-".contains(byte))
    })
}
