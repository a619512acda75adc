//! Defines the items that a walk over the sources hands on.

use std::io;

use super::{member::Member, name::Name};
use crate::{input::Input, parallel::Closed};

/// One thing that a walk meets. The items come in the order of the inputs.
pub enum WalkItem<'a> {
    /// An input that can be opened later, on any thread.
    Member(Member),
    /// An input that must be read before the walk goes on.
    Open(Name, Input<'a>),
    Unread(Name, io::Error),
    Note(String),
}

/// One entry in the list of a folder or an archive.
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

/// The reason why the walk of one source ends early.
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
