//! Writes and reads records: the lines of CSV or JSON that name a case and give its answer.

mod json;
mod read;
mod spreadsheet;
mod write;

pub(crate) use self::{
    read::{Cell, Layout, Record, Records},
    spreadsheet::as_spreadsheet_text,
    write::{Column, Format, push_answers},
};
