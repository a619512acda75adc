//! Keeps the names in an archive, so that its links can be followed.

use std::{
    collections::{BTreeMap, HashSet, btree_map::Entry},
    io,
};

use bstr::ByteSlice;

use super::{
    content::Content,
    item::ListItem,
    member::{DUPLICATE_NAME, Storage, StoredFile},
    picker::TestPicker,
};
use crate::{compression::unsupported, text::printable};

/// An archive's table of names is held in memory, so it has these two limits.
const MAX_NAMES: u64 = 1_000_000;
const MAX_NAME_BYTES: usize = 64 << 20;

/// A name may lead through this many links, as on Linux.
const MAX_LINK_HOPS: usize = 40;

const BROKEN_LINK: StoredFile = (0, Storage::Unreadable("this link leads to no file in the archive"));

#[derive(Clone)]
pub(super) enum Node {
    /// A file, and the offset at which it starts in the archive. All its hard links share that offset.
    File(StoredFile, u64),
    /// A symbolic link, with a target that is relative to the link's folder.
    Symlink(Vec<u8>),
}

#[derive(Default)]
pub(super) struct NameTree {
    nodes: BTreeMap<Vec<u8>, Node>,
    /// The files that a link has led to.
    linked: HashSet<Vec<u8>>,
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
    if names <= MAX_NAMES && bytes <= MAX_NAME_BYTES {
        return Ok(());
    }
    let cause = format!(
        "the archive is past the limit of {MAX_NAMES} members, or of {} MiB for their names; unpack it, and name the folder",
        MAX_NAME_BYTES >> 20
    );
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

impl NameTree {
    /// Adds a name, and says whether anything has changed. `find | tar -T -` stores each file again, as a link to itself.
    /// A name that two different files have becomes a file that cannot be read.
    pub(super) fn add(&mut self, name: &[u8], node: Node) -> io::Result<bool> {
        let target_len = if let Node::Symlink(target) = &node { target.len() } else { 0 };
        self.budget.spend(name.len() + target_len)?;
        let old = match self.nodes.entry(name.into()) {
            Entry::Occupied(old) => old.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(node);
                return Ok(true);
            }
        };
        match (&*old, node) {
            (Node::File(_, old), Node::File(_, new)) if *old == new => return Ok(false),
            (Node::Symlink(old), Node::Symlink(new)) if *old == new => return Ok(false),
            (Node::File((_, Storage::Duplicate), _), _) => return Ok(false),
            (Node::File(..), Node::File(_, start)) if !self.linked.contains(name) => {
                *old = Node::File((0, Storage::Duplicate), start)
            }
            // A link may have led to the older file already.
            _ => return Err(unsupported(format!("{}: {DUPLICATE_NAME}", printable(name)))),
        }
        Ok(true)
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = (&Vec<u8>, &Node)> {
        self.nodes.iter()
    }

    pub(super) fn has(&self, name: &[u8]) -> bool {
        self.nodes.contains_key(name)
    }

    /// The node that a hard link to this name stands for.
    pub(super) fn hard_link(&self, target: &[u8]) -> Node {
        self.nodes.get(target).cloned().unwrap_or(Node::File(BROKEN_LINK, u64::MAX))
    }

    pub(super) fn file(&self, name: &[u8]) -> Option<StoredFile> {
        match self.nodes.get(&real_name(&self.nodes, name)?)? {
            Node::File(stored, _) => Some(stored.clone()),
            Node::Symlink(_) => None,
        }
    }

    /// The picked members that a name stands for: a file, or all that is in a folder but for links to ancestors.
    pub(super) fn follow(&mut self, link: &[u8], picker: &mut TestPicker) -> io::Result<Vec<ListItem>> {
        self.linked.extend(real_name(&self.nodes, link).filter(|real| real != link));
        let mut items = Vec::new();
        // A name as it is shown, the name that it has in the archive, and the links that led to it.
        let mut names = vec![(link.to_vec(), link.to_vec(), Vec::<Vec<u8>>::new())];
        while let Some((shown, name, mut above)) = names.pop() {
            // Links to folders can multiply the names without end.
            if !above.is_empty() {
                self.budget.spend(shown.len())?;
            }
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
            items.extend(match file {
                Some(file) => picker.offer(&shown, file, Content::of_member).map(ListItem::Member),
                None if names.len() == waiting => picker.offer_broken_link(&shown, BROKEN_LINK),
                None => None,
            });
        }
        Ok(items)
    }
}

/// The name with no link and no `..` left in it. `None` if it leads out of the archive, or round in a circle.
fn real_name(nodes: &BTreeMap<Vec<u8>, Node>, name: &[u8]) -> Option<Vec<u8>> {
    if let Some(Node::File(..)) = nodes.get(name) {
        return Some(name.into());
    }
    let (mut ahead, mut real, mut hops) = (Vec::from_iter(name.rsplit_str("/")), Vec::new(), 0);
    while let Some(part) = ahead.pop() {
        match part {
            b"" | b"." => {}
            b".." => drop(real.pop()?),
            _ => real.push(part),
        }
        if let Some(Node::Symlink(target)) = nodes.get(&bstr::join("/", &real)) {
            hops += 1;
            if hops > MAX_LINK_HOPS || target.starts_with(b"/") {
                return None;
            }
            real.pop();
            ahead.extend(target.rsplit_str("/"));
        }
    }
    Some(bstr::join("/", real))
}
