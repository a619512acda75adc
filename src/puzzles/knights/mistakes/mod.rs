//! The duel as people get it wrong.

mod game;

use self::{Slip::*, game::play};
use crate::puzzles::Mistake;

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "dead-obeys",
        sentence: "A dead knight obeys a command. A command to a knight that has left the board does nothing.",
        ways: &[|run| play(run, DeadObeys)],
    },
    Mistake {
        name: "dead-still-block",
        sentence: "Dead knights still block or get pushed. A knight with no health leaves the board, and its cells \
                   are free.",
        ways: &[|run| play(run, DeadGetPushed), |run| play(run, DeadAreWalls)],
    },
    Mistake {
        name: "dead-damage-summed",
        sentence: "The damage of dead knights is summed too. Only the survivors' damage counts.",
        ways: &[|run| play(run, DeadSummed { capped: false }), |run| play(run, DeadSummed { capped: true })],
    },
    Mistake {
        name: "pushed-twice",
        sentence: "A knight that is reached by two paths moves or is hurt twice. It moves one cell, and is hurt once.",
        ways: &[
            |run| play(run, Twice { moves: false, hurts: true, passes_on: true }),
            |run| play(run, Twice { moves: false, hurts: true, passes_on: false }),
            |run| play(run, Twice { moves: true, hurts: true, passes_on: true }),
            |run| play(run, Twice { moves: true, hurts: true, passes_on: false }),
            |run| play(run, Twice { moves: true, hurts: false, passes_on: true }),
        ],
    },
    Mistake {
        name: "part-of-chain-moves",
        sentence: "Part of a chain moves though another branch is blocked. If any knight would enter a wall, nobody \
                   moves.",
        ways: &[
            |run| play(run, PartMoves { tries_all: false }),
            |run| play(run, PartMoves { tries_all: true }),
            |run| play(run, BlockedStay { search_ends: false }),
            |run| play(run, BlockedStay { search_ends: true }),
        ],
    },
    Mistake {
        name: "first-neighbour-only",
        sentence: "Only the first neighbour found is pushed. A knight pushes every knight in its way.",
        ways: &[
            |run| play(run, FirstNeighbour { by_cell: false, even_if_seen: false }),
            |run| play(run, FirstNeighbour { by_cell: false, even_if_seen: true }),
            |run| play(run, FirstNeighbour { by_cell: true, even_if_seen: false }),
            |run| play(run, FirstNeighbour { by_cell: true, even_if_seen: true }),
        ],
    },
    Mistake {
        name: "commanded-hurt",
        sentence: "The commanded knight is hurt by traps. Only the knights that it pushes are.",
        ways: &[|run| play(run, CommandedHurt)],
    },
    Mistake {
        name: "unmoved-hurt",
        sentence: "Knights that did not move are hurt by the traps under them. Only knights that were pushed are.",
        ways: &[
            |run| play(run, BystandersHurt { if_blocked: false }),
            |run| play(run, BystandersHurt { if_blocked: true }),
            |run| play(run, BlockedChainHurt),
        ],
    },
    Mistake {
        name: "traps-at-old-place",
        sentence: "Traps are counted at the old place. They are counted under the knight after it has moved.",
        ways: &[|run| play(run, OldPlace)],
    },
    Mistake {
        name: "corner-only",
        sentence: "Only a knight's corner is checked against the board's edge. Its whole rectangle stays on the board.",
        ways: &[|run| play(run, CornerOnly)],
    },
    Mistake {
        name: "far-edge",
        sentence: "The board's far edge is off by one. A knight may enter row and column L, and none past them.",
        ways: &[|run| play(run, FarEdge { by: 1 }), |run| play(run, FarEdge { by: -1 })],
    },
    Mistake {
        name: "traps-and-walls",
        sentence: "Traps and walls are confused. 1 is a trap, which hurts; 2 is a wall, which blocks.",
        ways: &[
            |run| play(run, Confused { traps_block: true, walls_hurt: true }),
            |run| play(run, Confused { traps_block: true, walls_hurt: false }),
            |run| play(run, Confused { traps_block: false, walls_hurt: true }),
        ],
    },
    Mistake {
        name: "erased-late",
        sentence: "A knight's old cells are erased after another has entered them. Erase all that move, then draw all.",
        ways: &[
            |run| play(run, ErasedLate { by_number: false }),
            |run| play(run, ErasedLate { by_number: true }),
        ],
    },
    Mistake {
        name: "zero-health-lives",
        sentence: "A knight at exactly 0 health lives. It leaves the board at 0 or less.",
        ways: &[|run| play(run, ZeroLives)],
    },
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    DeadObeys,
    DeadGetPushed,
    DeadAreWalls,
    /// `capped`: a knight takes no more damage than it has health.
    DeadSummed {
        capped: bool,
    },
    /// `passes_on`: it also pushes those in its way twice.
    Twice {
        moves: bool,
        hurts: bool,
        passes_on: bool,
    },
    /// `tries_all`: the other branches are still tried after one is blocked.
    PartMoves {
        tries_all: bool,
    },
    /// A blocked knight stays, and all that were found before it move.
    BlockedStay {
        search_ends: bool,
    },
    /// `even_if_seen`: one that is in the chain already can be the first.
    FirstNeighbour {
        by_cell: bool,
        even_if_seen: bool,
    },
    CommandedHurt,
    BystandersHurt {
        if_blocked: bool,
    },
    BlockedChainHurt,
    OldPlace,
    CornerOnly,
    FarEdge {
        by: isize,
    },
    Confused {
        traps_block: bool,
        walls_hurt: bool,
    },
    /// The knights are redrawn by number, or else in the order of the chain.
    ErasedLate {
        by_number: bool,
    },
    ZeroLives,
}
