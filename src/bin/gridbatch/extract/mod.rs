//! Makes dumps and test files from the cases of others.
//!
//! The pool's threads copy the chosen cases (`copies`). The caller's thread then drops duplicates, counts and ranks
//! them (`filter`), and writes them to a dump or to a `folder`.

mod copies;
mod filter;
mod folder;
mod top;

pub(crate) use self::{
    copies::{CaseCopy, Copier, Copies, CopyStyle, Scoring},
    filter::Filter,
    folder::{FileLimits, TestFolder},
    top::TopCases,
};
