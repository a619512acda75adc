//! Holds a case to the judge's form.

use bstr::ByteSlice;

use super::Task;
use crate::{
    input::Piece,
    puzzles::{Puzzle, Size, Solver},
    text::{Fault, Parsed, blank, describe},
};

/// Gives each case's text in the judge's form, without a `$`, and its answer.
pub(crate) struct Tidy(Puzzle, Solver);

impl Tidy {
    pub(crate) fn new(puzzle: Puzzle) -> Self {
        Self(puzzle, Solver::fast(puzzle))
    }
}

impl Task for Tidy {
    type Output = (Vec<u8>, u64);

    fn clean(&mut self, rest: &[u8]) -> Option<(Self::Output, usize)> {
        let (answer, len) = self.1.solve_clean(rest)?;
        Some(((rest[..len].replace("\r", ""), answer), len))
    }

    fn piece(&mut self, piece: &Piece) -> Result<Parsed<Self::Output>, Fault> {
        let Parsed { case, skipped } = self.0.rules().parse(piece.text)?;
        Ok(Parsed { case: (case.text(), self.1.answer(&*case)), skipped })
    }

    fn weight((text, _): &Self::Output) -> usize {
        text.len()
    }
}

/// Holds each case to the judge's form and limits, and gives its size.
pub(crate) struct Strict {
    pub(crate) puzzle: Puzzle,
    /// Whether cases end with `$` even where the judge takes only one.
    pub(crate) dump: bool,
}

impl Task for Strict {
    type Output = Size;

    fn piece(&mut self, piece: &Piece) -> Result<Parsed<Size>, Fault> {
        let rules = self.puzzle.rules();
        if piece.closer.is_empty() && rules.is_blank(piece.text) {
            return Err(Fault::new(0, "found blank text with no case in it, expected the end of the file"));
        }
        let parsed = rules.parse(piece.text)?;
        let (case, size) = (&*parsed.case, parsed.case.size());

        let mut faults = Vec::new();
        if let Some(at) = first_difference(piece.text, &case.text()) {
            faults.push(Fault::new(at, untidiness(piece.text, at, parsed.skipped.title)));
        }
        let sides = rules.judge_sides();
        if !sides.contains(&size.rows) || !sides.contains(&size.cols) {
            let (least, most) = sides.into_inner();
            faults.push(Fault::new(
                0,
                format!("found a size of {size}, the judge allows sides of {least} to {most}"),
            ));
        }
        if let Some((line, cause)) = case.past_judge_limit() {
            faults.push(Fault::new(
                piece.text.lines_with_terminator().take(line).map(<[u8]>::len).sum(),
                cause,
            ));
        }
        faults.extend(self.check_closer(piece).err());
        faults
            .into_iter()
            .min_by_key(|fault| fault.at)
            .map_or(Ok(Parsed { case: size, skipped: Default::default() }), Err)
    }
}

impl Strict {
    fn check_closer(&self, Piece { text, closer }: &Piece) -> Result<(), Fault> {
        let expected: &[u8] = if self.dump || self.puzzle.rules().judge_reads_dumps() { b"$\n" } else { b"" };
        let Some(at) = first_difference(closer, expected) else { return Ok(()) };
        let cause = match (closer, expected) {
            ([], _) => "found the end of the file, expected a `$` line".into(),
            (_, []) => {
                "found a `$` line, but the judge takes one case and no `$` (--dump allows them)".into()
            }
            _ => untidiness(closer, at, false),
        };
        Err(Fault::new(text.len() + at, cause))
    }
}

fn first_difference(found: &[u8], expected: &[u8]) -> Option<usize> {
    (found != expected).then(|| found.iter().zip(expected).take_while(|(a, b)| a == b).count())
}

/// Words the first place where a text differs from its tidy self.
fn untidiness(text: &[u8], at: usize, titled: bool) -> String {
    let (rest, starts_line) = (&text[at..], at == 0 || text[at - 1] == b'\n');
    let found = match rest {
        [] => return "found the end of the file, expected a final newline".into(),
        [b'\r', ..] => return "found a CR (a Windows line end), expected LF alone".into(),
        _ if rest.starts_with(blank::BOM.as_bytes()) => "a byte order mark (BOM)".into(),
        [b'\n', ..] if starts_line => "a blank line".into(),
        [b'\t', ..] => "a tab".into(),
        [b' ', ..] => "an extra space".into(),
        _ if blank::strip_one(rest).is_some() => "a no-break space".into(),
        _ if titled && at == 0 => "a title".into(),
        [b'#', ..] => "a comment".into(),
        [b'0'..=b'9', ..] if rest[0] == b'0' || text[..at].ends_with(b"0") => "a leading zero".into(),
        [b'0'..=b'9', ..] => "a row number".into(),
        _ => describe(rest),
    };
    format!("found {found}, which the judge's form does not allow")
}
