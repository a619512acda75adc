//! The tolerant reader of duels. It takes every form that people type, and writes the error messages.

use std::ops::RangeInclusive;

use super::{
    duel::{Command, Direction, Duel, EMPTY, Knight, MAX_NUMBER, TRAP, WALL},
    words::{
        Tokens, after_line, content, is_commented_out, is_note, is_numbers, is_title, next_duel, numbers_in,
    },
};
use crate::text::{
    Bom, Cell, Fault, Grid, Line, MAX_SIDE, Parsed, Skipped, counted, describe, lines, printable,
};

const HEADER: &str = "a header: side, knights, commands";

pub(super) fn duel(text: &[u8]) -> Result<Parsed<Duel>, Fault> {
    let mut below = content(text);
    let (title, header) = find_header(text, &mut below)?;
    let bom = Bom::after(header, text);
    bom.check(header)?;
    let [side, knights, commands] = read_header(header).map_err(|fault| match title {
        Some(title) if numbers_in(title) >= 3 => Fault::new(
            title.at,
            "found numbers among words, and no header below: put the header on a line of its own",
        ),
        _ => fault,
    })?;
    let mut next_line = |found: usize, expected: usize, noun: &str| {
        let too_few = || format!("found {}, expected {expected} as the header says", counted(found, noun));
        let line = below.next().unwrap_or_else(|| Err(Fault::new(text.len(), too_few())))?;
        bom.check(line)?;
        if is_title(line) {
            return Err(Fault::new(
                line.at,
                too_few() + "; words inside a duel need `#` or `//` before them",
            ));
        }
        Ok(line)
    };

    // Nothing is allocated on the header's word alone: a cell, a knight and a command each take some text.
    let room = |count: usize, min_bytes: usize| count.min(text.len() / min_bytes);
    let mut board = Grid { rows: side, cols: side, cells: Vec::with_capacity(room(side * side, 2)) };
    for row in 0..side {
        read_row(next_line(row, side, "board row")?, side, &mut board.cells)?;
    }
    let mut taken = Grid::filled(side, side, false);
    let mut duel = Duel {
        board,
        knights: Vec::with_capacity(room(knights, 64)),
        commands: Vec::with_capacity(room(commands, 16)),
    };
    for index in 0..knights {
        let line = next_line(index, knights, "knight")?;
        let knight = read_knight(line)?;
        place(&duel, knight, &mut taken)
            .map_err(|cause| Fault::new(line.at, format!("knight {} {cause}", index + 1)))?;
        duel.knights.push(knight);
    }
    for index in 0..commands {
        let line = next_line(index, commands, "command")?;
        duel.commands.push(read_command(line, knights).map_err(|mut fault| {
            if Tokens(line).count() == 3 && is_numbers(line) {
                fault.cause += &format!(
                    "; if this is the next header, the duel above has {index} of its {}",
                    counted(commands, "command")
                );
            }
            fault
        })?);
    }

    let mut skipped = Skipped { title: title.is_some(), note: false };
    for line in below {
        let line = line?;
        let cause = match Tokens(line).count() {
            _ if is_note(line) => {
                skipped.note = true;
                continue;
            }
            3 if is_numbers(line) => "found a second duel, expected a `$` line before it".into(),
            2 if is_numbers(line) => format!("found more commands than the {commands} that the header says"),
            _ => format!(
                "found {} after the last command, expected a `$` line; \
                 a note there starts with no digit, and has at most one number and no @, | or $",
                describe(line.text)
            ),
        };
        return Err(Fault::new(line.at, cause));
    }
    Ok(Parsed { case: duel, skipped })
}

/// Where the second of several duels that stand back to back starts, going by the first one's header.
pub(super) fn first_duel_len(text: &[u8]) -> Option<usize> {
    let mut below = content(text);
    let lengths = read_header(find_header(text, &mut below).ok()?.1).ok()?;
    let end = after_line(below.nth(lengths.into_iter().fold(0, usize::saturating_add) - 1)?.ok()?, text)?;
    let len = end + next_duel(&text[end..])?;
    // After a bad duel nobody knows where the next one starts, so it takes the rest of the input.
    duel(&text[..len]).is_ok().then_some(len)
}

/// Returns the last title above the header, and the header's line.
fn find_header<'a>(
    text: &[u8],
    content: impl Iterator<Item = Result<Line<'a>, Fault>>,
) -> Result<(Option<Line<'a>>, Line<'a>), Fault> {
    let (mut first_title, mut title) = (None, None);
    for line in content {
        let line = line?;
        if !is_title(line) {
            return Ok((title, line));
        }
        (first_title, title) = (first_title.or(Some(line.at)), Some(line));
    }
    Err(match lines(text).flatten().find(|&line| is_commented_out(line)) {
        Some(line) => {
            Fault::new(line.at, "every line of this duel is a comment: take the `#` or `//` off its lines")
        }
        None => Fault::no_case(first_title, HEADER),
    })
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
            format!("found {}, expected {side} on this board", counted(Tokens(line).count(), "cell")),
        )
    };
    let mut tokens = Tokens(line);
    for _ in 0..side {
        match tokens.next().ok_or_else(|| wrong_width(line.end()))? {
            Line { text: &[cell @ (EMPTY | TRAP | WALL)], .. } => cells.push(cell),
            token => return Err(unexpected(token, "a cell: 0, 1 or 2, with a blank before the next")),
        }
    }
    tokens.next().map_or(Ok(()), |extra| Err(wrong_width(extra.at)))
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
    Ok(Command { knight: knight - 1, way: Direction::ALL[way] })
}

const ANY: RangeInclusive<u32> = 0..=MAX_NUMBER;

/// Reads a line of exactly these numbers, each given by its name and its range.
fn read_numbers<const N: usize>(
    line: Line,
    what: &str,
    numbers: [(&str, RangeInclusive<u32>); N],
) -> Result<[usize; N], Fault> {
    let wrong_count = |at| {
        Fault::new(at, format!("found {}, expected {N} for {what}", counted(Tokens(line).count(), "number")))
    };
    let mut tokens = Tokens(line);
    let mut values = [0; N];
    for (value, (name, range)) in values.iter_mut().zip(numbers) {
        let token = tokens.next().ok_or_else(|| wrong_count(line.end()))?;
        let number = token.text.iter().try_fold(0u32, |number, &byte| {
            number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
        });
        *value = number.filter(|number| range.contains(number)).ok_or_else(|| {
            let limit = if *range.end() as usize >= MAX_SIDE { "the limit of " } else { "" };
            unexpected(token, &format!("{name} from {} to {limit}{}", range.start(), range.end()))
        })? as usize;
    }
    tokens.next().map_or(Ok(values), |extra| Err(wrong_count(extra.at)))
}

fn unexpected(token: Line, expected: &str) -> Fault {
    let invalid = token.text.iter().position(|byte| !byte.is_ascii_graphic() || *byte == b'$');
    let found = match invalid {
        Some(at) => describe(&token.text[at..]),
        None if token.text.len() > 24 => format!("'{}…'", printable(&token.text[..24])),
        None => format!("'{}'", printable(token.text)),
    };
    Fault::new(token.at + invalid.unwrap_or(0), format!("found {found}, expected {expected}"))
}
