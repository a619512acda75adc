//! Commands that a report offers to the user, quoted so that a shell takes every name as text.

use std::path::Path;

pub(super) use crate::judge::shell::word;

/// Quotes a path as a word that is neither an option nor anything that a shell or a terminal would obey.
pub(super) fn path_word(path: &Path) -> String {
    let name = path.as_os_str().as_encoded_bytes();
    word(&[if name.starts_with(b"-") { &b"./"[..] } else { b"" }, name].concat())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let words = ["a/b.in", "-rf", "a b;$(c).in", "it's\x1b[2J"].map(|name| path_word(name.as_ref()));
        assert_eq!(words, ["a/b.in", "./-rf", "'a b;$(c).in'", r"$'it\'s\x1b[2J'"]);
    }
}
