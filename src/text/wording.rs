//! Puts bytes, paths and counts into words.

use std::fmt::{Display, Write};
#[cfg(feature = "cli")]
use std::path::Path;

/// The text with everything escaped that a terminal would obey or hide.
pub fn printable(text: &[u8]) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_invisible(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// A path that is safe to print.
#[cfg(feature = "cli")]
pub fn shown(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

/// Whether the character is a control, or a mark that has no width or changes the text's direction.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Names the first character of `text`, with care for those that look like a cell or like nothing.
pub(crate) fn describe(text: &[u8]) -> String {
    let Some(c) = bstr::decode_utf8(text).0 else {
        return match text.first() {
            Some(byte) => format!("the byte 0x{byte:02x} (not UTF-8: a binary file, or another encoding)"),
            None => "the end of the line".into(),
        };
    };
    let name = match c {
        '$' => return "'$' (a `$` that ends a case stands alone on its line)".into(),
        ' '..='~' => return format!("'{c}'"),
        '\u{2013}' => "an en dash",
        '\u{2014}' => "an em dash",
        '\u{2010}'..='\u{2012}' | '\u{2212}' => "a typographic hyphen or minus",
        '\u{2026}' => "an ellipsis",
        '\u{fffd}' => "a character that was lost in decoding",
        _ if c.is_control() => "a control character, as in a binary file",
        _ if is_invisible(c) => "an invisible character",
        _ => "a character outside ASCII",
    };
    format!("'{}' (U+{:04X}, {name})", printable(c.to_string().as_bytes()), u32::from(c))
}

/// Puts a count before its noun, as in "1 cell" and "2 cells".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
