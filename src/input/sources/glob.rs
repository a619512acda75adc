//! Matches the patterns of `--glob`.

use std::{fmt, str::FromStr};

use bstr::ByteSlice;
use globset::{Candidate, GlobBuilder, GlobMatcher};

use crate::{compression::without_compression, text::printable};

/// A pattern for a member's path or its last part, under any compression.
///
/// One that starts with `!` leaves out the files that it fits, and all files in the folders that it fits.
#[derive(Clone)]
pub struct Glob {
    /// The pattern as it was typed.
    text: String,
    matcher: GlobMatcher,
    /// Whether the pattern started with `./`, and so fits only whole paths.
    is_anchored: bool,
}

impl Glob {
    pub(super) fn is_exclusion(&self) -> bool {
        self.text.starts_with('!')
    }

    pub(super) fn matches(&self, file: &[u8]) -> bool {
        let mut folders = file.find_iter("/").map(|end| &file[..end]);
        let unpacked = without_compression(file);
        !self.text.ends_with('/') && (self.fits(file) || unpacked != file && self.fits(unpacked))
            || self.is_exclusion() && folders.any(|folder| self.fits(folder))
    }

    fn fits(&self, path: &[u8]) -> bool {
        // In globset a `?` stands for one byte, so each letter that the pattern does not spell becomes one byte.
        let narrow = |c: char| if c.is_ascii() || self.text.contains(c) { c } else { '\0' };
        let path = String::from_iter(path.chars().map(narrow));
        let is_match = |text: &str| self.matcher.is_match_candidate(&Candidate::from_bytes(text));
        is_match(&path) || !self.is_anchored && path.rsplit_once('/').is_some_and(|(_, name)| is_match(name))
    }

    /// A pattern that matches the text, and that can be typed between `'` after a flag.
    pub(super) fn escape(text: &[u8]) -> String {
        let is_awkward = |at: usize, c: char| {
            let is_hidden = printable(c.to_string().as_bytes()) != c.to_string();
            is_hidden || matches!((at, c), (_, '\'' | '\u{fffd}') | (0, '!' | '-'))
        };
        let pattern = globset::escape(&text.to_str_lossy());
        pattern.char_indices().map(|(at, c)| if is_awkward(at, c) { '?' } else { c }).collect()
    }
}

impl FromStr for Glob {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let pattern = text.strip_prefix('!').unwrap_or(text).trim_end_matches('/');
        let anchored = pattern.strip_prefix("./").or(pattern.strip_prefix('/'));
        let glob = GlobBuilder::new(anchored.unwrap_or(pattern))
            .literal_separator(true)
            .backslash_escape(false)
            .empty_alternates(true)
            .build()?;
        Ok(Self { text: text.into(), matcher: glob.compile_matcher(), is_anchored: anchored.is_some() })
    }
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_fits_paths_names_and_folders() {
        for (pattern, fitting, others) in [
            ("*.txt", "a.txt x/a.txt a.txt.gz", "a.TXT a.txt.old a.txt/b"),
            ("*.gz", "a.txt.gz", "a.txt"),
            ("secret/*", "secret/1.in", "secret/x/1.in x/secret/1.in"),
            ("**/secret/*", "secret/1.in x/secret/1.in", "secret/x/1.in"),
            ("{a.in,x/*.txt}", "a.in y/a.in x/b.txt", "b.txt y/x/b.txt"),
            ("?.in", "a.in 기.in", "ab.in 기사.in"),
            ("기?.in", "기사.in", "사기.in"),
            ("./a.in", "a.in", "x/a.in"),
            ("secret", "secret", "secret/1.in"),
            ("!sample", "sample sample/1.in x/sample/y/1.in", "samples/1.in"),
            ("!old/", "old/1.in x/old/1.in", "old"),
            ("!x/old", "x/old/1.in", "y/x/old/1.in"),
            ("!{old,sample}/**", "old/1.in sample/x/1.in", "secret/1.in x/old/1.in"),
        ] {
            let glob: Glob = pattern.parse().unwrap();
            for (paths, expected) in [(fitting, true), (others, false)] {
                for path in paths.split(' ') {
                    assert_eq!(glob.matches(path.as_bytes()), expected, "{pattern} on {path}");
                }
            }
        }
    }
}
