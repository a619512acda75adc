use proptest::prelude::*;

use super::{
    bug_set::BugSet,
    game::play,
    prefix_sums::{CellCounts, PrefixSums},
    rectangles::{LineRange, RectangleIndex},
};
use crate::puzzles::{
    Puzzle, Rng,
    judging::{Cases, right_output},
    knights::duel::{EMPTY, Knight, TRAP, WALL},
    tests::{random_case, seeded},
};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_game_without_a_bug_is_right(seed: u64) {
        let run: Cases = vec![random_case(Puzzle::Knights, seed, &(3..=12)).into()];
        prop_assert_eq!(play(&run, BugSet::default()), right_output(&run));
    }

    #[test]
    fn the_prefix_sums_give_what_a_plain_count_gives(seed: u64) {
        let mut rng = Rng::new(seed, 0);
        let board = rng.scatter((9, 9), EMPTY, [(TRAP, 90), (WALL, 60)]);
        let (corner, (height, width)) = (rng.cell(&board), rng.size(&(1..=5)));
        let knight = Knight { corner, height, width, health: 1 };
        let count = |kind| knight.cells().filter(|&cell| board[cell] == kind).count();
        let fits = knight.cells().all(|cell| board.get(cell).is_some());
        let plain = fits.then(|| CellCounts { traps: count(TRAP), walls: count(WALL) });
        prop_assert_eq!(PrefixSums::of(&board).under(knight, 9), plain);
    }

    #[test]
    fn the_index_finds_what_a_plain_search_finds(seed: u64) {
        const SIDE: isize = 8;
        let mut rng = Rng::new(seed, 0);
        let any = |rng: &mut Rng| [(); 2].map(|()| LineRange { start: rng.below(16) as isize - 4, len: 1 + rng.below(5) as isize });
        let mut all = Vec::from_iter((0..rng.among(&(1..=150))).map(|_| any(&mut rng)));
        let mut index = RectangleIndex::new(SIDE as usize, all.iter().copied());
        for _ in 0..20 {
            let (number, axis, to, place) = (rng.below(all.len()), rng.below(2), any(&mut rng)[0], any(&mut rng));
            index.shift(number, axis, std::mem::replace(&mut all[number][axis], to), to);
            let ends = |range: LineRange| [range.start, range.end() - 1].map(|line| line.clamp(0, SIDE - 1));
            let meet = |a: LineRange, b: LineRange| ends(a)[0] <= ends(b)[1] && ends(b)[0] <= ends(a)[1];
            let plain = (0..all.len()).filter(|&it| meet(all[it][0], place[0]) && meet(all[it][1], place[1]));
            let mut found = Vec::new();
            index.select(place, |[rows, cols]| rows & cols, |number| found.push(number));
            prop_assert_eq!(found, Vec::from_iter(plain));
        }
    }
}
