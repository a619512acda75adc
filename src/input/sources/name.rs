//! What inputs are called.

use std::{
    borrow::Cow,
    fmt::{self, Write},
    fs::File,
    io,
    path::{Path, PathBuf},
};

use crate::{
    files::{self, Identity},
    text::printable,
};

const STDIN: &str = "<stdin>";

/// A path, or `-` for standard input. It prints safely.
#[derive(Clone, Debug)]
pub(crate) struct Source(pub(crate) PathBuf);

impl<T: Into<PathBuf>> From<T> for Source {
    fn from(path: T) -> Self {
        Self(path.into())
    }
}

impl Source {
    pub(crate) fn is_stdin(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// Of the regular file that is read, which for a member is its archive.
    pub(crate) fn identity(&self) -> Option<Identity> {
        let file = super::archive_of(&self.0).map_or(&*self.0, |(archive, _)| archive);
        if self.is_stdin() { Identity::of_stdin() } else { Identity::of_path(file) }
    }

    pub(crate) fn file(&self) -> io::Result<File> {
        if self.is_stdin() { files::stdin() } else { File::open(&self.0) }
    }

    fn path(&self) -> &Path {
        if self.is_stdin() { STDIN.as_ref() } else { &self.0 }
    }

    /// The name in a record. A byte that is not UTF-8 becomes U+FFFD and two hex digits, so names stay distinct.
    pub(crate) fn for_records(&self) -> Cow<'_, str> {
        self.path().to_str().map(Cow::from).unwrap_or_else(|| {
            let mut name = String::new();
            for chunk in self.0.as_os_str().as_encoded_bytes().utf8_chunks() {
                name += chunk.valid();
                let _ = chunk.invalid().iter().try_for_each(|byte| write!(name, "\u{fffd}{byte:02x}"));
            }
            name.into()
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&shown(self.path()))
    }
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

/// The name of one input.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// As every verb takes it: `tests.zip/secret/1.in`.
    pub(crate) source: Source,
    /// Its path in the folder or the archive: `secret/1.in`.
    pub(crate) member: Option<PathBuf>,
    pub(crate) is_in_archive: bool,
}

impl Name {
    pub(crate) fn of(source: &Source) -> Self {
        Self { source: source.clone(), member: None, is_in_archive: false }
    }

    pub(super) fn of_member(container: &Source, member: PathBuf, is_in_archive: bool) -> Self {
        Self { source: Source(container.path().join(&member)), member: Some(member), is_in_archive }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.source.fmt(f)
    }
}
