//! Picks the members of one folder or archive, as they come. No test is passed over quietly.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
    path::Path,
};

use bstr::ByteSlice;

use super::{
    content::Content,
    found::Listed,
    glob::Glob,
    layout::{Role, extension, last_part, with_layout_name},
    listing::Listing,
    member::{Member, Stored},
    name::{Name, Source, tidy},
    pick::{MemberFilter, is_hidden},
};
use crate::{compression::unsupported, text::printable};

/// How many names a message shows.
const EXAMPLES: usize = 5;

pub(super) struct Picker<'a> {
    pick: &'a MemberFilter,
    container: Source,
    is_archive: bool,
    /// Only this member is wanted, or those in this folder.
    inner: Vec<u8>,
    /// The last part of the name of the folder given.
    top: Vec<u8>,
    has_picked: bool,
    /// The folders that have a [`Role::Test`].
    named: HashSet<Vec<u8>>,
    /// For the others, each [`Role::Fallback`] in them that starts with a case.
    fallen_back: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    /// The fallbacks that are tests only if no other kind follows, each with its folder.
    undecided: Vec<(Vec<u8>, Member)>,
    /// The only file so far.
    only: Option<Member>,
    /// The files that start with a case, and were not picked.
    strays: BTreeSet<Vec<u8>>,
    /// The extensions of all other files.
    extensions: HashSet<Vec<u8>>,
    /// The first few names.
    examples: BTreeSet<Vec<u8>>,
    /// On the files that could not be looked into.
    notes: BTreeSet<String>,
    /// The globs without `!` that no file has fitted so far.
    unmatched: Vec<Glob>,
}

impl<'a> Picker<'a> {
    pub(super) fn of_archive(pick: &'a MemberFilter, container: Source, inner: Option<&Path>) -> Self {
        Self {
            pick,
            container,
            is_archive: true,
            inner: inner.map_or(Vec::new(), |inner| tidy(inner.as_os_str().as_encoded_bytes())),
            top: inner.map_or(Vec::new(), |inner| last_part(inner).into()),
            has_picked: false,
            named: HashSet::new(),
            fallen_back: HashMap::new(),
            undecided: Vec::new(),
            only: None,
            strays: BTreeSet::new(),
            extensions: HashSet::new(),
            examples: BTreeSet::new(),
            notes: BTreeSet::new(),
            unmatched: pick.includes().cloned().collect(),
        }
    }

    pub(super) fn of_folder(pick: &'a MemberFilter, folder: &Path) -> Self {
        Self {
            is_archive: false,
            top: last_part(&with_layout_name(folder)).into(),
            ..Self::of_archive(pick, folder.into(), None)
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

    /// Gives the member back if it is a test. `look` is called only where the name does not settle that.
    pub(super) fn offer(
        &mut self,
        name: &[u8],
        (len, storage): Stored,
        look: impl FnOnce(&Member) -> Content,
    ) -> Option<Member> {
        let (path, role) = match self.below(name) {
            _ if name == self.inner => (name, Role::Test),
            path => (path?, self.pick.role(&self.top, path?)),
        };
        // A path that names one member is no folder, so globs say nothing about it.
        self.unmatched.retain(|glob| name != self.inner && !glob.matches(path));
        let member = Member { name: self.name(name), len, storage };
        let folder = path.rsplit_once_str("/").map_or(&b""[..], |(folder, _)| folder);
        let is_fallback = role == Role::Fallback && !self.named.contains(folder);
        let content = if matches!(role, Role::Test | Role::LeftOut) { Content::Other } else { look(&member) };
        if !matches!(content, Content::Cases) && !self.extensions.contains(extension(path)) {
            self.extensions.insert(extension(path).into());
        }
        match content {
            // Whatever follows, this is a test or ends the run. So a tar need not be read twice.
            Content::Cases if is_fallback => {
                self.fallen_back.entry(folder.into()).or_default().push(path.into())
            }
            Content::Cases => _ = self.strays.insert(path.into()),
            Content::Unknown(why) if !is_fallback => {
                _ = self.notes.insert(format!("{}: note: {why}", member.name))
            }
            _ => {}
        }
        if role == Role::Test && !self.named.contains(folder) {
            self.named.insert(folder.into());
            self.strays.extend(self.fallen_back.remove(folder).unwrap_or_default());
        }
        let is_taken = role == Role::Test || is_fallback && self.fallen_back.contains_key(folder);
        self.has_picked |= is_taken;
        if is_taken {
            return Some(member);
        }
        self.only = (self.examples.is_empty() && !self.pick.excludes(path)).then(|| member.clone());
        self.undecided.extend(is_fallback.then(|| (folder.into(), member)));
        self.examples.insert(name.into());
        if self.examples.len() > EXAMPLES + 1 {
            self.examples.pop_last();
        }
        None
    }

    /// It is a member if it is named like a test. Otherwise it gets a note, as it may have led to tests.
    pub(super) fn offer_broken_link(&mut self, name: &[u8], stored: Stored) -> Option<Listed> {
        if let Some(member) = self.offer(name, stored, |_| Content::Other) {
            return Some(Listed::Member(member));
        }
        self.below(name)?;
        let note = format!("{}: note: this link leads to nothing that can be read", self.name(name));
        // Only this note has a place among the inputs. Seeded samples go by those places.
        if extension(name).is_empty() {
            return Some(Listed::Note(note));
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
        let may_take_any = self.is_archive && self.inner.is_empty() && !self.pick.has_includes();
        if let Some(only) =
            self.only.take().filter(|_| may_take_any && !self.has_picked && self.wants_tests())
        {
            self.notes.clear();
            self.has_picked = true;
            return Ok(vec![only]);
        }
        self.undecided.retain(|(folder, _)| !self.named.contains(folder));
        self.has_picked |= !self.undecided.is_empty();
        self.extensions.extend(self.fallen_back.values().flatten().map(|path| extension(path).into()));
        match self.strays.first() {
            Some(stray) => Err(self.refuse(stray)),
            None => Ok(self.undecided.drain(..).map(|(_, member)| member).collect()),
        }
    }

    fn wants_tests(&self) -> bool {
        !matches!(self.pick, MemberFilter::Answers(_))
    }

    fn refuse(&self, stray: &[u8]) -> io::Error {
        let glob = match extension(stray) {
            end if end.is_empty() || self.extensions.contains(end) => Glob::escape(stray),
            end => format!("*{}", Glob::escape(end)),
        };
        let mut message = format!(
            "{} starts with a case, but is not named like a test; --glob '{glob}' takes it, and --glob '!{glob}' leaves it out",
            printable(stray)
        );
        if self.has_picked {
            message += ". Once a --glob takes files, the other tests need one too";
        }
        if self.strays.len() > 1 {
            message += &format!(". More such files: {}", some_of(self.strays.iter().skip(1)));
        }
        unsupported(message)
    }

    /// Why there is nothing to read, once it has finished.
    fn no_match(&self) -> Option<io::Error> {
        let what = match self.pick {
            _ if self.has_picked || !self.wants_tests() => return None,
            _ if self.examples.is_empty() && !self.inner.is_empty() => {
                return Some(unsupported("the archive has no such member"));
            }
            _ if self.examples.is_empty() => {
                return Some(unsupported("found no file in it; --glob cannot pick hidden ones"));
            }
            MemberFilter::Globs(_) => "found no file that --glob picks",
            _ => {
                "found no .in file, nor one that is named like another judge's test; --glob picks other names"
            }
        };
        Some(unsupported(format!("{what}. It has: {}", some_of(self.examples.iter()))))
    }
}

fn some_of<'a>(names: impl Iterator<Item = &'a Vec<u8>>) -> String {
    let mut names = Vec::from_iter(names.take(EXAMPLES + 1).map(|name| printable(name)));
    names.iter_mut().skip(EXAMPLES).for_each(|name| *name = "…".into());
    names.join(", ")
}
