//! The tolerant reader of grids. It takes every form that people type, and words the faults.

use bstr::ByteSlice;

use super::{Fault, Grid, Line, MAX_SIDE, Parsed, blank, counted, describe, lines};

/// How one puzzle's grids are written.
pub(crate) struct GridForm {
    pub(crate) puzzle: &'static str,
    pub(crate) symbols: &'static [u8],
    /// A symbol that stands exactly once, and its name.
    pub(crate) unique: Option<(u8, &'static str)>,
}

impl GridForm {
    pub(crate) fn read(&self, text: &[u8]) -> Result<Parsed<Grid>, Fault> {
        let mut below = lines(text);
        let mut title = None;
        let first = loop {
            match below.next().transpose()? {
                None => return Err(Fault::no_case(title, "a grid")),
                Some(line) if line.text.is_empty() => {}
                Some(line) if line.is_title(self.symbols) => title = title.or(Some(line.at)),
                Some(line) => break line,
            }
        };
        let mut reader = Reader::new(self, first);
        if title.is_some() {
            lines(&text[..first.at]).flatten().try_for_each(|title| reader.check_title(title))?;
        }

        reader.read_row(first)?;
        let mut gap = None;
        for line in below {
            let line = line?;
            match gap {
                _ if line.text.is_empty() => gap = gap.or(Some(line.at)),
                // Only a unique symbol can tell one grid with a gap from two grids.
                Some(at) if self.unique.is_none() => {
                    let cause = "found a blank line inside the grid: is this one grid or two? \
                                 Remove the line, or put a `$` line between cases";
                    return Err(Fault::new(at, cause));
                }
                _ => reader.read_row(line)?,
            }
        }
        match self.unique {
            Some((symbol, name)) if !reader.seen_unique => Err(Fault::new(
                first.at,
                format!("found no {name}, expected exactly one '{}'", char::from(symbol)),
            )),
            _ => Ok(Parsed { case: reader.grid, titled: title.is_some() }),
        }
    }
}

struct Reader<'a> {
    form: &'a GridForm,
    /// Whether each byte is a symbol that may stand any number of times.
    is_common: [bool; 256],
    numbered: bool,
    seen_unique: bool,
    grid: Grid,
}

impl<'a> Reader<'a> {
    fn new(form: &'a GridForm, first: Line) -> Self {
        let mut is_common = [false; 256];
        for &symbol in form.symbols {
            is_common[usize::from(symbol)] = form.unique.is_none_or(|(unique, _)| symbol != unique);
        }
        let cells = after_number(first, 1);
        let grid = Grid { rows: 0, cols: width(cells.unwrap_or(first)), cells: Vec::new() };
        Self { form, is_common, numbered: cells.is_some(), seen_unique: false, grid }
    }

    /// To skip a damaged first row as a title would change the answer, so what is shaped like a row is one.
    fn check_title(&self, title: Line) -> Result<(), Fault> {
        let is_symbol = |byte: &u8| self.form.symbols.contains(byte);
        let spaced_cells = blank::words(title.text).all(|word| word.chars().count() == 1);
        let like_a_row =
            blank::words(title.text).count() == 1 || (spaced_cells && title.text.iter().any(is_symbol));
        if !like_a_row || width(title) != self.grid.cols {
            return Ok(());
        }
        let strange = title.text.iter().position(|byte| !is_symbol(byte) && *byte != b' ').unwrap_or(0);
        let mut fault = self.strange_cell(title.rest(&title.text[strange..]));
        fault.cause += "; a line as wide as the grid is a row, not a title";
        Err(fault)
    }

    fn read_row(&mut self, mut line: Line) -> Result<(), Fault> {
        self.grid.rows += 1;
        let Grid { rows, cols, .. } = self.grid;
        if rows > MAX_SIDE {
            return Err(Fault::new(line.at, format!("found more rows than the limit of {MAX_SIDE}")));
        }
        if self.numbered {
            let unnumbered = || {
                let cause =
                    format!("expected the row number {rows} and a blank, as the first row starts with 1");
                Fault::new(line.at, cause)
            };
            line = after_number(line, rows).ok_or_else(unnumbered)?;
        }

        let wrong_width = |at| {
            let found = counted(width(line), "cell");
            Fault::new(
                at,
                match rows {
                    1 => format!("found {found} in a row, past the limit of {MAX_SIDE}"),
                    _ => format!("found {found}, expected {cols} as in the first row"),
                },
            )
        };
        let mut room = cols.min(MAX_SIDE);
        let mut rest = line.text;
        while !rest.is_empty() {
            let here = line.rest(rest);
            let mut run = rest.iter().take_while(|&&byte| self.is_common[usize::from(byte)]).count();
            if run == 0 {
                self.take_unique(here)?;
                run = 1;
            }
            room = room.checked_sub(run).ok_or_else(|| wrong_width(here.at + room))?;
            self.grid.cells.extend_from_slice(&rest[..run]);
            rest = blank::trim_start(&rest[run..]);
        }
        if room == 0 { Ok(()) } else { Err(wrong_width(line.end())) }
    }

    fn take_unique(&mut self, here: Line) -> Result<(), Fault> {
        match self.form.unique {
            Some((symbol, name)) if here.text[0] == symbol => {
                match std::mem::replace(&mut self.seen_unique, true) {
                    true => Err(Fault::new(
                        here.at,
                        format!("found a second {name}, expected exactly one before the next `$` line"),
                    )),
                    false => Ok(()),
                }
            }
            _ => Err(self.strange_cell(here)),
        }
    }

    fn strange_cell(&self, here: Line) -> Fault {
        let symbols: Vec<_> =
            self.form.symbols.iter().map(|&symbol| char::from(symbol).to_string()).collect();
        let (found, puzzle) = (describe(here.text), self.form.puzzle);
        Fault::new(here.at, format!("found {found}, expected a {puzzle} cell: {}", symbols.join(" ")))
    }
}

/// The cells after the row's `number` and a blank.
fn after_number(line: Line<'_>, number: usize) -> Option<Line<'_>> {
    let (digits, rest) =
        line.text.split_at(line.text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let cells = blank::trim_start(blank::strip_one(rest)?);
    (digits.to_str().ok()?.parse() == Ok(number)).then(|| line.rest(cells))
}

/// How many characters of the line are not blanks.
fn width(line: Line) -> usize {
    blank::words(line.text).map(|word| word.chars().count()).sum()
}
