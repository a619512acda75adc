//! A replay shows the game that the solvers play, whichever part of it is recorded.

use proptest::{prelude::*, sample::select};

use crate::{
    puzzles::{
        judging::{replay::Budget, *},
        tests::{any_sides, random_case, seeded},
        *,
    },
    text::Cell,
};

/// All that a reader can see of one step.
#[derive(Debug, PartialEq)]
struct StepView {
    ground: Vec<u8>,
    /// The look, place and gauge of each piece on the board.
    pieces: Vec<(u8, Cell, Option<u32>)>,
    title: String,
    events: Vec<String>,
    score: u64,
}

fn step_view(replay: &Replay, number: u32) -> StepView {
    let step = number - replay.skipped;
    let pieces = replay.pieces.iter().zip(0..).filter_map(|(piece, index)| {
        Some((piece.look, replay.place(index, step)?, replay.legend.gauge.map(|_| replay.gauge(index, step))))
    });
    StepView {
        ground: replay.ground.first.places().map(|cell| replay.ground.look(cell, step)).collect(),
        pieces: pieces.collect(),
        title: replay.steps[step as usize].title.clone(),
        events: replay.events_of(step).map(|event| replay.words(event, step)).collect(),
        score: replay.steps[step as usize].score,
    }
}

fn covers(replay: &Replay, index: u32, step: u32, cell: Cell) -> bool {
    let (corner, piece) = (replay.position(index, step), &replay.pieces[index as usize]);
    cell.row.wrapping_sub(corner.row) < piece.rows as usize
        && cell.col.wrapping_sub(corner.col) < piece.cols as usize
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_replay_ends_in_the_fast_answer(puzzle in select(Puzzle::ALL), seed: u64, sides in any_sides()) {
        let case = random_case(puzzle, seed, &sides);
        let (replay, answer) = (puzzle.judging().replay(&*case, Budget::default()), Solver::new(puzzle).answer(&*case));
        prop_assert!(replay.is_finished());
        prop_assert_eq!(replay.steps.last().unwrap().score, answer);

        // The pieces of the last frame show it too.
        let (last, pieces) = (replay.last_step(), 0..replay.pieces.len() as u32);
        let from_pieces = match puzzle {
            Puzzle::Killbots => pieces.filter(|&bot| replay.position(bot, last) == replay.focus).count(),
            Puzzle::Fenceposts => {
                replay.pieces.iter().filter(|post| replay.legend.looks[post.look as usize].name == "real post").count()
            }
            Puzzle::Knights => pieces
                .filter(|&knight| replay.place(knight, last).is_some())
                .map(|knight| (replay.gauge(knight, 0) - replay.gauge(knight, last)) as usize)
                .sum(),
        };
        prop_assert_eq!(from_pieces as u64, answer);
    }

    #[test]
    fn a_step_is_the_same_in_every_record_that_holds_it(puzzle in select(Puzzle::ALL), seed: u64, pick: u32) {
        let case = random_case(puzzle, seed, &(1..=40));
        let whole = puzzle.judging().replay(&*case, Budget::default());
        let step = pick % (whole.last_step() + 1);
        let alone = puzzle.judging().replay(&*case, Budget::default().only(step));
        prop_assert_eq!(step_view(&alone, step), step_view(&whole, step));
        prop_assert_eq!(alone.length, whole.length);
        let rest = puzzle.judging().replay(&*case, Budget::default().starting_with(step));
        for later in (step..=whole.last_step()).step_by(3) {
            prop_assert_eq!(step_view(&rest, later), step_view(&whole, later));
        }
    }

    #[test]
    fn a_small_budget_keeps_the_first_part_and_counts_the_rest(
        puzzle in select(Puzzle::ALL), seed: u64, events in 1..60usize, steps in 1..60u32, work in 1..9000u64,
    ) {
        let case = random_case(puzzle, seed, &(1..=40));
        let (whole, part) = (puzzle.judging().replay(&*case, Budget::default()), puzzle.judging().replay(&*case, Budget { skipped: 0, steps, events, work }));
        prop_assert!(part.events.len() <= events && part.last_step() <= steps.max(2));
        prop_assert_eq!(part.is_finished(), part.last_step() == whole.last_step());
        for step in 0..=part.last_step() {
            let (all, kept) = (step_view(&whole, step), step_view(&part, step));
            prop_assert_eq!((kept.ground, kept.score), (all.ground, all.score));
            prop_assert!(kept.events.iter().all(|event| all.events.contains(event)));
            prop_assert_eq!(kept.events.len() + part.steps[step as usize].omitted as usize, all.events.len());
        }
    }

    #[test]
    fn an_event_names_pieces_that_meet(puzzle in select(Puzzle::ALL), seed: u64) {
        let replay = puzzle.judging().replay(&*random_case(puzzle, seed, &(1..=40)), Budget::default());
        for step in 1..=replay.last_step() {
            for event in replay.events_of(step) {
                let mut cells = event.cells.iter().map(|&spot| replay.ground.cell(spot));
                let words = replay.words(event, step);
                if puzzle != Puzzle::Knights {
                    let is_shared = |cell| event.pieces.iter().all(|&piece| covers(&replay, piece, step, cell));
                    prop_assert!(cells.all(is_shared), "{words}");
                } else if words.contains("is pushed") {
                    // The pushers are all who have entered a cell that the pushed knight had.
                    let pushed = event.pieces[0];
                    let had = Vec::from_iter(replay.ground.first.places().filter(|&cell| covers(&replay, pushed, step - 1, cell)));
                    let others = (0..replay.pieces.len() as u32).filter(|&other| other != pushed && replay.place(other, step - 1).is_some());
                    let pushers = others.filter(|&other| had.iter().any(|&cell| covers(&replay, other, step, cell)));
                    let mut named = event.pieces[1..].to_vec();
                    named.sort_unstable();
                    prop_assert_eq!(named, Vec::from_iter(pushers), "{}", words);
                    prop_assert!(cells.all(|trap| covers(&replay, pushed, step, trap)), "{words}");
                    let health = replay.gauge(pushed, step - 1).saturating_sub(event.cells.len() as u32);
                    prop_assert_eq!(replay.gauge(pushed, step), health);
                }
            }
        }
    }
}
