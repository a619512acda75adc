//! A replay shows the game that the solvers play.

use proptest::{prelude::*, sample::select};

use super::{any_sides, random_case, seeded};
use crate::puzzles::{replay::Budget, *};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_replay_ends_in_the_fast_answer(puzzle in select(Puzzle::ALL), seed: u64, sides in any_sides()) {
        let case = random_case(puzzle, seed, &sides);
        let (replay, answer) = (case.replay(Budget { events: 100 }), Solver::fast(puzzle).answer(&*case));
        prop_assert_eq!(replay.steps.last().unwrap().score, answer);

        // The pieces of the last frame show it too.
        let (last, pieces) = (replay.last_step(), replay.pieces.iter());
        let from_pieces: u64 = match puzzle {
            Puzzle::Killbots => pieces.map(|bot| u64::from(bot.position(last) == replay.focus)).sum(),
            Puzzle::Fenceposts => pieces.map(|post| u64::from(replay.legend.looks[post.look as usize].name == "real post")).sum(),
            Puzzle::Knights => pieces
                .filter(|knight| knight.place(last).is_some())
                .map(|knight| knight.gauge_after(0).unwrap() - knight.gauge_after(last).unwrap())
                .sum(),
        };
        prop_assert_eq!(from_pieces, answer);
    }
}
