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

/// Most files show within so many bytes what they are.
const HEAD: usize = 16 << 10;

/// No more of a file's text is looked at. The judges' largest case has about 1 MB.
pub(super) const LONGEST_HEAD: usize = 8 << 20;

pub(super) enum Content {
    /// It starts with a case.
    Cases,
    Other,
    /// Why that cannot be told.
    Unknown(String),
}

impl Content {
    pub(super) fn of_member(member: &Member) -> Self {
        if matches!(member.storage, Storage::Special) { Self::Other } else { Self::of(member, member.open()) }
    }

    pub(super) fn of(member: &Member, input: io::Result<Input>) -> Self {
        let is_document = is_document(&key(last_part(&member.name.source.0)));
        input.and_then(|input| look(input, is_document)).unwrap_or_else(|error| {
            Self::Unknown(format!("this file was left out, though it may be a test: {error}"))
        })
    }
}

fn look(input: Input, is_document: bool) -> io::Result<Content> {
    if let format @ (Format::Zip | Format::Tar | Format::Foreign(..)) = input.content {
        return Ok(Content::Unknown(format!("this is {}, and it was not opened", format.name())));
    }
    let (mut stream, mut head) = (input.into_stream()?.take(HEAD as u64), Vec::new());
    stream.read_to_end(&mut head)?;
    // Its words may pass for titles, and its example for a case.
    if is_document && head.iter().any(u8::is_ascii_alphabetic) {
        return Ok(Content::Other);
    }
    if stream.limit() == 0 && dollar::find(&head, 0..HEAD).is_none() && !head.contains(&0) {
        stream.set_limit((LONGEST_HEAD - HEAD) as u64);
        stream.read_to_end(&mut head)?;
    }
    let text = if stream.limit() == 0 { &head[..head.rfind_byte(b'\n').unwrap_or(0)] } else { &head };
    Ok(match Puzzle::ALL.iter().any(|&puzzle| starts_with_case(puzzle, text)) {
        true => Content::Cases,
        false if head.len() == LONGEST_HEAD && !head.contains(&b'$') => Content::Unknown(format!(
            "this file was left out, though it may start with a case of more than {} MiB",
            LONGEST_HEAD >> 20
        )),
        false => Content::Other,
    })
}

/// The case is valid, and closed by `$` or written as the judge writes it.
fn starts_with_case(puzzle: Puzzle, mut text: &[u8]) -> bool {
    let rules = puzzle.rules();
    loop {
        let closer = dollar::find(text, 0..text.len());
        let first = &text[..closer.as_ref().map_or_else(|| rules.first_case_len(text), |line| line.start)];
        let Ok(clean) = rules.parse(first).map(|parsed| parsed.case.text()) else { return false };
        // Any rule of dashes is a valid grid of the puzzle that needs no vote.
        let is_telling =
            puzzle != Puzzle::WITHOUT_VOTES || rules.telling_bytes().iter().all(|byte| clean.contains(byte));
        match closer {
            Some(_) if is_telling => return true,
            Some(line) => text = &text[line.end..],
            None => return is_telling && filled_lines(first).eq(filled_lines(&clean)),
        }
    }
}

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.lines().map(blank::trim).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compression::Stream;

    fn has_cases_as(is_document: bool, text: &str) -> bool {
        matches!(
            look(Input::new(Stream::new(text.as_bytes()), None).unwrap(), is_document),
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
        let prose =
            ["", "---\n", "---\n$\n", "---\nname: |-\n", "Table\n|-|\n", "# Notes\n@\n", "1\n0\n0\n0\n"];
        for text in prose.into_iter().chain(["Run it:\n$\n|-|\n$\n", "*\n", "#\n", &wide]) {
            assert!(!has_cases(text), "{text:.99}");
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
