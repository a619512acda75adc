//! Draws a replay, as text or as a page. It knows no puzzle.

mod page;
mod text;

pub(crate) use page::page;
pub(crate) use text::{TextOptions, write_text};
