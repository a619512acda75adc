//! Writes and reads records: the lines of CSV or JSON that name a case and give its answer.

mod dialect;
mod json;
mod read;
mod spreadsheet;
mod value;
mod write;

pub(crate) use self::{
    dialect::Dialect,
    read::{BadLine, Record, RecordReader},
    spreadsheet::as_spreadsheet_text,
    value::RecordValue,
    write::{ExtraColumn, RecordFormat, push_answers},
};
