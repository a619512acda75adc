//! Keeps a spreadsheet from running a name in a CSV file as a formula.

use std::borrow::Cow;

fn is_formula(name: &str) -> bool {
    name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Puts an apostrophe before a name that looks like a formula.
pub(crate) fn as_spreadsheet_text(name: &str) -> Cow<'_, str> {
    if is_formula(name) { format!("'{name}").into() } else { name.into() }
}

/// Undoes [`as_spreadsheet_text`].
pub(super) fn from_spreadsheet_text(text: &str) -> &str {
    text.strip_prefix('\'').filter(|name| is_formula(name)).unwrap_or(text)
}
