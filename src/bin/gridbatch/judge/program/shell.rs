//! The system's shell: how it runs a line, and how words are quoted so that it takes each as text.

use std::{
    ffi::{OsStr, OsString},
    process::Command,
};

use gridbatch::internal::printable;

/// Returns the command that has the shell run the line.
pub(super) fn running(line: &str) -> [OsString; 3] {
    if cfg!(windows) { ["cmd", "/C", line] } else { ["sh", "-c", line] }.map(OsString::from)
}

/// Returns the command that has the shell run `command`, followed by the rest of a line.
pub(super) fn running_after(command: &[OsString], rest: &str) -> Vec<OsString> {
    if cfg!(windows) {
        return running(&(line(command) + rest)).into();
    }
    [&running(&format!(r#""$@"{rest}"#))[..], &["sh".into()], command].concat()
}

/// Splits a line into words, and removes their quotes.
pub(super) fn split(line: &str) -> Option<Vec<String>> {
    // On Windows a backslash is part of a path, and escapes nothing.
    if cfg!(windows) { shlex::split(&line.replace('\\', r"\\")) } else { shlex::split(line) }
}

/// Returns the first word of a line without its quotes, and the rest of the line as it was typed.
pub(super) fn split_first(line: &str) -> Option<(String, &str)> {
    let mut ends =
        line.match_indices([' ', '\t', '|', '&', ';', '<', '>']).map(|(at, _)| at).chain([line.len()]);
    ends.find_map(|end| Some((split(&line[..end])?.into_iter().next()?, &line[end..])))
}

pub(super) fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    match words {
        // `cmd` does not know the `\"` of other programs. With `/S` it takes off the outer quotes and no others.
        #[cfg(windows)]
        [shell, option, line] if shell.eq_ignore_ascii_case("cmd") && option.eq_ignore_ascii_case("/C") => {
            let quoted = OsString::from_iter([OsStr::new("/D /S /C \""), line, OsStr::new("\"")]);
            std::os::windows::process::CommandExt::raw_arg(&mut command, quoted)
        }
        _ => command.args(&words[1..]),
    };
    command
}

/// Quotes the text as one word, in which neither a shell nor a terminal finds anything to obey.
pub(crate) fn word(text: &[u8]) -> String {
    if cfg!(windows) { windows_word(text) } else { unix_word(text) }
}

fn unix_word(text: &[u8]) -> String {
    match str::from_utf8(text).ok().filter(|plain| printable(text) == *plain) {
        Some(plain) if is_bare_option(plain) => plain.to_owned(),
        Some(plain) => shlex::try_quote(plain).expect("a printable text has no NUL").into_owned(),
        None => format!("$'{}'", text.escape_ascii()),
    }
}

/// Quotes for both `cmd` and PowerShell. What one of them obeys even in quotes becomes the wildcard `?`.
fn windows_word(text: &[u8]) -> String {
    let is_obeyed = |c: char| "\"%!$`“”„".contains(c) || printable(c.to_string().as_bytes()) != c.to_string();
    let text = String::from_utf8_lossy(text).replace(is_obeyed, "?");
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || r"\/._-:+=".contains(c)) {
        return text;
    }
    // Backslashes before a quote count half.
    let last_backslashes = &text[text.trim_end_matches('\\').len()..];
    format!("\"{text}{last_backslashes}\"")
}

pub(super) fn line(words: &[impl AsRef<OsStr>]) -> String {
    Vec::from_iter(words.iter().map(|text| word(text.as_ref().as_encoded_bytes()))).join(" ")
}

/// `shlex` quotes every `=`, though it means nothing in a word such as `-std=gnu11`.
fn is_bare_option(text: &str) -> bool {
    text.starts_with('-') && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-=+:".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_word_ends_at_a_blank_or_an_operator() {
        for (line, first, rest) in [
            ("./a.py -x", "./a.py", " -x"),
            ("./a.py|cat", "./a.py", "|cat"),
            ("'a |b.py'>log", "a |b.py", ">log"),
        ] {
            assert_eq!(split_first(line), Some((first.into(), rest)));
        }
    }

    #[test]
    fn words_stay_text_on_windows() {
        for (text, word) in [
            (r"C:\기사\a.in", r"C:\기사\a.in"),
            ("it's a&b.in", r#""it's a&b.in""#),
            ("$(a)%b%`\"\x1b.in", r#""?(a)?b????.in""#),
            (r"my tests\", r#""my tests\\""#),
            ("", r#""""#),
        ] {
            assert_eq!(windows_word(text.as_bytes()), word);
        }
    }
}
