//! Checks a case against the judge's form and limits.

use bstr::ByteSlice;

use crate::{
    input::RawCase,
    puzzles::Puzzle,
    text::{Fault, Skipped, blank, describe},
};

/// The first place where the case differs from its tidy self, or passes a limit. `terminator` is what must follow it.
pub(super) fn check(puzzle: Puzzle, raw: RawCase, terminator: &[u8]) -> Result<(), Fault> {
    let rules = puzzle.rules();
    if raw.terminator.is_empty() && rules.is_blank(raw.text) {
        return Err(Fault::new(0, "found blank text with no case in it, expected the end of the file"));
    }
    let parsed = rules.parse(raw.text)?;
    let (case, size) = (&*parsed.case, parsed.case.size());

    let mut faults = Vec::new();
    if let Some(at) = first_difference(raw.text, &case.text()) {
        faults.push(Fault::new(at, untidiness(raw.text, at, parsed.skipped)));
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
        faults.push(Fault::new(raw.text.lines_with_terminator().take(line).map(<[u8]>::len).sum(), cause));
    }
    faults.extend(check_terminator(raw, terminator).err());
    faults.into_iter().min_by_key(|fault| fault.at).map_or(Ok(()), Err)
}

fn check_terminator(RawCase { text, terminator }: RawCase, expected: &[u8]) -> Result<(), Fault> {
    let Some(at) = first_difference(terminator, expected) else { return Ok(()) };
    let cause = match (terminator, expected) {
        ([], _) => "found the end of the file, expected a `$` line".into(),
        (_, []) => "found a `$` line, but the judge takes one case and no `$` (--dump allows them)".into(),
        _ => untidiness(terminator, at, Skipped::default()),
    };
    Err(Fault::new(text.len() + at, cause))
}

fn first_difference(found: &[u8], expected: &[u8]) -> Option<usize> {
    (found != expected).then(|| found.iter().zip(expected).take_while(|(a, b)| a == b).count())
}

/// Describes the first place where a text differs from its tidy self.
fn untidiness(text: &[u8], at: usize, skipped: Skipped) -> String {
    let (rest, starts_line) = (&text[at..], at == 0 || text[at - 1] == b'\n');
    let found = match rest {
        [] => return "found the end of the file, expected a final newline".into(),
        [b'\r', ..] => return "found a CR (a Windows line end), expected LF alone".into(),
        _ if rest.starts_with(blank::BOM.as_bytes()) => "a byte order mark (BOM)".into(),
        [b'\n', ..] if starts_line => "a blank line".into(),
        [b'\t', ..] => "a tab".into(),
        [b' ', ..] => "an extra space".into(),
        _ if blank::strip_one(rest).is_some() => "a no-break space".into(),
        _ if skipped.title && at == 0 => "a title".into(),
        [b'#' | b'/', ..] => "a comment".into(),
        [b'0'..=b'9', ..] if rest[0] == b'0' || text[..at].ends_with(b"0") => "a leading zero".into(),
        [b'0'..=b'9', ..] => "a row number".into(),
        _ if skipped.note && starts_line => "a note".into(),
        _ => describe(rest),
    };
    format!("found {found}, which the judge's form does not allow")
}
