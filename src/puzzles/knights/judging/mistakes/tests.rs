use proptest::prelude::*;

use super::{
    MISTAKES,
    bug_set::BugSet,
    game::play,
    prefix_sums::{CellCounts, PrefixSums},
    rectangles::{LineRange, RectangleIndex},
};
use crate::puzzles::{
    Dice, Puzzle,
    judging::{Cases, Mistake, right_reply},
    knights::duel::{EMPTY, Knight, TRAP, WALL},
    tests::{random_case, seeded},
};

/// Suites are chosen by these replies, and users store suites. The hash is that of the first release's solvers, which
/// compared each knight with every other. A new variant needs a new hash.
#[test]
fn the_variants_reply_as_they_always_have() {
    let puzzle = Puzzle::Knights;
    let written = puzzle.judging().suite().iter().filter(|test| test.is_written());
    let random = (0..60).map(|seed| (seed, 3..=10)).chain([(0, 90..=90)]);
    let random = random.map(|(seed, sides)| vec![random_case(puzzle, seed, &sides).into()]);
    let runs: Vec<Cases> = written.map(|test| test.cases(puzzle, 1)).chain(random).collect();
    let replies = MISTAKES
        .iter()
        .flat_map(Mistake::variants)
        .flat_map(|variant| runs.iter().map(move |run| variant(run)));
    let numbers = replies.map(|reply| reply.map_or_else(|failure| failure as u64, |answers| answers[0] + 2));
    assert_eq!(
        numbers.fold(0_u64, |hash, number| hash.wrapping_mul(1_000_003).wrapping_add(number)),
        0x1dd7c4abbacf0626
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_game_without_a_bug_is_right(seed: u64) {
        let run: Cases = vec![random_case(Puzzle::Knights, seed, &(3..=12)).into()];
        prop_assert_eq!(play(&run, BugSet::default()), right_reply(&run));
    }

    #[test]
    fn the_prefix_sums_give_what_a_plain_count_gives(seed: u64) {
        let mut dice = Dice::new(seed, 0);
        let board = dice.scatter((9, 9), EMPTY, [(TRAP, 90), (WALL, 60)]);
        let (corner, (height, width)) = (dice.cell(&board), dice.size(&(1..=5)));
        let knight = Knight { corner, height, width, health: 1 };
        let count = |kind| knight.cells().filter(|&cell| board[cell] == kind).count();
        let fits = knight.cells().all(|cell| board.get(cell).is_some());
        let plain = fits.then(|| CellCounts { traps: count(TRAP), walls: count(WALL) });
        prop_assert_eq!(PrefixSums::of(&board).under(knight, 9), plain);
    }

    #[test]
    fn the_index_finds_what_a_plain_search_finds(seed: u64) {
        const SIDE: isize = 8;
        let mut dice = Dice::new(seed, 0);
        let any = |dice: &mut Dice| [(); 2].map(|()| LineRange { start: dice.below(16) as isize - 4, len: 1 + dice.below(5) as isize });
        let mut all = Vec::from_iter((0..dice.among(&(1..=150))).map(|_| any(&mut dice)));
        let mut index = RectangleIndex::new(SIDE as usize, all.iter().copied());
        for _ in 0..20 {
            let (number, axis, to, place) = (dice.below(all.len()), dice.below(2), any(&mut dice)[0], any(&mut dice));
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
