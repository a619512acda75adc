//! Which members of a folder or an archive are wanted. Here a name is bytes, with `/` between its parts.

use std::{ffi::OsString, fmt, str::FromStr};

use bstr::ByteSlice;
use glob::{MatchOptions, Pattern, PatternError};

use super::layout::{self, Role};
use crate::text::printable;

#[derive(Clone, Default)]
pub(crate) enum Pick {
    /// Those that are named like tests.
    #[default]
    Inputs,
    Globs(Vec<Glob>),
    /// The files with this extension, or else all that are named like answer files. There may be none.
    Answers(Option<OsString>),
}

impl Pick {
    /// Whether a pattern takes the place of the usual names.
    pub(crate) fn has_own_names(&self) -> bool {
        matches!(self, Self::Globs(globs) if globs.iter().any(|glob| !glob.leaves_out))
    }

    pub(super) fn leaves_out(&self, path: &[u8]) -> bool {
        matches!(self, Self::Globs(globs) if globs.iter().any(|glob| glob.leaves_out && glob.matches(path)))
    }

    /// `path` is below the folder given, which is called `top`.
    pub(super) fn role(&self, top: &[u8], path: &[u8]) -> Role {
        let is_wanted = match self {
            Self::Answers(None) => layout::is_answer_path(&path.to_path_lossy()),
            Self::Answers(Some(extension)) => {
                path.to_path_lossy().extension().unwrap_or_default() == extension
            }
            _ if self.leaves_out(path) => false,
            Self::Globs(globs) if self.has_own_names() => globs.iter().any(|glob| glob.matches(path)),
            _ => return layout::role(top, path),
        };
        if is_wanted { Role::Test } else { Role::LeftOut }
    }
}

/// One without a `/` is for the last part of a name. One that starts with `!` leaves files out.
#[derive(Clone)]
pub(crate) struct Glob {
    pattern: Pattern,
    leaves_out: bool,
}

impl Glob {
    fn matches(&self, path: &[u8]) -> bool {
        let is_for_paths = self.pattern.as_str().contains('/');
        let part = if is_for_paths { path } else { path.rsplit_str("/").next().unwrap_or(path) };
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        self.pattern.matches_with(&part.to_str_lossy(), options)
    }

    /// A pattern that matches the text, and that can be typed between `'` after a flag.
    pub(super) fn escape(text: &[u8]) -> String {
        let is_awkward = |at: usize, c: char| {
            let is_hidden = printable(c.to_string().as_bytes()) != c.to_string();
            is_hidden || matches!((at, c), (_, '\'' | '\u{fffd}') | (0, '!' | '-'))
        };
        let pattern = Pattern::escape(&text.to_str_lossy());
        pattern.char_indices().map(|(at, c)| if is_awkward(at, c) { '?' } else { c }).collect()
    }
}

impl FromStr for Glob {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        let negated = text.strip_prefix('!');
        Ok(Self { pattern: negated.unwrap_or(text).parse()?, leaves_out: negated.is_some() })
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.leaves_out { "!" } else { "" }, self.pattern)
    }
}

pub(super) fn is_hidden(part: &[u8]) -> bool {
    part.starts_with(b".") && part != b".." || part == b"__MACOSX"
}
