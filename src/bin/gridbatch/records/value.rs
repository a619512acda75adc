//! Reads one value of a record, however a spreadsheet or a data frame has spelled a whole number.

use std::fmt;

use bstr::ByteSlice;
use gridbatch::internal::blank;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Debug, PartialEq)]
pub(crate) enum RecordValue {
    /// The value is blank, or JSON's `null`.
    Empty,
    Number(u64),
    Text(String),
}

impl RecordValue {
    /// A whole number may have a fraction of zeros, as in `3.0` or `3,00`. But `3.000` stays text, since it is three
    /// thousand in many countries.
    pub(super) fn parse(text: &[u8]) -> Self {
        let text = blank::trim(text);
        let (whole, fraction) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let is_whole = match fraction {
            [] => true,
            [b'.' | b',', zeros @ ..] => zeros.len() != 3 && zeros.iter().all(|&digit| digit == b'0'),
            _ => false,
        };
        match whole.to_str().ok().filter(|_| is_whole).and_then(|digits| digits.parse().ok()) {
            Some(number) => Self::Number(number),
            None if text.is_empty() => Self::Empty,
            None => Self::Text(text.to_str_lossy().into()),
        }
    }
}

impl<'de> Deserialize<'de> for RecordValue {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(match Value::deserialize(json)? {
            Value::Null => Self::Empty,
            Value::String(text) => Self::parse(text.as_bytes()),
            value => value.as_u64().map_or_else(|| Self::parse(value.to_string().as_bytes()), Self::Number),
        })
    }
}

impl fmt::Display for RecordValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
