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
    pub(super) fn parse(text: &[u8]) -> Self {
        match blank::trim(text) {
            [] => Self::Empty,
            text => text
                .to_str()
                .ok()
                .and_then(whole_number)
                .map_or_else(|| Self::Text(text.to_str_lossy().into()), Self::Number),
        }
    }
}

/// Reads `3`, `3.0`, `3,00` and `3.0e+00`. It refuses `3.000`, which is three thousand in many countries.
fn whole_number(text: &str) -> Option<u64> {
    const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    text.parse().ok().or_else(|| {
        let is_ambiguous = text
            .split_once(['.', ','])
            .is_some_and(|(_, rest)| rest.len() == 3 && !rest.contains(['e', 'E']));
        let number: f64 = text.replace(',', ".").parse().ok()?;
        // A float rounds `2.9999999999999999` to 3, and `1e-400` to 0. A whole number has no such digits.
        let digits = text.split(['e', 'E']).next()?.replace(|c: char| !c.is_ascii_digit(), "");
        let is_exact = digits.trim_matches('0') == (number as u64).to_string().trim_matches('0');
        (!is_ambiguous && is_exact && number.fract() == 0.0 && (0.0..MAX_EXACT).contains(&number))
            .then_some(number as u64)
    })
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
