//! The facts of a case that users can print, and choose by.

use std::{
    cmp::Ordering::{self, Equal, Greater, Less},
    fmt,
    str::FromStr,
};

use crate::{puzzles::Puzzle, text::printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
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
    pub fn numbers_of(puzzle: Puzzle) -> impl Iterator<Item = Self> {
        Self::all().filter(move |&field| field != Self::Hash && field.applies_to(puzzle))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let counts = |&puzzle: &Puzzle| {
            (0..puzzle.rules().counts().len()).map(move |index| Self::Count(puzzle, index))
        };
        [Self::Answer, Self::Rows, Self::Cols, Self::Bytes, Self::Hash]
            .into_iter()
            .chain(Puzzle::ALL.iter().flat_map(counts))
    }

    pub fn applies_to(self, puzzle: Puzzle) -> bool {
        !matches!(self, Self::Count(own, _) if own != puzzle)
    }

    pub fn name(self) -> &'static str {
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

/// A comparison of a field with a value, such as `answer>=8`, or with a range, such as `answer=2-9`.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub field: Field,
    /// How the field may compare with the value.
    holds_if: &'static [Ordering],
    value: u128,
    /// The upper end of a range, whose lower end is the value.
    max: Option<u128>,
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
    pub fn equal(field: Field, value: u64) -> Self {
        Self { field, holds_if: &[Equal], value: value.into(), max: None }
    }

    #[cfg(any(feature = "cli", test))]
    pub fn at_least(field: Field, value: u64) -> Self {
        Self { field, holds_if: &[Greater, Equal], value: value.into(), max: None }
    }

    #[cfg(feature = "cli")]
    pub fn at_most(field: Field, value: u64) -> Self {
        Self { field, holds_if: &[Less, Equal], value: value.into(), max: None }
    }

    #[inline]
    pub fn holds(&self, found: u128) -> bool {
        self.accepts(found.cmp(&self.value)) && self.max.is_none_or(|max| found <= max)
    }

    /// The plain comparisons that make up the condition: the two ends of a range, or else the condition itself.
    pub(crate) fn comparisons(self) -> impl Iterator<Item = Self> {
        let upper = self.max.map(|value| Self { holds_if: &[Less, Equal], value, max: None, ..self });
        std::iter::once(Self { max: None, ..self }).chain(upper)
    }

    /// Whether a plain comparison holds for a field that has this ordering against the value.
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
        match (self.field, self.max) {
            (Field::Hash, _) => write!(f, "hash{sign}{:032x}", self.value),
            (field, Some(max)) => write!(f, "{field}={}-{max}", self.value),
            (field, None) => write!(f, "{field}{sign}{}", self.value),
        }
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const SIGNS: [char; 4] = ['=', '!', '<', '>'];
        const FORM: &str = "expected a field, one of = != < <= > >=, and a whole number, such as 'answer>=8', or a range, such as answer=2-9";

        // A shell takes an unquoted `answer>8` for `answer`, and a file to write to.
        let (name, rest) =
            text.split_at(text.find(SIGNS).ok_or(format!("{FORM}; a shell needs the quotes"))?);
        let (field, value) = (name.parse()?, rest.trim_start_matches(SIGNS));
        let sign = &rest[..rest.len() - value.len()];
        let &(_, holds_if) = COMPARISONS.iter().find(|(own, _)| *own == sign).ok_or(FORM)?;
        let number = |digits: &str| {
            digits.trim().parse().map_err(|_| format!("{FORM}; repeat the flag for a second condition"))
        };
        if field == Field::Hash {
            let hash = u128::from_str_radix(value.trim(), 16).ok().filter(|_| value.trim().len() == 32);
            return Ok(Self {
                field,
                holds_if,
                value: hash.ok_or("expected a hash of 32 hex digits")?,
                max: None,
            });
        }
        let Some((first, last)) = value.split_once('-') else {
            return Ok(Self { field, holds_if, value: number(value)?, max: None });
        };
        let (value, max) = (number(first)?, (!last.trim().is_empty()).then(|| number(last)).transpose()?);
        match max {
            _ if holds_if != [Equal] => Err(format!("a range needs the sign =, as in {field}=2-9")),
            Some(max) if max < value => Err(format!("the range {value}-{max} runs backwards")),
            _ => Ok(Self { field, holds_if: &[Greater, Equal], value, max }),
        }
    }
}
