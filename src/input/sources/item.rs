//! What a walk over the sources hands on.

use std::io;

use super::{member::Member, name::Name};
use crate::{input::Input, parallel::Closed};

/// What a walk meets, in order.
pub enum WalkItem<'a> {
    /// It can be opened later, on any thread.
    Member(Member),
    /// It must be read now.
    Open(Name, Input<'a>),
    Unread(Name, io::Error),
    Note(String),
}

/// What the list of a folder or an archive holds.
pub(super) enum ListItem {
    Member(Member),
    Note(String),
}

impl From<ListItem> for WalkItem<'_> {
    fn from(listed: ListItem) -> Self {
        match listed {
            ListItem::Member(member) => Self::Member(member),
            ListItem::Note(note) => Self::Note(note),
        }
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(WalkItem) -> Result<(), Closed>;

/// Why the walk of one source ends early.
#[derive(thiserror::Error, Debug)]
pub(super) enum WalkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the caller has gone")]
    Closed,
}

impl From<Closed> for WalkError {
    fn from(_: Closed) -> Self {
        Self::Closed
    }
}
