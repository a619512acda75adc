//! Everything that the bytes of a generated case depend on, except its number.

use super::{Refusal, Subtask, search::Search};
use crate::{
    puzzles::{Bounds, Case, Field, Profile, Puzzle, Sides, Solver, ValueRange},
    text::printable,
};

/// A subtask, a profile, a seed and sides, checked against each other.
#[derive(Clone)]
pub struct GenSpec {
    pub(super) subtask: Subtask,
    pub(super) profile: &'static Profile,
    pub(super) seed: u64,
    /// The ranges of rows and columns that a search starts in. A case grows past them only if it must.
    pub(super) sides: [ValueRange; 2],
    /// The bounds that every case keeps to.
    pub(super) bounds: Bounds,
    /// The bounds without the values that the puzzle knows to be impossible.
    pub(super) tight: Bounds,
}

#[cfg(any(feature = "cli", test))]
impl Subtask {
    /// Makes case `index`, from 0, of the dump that [`GenSpec::new`] describes.
    pub fn case(
        &self,
        profile: &'static Profile,
        seed: u64,
        index: u64,
        sides: Option<&Sides>,
    ) -> Result<Box<dyn Case>, Refusal> {
        GenSpec::new(self.clone(), profile, seed, sides)?.case(index, &mut None)
    }
}

impl GenSpec {
    /// A case has the given `sides`, or the nearest that the conditions allow. Without them, a side that has no
    /// condition is the profile's, and larger if need be, up to the judge's limit.
    pub fn new(
        subtask: Subtask,
        profile: &'static Profile,
        seed: u64,
        sides: Option<&Sides>,
    ) -> Result<Self, Refusal> {
        let usual = ValueRange::from(sides.unwrap_or(&profile.sides));
        let judge = ValueRange::from(&subtask.puzzle().rules().judge_sides());
        let largest = if sides.is_some() { usual.high } else { usual.high.max(judge.high) };
        let mut bounds = subtask.bounds(ValueRange::new(usual.low, largest), judge);
        let sides = [Field::Rows, Field::Cols].map(|field| {
            if !subtask.fields.contains(&field) {
                return usual;
            }
            if sides.is_some() {
                let allowed = &subtask.allowed[field];
                let given = allowed.range_or(ValueRange::ANY);
                let inside = |side: usize| side.clamp(given.low, given.high);
                let shared =
                    allowed.without_excluded_ends(ValueRange::new(inside(usual.low), inside(usual.high)));
                bounds[field] = if shared.is_empty() { bounds[field] } else { shared };
            }
            bounds[field]
        });
        let tight = subtask.tightened(bounds)?;
        Ok(Self { subtask, profile, seed, sides, bounds, tight })
    }

    /// Works like [`Self::new`], but refuses sides that contradict the conditions.
    pub fn exact(
        subtask: Subtask,
        profile: &'static Profile,
        seed: u64,
        sides: Option<&Sides>,
    ) -> Result<Self, Refusal> {
        for field in [Field::Rows, Field::Cols] {
            let allowed = &subtask.allowed[field];
            let given = allowed.range_or(ValueRange::ANY);
            if let Some(sides) = sides
                && !sides.clone().any(|side| given.contains(side) && !allowed.is_excluded(side))
            {
                let (low, high) = (sides.start(), sides.end());
                let sides = if low == high { format!("{high}") } else { format!("{low} to {high}") };
                return Err(Refusal(format!(
                    "no case can have {subtask}: its rows and cols are to be {sides}"
                )));
            }
        }
        Self::new(subtask, profile, seed, sides)
    }

    /// Makes case `index`, from 0, which depends on no other case. Passing the same solver again only saves time.
    pub fn case(&self, index: u64, solver: &mut Option<Solver>) -> Result<Box<dyn Case>, Refusal> {
        self.case_from(index, solver, |search| {
            search.climb_from_profile().or_else(|| search.climb_from_construction())
        })
    }

    /// Works like [`Self::case`], but refuses a case that would have to be constructed. A stored suite depends on which
    /// cases are refused.
    #[cfg(any(feature = "cli", test))]
    pub fn searched_case(&self, index: u64, solver: &mut Option<Solver>) -> Result<Box<dyn Case>, Refusal> {
        self.case_from(index, solver, |search| search.climb_from_profile())
    }

    fn case_from(
        &self,
        index: u64,
        solver: &mut Option<Solver>,
        find: impl FnOnce(&mut Search) -> Option<Box<dyn Case>>,
    ) -> Result<Box<dyn Case>, Refusal> {
        if self.subtask.is_whole() {
            return Ok(self.profile.case(self.seed, index, &(self.sides[0].low..=self.sides[0].high)));
        }
        let mut search = Search::new(self, index, solver);
        find(&mut search).ok_or_else(|| search.refusal())
    }
}

/// Finds a profile by its name, or the default without one. The name may start with the puzzle's, as `bench` prints it.
pub fn profile_named(puzzle: Puzzle, name: Option<&str>) -> Result<&'static Profile, Refusal> {
    let profiles = puzzle.rules().profiles();
    let Some(name) = name else { return Ok(&profiles[0]) };
    let short = name.strip_prefix(&format!("{puzzle}-")).unwrap_or(name);
    profiles.iter().find(|profile| profile.name.eq_ignore_ascii_case(short)).ok_or_else(|| {
        let names = Vec::from_iter(profiles.iter().map(|profile| profile.name)).join(", ");
        Refusal(format!("{puzzle} has no profile '{}'; it has {names}", printable(name.as_bytes())))
    })
}
