//! The facts of a case that users can print, and choose by.

use std::{
    cmp::Ordering::{self, Equal, Greater, Less},
    fmt,
    str::FromStr,
};

use crate::{puzzles::Puzzle, text::printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Answer,
    Rows,
    Cols,
    /// The length of the case as it stands in the input, with its `$` line.
    Bytes,
    /// The 128-bit XXH3 hash of the case in the judge's form. Users store it, so it never changes.
    Hash,
    /// One of a puzzle's own counts.
    Count(Puzzle, usize),
}

impl Field {
    /// The numeric fields of a puzzle, which are all its fields but the hash.
    pub(crate) fn numbers_of(puzzle: Puzzle) -> impl Iterator<Item = Self> {
        Self::all().filter(move |&field| field != Self::Hash && field.applies_to(puzzle))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let counts = |&puzzle: &Puzzle| {
            (0..puzzle.rules().counts().len()).map(move |index| Self::Count(puzzle, index))
        };
        [Self::Answer, Self::Rows, Self::Cols, Self::Bytes, Self::Hash]
            .into_iter()
            .chain(Puzzle::ALL.iter().flat_map(counts))
    }

    pub(crate) fn applies_to(self, puzzle: Puzzle) -> bool {
        !matches!(self, Self::Count(own, _) if own != puzzle)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Answer => "answer",
            Self::Rows => "rows",
            Self::Cols => "cols",
            Self::Bytes => "bytes",
            Self::Hash => "hash",
            Self::Count(puzzle, index) => puzzle.rules().counts()[index],
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all().find(|field| field.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(Self::name)).join(", ");
            format!("there is no field '{}'; the fields are {names}", printable(name.trim().as_bytes()))
        })
    }
}

/// A comparison of a field with a value, such as `answer>=8`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Condition {
    pub(crate) field: Field,
    /// How the field may compare with the value.
    holds_if: &'static [Ordering],
    value: u128,
}

/// Each sign, and how a field may compare with the value under it.
const COMPARISONS: [(&str, &[Ordering]); 7] = [
    ("=", &[Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];

impl Condition {
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn equal(field: Field, value: u64) -> Self {
        Self { field, holds_if: &[Equal], value: value.into() }
    }

    #[cfg(any(feature = "cli", test))]
    pub(crate) fn at_least(field: Field, value: u64) -> Self {
        Self { field, holds_if: &[Greater, Equal], value: value.into() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn at_most(field: Field, value: u64) -> Self {
        Self { field, holds_if: &[Less, Equal], value: value.into() }
    }

    #[inline]
    pub(crate) fn holds(&self, found: u128) -> bool {
        self.accepts(found.cmp(&self.value))
    }

    /// Whether the condition holds for a field that has this ordering against the value.
    #[inline]
    pub(crate) fn accepts(&self, ordering: Ordering) -> bool {
        self.holds_if.contains(&ordering)
    }

    pub(crate) fn value(&self) -> u128 {
        self.value
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (sign, _) = COMPARISONS.iter().find(|(_, holds_if)| *holds_if == self.holds_if).expect("a sign");
        match self.field {
            Field::Hash => write!(f, "hash{sign}{:032x}", self.value),
            field => write!(f, "{field}{sign}{}", self.value),
        }
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const SIGNS: [char; 4] = ['=', '!', '<', '>'];
        const FORM: &str = "expected a field, one of = != < <= > >=, and a whole number, such as 'answer>=8'";

        // A shell takes an unquoted `answer>8` for `answer`, and a file to write to.
        let (name, rest) =
            text.split_at(text.find(SIGNS).ok_or(format!("{FORM}; a shell needs the quotes"))?);
        let (field, value) = (name.parse()?, rest.trim_start_matches(SIGNS));
        let sign = &rest[..rest.len() - value.len()];
        let &(_, holds_if) = COMPARISONS.iter().find(|(own, _)| *own == sign).ok_or(FORM)?;
        let value = match (field, value.trim()) {
            (Field::Hash, digits) => u128::from_str_radix(digits, 16)
                .ok()
                .filter(|_| digits.len() == 32)
                .ok_or("expected a hash of 32 hex digits")?,
            (_, digits) => {
                digits.parse().map_err(|_| format!("{FORM}; repeat the flag for a second condition"))?
            }
        };
        Ok(Self { field, holds_if, value })
    }
}
