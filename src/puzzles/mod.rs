//! The puzzles. Each has a folder of its own, and the rest of the crate knows it only through three traits. [`Rules`]
//! solves, [`CaseBuilder`] builds cases that meet conditions, and `Judging` is only for the command.

pub(crate) mod bounds;
mod builder;
pub(crate) mod field;
pub(crate) mod form;
#[cfg(feature = "cli")]
pub(crate) mod judging;
mod limits;
pub(crate) mod random;
mod recognise;
pub(crate) mod rules;
mod solver;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use bounds::{Bounds, PerField, ValueRange};
pub(crate) use builder::{CaseBuilder, Mutation};
pub(crate) use field::{Condition, Field};
pub(crate) use form::Form;
pub(crate) use limits::JudgeLimit;
pub(crate) use random::{Profile, Rng, Sides};
pub(crate) use recognise::{MAX_VOTING_BYTES, recognise};
pub(crate) use rules::{Case, FastSolver, Rules, Size};
pub(crate) use solver::FastResult;
pub use solver::{Engine, Solver};

mod fenceposts;
mod killbots;
mod knights;

macro_rules! puzzles {
    ($($(#[$doc:meta])* $variant:ident in $folder:ident,)*) => {
        /// One of the puzzles that gridbatch solves.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Puzzle {
            $($(#[$doc])* $variant,)*
        }

        impl Puzzle {
            /// Every puzzle. A later release may have more.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in lower case, as `--puzzle` takes it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($folder),)*
                }
            }

            pub(crate) fn rules(self) -> &'static dyn Rules {
                match self {
                    $(Self::$variant => &$folder::$variant,)*
                }
            }

            pub(crate) fn builder(self) -> &'static dyn CaseBuilder {
                match self {
                    $(Self::$variant => &$folder::$variant,)*
                }
            }

            #[cfg(feature = "cli")]
            pub(crate) fn judging(self) -> &'static dyn judging::Judging {
                match self {
                    $(Self::$variant => &$folder::$variant,)*
                }
            }
        }
    };
}

puzzles! {
    /// How many bots does the hero destroy?
    Killbots in killbots,
    /// How many real posts are there?
    Fenceposts in fenceposts,
    /// How much damage do the surviving knights take?
    Knights in knights,
}

impl std::fmt::Display for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.name())
    }
}

/// Takes a puzzle's [name](Puzzle::name), in any letter case.
impl std::str::FromStr for Puzzle {
    type Err = UnknownPuzzle;

    fn from_str(name: &str) -> Result<Self, UnknownPuzzle> {
        Self::ALL.iter().copied().find(|puzzle| puzzle.name().eq_ignore_ascii_case(name)).ok_or(UnknownPuzzle)
    }
}

/// A name that no [`Puzzle`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}", Vec::from_iter(Puzzle::ALL.iter().map(|puzzle| puzzle.name())).join(", "))]
#[non_exhaustive]
pub struct UnknownPuzzle;
