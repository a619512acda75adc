//! The tolerant reader of duels. It takes every form that people type, and words the faults.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::duel::{Command, Duel, EMPTY, Knight, MAX_NUMBER, TRAP, WALL, Way};
use crate::text::{Cell, Fault, Grid, Line, MAX_SIDE, Parsed, blank, counted, describe, lines, printable};

const HEADER: &str = "a header: side, knights, commands";

pub(super) fn duel(text: &[u8]) -> Result<Parsed<Duel>, Fault> {
    let mut below = content(text);
    let Parsed { case: header, titled } = skip_titles(&mut below)?;
    let [side, knights, commands] = read_header(header)?;
    let mut next_line = |found: usize, expected: usize, noun: &str| {
        below.next().unwrap_or_else(|| {
            let cause = format!("found {}, expected {expected} as the header says", counted(found, noun));
            Err(Fault::new(text.len(), cause))
        })
    };

    // Everything grows line by line: nothing is allocated on the header's word.
    let mut board = Grid { rows: side, cols: side, cells: Vec::new() };
    for row in 0..side {
        read_row(next_line(row, side, "board row")?, side, &mut board.cells)?;
    }
    let mut taken = Grid::filled(side, side, false);
    let mut duel = Duel { board, knights: Vec::new(), commands: Vec::new() };
    for index in 0..knights {
        let line = next_line(index, knights, "knight")?;
        let knight = read_knight(line)?;
        place(&duel, knight, &mut taken)
            .map_err(|cause| Fault::new(line.at, format!("knight {} {cause}", index + 1)))?;
        duel.knights.push(knight);
    }
    for index in 0..commands {
        duel.commands.push(read_command(next_line(index, commands, "command")?, knights)?);
    }

    let Some(extra) = below.next().transpose()? else { return Ok(Parsed { case: duel, titled }) };
    let cause = match Fields(extra).count() {
        3 if is_numbers(extra) => "found a second duel, expected a `$` line before it".into(),
        2 if is_numbers(extra) => format!("found more commands than the {commands} that the header says"),
        _ => format!("found {} after the last command, expected a `$` line", describe(extra.text)),
    };
    Err(Fault::new(extra.at, cause))
}

/// Where the second of several duels that stand back to back starts, going by the first one's header.
pub(super) fn first_duel_len(text: &[u8]) -> Option<usize> {
    let mut below = content(text);
    let lengths = read_header(skip_titles(&mut below).ok()?.case).ok()?;
    let last = below.nth(lengths.into_iter().fold(0, usize::saturating_add) - 1)?.ok()?;
    let next = below.next()?.ok()?;
    // Anything else is a line too many, and so a fault of the first duel.
    let starts_a_duel = is_title(next) || Fields(next).count() == 3;
    let len = last.end() + text[last.end()..].find_byte(b'\n')? + 1;
    // After a bad duel nobody knows where the next one starts, so it takes the rest of the input.
    (starts_a_duel && duel(&text[..len]).is_ok()).then_some(len)
}

/// The lines that hold more than blanks, commas and a comment, without their comments.
pub(super) fn content(text: &[u8]) -> impl Iterator<Item = Result<Line<'_>, Fault>> {
    let holds_a_field =
        |line: &Result<Line, Fault>| !matches!(line, Ok(line) if Fields(*line).next().is_none());
    lines(text).map(|line| line.map(without_comment)).filter(holds_a_field)
}

fn without_comment(line: Line) -> Line {
    Line { text: &line.text[..line.text.find_byte(b'#').unwrap_or(line.text.len())], ..line }
}

/// Whether the line is whole numbers, a comment aside. `2 #|-|` is not: it is a grid's row with its number.
pub(super) fn is_numbers(line: Line) -> bool {
    if !line.text.first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let numbers = without_comment(line);
    let comment = &line.text[numbers.text.len()..];
    let is_numeric = Fields(numbers).all(|field| field.text.iter().all(u8::is_ascii_digit));
    match Fields(numbers).take(2).count() {
        0 => false,
        1 => is_numeric && (comment.is_empty() || comment.chars().any(char::is_alphabetic)),
        _ => is_numeric,
    }
}

/// A line that starts with a word is a title however large its number, as in `Case 1000`.
fn is_title(line: Line) -> bool {
    let starts_with_word = line.text.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
    line.is_title(if starts_with_word { &[] } else { b"0123456789" })
}

fn skip_titles<'a>(lines: impl Iterator<Item = Result<Line<'a>, Fault>>) -> Result<Parsed<Line<'a>>, Fault> {
    let mut title = None;
    for line in lines {
        let line = line?;
        if !is_title(line) {
            return Ok(Parsed { case: line, titled: title.is_some() });
        }
        title = title.or(Some(line.at));
    }
    Err(Fault::no_case(title, HEADER))
}

fn read_header(line: Line) -> Result<[usize; 3], Fault> {
    let numbers =
        [("the side", 1..=MAX_SIDE as u32), ("the number of knights", ANY), ("the number of commands", ANY)];
    read_numbers(line, HEADER, numbers)
}

fn read_row(line: Line, side: usize, cells: &mut Vec<u8>) -> Result<(), Fault> {
    let wrong_width = |at| {
        Fault::new(
            at,
            format!("found {}, expected {side} on this board", counted(Fields(line).count(), "cell")),
        )
    };
    let mut fields = Fields(line);
    for _ in 0..side {
        match fields.next().ok_or_else(|| wrong_width(line.end()))? {
            Line { text: &[cell @ (EMPTY | TRAP | WALL)], .. } => cells.push(cell),
            field => return Err(unexpected(field, "a cell: 0, 1 or 2, with a blank before the next")),
        }
    }
    fields.next().map_or(Ok(()), |extra| Err(wrong_width(extra.at)))
}

fn read_knight(line: Line) -> Result<Knight, Fault> {
    let names = ["a row", "a column", "a height", "a width", "health"];
    let [row, col, height, width, health] = read_numbers(
        line,
        "a knight: row, column, height, width, health",
        names.map(|name| (name, 1..=MAX_NUMBER)),
    )?;
    Ok(Knight { corner: Cell::new(row - 1, col - 1), height, width, health: health as u32 })
}

/// Marks the knight's cells as taken, or says why it cannot stand there.
fn place(duel: &Duel, knight: Knight, taken: &mut Grid<bool>) -> Result<(), String> {
    let (last_row, last_col) = (knight.corner.row + knight.height, knight.corner.col + knight.width);
    if last_row.max(last_col) > duel.side() {
        let side = duel.side();
        return Err(format!("leaves the board: it reaches row {last_row}, column {last_col} of {side}"));
    }
    for cell in knight.cells() {
        let place = || format!("at row {}, column {}", cell.row + 1, cell.col + 1);
        if duel.board[cell] == WALL {
            return Err(format!("stands on a wall {}", place()));
        }
        if std::mem::replace(&mut taken[cell], true) {
            let other = duel.knights.iter().take_while(|other| !other.covers(cell)).count();
            return Err(format!("overlaps knight {} {}", other + 1, place()));
        }
    }
    Ok(())
}

fn read_command(line: Line, knights: usize) -> Result<Command, Fault> {
    if knights == 0 {
        return Err(Fault::new(line.at, "found a command, but the header says that there are no knights"));
    }
    let numbers = [("a knight", 1..=knights as u32), ("a direction", 0..=3)];
    let [knight, way] = read_numbers(line, "a command: knight, direction", numbers)?;
    Ok(Command { knight: knight - 1, way: Way::ALL[way] })
}

const ANY: RangeInclusive<u32> = 0..=MAX_NUMBER;

/// Reads a line of exactly these numbers, each given by its name and its range.
fn read_numbers<const N: usize>(
    line: Line,
    what: &str,
    numbers: [(&str, RangeInclusive<u32>); N],
) -> Result<[usize; N], Fault> {
    let wrong_count = |at| {
        Fault::new(at, format!("found {}, expected {N} for {what}", counted(Fields(line).count(), "number")))
    };
    let mut fields = Fields(line);
    let mut values = [0; N];
    for (value, (name, range)) in values.iter_mut().zip(numbers) {
        let field = fields.next().ok_or_else(|| wrong_count(line.end()))?;
        let number = field.text.iter().try_fold(0u32, |number, &byte| {
            number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
        });
        *value = number.filter(|number| range.contains(number)).ok_or_else(|| {
            let limit = if *range.end() as usize >= MAX_SIDE { "the limit of " } else { "" };
            unexpected(field, &format!("{name} from {} to {limit}{}", range.start(), range.end()))
        })? as usize;
    }
    fields.next().map_or(Ok(values), |extra| Err(wrong_count(extra.at)))
}

fn unexpected(field: Line, expected: &str) -> Fault {
    let strange = field.text.iter().position(|byte| !byte.is_ascii_graphic() || *byte == b'$');
    let found = match strange {
        Some(at) => describe(&field.text[at..]),
        None if field.text.len() > 24 => format!("'{}…'", printable(&field.text[..24])),
        None => format!("'{}'", printable(field.text)),
    };
    Fault::new(field.at + strange.unwrap_or(0), format!("found {found}, expected {expected}"))
}

/// The parts of a line between blanks and commas.
struct Fields<'a>(Line<'a>);

impl<'a> Iterator for Fields<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let after_separator = |text: &'a [u8]| text.strip_prefix(b",").or_else(|| blank::strip_one(text));
        let mut text = self.0.text;
        while let Some(rest) = after_separator(text) {
            text = rest;
        }
        let len = (0..text.len()).take_while(|&at| after_separator(&text[at..]).is_none()).count();
        let field = Line { text: &text[..len], ..self.0.rest(text) };
        self.0 = self.0.rest(&text[len..]);
        (len > 0).then_some(field)
    }
}
