//! Lists the inputs that paths stand for. A folder, a zip and a tar stand for their members, which are never joined.
//!
//! `list` takes the paths, and `walk` opens them in turn. `folder`, `zip` and `tar` offer each file to the `picker`, which
//! knows a test by its name (`filter`, `glob`, `layout`), and makes sure by its `content` that no other file is one.

pub(crate) mod answers;
mod content;
pub(crate) mod filter;
mod folder;
pub(crate) mod glob;
pub(crate) mod item;
pub(crate) mod layout;
pub(crate) mod list;
mod listing;
pub(crate) mod member;
mod name;
mod picker;
mod progress;
mod shard;
mod tar;
#[cfg(all(test, unix))]
mod tests;
mod tree;
mod walk;
mod zip;

pub(crate) use self::{item::WalkItem, list::Sources, member::Member, progress::ReadProgress};
