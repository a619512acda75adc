//! Prints the names of inputs, opens their files, and normalizes the names that archives store.

use std::{
    borrow::Cow,
    fmt,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;

pub(super) use crate::input::name::{Name, Source};
use crate::{
    files::{self, FileId},
    text::shown,
};

const STDIN: &str = "<stdin>";

impl Source {
    pub fn is_stdin(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// Identifies the regular file that is read, which for a member is its archive.
    pub fn identity(&self) -> Option<FileId> {
        let file = archive_of(&self.0).map_or(&*self.0, |(archive, _)| archive);
        if self.is_stdin() { FileId::of_stdin() } else { FileId::of_path(file) }
    }

    pub fn file(&self) -> io::Result<File> {
        if self.is_stdin() { files::stdin() } else { File::open(&self.0) }
    }

    fn path(&self) -> &Path {
        if self.is_stdin() { STDIN.as_ref() } else { &self.0 }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&shown(self.path()))
    }
}

/// Splits a path that leads through a regular file into that archive and the path within it.
pub(super) fn archive_of(path: &Path) -> Option<(&Path, &Path)> {
    let archive =
        path.ancestors().find(|path| path.exists()).filter(|found| *found != path && found.is_file())?;
    Some((archive, path.strip_prefix(archive).ok()?))
}

/// A name as an archive stores it, without `.` and empty parts, and with `/` between the others.
pub(super) fn normalize(name: &[u8]) -> Vec<u8> {
    let separators = separators(name);
    bstr::join("/", name.split(|byte| separators.contains(byte)).filter(|part| !matches!(part, [] | [b'.'])))
}

pub(super) fn is_named_as_folder(stored_name: &[u8]) -> bool {
    stored_name.last().is_some_and(|last| separators(stored_name).contains(last))
}

/// Windows writes `\`. But in Shift JIS, GBK and Big5 that byte is also the second half of some letters.
fn separators(stored_name: &[u8]) -> &'static [u8] {
    if stored_name.is_utf8() { b"/\\" } else { b"/" }
}

impl Name {
    pub(super) fn of_member(container: &Source, member: PathBuf, is_in_archive: bool) -> Self {
        Self { source: Source(container.path().join(&member)), member: Some(member), is_in_archive }
    }

    /// The name in a record. A byte that is not UTF-8 becomes U+FFFD and two hex digits, so that names stay distinct.
    /// So does a control character in a name that an archive brings along, which a terminal might obey.
    pub fn for_records(&self) -> Cow<'_, str> {
        let (path, is_escaped) = (self.source.path(), |c: char| self.is_in_archive && c.is_control());
        path.to_str().filter(|name| !name.contains(is_escaped)).map(Cow::from).unwrap_or_else(|| {
            let (bytes, mut name) = (path.as_os_str().as_encoded_bytes(), String::new());
            for (start, end, c) in bytes.char_indices() {
                if is_escaped(c) || str::from_utf8(&bytes[start..end]).is_err() {
                    name.extend(bytes[start..end].iter().map(|byte| format!("\u{fffd}{byte:02x}")));
                } else {
                    name.push(c);
                }
            }
            name.into()
        })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.source.fmt(f)
    }
}
