//! The names in an archive, so that its links can be followed.

use std::{collections::BTreeMap, io};

use bstr::ByteSlice;

use super::{Found, member::Storage, pick::Picker};

/// An archive's table of names is held in memory.
const MOST_NAMES: u64 = 1_000_000;
const MOST_NAME_BYTES: usize = 64 << 20;

/// As on Linux.
const MOST_HOPS: usize = 40;

/// A file's stored length, and its place.
pub(super) type Stored = (u64, Storage);

enum Node {
    File(Stored),
    Link(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Links {
    nodes: BTreeMap<Vec<u8>, Node>,
    budget: NameBudget,
}

#[derive(Default)]
struct NameBudget {
    names: u64,
    bytes: usize,
}

impl NameBudget {
    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        (self.names, self.bytes) = (self.names + 1, self.bytes + bytes);
        check_limits(self.names, self.bytes)
    }
}

pub(super) fn check_limits(names: u64, bytes: usize) -> io::Result<()> {
    if names <= MOST_NAMES && bytes <= MOST_NAME_BYTES {
        return Ok(());
    }
    let cause = format!(
        "the archive is past the limit of {MOST_NAMES} members, or of {} MiB for their names; unpack it, and name the folder",
        MOST_NAME_BYTES >> 20
    );
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

impl Links {
    pub(super) fn add_file(&mut self, name: Vec<u8>, stored: Stored) -> io::Result<()> {
        self.budget.spend(name.len())?;
        self.nodes.insert(name, Node::File(stored));
        Ok(())
    }

    /// The target counts from the link's folder.
    pub(super) fn add_link(&mut self, name: Vec<u8>, target: Vec<u8>) -> io::Result<()> {
        self.budget.spend(name.len() + target.len())?;
        self.nodes.insert(name, Node::Link(target));
        Ok(())
    }

    pub(super) fn file(&self, name: &[u8]) -> Option<Stored> {
        match self.nodes.get(&real_name(&self.nodes, name)?)? {
            Node::File(stored) => Some(stored.clone()),
            Node::Link(_) => None,
        }
    }

    /// The picked members that a link stands for: a file, or all that is in a folder but for links to ancestors.
    pub(super) fn follow(&mut self, link: &[u8], picker: &mut Picker) -> io::Result<Vec<Found<'static>>> {
        let mut found = Vec::new();
        // A name as it is shown, the name that it has in the archive, and the links that led to it.
        let mut names = vec![(link.to_vec(), link.to_vec(), Vec::<Vec<u8>>::new())];
        while let Some((shown, name, mut above)) = names.pop() {
            self.budget.spend(shown.len())?;
            let (file, waiting) = (self.file(&name), names.len());
            if let (None, Some(mut folder)) = (&file, real_name(&self.nodes, &name)) {
                folder.extend((!folder.is_empty()).then_some(b'/'));
                above.push(name);
                if above.iter().any(|link| link.starts_with(&folder)) {
                    continue;
                }
                let inside = self
                    .nodes
                    .range(folder.clone()..)
                    .map_while(|(name, _)| Some((name, name.strip_prefix(&folder[..])?)));
                names.extend(
                    inside.map(|(name, rest)| {
                        ([&shown, &b"/"[..], rest].concat(), name.clone(), above.clone())
                    }),
                );
                names[waiting..].reverse();
            }
            if names.len() > waiting {
                continue;
            } else if picker.takes(&shown) {
                let lost = (0, Storage::Nowhere("this link leads to no file in the archive"));
                found.push(Found::Member(picker.member(&shown, file.unwrap_or(lost))));
            } else if file.is_none() {
                found.extend(picker.note_on_link(&shown).map(Found::Note));
            }
        }
        Ok(found)
    }
}

/// The name with no link and no `..` left in it. `None` if it leads out of the archive, or round in a circle.
fn real_name(nodes: &BTreeMap<Vec<u8>, Node>, name: &[u8]) -> Option<Vec<u8>> {
    if let Some(Node::File(_)) = nodes.get(name) {
        return Some(name.into());
    }
    let (mut ahead, mut real, mut hops) = (Vec::from_iter(name.rsplit_str("/")), Vec::new(), 0);
    while let Some(part) = ahead.pop() {
        match part {
            b"" | b"." => {}
            b".." => drop(real.pop()?),
            _ => real.push(part),
        }
        if let Some(Node::Link(target)) = nodes.get(&bstr::join("/", &real)) {
            hops += 1;
            if hops > MOST_HOPS || target.starts_with(b"/") {
                return None;
            }
            real.pop();
            ahead.extend(target.rsplit_str("/"));
        }
    }
    Some(bstr::join("/", real))
}
