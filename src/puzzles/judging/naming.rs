//! The tiny runs by which a mistake is known. Each puzzle stores its own, and `tests/naming/` finds them.
//!
//! A set starts with a line `= NAME VARIANT`, where the mistake's variants are counted from 1. An empty line ends each
//! run, and a `$` line stands between the cases of one.

use super::{Cases, CombinedSolver, Mistake, WrongSolver, right_reply};
use crate::puzzles::Puzzle;

/// Runs on which one variant of a mistake shows, and other mistakes do as little as possible.
///
/// A run on which that variant is right is a control: much like the others, but without the cause.
pub(crate) struct NamingSet {
    pub(crate) mistake: &'static Mistake,
    pub(crate) variant: WrongSolver,
    pub(crate) runs: Vec<Cases>,
}

/// One way in which a program may be wrong.
#[derive(Clone, Copy)]
pub(crate) struct Suspect {
    pub(crate) mistake: Option<&'static Mistake>,
    pub(crate) solver: WrongSolver,
}

impl Suspect {
    pub(crate) fn makes(self, mistake: &Mistake) -> bool {
        self.mistake.is_some_and(|own| own.name == mistake.name)
    }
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

    /// The variants of all mistakes, and then the lookalikes.
    pub(crate) fn suspects(self) -> Vec<Suspect> {
        let mistakes = self.judging().mistakes();
        let variants = mistakes.iter().flat_map(|mistake| {
            mistake.variants().map(move |solver| Suspect { mistake: Some(mistake), solver })
        });
        let lookalikes = self.judging().lookalikes().iter().map(|lookalike| Suspect {
            mistake: mistakes.iter().find(|mistake| Some(mistake.name) == lookalike.name),
            solver: lookalike.solver,
        });
        variants.chain(lookalikes).collect()
    }

    /// A solver that is wrong in the ways of all these suspects, if the puzzle has one.
    pub(crate) fn solver_with(self, suspects: &[usize]) -> Option<CombinedSolver> {
        match *suspects {
            [] => Some(Box::new(right_reply)),
            [suspect] => Some(Box::new(self.suspects()[suspect].solver)),
            _ => self.judging().combined(suspects),
        }
    }

    /// The wrong solvers that this mistake must not be taken for.
    pub(crate) fn rivals_of(self, mistake: &Mistake) -> impl Iterator<Item = WrongSolver> {
        self.suspects().into_iter().filter(|suspect| !suspect.makes(mistake)).map(|suspect| suspect.solver)
    }
}
