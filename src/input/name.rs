//! What inputs are called. `sources/name.rs` prints these names, and opens their files.

use std::path::PathBuf;

/// A path, or `-` for standard input. It prints safely.
#[derive(Clone, Debug)]
pub struct Source(pub PathBuf);

impl<T: Into<PathBuf>> From<T> for Source {
    fn from(path: T) -> Self {
        Self(path.into())
    }
}

/// The name of one input.
#[derive(Clone, Debug)]
pub struct Name {
    /// The path as every verb takes it: `tests.zip/secret/1.in`.
    pub source: Source,
    /// The path in the folder or the archive: `secret/1.in`.
    #[cfg(feature = "cli")]
    pub member: Option<PathBuf>,
    pub is_in_archive: bool,
}

impl Name {
    pub fn of(source: &Source) -> Self {
        Self {
            source: source.clone(),
            #[cfg(feature = "cli")]
            member: None,
            is_in_archive: false,
        }
    }
}
