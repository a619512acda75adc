//! The public interface for generating cases.

use std::ops::RangeInclusive;

use super::{GenSpec, MAX_GENERATED_SIDE, Refusal, Subtask, profile_named};
use crate::{Puzzle, puzzles::Condition};

/// Makes the cases that `gridbatch gen` writes with the same flags, on every platform and in every later release.
///
/// ```
/// use gridbatch::{Generator, Puzzle};
///
/// let generator = Generator::new(Puzzle::Killbots).sides(8..=8).condition("answer=12").condition("junk>0");
/// for case in generator.cases(1..=3)? {
///     assert_eq!(gridbatch::solve(Puzzle::Killbots, case?).ok(), Some(12));
/// }
/// assert!(generator.condition("answer>100").case(1).is_err());
/// # Ok::<(), gridbatch::Refusal>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    puzzle: Puzzle,
    profile: Option<String>,
    seed: u64,
    sides: Option<RangeInclusive<usize>>,
    conditions: Vec<String>,
}

impl Generator {
    /// Creates a generator with the profile `mixed`, that profile's sides, the seed 1, and no condition.
    pub fn new(puzzle: Puzzle) -> Self {
        Self { puzzle, profile: None, seed: 1, sides: None, conditions: Vec::new() }
    }

    /// Sets the kind of case, as `--profile` does.
    pub fn profile(self, name: impl Into<String>) -> Self {
        Self { profile: Some(name.into()), ..self }
    }

    /// Sets the seed, as `--seed` does.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the range of a case's rows and columns, as `--side` does.
    pub fn sides(self, sides: RangeInclusive<usize>) -> Self {
        Self { sides: Some(sides), ..self }
    }

    /// Adds a condition that every case meets, such as `answer>=8` or `answer=2-9`, as `--where` does.
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// The case with this number, from 1, in the judge's form and without a `$` line.
    ///
    /// # Errors
    ///
    /// Fails for the same reasons as [`Self::cases`] and its items.
    pub fn case(&self, number: u64) -> Result<String, Refusal> {
        self.cases([number])?.next().expect("there is an item for each number")
    }

    /// The cases with these numbers, such as `1..=100` or `1..`. Each is made when it is asked for, on the caller's
    /// thread, and depends on no other.
    ///
    /// # Errors
    ///
    /// Fails if the profile, the sides or a condition is invalid, or if they plainly contradict each other. An item is
    /// an error if its number is 0, or if the search for it runs out of steps, which takes a few seconds at most.
    pub fn cases<I: IntoIterator<Item = u64>>(
        &self,
        numbers: I,
    ) -> Result<impl Iterator<Item = Result<String, Refusal>> + use<I>, Refusal> {
        let (spec, mut solver) = (self.spec()?, None);
        Ok(numbers.into_iter().map(move |number| {
            let index = number.checked_sub(1).ok_or_else(|| Refusal("cases are numbered from 1".into()))?;
            Ok(String::from_utf8(spec.case(index, &mut solver)?.text()).expect("a case is ASCII"))
        }))
    }

    fn spec(&self) -> Result<GenSpec, Refusal> {
        if let Some(sides) = &self.sides
            && (sides.is_empty() || *sides.start() == 0 || *sides.end() > MAX_GENERATED_SIDE)
        {
            return Err(Refusal(format!(
                "found the sides {sides:?}, expected some of 1..={MAX_GENERATED_SIDE}"
            )));
        }
        let conditions: Result<Vec<Condition>, _> = self.conditions.iter().map(|text| text.parse()).collect();
        let subtask = Subtask::new(self.puzzle, &conditions.map_err(Refusal)?)?;
        GenSpec::exact(
            subtask,
            profile_named(self.puzzle, self.profile.as_deref())?,
            self.seed,
            self.sides.as_ref(),
        )
    }
}
