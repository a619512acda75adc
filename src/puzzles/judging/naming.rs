//! The tiny runs by which a mistake is known. Each puzzle stores its own, and `tests/naming/` finds them.
//!
//! A set starts with a line `= NAME VARIANT`, where the mistake's variants are counted from 1. An empty line ends each
//! run, and a `$` line stands between the cases of one.

use super::{Cases, Mistake, WrongSolver};
use crate::puzzles::Puzzle;

/// Runs on which one variant of a mistake shows, and other mistakes do as little as possible.
///
/// A run on which that variant is right is a control: much like the others, but without the cause.
pub(crate) struct NamingSet {
    pub(crate) mistake: &'static Mistake,
    pub(crate) variant: WrongSolver,
    pub(crate) runs: Vec<Cases>,
}

impl Puzzle {
    pub(crate) fn naming_sets(self) -> Vec<NamingSet> {
        let set = |text: &str| {
            let (title, runs) = text.split_once('\n')?;
            let (name, number) = title.split_once(' ')?;
            let mistake = self.judging().mistakes().iter().find(|mistake| mistake.name == name)?;
            let variant = mistake.variants().nth(number.parse::<usize>().ok()? - 1)?;
            let runs = runs.split_terminator("\n\n").map(|run| self.written(run)).collect();
            Some(NamingSet { mistake, variant, runs })
        };
        self.judging().naming_text().split("= ").skip(1).map(|text| set(text).expect("a valid set")).collect()
    }

    /// The wrong solvers that this mistake must not be taken for.
    pub(crate) fn rivals_of(self, mistake: &Mistake) -> impl Iterator<Item = WrongSolver> {
        let others = self.judging().mistakes().iter().filter(|other| other.name != mistake.name);
        others.flat_map(Mistake::variants).chain(self.judging().lookalikes().iter().copied())
    }
}
