//! Which members of a folder or an archive are inputs. Here a name is bytes, with `/` between its parts.

use std::{
    cmp::Ordering,
    io,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use glob::{MatchOptions, Pattern};

use super::{Member, Name, Source, member::Storage};
use crate::{
    compression::{has_extension, is_named_as_packed, refusal},
    text::printable,
};

/// How many names a message shows where nothing is picked.
const EXAMPLES: usize = 5;

#[derive(Clone, Default)]
pub(crate) enum Pick {
    #[default]
    Inputs,
    /// One without a `/` is for the last part of a name.
    Globs(Vec<Pattern>),
    /// The files with this extension. There may be none.
    Extension(std::ffi::OsString),
}

impl Pick {
    fn takes(&self, name: &[u8]) -> bool {
        let (path, options) =
            (name.to_path_lossy(), MatchOptions { require_literal_separator: true, ..MatchOptions::new() });
        match self {
            Self::Inputs => is_input_name(&path),
            Self::Extension(extension) => path.extension().unwrap_or_default() == extension,
            Self::Globs(globs) => globs.iter().any(|glob| {
                let part = if glob.as_str().contains('/') {
                    name
                } else {
                    name.rsplit_str("/").next().unwrap_or(name)
                };
                glob.matches_with(&part.to_str_lossy(), options)
            }),
        }
    }
}

/// Picks the members of one folder or archive, and remembers enough to say why none was picked.
pub(super) struct Picker<'a> {
    pick: &'a Pick,
    container: Source,
    is_archive: bool,
    /// Only this member is wanted, or those in this folder.
    inner: Vec<u8>,
    has_picked: bool,
    passed_over: Vec<Vec<u8>>,
}

impl<'a> Picker<'a> {
    pub(super) fn of_archive(pick: &'a Pick, container: Source, inner: Option<&Path>) -> Self {
        let inner = inner.map_or(Vec::new(), |inner| tidy(inner.as_os_str().as_encoded_bytes()));
        Self { pick, container, is_archive: true, inner, has_picked: false, passed_over: Vec::new() }
    }

    pub(super) fn of_folder(pick: &'a Pick, folder: &Path) -> Self {
        Self { is_archive: false, ..Self::of_archive(pick, folder.into(), None) }
    }

    /// The part of the name below the wanted folder, unless it is hidden there.
    fn below<'n>(&self, name: &'n [u8]) -> Option<&'n [u8]> {
        let rest = if self.inner.is_empty() {
            name
        } else {
            name.strip_prefix(&self.inner[..])?.strip_prefix(b"/")?
        };
        (!rest.split_str("/").any(is_hidden)).then_some(rest)
    }

    pub(super) fn takes(&mut self, name: &[u8]) -> bool {
        let is_taken = name == self.inner || self.below(name).is_some_and(|rest| self.pick.takes(rest));
        if !is_taken && self.passed_over.len() <= EXAMPLES && self.below(name).is_some() {
            self.passed_over.push(name.into());
        }
        self.has_picked |= is_taken;
        is_taken
    }

    pub(super) fn name(&self, name: &[u8]) -> Name {
        Name::of_member(&self.container, name.to_path_lossy().into(), self.is_archive)
    }

    pub(super) fn member(&self, name: &[u8], (len, storage): (u64, Storage)) -> Member {
        Member { name: self.name(name), len, storage }
    }

    /// A note on a link that leads nowhere, if it may have led to a folder of tests.
    pub(super) fn note_on_link(&self, name: &[u8]) -> Option<String> {
        let is_like_a_folder = self.below(name).is_some() && name.to_path_lossy().extension().is_none();
        is_like_a_folder
            .then(|| format!("{}: note: this link leads to nothing that can be read", self.name(name)))
    }

    /// Gives an archive's only file, if nothing was picked. Fails if there is nothing to read.
    pub(super) fn finish(&self) -> io::Result<Option<&[u8]>> {
        let mut names: Vec<_> = self.passed_over.iter().map(|name| printable(name)).collect();
        let what = match (self.pick, &self.passed_over[..]) {
            _ if self.has_picked => return Ok(None),
            (Pick::Extension(_), _) => return Ok(None),
            (Pick::Inputs, [only]) if self.is_archive && self.inner.is_empty() => return Ok(Some(only)),
            (_, []) if !self.inner.is_empty() => return Err(refusal("the archive has no such member")),
            (_, []) => return Err(refusal("found no file in it; --glob cannot pick hidden ones")),
            (Pick::Inputs, _) => "found no .in file; --glob picks other names",
            (Pick::Globs(_), _) => "found no file that --glob matches",
        };
        names.iter_mut().skip(EXAMPLES).for_each(|name| *name = "…".into());
        Err(refusal(format!("{what}. It has: {}", names.join(", "))))
    }
}

pub(super) fn is_hidden(part: &[u8]) -> bool {
    part.starts_with(b".") && part != b".." || part == b"__MACOSX"
}

/// A name as an archive stores it, without `.`, empty parts and the backslashes of Windows.
pub(super) fn tidy(name: &[u8]) -> Vec<u8> {
    bstr::join("/", name.split(|byte| b"/\\".contains(byte)).filter(|part| !matches!(part, [] | [b'.'])))
}

/// `2.in` before `10.in`.
pub(super) fn sort_naturally(members: &mut Vec<Member>) {
    let order = |a: &str, b: &str| -> Ordering { natord::compare(a, b).then_with(|| a.cmp(b)) };
    let key = |member: &Member| {
        member.name.member.as_deref().unwrap_or(&member.name.source.0).to_string_lossy().into_owned()
    };
    let mut keys: Vec<_> = members.drain(..).map(|member| (key(&member), Box::new(member))).collect();
    keys.sort_by(|(a, _), (b, _)| order(a, b));
    members.extend(keys.into_iter().map(|(_, member)| *member));
}

/// `NAME.in`, perhaps compressed, in any letter case.
pub(crate) fn is_input_name(path: &Path) -> bool {
    has_extension(&uncompressed(path), &["in"])
}

/// `NAME.extension` for any of those.
pub(crate) fn answer_path(input: &Path, extension: &str) -> PathBuf {
    uncompressed(input).with_extension(extension)
}

fn uncompressed(path: &Path) -> PathBuf {
    if is_named_as_packed(path) { path.with_extension("") } else { path.to_owned() }
}
