//! Words of a command, quoted so that a shell takes each as text.

use std::ffi::OsStr;

use crate::text::printable;

/// The text as a word that is nothing that a shell or a terminal would obey.
pub(crate) fn word(text: &[u8]) -> String {
    match str::from_utf8(text).ok().filter(|plain| printable(text) == *plain) {
        Some(plain) if is_bare_option(plain) => plain.to_owned(),
        Some(plain) => shlex::try_quote(plain).expect("a printable text has no NUL").into_owned(),
        None => format!("$'{}'", text.escape_ascii()),
    }
}

pub(super) fn line(words: &[impl AsRef<OsStr>]) -> String {
    Vec::from_iter(words.iter().map(|text| word(text.as_ref().as_encoded_bytes()))).join(" ")
}

/// `shlex` quotes every `=`, though it means nothing in a word such as `-std=gnu11`.
fn is_bare_option(text: &str) -> bool {
    text.starts_with('-') && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-=+:".contains(&byte))
}
