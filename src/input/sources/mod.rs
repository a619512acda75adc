//! Lists the inputs that paths stand for. A folder, a zip and a tar stand for their members, which are never joined.
//!
//! `list` starts from the paths. `folder`, `zip` and `tar` offer each file that they have to the `picker`, which
//! knows a test by its name (`pick`, `layout`), and makes sure by its `content` that no other file is one.

mod answers;
mod content;
mod folder;
mod found;
mod glob;
mod layout;
mod list;
mod listing;
mod member;
mod name;
mod pick;
mod picker;
mod tar;
#[cfg(all(test, unix))]
mod tests;
mod tree;
mod walk;
mod zip;

pub(crate) use self::{
    answers::{AnswerFiles, AnswerLocation},
    found::WalkItem,
    glob::Glob,
    layout::{is_input_name, with_answer_extension},
    list::Sources,
    member::Member,
    name::{Name, Source},
    pick::MemberFilter,
};
