//! The tolerant reader of grids. It takes every form that people type, and writes the error messages.

use bstr::ByteSlice;

use super::{
    Bom, Fault, Grid, Line, MAX_SIDE, Parsed, Preamble, Skipped, Symbols, blank, counted, describe, lines,
};

/// With more rows than this among its titles a case is refused, as each row is tried.
const MAX_POSSIBLE_ROWS: usize = 8;

/// Room for the judge's largest grid is taken at once. Growing step by step makes threads wait for the allocator.
const MAX_RESERVED_CELLS: usize = 1 << 20;

/// How one puzzle's grids are written.
pub(crate) struct GridForm {
    puzzle: &'static str,
    symbols: &'static [u8],
    set: Symbols,
    /// A symbol that stands exactly once, and its name.
    unique: Option<(u8, &'static str)>,
}

impl GridForm {
    pub(crate) const fn new(
        puzzle: &'static str,
        symbols: &'static [u8],
        unique: Option<(u8, &'static str)>,
    ) -> Self {
        Self { puzzle, symbols, set: Symbols::of(symbols), unique }
    }

    #[inline]
    pub(crate) fn title(&self, line: Line) -> Option<Preamble> {
        line.as_title(&self.set)
    }

    /// Reads one grid. `answer` solves a grid, which shows whether it matters if the cells in a title are a row.
    pub(crate) fn read(&self, text: &[u8], answer: impl FnMut(&Grid) -> u64) -> Result<Parsed<Grid>, Fault> {
        let mut below = lines(text);
        let mut title = None;
        let first = loop {
            match below.next().transpose()? {
                None => return Err(Fault::no_case(title, "a grid")),
                Some(line) if line.text.is_empty() => {}
                Some(line) if line.is_title(&self.set) => title = title.or(Some(line.at)),
                Some(line) => break line,
            }
        };
        let (mut reader, bom) = (RowReader::new(self, first, text.len()), Bom::after(first, text));
        let mut possible_rows = Vec::new();
        for title in lines(&text[..first.at]).flatten() {
            reader.check_title(title)?;
            possible_rows.extend(
                title
                    .rows_among_words(&self.set, reader.grid.cols)
                    .into_iter()
                    .take(MAX_POSSIBLE_ROWS + 1 - possible_rows.len()),
            );
        }

        let (mut gap, mut note) = (None, None);
        for line in std::iter::once(Ok(first)).chain(below) {
            let line = line?;
            if line.text.is_empty() {
                gap = gap.or(Some(line.at));
            } else if gap.is_some() && self.is_note(line) {
                reader.check_title(line)?;
                note = note.or(Some(line));
            } else {
                gap.map_or(Ok(()), |gap| self.check_row_below_gap(line, gap, note))?;
                bom.check(line)?;
                reader.read_row(line)?;
                gap = None;
            }
        }
        match (self.unique, possible_rows.first()) {
            (Some(_), Some(&row)) if !reader.seen_unique => return Err(row_among_words(row)),
            (Some((symbol, name)), _) if !reader.seen_unique => {
                return Err(Fault::new(
                    first.at,
                    format!("found no {name}, expected exactly one '{}'", char::from(symbol)),
                ));
            }
            _ => self.check_possible_rows(&possible_rows, &reader.grid, answer)?,
        }
        Ok(Parsed { case: reader.grid, skipped: Skipped { title: title.is_some(), note: note.is_some() } })
    }

    fn is_note(&self, line: Line) -> bool {
        !line.text.iter().any(|&byte| self.set.has(byte)) && line.is_title(&self.set)
    }

    fn check_row_below_gap(&self, line: Line, gap: usize, note: Option<Line>) -> Result<(), Fault> {
        let (at, cause) = match note {
            _ if line.is_title(&self.set) => (
                line.at + line.text.iter().position(|&byte| self.set.has(byte)).unwrap_or(0),
                "found a cell symbol among words below the grid: is this a row, a case or a note? A note has no cell symbol",
            ),
            Some(note) => {
                (note.at, "found words between rows: is this one grid or two? Put a `$` line between cases")
            }
            // Only a unique symbol can tell one grid with a gap from two grids.
            None if self.unique.is_some() => return Ok(()),
            None => (
                gap,
                "found a blank line inside the grid: is this one grid or two? \
                 Remove the line, or put a `$` line between cases",
            ),
        };
        Err(Fault::new(at, cause))
    }

    /// Rows among the words of titles may be skipped only if they change nothing, one by one or together.
    fn check_possible_rows(
        &self,
        rows: &[Line],
        grid: &Grid,
        mut answer: impl FnMut(&Grid) -> u64,
    ) -> Result<(), Fault> {
        let Some(&first) = rows.first() else { return Ok(()) };
        if rows.len() > MAX_POSSIBLE_ROWS || grid.rows + rows.len() > MAX_SIDE {
            return Err(row_among_words(first));
        }
        let without = answer(grid);
        let mut matters = |rows: &[Line]| {
            let mut cells: Vec<u8> =
                rows.iter().flat_map(|row| blank::words(row.text).flatten()).copied().collect();
            self.unique.is_some_and(|(symbol, _)| cells.contains(&symbol)) || {
                cells.extend_from_slice(&grid.cells);
                answer(&Grid { rows: grid.rows + rows.len(), cols: grid.cols, cells }) != without
            }
        };
        match rows.chunks(1).chain([rows]).find(|rows| matters(rows)) {
            Some(rows) => Err(row_among_words(rows[0])),
            None => Ok(()),
        }
    }
}

fn row_among_words(row: Line) -> Fault {
    let cause = "found cells as wide as the grid among words: is this a row or a title? \
                 Put a row on a line of its own, or take the cells out of the title";
    Fault::new(row.at, cause)
}

struct RowReader<'a> {
    form: &'a GridForm,
    /// Whether each byte is a symbol that may stand any number of times.
    is_common: [bool; 256],
    numbered: bool,
    seen_unique: bool,
    grid: Grid,
}

impl<'a> RowReader<'a> {
    fn new(form: &'a GridForm, first: Line, text_len: usize) -> Self {
        let mut is_common = [false; 256];
        for &symbol in form.symbols {
            is_common[usize::from(symbol)] = form.unique.is_none_or(|(unique, _)| symbol != unique);
        }
        let cells = after_number(first, 1);
        let grid = Grid {
            rows: 0,
            cols: cells.unwrap_or(first).width(),
            cells: Vec::with_capacity(text_len.min(MAX_RESERVED_CELLS)),
        };
        Self { form, is_common, numbered: cells.is_some(), seen_unique: false, grid }
    }

    /// To skip a damaged row as a title would change the answer, so what is shaped like a row is one.
    fn check_title(&self, title: Line) -> Result<(), Fault> {
        if !title.is_shaped_like_a_row(&self.form.set) || title.width() != self.grid.cols {
            return Ok(());
        }
        let invalid =
            title.text.iter().position(|&byte| !self.form.set.has(byte) && byte != b' ').unwrap_or(0);
        let mut fault = self.invalid_cell(title.rest(&title.text[invalid..]));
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
            let found = counted(line.width(), "cell");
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
                self.take_unique(here).map_err(|fault| self.with_advice(fault, line))?;
                run = 1;
            }
            room = room.checked_sub(run).ok_or_else(|| wrong_width(here.at + room))?;
            self.grid.cells.extend_from_slice(&rest[..run]);
            rest = blank::trim_start(&rest[run..]);
        }
        if room == 0 { Ok(()) } else { Err(wrong_width(line.end())) }
    }

    fn with_advice(&self, mut fault: Fault, line: Line) -> Fault {
        if self.form.is_note(line) && self.check_title(line).is_ok() {
            fault.cause += "; a note below a grid needs a blank line above it";
        }
        fault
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
            _ => Err(self.invalid_cell(here)),
        }
    }

    fn invalid_cell(&self, here: Line) -> Fault {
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
