//! Picks the members of one folder or archive, as they come. No test is passed over quietly.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
    path::Path,
};

use bstr::ByteSlice;

use super::{
    content::Content,
    filter::{MemberFilter, is_hidden},
    glob::Glob,
    item::ListItem,
    layout::{Role, extension, last_part, with_real_name},
    listing::Listing,
    member::{Member, StoredFile},
    name::{Name, Source, normalize},
};
use crate::{compression::unsupported, text::printable};

/// A message shows at most this many names.
const MAX_NAMES_SHOWN: usize = 5;

pub(super) struct TestPicker<'a> {
    filter: &'a MemberFilter,
    container: Source,
    is_archive: bool,
    /// The path that was given within the archive. Only this member is wanted, or those in this folder.
    inner: Vec<u8>,
    /// The last part of the name of the folder given.
    top: Vec<u8>,
    has_picked: bool,
    /// The folders that have a [`Role::Test`].
    named_folders: HashSet<Vec<u8>>,
    /// For each other folder, the files of [`Role::Fallback`] in it that start with a case.
    fallbacks_with_cases: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    /// The fallbacks that are tests only if no other kind follows, each with its folder.
    undecided: Vec<(Vec<u8>, Member)>,
    /// The first file, as long as there is no other.
    only_file: Option<Member>,
    /// The files that start with a case, and were not picked.
    misnamed: BTreeSet<Vec<u8>>,
    /// The extensions of all other files.
    extensions: HashSet<Vec<u8>>,
    /// The first few names of files that were not picked.
    first_names: BTreeSet<Vec<u8>>,
    /// The notes on files that could not be looked into.
    notes: BTreeSet<String>,
    /// The globs without `!` that no file has fitted so far.
    unmatched: Vec<Glob>,
}

impl<'a> TestPicker<'a> {
    pub(super) fn of_archive(filter: &'a MemberFilter, container: Source, inner: Option<&Path>) -> Self {
        Self {
            filter,
            container,
            is_archive: true,
            inner: inner.map_or(Vec::new(), |inner| normalize(inner.as_os_str().as_encoded_bytes())),
            top: inner.map_or(Vec::new(), |inner| last_part(inner).into()),
            has_picked: false,
            named_folders: HashSet::new(),
            fallbacks_with_cases: HashMap::new(),
            undecided: Vec::new(),
            only_file: None,
            misnamed: BTreeSet::new(),
            extensions: HashSet::new(),
            first_names: BTreeSet::new(),
            notes: BTreeSet::new(),
            unmatched: filter.includes().cloned().collect(),
        }
    }

    pub(super) fn of_folder(filter: &'a MemberFilter, folder: &Path) -> Self {
        Self {
            is_archive: false,
            top: last_part(&with_real_name(folder)).into(),
            ..Self::of_archive(filter, folder.into(), None)
        }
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

    fn name(&self, name: &[u8]) -> Name {
        Name::of_member(&self.container, name.to_path_lossy().into(), self.is_archive)
    }

    /// Gives the member back if it is a test. `sniff` is called only where the name does not settle that.
    pub(super) fn offer(
        &mut self,
        name: &[u8],
        (len, storage): StoredFile,
        sniff: impl FnOnce(&Member) -> Content,
    ) -> Option<Member> {
        let (path, role) = match self.below(name) {
            _ if name == self.inner => (name, Role::Test),
            path => (path?, self.filter.role(&self.top, path?)),
        };
        // A path that names one member is no folder, so globs say nothing about it.
        self.unmatched.retain(|glob| name != self.inner && !glob.matches(path));
        let member = Member { name: self.name(name), len, storage };
        let folder = path.rsplit_once_str("/").map_or(&b""[..], |(folder, _)| folder);
        let is_fallback = role == Role::Fallback && !self.named_folders.contains(folder);
        let content =
            if matches!(role, Role::Test | Role::LeftOut) { Content::Other } else { sniff(&member) };
        if !matches!(content, Content::Cases) && !self.extensions.contains(extension(path)) {
            self.extensions.insert(extension(path).into());
        }
        match content {
            // Whatever follows, this is a test or ends the run. So a tar need not be read twice.
            Content::Cases if is_fallback => {
                self.fallbacks_with_cases.entry(folder.into()).or_default().push(path.into())
            }
            Content::Cases => _ = self.misnamed.insert(path.into()),
            Content::Unknown(why) if !is_fallback => {
                _ = self.notes.insert(format!("{}: note: {why}", member.name))
            }
            _ => {}
        }
        if role == Role::Test && !self.named_folders.contains(folder) {
            self.named_folders.insert(folder.into());
            self.misnamed.extend(self.fallbacks_with_cases.remove(folder).unwrap_or_default());
        }
        let is_taken = role == Role::Test || is_fallback && self.fallbacks_with_cases.contains_key(folder);
        self.has_picked |= is_taken;
        if is_taken {
            return Some(member);
        }
        self.only_file = (self.first_names.is_empty() && !self.filter.excludes(path)).then(|| member.clone());
        self.undecided.extend(is_fallback.then(|| (folder.into(), member)));
        self.first_names.insert(name.into());
        if self.first_names.len() > MAX_NAMES_SHOWN + 1 {
            self.first_names.pop_last();
        }
        None
    }

    /// A broken link is a member if it is named like a test. Otherwise it gets a note, as it may have led to tests.
    pub(super) fn offer_broken_link(&mut self, name: &[u8], stored: StoredFile) -> Option<ListItem> {
        if let Some(member) = self.offer(name, stored, |_| Content::Other) {
            return Some(ListItem::Member(member));
        }
        self.below(name)?;
        let note = format!("{}: note: this link leads to nothing that can be read", self.name(name));
        // Only this note has a place among the inputs. Seeded samples go by those places.
        if extension(name).is_empty() {
            return Some(ListItem::Note(note));
        }
        self.notes.insert(note);
        None
    }

    /// Fails if a test would be passed over. The listing's members are those that only the whole list could tell.
    pub(super) fn finish(mut self) -> io::Result<Listing> {
        let (members, no_match) = (self.last_members()?, self.no_match());
        Ok(Listing {
            members,
            notes: Vec::new(),
            last_notes: self.notes,
            no_match,
            unmatched: self.unmatched,
        })
    }

    fn last_members(&mut self) -> io::Result<Vec<Member>> {
        let may_take_any = self.is_archive && self.inner.is_empty() && !self.filter.has_includes();
        if let Some(only_file) =
            self.only_file.take().filter(|_| may_take_any && !self.has_picked && self.wants_tests())
        {
            self.notes.clear();
            self.has_picked = true;
            return Ok(vec![only_file]);
        }
        self.undecided.retain(|(folder, _)| !self.named_folders.contains(folder));
        self.has_picked |= !self.undecided.is_empty();
        self.extensions
            .extend(self.fallbacks_with_cases.values().flatten().map(|path| extension(path).into()));
        match self.misnamed.first() {
            Some(misnamed) => Err(self.refuse(misnamed)),
            None => Ok(self.undecided.drain(..).map(|(_, member)| member).collect()),
        }
    }

    fn wants_tests(&self) -> bool {
        !matches!(self.filter, MemberFilter::Answers(_))
    }

    fn refuse(&self, misnamed: &[u8]) -> io::Error {
        let glob = match extension(misnamed) {
            end if end.is_empty() || self.extensions.contains(end) => Glob::escape(misnamed),
            end => format!("*{}", Glob::escape(end)),
        };
        let mut message = format!(
            "{} starts with a case, but is not named like a test; --glob '{glob}' takes it, and --glob '!{glob}' leaves it out",
            printable(misnamed)
        );
        if self.has_picked {
            message += ". Once a --glob takes files, the other tests need one too";
        }
        if self.misnamed.len() > 1 {
            message += &format!(". More such files: {}", name_list(self.misnamed.iter().skip(1)));
        }
        unsupported(message)
    }

    /// The reason why there is nothing to read, if no member was picked in the end.
    fn no_match(&self) -> Option<io::Error> {
        let what = match self.filter {
            _ if self.has_picked || !self.wants_tests() => return None,
            _ if self.first_names.is_empty() && !self.inner.is_empty() => {
                return Some(unsupported("the archive has no such member"));
            }
            _ if self.first_names.is_empty() => {
                return Some(unsupported("found no file in it; --glob cannot pick hidden ones"));
            }
            MemberFilter::Globs(_) => "found no file that --glob picks",
            _ => {
                "found no .in file, nor one that is named like another judge's test; --glob picks other names"
            }
        };
        Some(unsupported(format!("{what}. It has: {}", name_list(self.first_names.iter()))))
    }
}

fn name_list<'a>(names: impl Iterator<Item = &'a Vec<u8>>) -> String {
    let mut names = Vec::from_iter(names.take(MAX_NAMES_SHOWN + 1).map(|name| printable(name)));
    names.iter_mut().skip(MAX_NAMES_SHOWN).for_each(|name| *name = "…".into());
    names.join(", ")
}
