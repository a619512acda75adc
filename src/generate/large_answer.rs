//! Builds a case whose answer is near the largest that its size allows. Random cases stay far below that, and so never
//! show an overflow or an array that is too short.

use super::GenSpec;
use crate::puzzles::{Case, Field, Rng, ValueRange};

impl GenSpec {
    /// Makes one attempt, without a search. Returns `None` if the case would not meet the conditions.
    pub fn case_with_large_answer(&self, rng: &mut Rng) -> Option<Box<dyn Case>> {
        let (puzzle, mut goal) = (self.subtask.puzzle(), self.bounds);
        let builder = puzzle.builder();
        let [rows, cols] = self.sides.map(|sides| ValueRange::only(sides.draw(rng)));
        (goal.rows, goal.cols) = (rows, if builder.is_square() { rows } else { cols });
        goal = builder.tightened(goal);

        // With few knights or commands, each of them must add much to the answer.
        for field in Field::numbers_of(puzzle).filter(|field| matches!(field, Field::Count(..))) {
            if puzzle.rules().judge_range(field).is_some() && rng.one_in(2) {
                let few = goal[field].low + rng.below(4);
                goal[field].cap_at(few);
            }
        }
        goal = Some(builder.tightened(goal)).filter(|goal| !goal.is_empty())?;

        let answer = if rng.one_in(2) { goal.answer.high } else { goal.answer.draw(rng) };
        goal.answer.raise_to(answer);
        builder.constructed(rng, &builder.tightened(goal)).filter(|case| self.subtask.is_met_by(&**case))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Puzzle, generate::Subtask};

    #[test]
    fn the_cases_are_valid_and_beat_those_of_every_profile() {
        for (&puzzle, side) in Puzzle::ALL.iter().flat_map(|puzzle| [(puzzle, 10), (puzzle, 30)]) {
            let (profiles, sides) = (puzzle.rules().profiles(), side..=side);
            let spec = GenSpec::new(Subtask::whole(puzzle), &profiles[0], 1, Some(&sides)).unwrap();
            let built = (0..40).filter_map(|index| spec.case_with_large_answer(&mut Rng::new(1, index)));
            let built = built.map(|case| {
                assert!(puzzle.rules().is_within_limits(&*case));
                puzzle.rules().parse(&case.text()).unwrap().case.answer()
            });
            let random =
                profiles.iter().flat_map(|profile| (0..10).map(|index| profile.case(1, index, &sides)));
            assert!(built.max() > random.map(|case| case.answer()).max(), "{puzzle}, side {side}");
        }
    }
}
