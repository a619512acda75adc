//! Looks into a file that is not named like a test, to see whether it is one. Prose must never pass for one.

use std::io::{self, Read};

use bstr::ByteSlice;

use super::{
    layout::{is_document, key, last_part},
    member::{Member, Storage},
};
use crate::{
    compression::Format,
    input::Input,
    puzzles::Puzzle,
    text::{blank, dollar},
};

/// Most files show within this many bytes what they are.
const FIRST_HEAD_LEN: usize = 16 << 10;

/// At most this many bytes of a file's text are looked at. The judges' largest case has about 1 MB.
pub(super) const MAX_HEAD_LEN: usize = 8 << 20;

/// A dump may have one bad case, and one more for each this many valid ones.
const VALID_PER_BAD_CASE: usize = 10;

/// A file is given up after this many bad cases, since their messages are slow to make.
const MAX_BAD_CASES: usize = 100;

pub(super) enum Content {
    /// The file starts with a case, or is a dump with few bad ones.
    Cases,
    Other,
    /// The file could not be looked into, and this is the note that says why.
    Unknown(String),
}

impl Content {
    pub(super) fn of_member(member: &Member) -> Self {
        if matches!(member.storage, Storage::Special) { Self::Other } else { Self::of(member, member.open()) }
    }

    pub(super) fn of(member: &Member, input: io::Result<Input>) -> Self {
        let is_document = is_document(&key(last_part(&member.name.source.0)));
        input.and_then(|input| sniff(input, is_document)).unwrap_or_else(|error| {
            Self::Unknown(format!("this file was left out, though it may be a test: {error}"))
        })
    }
}

fn sniff(input: Input, is_document: bool) -> io::Result<Content> {
    if let format @ (Format::Zip | Format::Tar | Format::Foreign(..)) = input.content {
        return Ok(Content::Unknown(format!("this is {}, and it was not opened", format.name())));
    }
    let (mut stream, mut head) = (input.into_stream()?.take(FIRST_HEAD_LEN as u64), Vec::new());
    stream.read_to_end(&mut head)?;
    // A document's words may pass for titles, and its example for a case.
    if is_document && head.iter().any(u8::is_ascii_alphabetic) {
        return Ok(Content::Other);
    }
    let mut is_whole = stream.limit() > 0;
    if (is_whole || dollar::find(&head, 0..head.len()).is_some()) && has_cases(&head, is_whole) {
        return Ok(Content::Cases);
    } else if is_whole || head.contains(&0) {
        return Ok(Content::Other);
    }
    stream.set_limit((MAX_HEAD_LEN - FIRST_HEAD_LEN) as u64);
    stream.read_to_end(&mut head)?;
    is_whole = stream.limit() > 0;
    Ok(match has_cases(&head, is_whole) {
        true => Content::Cases,
        false if !is_whole && !head.contains(&b'$') => Content::Unknown(format!(
            "this file was left out, though it may start with a case of more than {} MiB",
            MAX_HEAD_LEN >> 20
        )),
        false => Content::Other,
    })
}

/// A head that is not the whole file is judged without its last line or its last case, which may be cut.
fn has_cases(head: &[u8], is_whole: bool) -> bool {
    let end = match dollar::rfind(head, 0..head.len()) {
        _ if is_whole => head.len(),
        Some(line) => line.end,
        None => head.rfind_byte(b'\n').unwrap_or(0),
    };
    Puzzle::ALL.iter().any(|&puzzle| has_cases_of(puzzle, &head[..end]))
}

/// Whether the text starts with a valid case, or is a dump with few bad ones.
///
/// A statement that quotes a sample has valid cases too, but its words make a bad case both before and after them.
fn has_cases_of(puzzle: Puzzle, mut text: &[u8]) -> bool {
    let (rules, mut valid, mut bad) = (puzzle.rules(), 0, 0_usize);
    while !rules.is_blank(text) && bad < MAX_BAD_CASES && (valid == 0 || bad > 0) {
        let terminator = dollar::find(text, 0..text.len());
        let case = &text[..terminator.as_ref().map_or_else(|| rules.first_case_len(text), |line| line.start)];
        match rules.parse(case).map(|parsed| parsed.case.text()) {
            // Without a `$` line, a title above a row of symbols is more likely prose.
            Ok(clean) if terminator.is_some() || filled_lines(case) == filled_lines(&clean) => {
                // A line of dashes is a valid grid of the default puzzle, so that one must show all its symbols.
                let has_all_symbols = rules.signature_bytes().iter().all(|byte| clean.contains(byte));
                valid += usize::from(puzzle != Puzzle::WITHOUT_VOTES || has_all_symbols);
            }
            _ => bad += 1,
        }
        text = terminator.map_or(&[], |line| &text[line.end..]);
    }
    valid > VALID_PER_BAD_CASE * bad.saturating_sub(1)
}

fn filled_lines(text: &[u8]) -> usize {
    text.lines().filter(|line| !blank::trim(line).is_empty()).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compression::Stream;

    fn has_cases_as(is_document: bool, text: &str) -> bool {
        matches!(
            sniff(Input::new(Stream::new(text.as_bytes()), None).unwrap(), is_document),
            Ok(Content::Cases)
        )
    }

    fn has_cases(text: &str) -> bool {
        has_cases_as(false, text)
    }

    #[test]
    fn cases_count_and_prose_does_not() {
        let (duel, wide) = ("1 0 0\n0\n", format!("{}\n", ".".repeat(999)).repeat(999));
        let cases =
            ["|-|", "\u{feff}|-|\r\n###\r\n", "Test 1\n+ @\n$\n?", "---\n$\n#\n$\n|-\n$\n", "+@\n", duel];
        for text in cases.map(String::from).into_iter().chain([duel.repeat(9999), wide.replacen('.', "@", 1)])
        {
            assert!(has_cases(&text), "{text:.99}");
        }
        let statement = "Take 2 steps.\n1) Read.\n@+\n$\n@.+\n$\n#@\n$\nThe answers are 1, 1 and 1.\n";
        let prose =
            ["", "---\n", "---\n$\n", "---\nname: |-\n", "Table\n|-|\n", "# Notes\n@\n", "1\n0\n0\n0\n"];
        for text in prose.into_iter().chain([statement, "Run it:\n$\nls\n$\n", "*\n", "#\n", &wide]) {
            assert!(!has_cases(text), "{text:.99}");
        }
    }

    #[test]
    fn untidy_spacing_and_a_few_bad_cases_hide_no_dump() {
        let long = format!("?\n$\n@{}\n$\n", ".".repeat(FIRST_HEAD_LEN));
        let many = format!("?\n$\n?\n$\n{}", "@+\n$\n".repeat(9999));
        let untidy = ["+ . @\n", "1 | - |\n2 # # #\n", "1\t0\t0\n0\n", "1, 0, 0\n\n0"];
        let damaged = ["@?\n$\n@+\n$\n", "$\n|-|\n$\n", "no duel\n$\n1 0 0\n0\n", &long, &many];
        for text in untidy.iter().chain(&damaged) {
            assert!(has_cases(text), "{text:.99}");
        }
    }

    #[test]
    fn words_hide_a_case_only_in_a_document() {
        let commented = format!("1 1 2000\n0\n1 1 1 1 5\n{}$\n", "1 1 # move right\n".repeat(2000));
        for text in [
            "# Tests\n\nFor example:\n```text\n+@\n$\n```\n",
            "Example input:\n\n+.@.#\n$\n\nThe answer is 2.\n",
            "Test 1\n+.@.#\n\nOutput: 2\n$\nTest 2\n+.?.#\n$\n",
            &commented,
        ] {
            assert!(has_cases(text) && !has_cases_as(true, text), "{text:.99}");
        }
        assert!(has_cases_as(true, "+@\n$\n"));
    }
}
