//! A judge's tests for the duel.

use crate::{
    puzzles::{
        Case, PerField, Rng,
        judging::{
            Suite, SuiteTest,
            suite::{TestKind::*, grown},
        },
        knights::{
            JUDGE_COMMANDS, JUDGE_HEALTH, JUDGE_KNIGHTS, JUDGE_SIDES,
            duel::{Command, Direction, Duel, EMPTY, Knight, TRAP, WALL},
            reference,
        },
    },
    text::{Cell, Grid},
};

pub(super) const SUITE: &Suite = &Suite { tests: TESTS, padded, trimmed };

const TESTS: &[SuiteTest] = &[
    SuiteTest::new(
        "example",
        Written(
            "5 3 4\n0 0 0 0 0\n0 0 1 0 0\n0 0 1 1 0\n0 0 0 1 2\n1 0 0 0 0\n\
             2 1 2 1 5\n2 2 1 1 1\n3 2 2 1 7\n1 1\n1 1\n2 0\n1 1\n",
        ),
    ),
    SuiteTest::new("commanded-is-not-hurt", Written("3 1 1\n0 1 0\n0 0 0\n0 0 0\n1 1 1 1 2\n1 1\n")),
    SuiteTest::new(
        "hurt-at-the-new-place",
        Written("3 2 1\n0 0 1\n0 0 1\n0 0 0\n1 1 1 1 1\n1 2 2 1 3\n1 1\n"),
    ),
    SuiteTest::new(
        "unmoved-are-not-hurt",
        Written("3 2 2\n0 1 2\n0 0 0\n0 0 0\n1 1 1 1 9\n1 2 1 1 9\n1 1\n1 2\n"),
    ),
    SuiteTest::new(
        "traps-hurt-and-walls-block",
        Written("4 2 2\n0 0 1 2\n0 0 1 0\n0 0 0 0\n0 0 0 0\n1 1 1 1 1\n1 2 2 1 9\n1 1\n1 1\n"),
    ),
    SuiteTest::new("zero-health-leaves", Written("3 2 1\n0 0 1\n0 0 0\n0 0 0\n1 1 1 1 1\n1 2 1 1 1\n1 1\n")),
    SuiteTest::new(
        "dead-do-not-obey",
        Written("3 3 2\n0 0 1\n0 0 0\n0 0 1\n1 1 1 1 1\n1 2 1 1 1\n2 3 1 1 2\n1 1\n2 2\n"),
    ),
    SuiteTest::new(
        "dead-do-not-block",
        Written("3 4 2\n0 0 1\n0 0 0\n0 0 0\n1 1 1 1 1\n1 2 1 1 1\n2 3 1 1 2\n3 3 1 1 1\n1 1\n4 0\n"),
    ),
    SuiteTest::new(
        "every-neighbour-is-pushed",
        Written("3 3 1\n0 0 1\n0 0 1\n0 0 0\n1 1 2 1 1\n1 2 1 1 2\n2 2 1 1 2\n1 1\n"),
    ),
    SuiteTest::new(
        "one-blocked-branch-stops-all",
        Written("3 4 1\n0 0 1\n0 0 2\n0 0 1\n1 1 3 1 1\n1 2 1 1 2\n2 2 1 1 2\n3 2 1 1 2\n1 1\n"),
    ),
    SuiteTest::new(
        "two-paths-push-once",
        Written(
            "5 4 1\n0 0 0 1 1\n0 0 0 0 1\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n\
             1 1 2 1 1\n1 2 1 1 1\n2 2 1 1 1\n1 3 2 1 9\n1 1\n",
        ),
    ),
    SuiteTest::new(
        "edges-are-walls",
        Written("4 2 2\n0 0 0 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 1 1 1 1\n1 2 1 2 9\n1 1\n1 1\n"),
    ),
    SuiteTest::new(
        "pusher-keeps-its-cells",
        Written("3 3 2\n0 0 0\n0 0 0\n0 1 0\n2 1 1 1 2\n2 2 1 1 1\n1 2 1 1 1\n1 1\n3 2\n"),
    ),
    SuiteTest::new("eventful-smallest", Eventful("mixed", 3..=3, 1)),
    SuiteTest::new("eventful-side-6", Eventful("mixed", 6..=6, 1)),
    SuiteTest::new("eventful-side-14", Eventful("mixed", 14..=14, 1)),
    SuiteTest::new("eventful-side-20", Eventful("mixed", 20..=20, 1)),
    SuiteTest::new("eventful-side-33", Eventful("mixed", 33..=33, 1)),
    SuiteTest::new("eventful-largest", Eventful("mixed", 40..=40, 1)),
    SuiteTest::new("chains", Eventful("chains", 10..=20, 1)),
    SuiteTest::new("branching", Eventful("branching", 10..=16, 1)),
    SuiteTest::new("branching-largest", Eventful("branching", 40..=40, 1)),
    SuiteTest::new("giants", Eventful("giants", 40..=40, 1)),
    SuiteTest::new("most-of-everything", Eventful("contest", 40..=40, 1)),
    SuiteTest::new("longest-chain-across", Built(|rng| to_and_fro(rng, Direction::Right, single_file))),
    SuiteTest::new("longest-chain-down", Built(|rng| to_and_fro(rng, Direction::Down, single_file))),
    SuiteTest::new("most-neighbours", Built(|rng| to_and_fro(rng, Direction::Right, fan))),
    SuiteTest::new("knight-fills-the-board", Built(|_| giant())),
    SuiteTest::new(
        "slow-widest-knights",
        Built(|rng| to_and_fro(rng, Direction::Down, |index| (index, 0, SIDE))),
    ),
    SuiteTest::new("slow-most-paths", Built(|rng| to_and_fro(rng, Direction::Right, ladder))),
    SuiteTest::new(
        "short-and-long-path",
        Written(
            "6 6 2\n0 0 0 0 0 0\n0 0 0 0 0 0\n0 0 0 1 0 0\n0 0 0 0 0 0\n0 0 0 0 0 0\n0 0 0 0 0 0\n\
             3 1 2 1 9\n3 2 1 2 9\n4 2 1 1 9\n4 3 1 1 9\n3 4 2 1 9\n5 4 1 1 9\n1 1\n6 0\n",
        ),
    ),
    SuiteTest::new(
        "dead-are-erased-once",
        Written(
            "4 3 3\n0 1 1 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 1 1 1 9\n1 2 1 1 1\n1 4 1 1 9\n1 1\n1 1\n3 3\n",
        ),
    ),
    SuiteTest::new(
        "every-neighbour-pushes-on",
        Written(
            "4 5 1\n0 0 0 1\n0 0 0 1\n0 0 0 0\n0 0 0 0\n\
             1 1 2 1 9\n1 2 1 1 9\n2 2 1 1 9\n1 3 1 1 9\n2 3 1 1 9\n1 1\n",
        ),
    ),
    SuiteTest::new(
        "no-push-across-a-gap",
        Written("4 2 2\n0 0 0 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 2 1 1 9\n1 1 1 1 9\n1 1\n2 1\n"),
    ),
    SuiteTest::new("no-push-sideways", Written("3 2 1\n0 0 0\n0 1 0\n0 0 0\n1 1 1 1 9\n2 1 1 1 9\n1 1\n")),
    SuiteTest::new(
        "near-edges-are-walls",
        Written("3 3 2\n1 0 0\n0 0 0\n0 0 0\n1 1 2 2 9\n1 3 1 1 9\n3 1 1 1 9\n2 3\n3 0\n"),
    ),
    SuiteTest::new(
        "blocked-command-leaves-nothing",
        Written(
            "4 4 2\n0 0 2 0\n0 0 0 0\n0 1 0 0\n0 0 0 0\n\
             1 1 2 1 9\n1 2 1 1 9\n2 2 1 1 9\n1 4 1 1 9\n1 1\n4 2\n",
        ),
    ),
    SuiteTest::new(
        "overlap-without-a-corner",
        Written("4 2 1\n0 0 0 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n2 1 1 2 9\n1 3 2 1 9\n1 1\n"),
    ),
    SuiteTest::new(
        "each-push-hurts-once",
        Written("4 2 2\n0 0 1 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 1 1 1 9\n1 2 1 1 3\n1 1\n1 1\n"),
    ),
    SuiteTest::new("below-zero-leaves", Written("3 2 1\n0 0 1\n0 0 1\n0 0 0\n1 1 1 1 9\n1 2 2 1 1\n1 1\n")),
    SuiteTest::appended(
        "unmoved-stay-on-the-board",
        "3 2 2\n0 0 0\n0 0 0\n0 1 0\n1 1 1 1 9\n2 2 1 1 9\n1 1\n1 2\n",
    ),
    SuiteTest::appended(
        "overlap-between-the-ends",
        "3 2 2\n1 0 0\n0 0 1\n0 0 0\n1 1 3 1 9\n2 2 1 1 9\n1 1\n2 3\n",
    ),
    SuiteTest::appended(
        "more-knights-than-rows",
        "3 4 1\n0 0 1\n0 0 0\n0 0 0\n3 1 1 1 9\n3 3 1 1 9\n1 1 1 1 9\n1 2 1 1 9\n3 1\n",
    ),
    SuiteTest::appended(
        "short-and-long-path-hurt-once",
        "5 5 1\n0 0 0 0 1\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n\
         1 1 2 1 9\n1 2 1 2 9\n2 2 1 1 9\n2 3 1 1 9\n1 4 2 1 9\n1 1\n",
    ),
];

const SIDE: usize = *JUDGE_SIDES.end();

/// A knight of a formation: how far along the way it stands, how far across, and its breadth.
type Placement = (usize, usize, usize);

/// Places the knights one behind another, in the last row or column.
fn single_file(index: usize) -> Placement {
    (index, SIDE - 1, 1)
}

/// Places all but two knights side by side, between those two.
fn fan(index: usize) -> Placement {
    match index {
        0 => (0, 0, SIDE),
        _ if index == JUDGE_KNIGHTS - 1 => (2, 0, SIDE),
        _ => (1, index, 1),
    }
}

/// Places broad knights and pairs by turns, so the paths through the chain double with each pair.
fn ladder(index: usize) -> Placement {
    match index % 3 {
        0 => (index / 3 * 2, 0, 2),
        pair => (index / 3 * 2 + 1, pair - 1, 1),
    }
}

/// Builds a duel of the most knights with the most health, which are pushed to the far edge and back for the most
/// commands.
fn to_and_fro(rng: &mut Rng, way: Direction, placement: fn(usize) -> Placement) -> Box<dyn Case> {
    let knight = |(along, across, breadth): Placement| match way {
        Direction::Down => {
            Knight { corner: Cell::new(along, across), height: 1, width: breadth, health: JUDGE_HEALTH }
        }
        _ => Knight { corner: Cell::new(across, along), height: breadth, width: 1, health: JUDGE_HEALTH },
    };
    let there = Command { knight: 0, way };
    let back = Command { knight: JUDGE_KNIGHTS - 1, way: Direction::ALL[way as usize ^ 2] };
    Box::new(Duel {
        board: rng.scatter((SIDE, SIDE), EMPTY, [(TRAP, (128 / placement(1).2).max(6) as u8)]),
        knights: (0..JUDGE_KNIGHTS).map(placement).map(knight).collect(),
        commands: (0..JUDGE_COMMANDS).map(|index| if index / 12 % 2 == 0 { there } else { back }).collect(),
    })
}

fn giant() -> Box<dyn Case> {
    Box::new(Duel {
        board: Grid::filled(SIDE, SIDE, TRAP),
        knights: vec![Knight { corner: Cell::default(), height: SIDE, width: SIDE, health: 1 }],
        commands: Direction::ALL.map(|way| Command { knight: 0, way }).into(),
    })
}

/// Pads a duel. The new cells are walls, and the new knights stand among them. The first is in the last row, where it
/// is blocked.
fn padded(case: &dyn Case, least: &PerField<usize>) -> Option<Box<dyn Case>> {
    let (old, [knights, commands, survivors]) = (case.downcast_ref::<Duel>(), least.counts);
    let (board, mut room) = grown(&old.board, least, WALL);
    let mut duel = Duel { board, ..old.clone() };
    let dead = old.knights.len() - reference::survivors(old) as usize;
    while duel.knights.len() < knights.max(survivors + dead) {
        let corner = room.next()?;
        duel.board[corner] = EMPTY;
        duel.knights.push(Knight { corner, height: 1, width: 1, health: JUDGE_HEALTH });
    }
    let idle = Command { knight: old.knights.len(), way: Direction::Down };
    let filler = if idle.knight < duel.knights.len() { idle } else { *old.commands.last()? };
    duel.commands.resize(commands.max(old.commands.len()), filler);
    Some(Box::new(duel))
}

/// Keeps the board's top left, the first knights that have room to step there, and their first commands.
fn trimmed(case: &dyn Case, most: &PerField<usize>) -> Option<Box<dyn Case>> {
    let (old, [knights, commands, survivors]) = (case.downcast_ref::<Duel>(), most.counts);
    let side = old.side().min(most.rows).min(most.cols);
    let has_room = |knight: &&Knight| knight.corner.row.max(knight.corner.col) + 1 < side;
    let clipped = |&knight: &Knight| Knight {
        height: knight.height.min(side - knight.corner.row),
        width: knight.width.min(side - knight.corner.col),
        ..knight
    };
    let knights =
        Vec::from_iter(old.knights.iter().take(knights.min(survivors)).take_while(has_room).map(clipped));
    let commands =
        old.commands.iter().copied().filter(|it| it.knight < knights.len()).take(commands).collect();
    let mut duel = Duel { board: Grid::from_fn(side, side, |cell| old.board[cell]), knights, commands };
    if duel.answer() > most.answer as u64 {
        duel.board.cells.fill(EMPTY);
    }
    (!duel.commands.is_empty()).then(|| Box::new(duel) as _)
}
