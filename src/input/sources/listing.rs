//! The tests of one folder or archive, and what is to be said about its other files.

use std::{collections::BTreeSet, io};

use super::{
    glob::Glob,
    item::ListItem,
    member::{Member, sort_naturally},
};

pub(super) struct Listing {
    pub(super) members: Vec<Member>,
    /// These notes come before the members.
    pub(super) notes: Vec<String>,
    /// These notes come after all sources.
    pub(super) last_notes: BTreeSet<String>,
    /// The reason why no member was picked, if none was.
    pub(super) no_match: Option<io::Error>,
    /// The globs without `!` that fit no file here.
    pub(super) unmatched: Vec<Glob>,
}

impl Listing {
    /// The stored length of each member.
    pub(super) fn lens(&self) -> impl Iterator<Item = u64> {
        self.members.iter().map(|member| member.len)
    }

    /// Adds these members and notes, and puts all members in natural order.
    pub(super) fn sorted_with(mut self, items: Vec<ListItem>) -> Self {
        for item in items {
            match item {
                ListItem::Member(member) => self.members.push(member),
                ListItem::Note(note) => self.notes.push(note),
            }
        }
        sort_naturally(&mut self.members);
        self
    }
}
