//! The tiny inputs by which a mistake is recognised. Each puzzle stores its own in `naming.txt`, and the search in
//! `tests/naming/` writes that file.
//!
//! A set starts with a line `= NAME VARIANT`, where the mistake's variants are counted from 1. An empty line ends each
//! run, and a `$` line stands between the cases of one.

use super::{Cases, CombinedSolver, Judging, Mistake, WrongSolver, right_output};

/// The inputs on which one variant of a mistake is wrong, and other mistakes show as little as possible.
///
/// An input on which that variant is right is a control: it is much like the others, but lacks the mistake's cause.
pub struct NamingSet {
    pub mistake: &'static Mistake,
    pub variant: WrongSolver,
    pub runs: Vec<Cases>,
}

/// One way in which a program may be wrong: a wrong solver, and the known mistake that it makes, if any.
#[derive(Clone, Copy)]
pub struct Variant {
    pub mistake: Option<&'static Mistake>,
    pub solver: WrongSolver,
}

impl Variant {
    pub fn makes(self, mistake: &Mistake) -> bool {
        self.mistake.is_some_and(|own| own.name == mistake.name)
    }
}

impl dyn Judging {
    pub fn naming_sets(&self) -> Vec<NamingSet> {
        let set = |text: &str| {
            let (title, runs) = text.split_once('\n')?;
            let (name, number) = title.split_once(' ')?;
            let mistake = self.mistakes().iter().find(|mistake| mistake.name == name)?;
            let variant = mistake.variants().nth(number.parse::<usize>().ok()? - 1)?;
            let runs = runs.split_terminator("\n\n").map(|run| self.parse_run(run)).collect();
            Some(NamingSet { mistake, variant, runs })
        };
        self.naming_text().split("= ").skip(1).map(|text| set(text).expect("a valid set")).collect()
    }

    /// Returns the variants of all mistakes, followed by those that only naming uses.
    pub fn variants(&self) -> Vec<Variant> {
        let mistakes = self.mistakes();
        let variants = mistakes.iter().flat_map(|mistake| {
            mistake.variants().map(move |solver| Variant { mistake: Some(mistake), solver })
        });
        let naming_only_variants = self.naming_only_variants().iter().map(|variant| Variant {
            mistake: mistakes.iter().find(|mistake| Some(mistake.name) == variant.name),
            solver: variant.solver,
        });
        variants.chain(naming_only_variants).collect()
    }

    /// Returns a solver with the bugs of all these variants, given by their indices, if the puzzle can combine them.
    pub fn solver_with(&self, variants: &[usize]) -> Option<CombinedSolver> {
        match *variants {
            [] => Some(Box::new(right_output)),
            [variant] => Some(Box::new(self.variants()[variant].solver)),
            _ => self.combined(variants),
        }
    }
}
