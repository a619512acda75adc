//! The duel as people get it wrong.

mod contact;
mod game;
mod ground;
mod health;
mod search;
mod slip;

use self::slip::{
    Beyond::*,
    Contact::*,
    Leftover::*,
    Order::*,
    Slip::{self, *},
    Stage::*,
    Traps::*,
    Who::*,
};
use crate::puzzles::judging::{Mistake, WrongSolver};

/// A wrong solver for each slip.
macro_rules! variants {
    ($($slip:expr),+ $(,)?) => { &[$(|run| game::play(run, $slip)),+] };
}

pub(super) const MISTAKES: &[Mistake] = &[
    Mistake {
        name: "dead-obeys",
        sentence: "A dead knight obeys a command. A command to a knight that has left the board does nothing.",
        first_variants: variants![DeadObeys],
        later_variants: variants![
            DeadObeysOnGrid { is_drawn: true },
            DeadObeysOnGrid { is_drawn: false },
            DeadObeysAndCrashes,
        ],
    },
    Mistake {
        name: "dead-still-block",
        sentence: "Dead knights still block or get pushed. A knight with no health leaves the board, and its cells \
                   are free.",
        first_variants: variants![DeadGetPushed, DeadAreWalls],
        later_variants: variants![DeadGetRevived, DeadReturn],
    },
    Mistake {
        name: "dead-damage-summed",
        sentence: "The damage of dead knights is summed too. Only the survivors' damage counts.",
        first_variants: variants![DeadSummed { capped: false }, DeadSummed { capped: true }],
        later_variants: &[],
    },
    Mistake {
        name: "pushed-twice",
        sentence: "A knight that is reached by two paths, or at two cells, moves or is hurt twice. It moves one cell, \
                   and is hurt once.",
        first_variants: variants![
            PushedTwice { moves: false, hurts: true, passes_on: true, by_cell: false },
            PushedTwice { moves: false, hurts: true, passes_on: false, by_cell: false },
            PushedTwice { moves: true, hurts: true, passes_on: true, by_cell: false },
            PushedTwice { moves: true, hurts: true, passes_on: false, by_cell: false },
            PushedTwice { moves: true, hurts: false, passes_on: true, by_cell: false },
        ],
        later_variants: variants![
            PushedTwice { moves: false, hurts: true, passes_on: true, by_cell: true },
            PushedTwice { moves: true, hurts: true, passes_on: true, by_cell: true },
            PushedTwice { moves: true, hurts: false, passes_on: true, by_cell: true },
        ],
    },
    Mistake {
        name: "part-of-chain-moves",
        sentence: "Part of a chain moves though another branch is blocked. If any knight would enter a wall, nobody \
                   moves.",
        first_variants: variants![
            PartMoves { tries_all: false, by_cell: false, hurts_last: false },
            PartMoves { tries_all: true, by_cell: false, hurts_last: false },
            BlockedStay { search_ends: false },
            BlockedStay { search_ends: true },
        ],
        later_variants: variants![
            PushersStay,
            PartMoves { tries_all: false, by_cell: true, hurts_last: false },
            PartMoves { tries_all: false, by_cell: true, hurts_last: true },
            PartMoves { tries_all: false, by_cell: false, hurts_last: true },
        ],
    },
    Mistake {
        name: "first-neighbour-only",
        sentence: "Only one of several neighbours is pushed, or passes the push on. A knight pushes every knight in \
                   its way.",
        first_variants: variants![
            FirstNeighbour { by_cell: false, even_if_seen: false },
            FirstNeighbour { by_cell: false, even_if_seen: true },
            FirstNeighbour { by_cell: true, even_if_seen: false },
            FirstNeighbour { by_cell: true, even_if_seen: true },
        ],
        later_variants: variants![
            LastNeighbour { by_cell: false, others_move: true },
            LastNeighbour { by_cell: true, others_move: true },
            LastNeighbour { by_cell: false, others_move: false },
            LastNeighbour { by_cell: true, others_move: false },
        ],
    },
    Mistake {
        name: "commanded-hurt",
        sentence: "The commanded knight is hurt by traps. Only the knights that it pushes are.",
        first_variants: variants![CommandedHurt],
        later_variants: &[],
    },
    Mistake {
        name: "unmoved-hurt",
        sentence: "Knights that did not move are hurt by the traps under them. Only knights that were pushed are.",
        first_variants: variants![
            BystandersHurt { if_blocked: false },
            BystandersHurt { if_blocked: true },
            BlockedChainHurt,
        ],
        later_variants: &[],
    },
    Mistake {
        name: "traps-at-old-place",
        sentence: "Traps are counted at the old place. They are counted under the knight after it has moved.",
        first_variants: variants![OldPlace],
        later_variants: &[],
    },
    Mistake {
        name: "corner-only",
        sentence: "Only a knight's corner is checked against the board's edge, or against walls. Its whole rectangle \
                   must stay clear of both.",
        first_variants: variants![CornerOnly { walls_too: false, past_it: Empty }],
        later_variants: variants![
            CornerOnly { walls_too: false, past_it: Crash },
            CornerOnly { walls_too: true, past_it: Crash },
        ],
    },
    Mistake {
        name: "far-edge",
        sentence: "The board's far edge is off by one. A knight may enter row and column L, and none past them.",
        first_variants: variants![FarEdge { by: 1 }, FarEdge { by: -1 }],
        later_variants: &[],
    },
    Mistake {
        name: "traps-and-walls",
        sentence: "Traps and walls are confused. 1 is a trap, which hurts; 2 is a wall, which blocks.",
        first_variants: variants![
            Confused { traps_block: true, walls_hurt: true },
            Confused { traps_block: true, walls_hurt: false },
            Confused { traps_block: false, walls_hurt: true },
        ],
        later_variants: &[],
    },
    Mistake {
        name: "erased-late",
        sentence: "A knight's old cells are erased after another has entered them. Erase all that move, then draw all, \
                   and erase a dead knight only once.",
        first_variants: variants![ErasedLate(AsFound), ErasedLate(ByNumber)],
        later_variants: variants![
            ErasedLate(Backwards { by_cell: true, depth_first: false }),
            ErasedLate(Backwards { by_cell: false, depth_first: false }),
            ErasedLate(Backwards { by_cell: true, depth_first: true }),
            DeadErasedAgain,
        ],
    },
    Mistake {
        name: "zero-health-lives",
        sentence: "A knight at exactly 0 health lives. It leaves the board at 0 or less.",
        first_variants: variants![ZeroLives(Everywhere)],
        later_variants: variants![ZeroLives(InTheSum)],
    },
    Mistake {
        name: "stale-position",
        sentence: "A position or the grid of owners is not updated after a move. Each knight of the chain leaves its \
                   old cells, and stands on its new ones.",
        first_variants: &[],
        later_variants: variants![
            Unmoved { commanded: true, pushed: false, hurt_there: false },
            Unmoved { commanded: false, pushed: true, hurt_there: false },
            Unmoved { commanded: true, pushed: true, hurt_there: false },
            Unmoved { commanded: false, pushed: true, hurt_there: true },
            Unmoved { commanded: true, pushed: true, hurt_there: true },
            StaleGrid { erases: false, draws: false, moves: true },
            StaleGrid { erases: false, draws: true, moves: true },
            StaleGrid { erases: true, draws: true, moves: false },
        ],
    },
    Mistake {
        name: "overlap-rows-or-columns",
        sentence: "Two knights collide if their rows overlap or their columns do. They collide only if both do.",
        first_variants: &[],
        later_variants: variants![Collides(RowsOrColumns)],
    },
    Mistake {
        name: "knights-for-side",
        sentence: "N, the number of knights, is used as the board's bound. The board's side is L.",
        first_variants: &[],
        later_variants: variants![KnightsForSide(Empty), KnightsForSide(Crash)],
    },
    Mistake {
        name: "no-edge-test",
        sentence: "The board's edge is not tested before a cell is looked up. All outside the board is wall.",
        first_variants: &[],
        later_variants: variants![
            Edges { near: Empty, far: Empty },
            Edges { near: FarSide, far: Crash },
            Edges { near: Crash, far: Crash },
            Edges { near: Wall, far: Crash },
            Edges { near: Wall, far: Empty },
            Edges { near: Empty, far: Wall },
            Edges { near: FarSide, far: Wall },
        ],
    },
    Mistake {
        name: "push-not-passed-on",
        sentence: "Only direct neighbours are pushed. A pushed knight pushes those in its own way, and so on.",
        first_variants: &[],
        later_variants: variants![NotPassedOn],
    },
    Mistake {
        name: "whole-lane-pushed",
        sentence: "Everyone in the lane is pushed, across gaps. Only a knight whose cells are entered is pushed.",
        first_variants: &[],
        later_variants: variants![
            Collides(Lane { passes_on: true, behind_too: false }),
            Collides(Lane { passes_on: false, behind_too: false }),
            Collides(Lane { passes_on: true, behind_too: true }),
        ],
    },
    Mistake {
        name: "touching-is-overlap",
        sentence: "Rectangles that only touch collide. A knight's last row is r + h - 1, and its last column \
                   c + w - 1.",
        first_variants: &[],
        later_variants: variants![
            Collides(Touching { mover: true, other: true }),
            Collides(Touching { mover: true, other: false }),
            Collides(Touching { mover: false, other: true }),
        ],
    },
    Mistake {
        name: "blocked-command-leftovers",
        sentence: "The queue or the \"moved\" marks survive a blocked command. Clear them before every command.",
        first_variants: &[],
        later_variants: variants![
            Leftovers(Queue),
            Leftovers(Marks { move_along: true }),
            Leftovers(Marks { move_along: false }),
        ],
    },
    Mistake {
        name: "no-visited-set",
        sentence: "The search repeats for each cell of contact, which takes exponential time. Mark each knight when \
                   it is found, and go on from it once.",
        first_variants: &[],
        later_variants: variants![NoVisitedSet],
    },
    Mistake {
        name: "overlap-wrong-size",
        sentence: "One bound of the overlap test takes the wrong size. A knight's rows end by its own height, and its \
                   columns by its own width.",
        first_variants: &[],
        later_variants: variants![
            wrong_size(&[0], true),
            wrong_size(&[1], true),
            wrong_size(&[2], true),
            wrong_size(&[3], true),
            wrong_size(&[0], false),
            wrong_size(&[1], false),
            wrong_size(&[2], false),
            wrong_size(&[3], false),
            wrong_size(&[0, 1], true),
            wrong_size(&[2, 3], true),
        ],
    },
    Mistake {
        name: "sideways-contact-pushed",
        sentence: "The push spreads to knights that touch on any side. Only those in front are pushed.",
        first_variants: &[],
        later_variants: variants![
            Collides(AnySide { behind_too: true }),
            Collides(AnySide { behind_too: false })
        ],
    },
    Mistake {
        name: "health-miscounted",
        sentence: "All damage so far is subtracted again, or health never falls. Each push takes off just the traps \
                   of that push.",
        first_variants: &[],
        later_variants: variants![
            SubtractedAgain { from_everyone: false, by_health: false },
            SubtractedAgain { from_everyone: false, by_health: true },
            SubtractedAgain { from_everyone: true, by_health: false },
            SubtractedAgain { from_everyone: true, by_health: true },
            HealthStays,
        ],
    },
    Mistake {
        name: "overlap-by-corner",
        sentence: "Two knights collide only if a top left corner lies inside the other. Rectangles can overlap without \
                   that: compare their rows, and their columns.",
        first_variants: &[],
        later_variants: variants![
            Collides(CornerInside { either: true }),
            Collides(CornerInside { either: false })
        ],
    },
    Mistake {
        name: "dies-only-at-zero",
        sentence: "A knight whose health jumps below 0 lives. It leaves the board at 0 or less.",
        first_variants: &[],
        later_variants: variants![BelowZeroLives(Everywhere)],
    },
];

pub(super) const LOOKALIKES: &[WrongSolver] = variants![
    WallsStop(Nobody),
    WallsStop(Commanded),
    WallsStop(Pushed),
    WallsStop(Ends),
    Hurt(FirstPushed),
    Hurt(LastPushed),
    Hurt(Neighbours),
    Hurt(Ends),
    HurtBy(NewlyCovered),
    HurtBy(UnderTheCorner),
    HurtBy(OneAtMost),
    HurtBy(EachTwice),
    HurtWhileSearching,
    LastDamageOnly,
    // Where these show, a program whose dead knights both obey and block gives the same answers.
    ZeroLives(InPlay),
    BelowZeroLives(InPlay),
];

fn wrong_size(bounds: &[usize], of_other_knight: bool) -> Slip {
    Collides(WrongSize { bounds: std::array::from_fn(|bound| bounds.contains(&bound)), of_other_knight })
}
