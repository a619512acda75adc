//! The known mistakes, the bugs that make them, and the bugs that only naming uses.

use super::{
    bug::{
        Bug::{self, *},
        ChainSubset::*,
        ContactTest::*,
        CrashTrigger::*,
        Leftover::*,
        Length::*,
        LifeCheck::*,
        LoopOrArray::*,
        Misreading::*,
        OffBoard::*,
        RedrawOrder::*,
        TrapCounting::*,
    },
    bug_set::BugSet,
    game::play,
};
use crate::puzzles::judging::{Mistake, NamingOnlyVariant};

/// Each mistake has its name, its description, and the bugs of its ranking, other and appended variants.
macro_rules! catalogue {
    (
        $($name:literal $description:literal [$($ranking:expr),* $(,)?] [$($other:expr),* $(,)?]
          $(appended [$($appended:expr),* $(,)?])?)*
        naming_only [$($rare:expr => $alias:literal,)*]
        nameless [$($nameless:expr,)*]
    ) => {
        pub(crate) const MISTAKES: &[Mistake] = &[$(Mistake {
            name: $name,
            description: $description,
            ranking_variants: &[$(|run| play(run, BugSet::from($ranking))),*],
            other_variants: &[$(|run| play(run, BugSet::from($other))),*],
            appended_variants: &[$($(|run| play(run, BugSet::from($appended))),*)?],
        }),*];

        pub(crate) const NAMING_ONLY_VARIANTS: &[NamingOnlyVariant] = &[
            $(NamingOnlyVariant { name: Some($alias), solver: |run| play(run, BugSet::from($rare)) },)*
            $(NamingOnlyVariant { name: None, solver: |run| play(run, BugSet::from($nameless)) },)*
        ];

        /// The bug of each variant, at the variant's index.
        pub(super) const BUGS: &[Bug] = &[$($($ranking,)* $($other,)* $($($appended,)*)?)* $($rare,)* $($nameless,)*];
    };
}

catalogue! {
    "dead-obeys"
    "A dead knight obeys a command. A command to a knight that has left the board does nothing."
    [DeadObeys]
    [DeadObeysOnGrid { is_drawn: true }, DeadObeysOnGrid { is_drawn: false }, DeadObeysAndCrashes]

    "dead-still-block"
    "Dead knights still block or get pushed. A knight with no health leaves the board, and its cells \
     are free."
    [DeadGetPushed, DeadAreWalls] [DeadGetRevived, DeadReturn]

    "dead-damage-summed"
    "The damage of dead knights is summed too. Only the survivors' damage counts."
    [DeadSummed { capped: false }, DeadSummed { capped: true }] []

    "pushed-twice"
    "A knight that is reached by two paths, or at two cells, moves or is hurt twice. It moves one cell, \
     and is hurt once."
    [
        PushedTwice { moves: false, hurts: true, passes_on: true, by_cell: false },
        PushedTwice { moves: false, hurts: true, passes_on: false, by_cell: false },
        PushedTwice { moves: true, hurts: true, passes_on: true, by_cell: false },
        PushedTwice { moves: true, hurts: true, passes_on: false, by_cell: false },
        PushedTwice { moves: true, hurts: false, passes_on: true, by_cell: false },
    ]
    [
        PushedTwice { moves: false, hurts: true, passes_on: true, by_cell: true },
        PushedTwice { moves: true, hurts: true, passes_on: true, by_cell: true },
        PushedTwice { moves: true, hurts: false, passes_on: true, by_cell: true },
    ]
    appended [PushedInEachWave { moves: false }]

    "part-of-chain-moves"
    "Part of a chain moves though another branch is blocked. If any knight would enter a wall, nobody \
     moves."
    [
        PartMoves { tries_all: false, by_cell: false, hurts_last: false },
        PartMoves { tries_all: true, by_cell: false, hurts_last: false },
        BlockedStay { search_ends: false },
        BlockedStay { search_ends: true },
    ]
    [
        PushersStay,
        PartMoves { tries_all: false, by_cell: true, hurts_last: false },
        PartMoves { tries_all: false, by_cell: true, hurts_last: true },
        PartMoves { tries_all: false, by_cell: false, hurts_last: true },
    ]

    "first-neighbour-only"
    "Only one of several neighbours is pushed, or passes the push on. A knight pushes every knight in \
     its way."
    [
        FirstNeighbour { by_cell: false, even_if_seen: false },
        FirstNeighbour { by_cell: false, even_if_seen: true },
        FirstNeighbour { by_cell: true, even_if_seen: false },
        FirstNeighbour { by_cell: true, even_if_seen: true },
    ]
    [
        LastNeighbour { by_cell: false, others_move: true },
        LastNeighbour { by_cell: true, others_move: true },
        LastNeighbour { by_cell: false, others_move: false },
        LastNeighbour { by_cell: true, others_move: false },
    ]

    "commanded-hurt"
    "The commanded knight is hurt by traps. Only the knights that it pushes are."
    [CommandedHurt] []

    "unmoved-hurt"
    "Knights that did not move are hurt by the traps under them. Only knights that were pushed are."
    [BystandersHurt { if_blocked: false }, BystandersHurt { if_blocked: true }, BlockedChainHurt] []

    "traps-at-old-place"
    "Traps are counted at the old place. They are counted under the knight after it has moved."
    [OldPlace] []

    "corner-only"
    "Only a knight's corner is checked against the board's edge, or against walls. Its whole rectangle \
     must stay clear of both."
    [CornerOnly { walls_too: false, past_it: Empty }]
    [CornerOnly { walls_too: false, past_it: Crash }, CornerOnly { walls_too: true, past_it: Crash }]

    "far-edge"
    "The board's far edge is off by one. A knight may enter row and column L, and none past them."
    [FarEdge { by: 1 }, FarEdge { by: -1 }] []

    "traps-and-walls"
    "Traps and walls are confused. 1 is a trap, which hurts; 2 is a wall, which blocks."
    [
        Confused { traps_block: true, walls_hurt: true },
        Confused { traps_block: true, walls_hurt: false },
        Confused { traps_block: false, walls_hurt: true },
    ] []

    "erased-late"
    "A knight's old cells are erased after another has entered them. Erase all that move, then draw all, \
     and erase a dead knight only once."
    [ErasedLate(AsFound), ErasedLate(ByNumber)]
    [
        ErasedLate(Backwards { by_cell: true, depth_first: false }),
        ErasedLate(Backwards { by_cell: false, depth_first: false }),
        ErasedLate(Backwards { by_cell: true, depth_first: true }),
        DeadErasedAgain,
    ]

    "zero-health-lives"
    "A knight at exactly 0 health lives. It leaves the board at 0 or less."
    [ZeroLives(Everywhere)] [ZeroLives(InTheSum)]

    "stale-position"
    "A position or the grid of owners is not updated after a move. Each knight of the chain leaves its \
     old cells, and stands on its new ones."
    [] [
        Unmoved { commanded: true, pushed: false, hurt_there: false },
        Unmoved { commanded: false, pushed: true, hurt_there: false },
        Unmoved { commanded: true, pushed: true, hurt_there: false },
        Unmoved { commanded: false, pushed: true, hurt_there: true },
        Unmoved { commanded: true, pushed: true, hurt_there: true },
        StaleGrid { erases: false, draws: false, moves: true },
        StaleGrid { erases: false, draws: true, moves: true },
        StaleGrid { erases: true, draws: true, moves: false },
    ]

    "overlap-rows-or-columns"
    "Two knights collide if their rows overlap or their columns do. They collide only if both do."
    [] [Collides(RowsOrColumns)]

    "knights-for-side"
    "N and L are mixed up in the board's bound, a loop or an array's size. N is the number of knights, \
     and L is the board's side."
    [] [KnightsForSide(Empty), KnightsForSide(Crash)]
    appended [
        WrongLength(SumLoop, Swapped),
        WrongLength(SumLoop, SwappedAndChecked),
        WrongLength(SearchLoop, Swapped),
        WrongLength(KnightArray, Swapped),
        WrongLength(BoardArray, Swapped),
        WrongLength(OwnerArray, Swapped),
        WrongLength(TrapLoop, Swapped),
    ]

    "no-edge-test"
    "The board's edge is not tested before a cell is looked up. All outside the board is wall."
    [] [
        Edges { near: Empty, far: Empty },
        Edges { near: FarSide, far: Crash },
        Edges { near: Crash, far: Crash },
        Edges { near: Wall, far: Crash },
        Edges { near: Wall, far: Empty },
        Edges { near: Empty, far: Wall },
        Edges { near: FarSide, far: Wall },
    ]

    "push-not-passed-on"
    "Only direct neighbours are pushed. A pushed knight pushes those in its own way, and so on."
    [] [NotPassedOn]

    "whole-lane-pushed"
    "Everyone in the lane is pushed, across gaps. Only a knight whose cells are entered is pushed."
    [] [
        Collides(Lane { passes_on: true, behind_too: false }),
        Collides(Lane { passes_on: false, behind_too: false }),
        Collides(Lane { passes_on: true, behind_too: true }),
    ]

    "touching-is-overlap"
    "Rectangles that only touch collide. A knight's last row is r + h - 1, and its last column \
     c + w - 1."
    [] [
        Collides(Touching { mover: true, other: true }),
        Collides(Touching { mover: true, other: false }),
        Collides(Touching { mover: false, other: true }),
    ]

    "blocked-command-leftovers"
    "The queue or the \"moved\" marks survive a blocked command. Clear them before every command."
    [] [Leftovers(Queue), Leftovers(Marks { move_along: true }), Leftovers(Marks { move_along: false })]

    "no-visited-set"
    "The search repeats for each cell of contact, which takes exponential time. Mark each knight when \
     it is found, and go on from it once."
    [] [NoVisitedSet]

    "overlap-wrong-size"
    "One bound of the overlap test takes the wrong size. A knight's rows end by its own height, and its \
     columns by its own width."
    [] [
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
    ]

    "sideways-contact-pushed"
    "The push spreads to knights that touch on any side. Only those in front are pushed."
    [] [Collides(AnySide { behind_too: true }), Collides(AnySide { behind_too: false })]

    "health-miscounted"
    "All damage so far is subtracted again, or health never falls, or no knight ever leaves. Each push \
     takes off just the traps of that push."
    [] [
        SubtractedAgain { from_everyone: false, by_health: false },
        SubtractedAgain { from_everyone: false, by_health: true },
        SubtractedAgain { from_everyone: true, by_health: false },
        SubtractedAgain { from_everyone: true, by_health: true },
        HealthStays,
    ]

    "overlap-by-corner"
    "Two knights collide only if a top left corner lies inside the other. Rectangles can overlap without \
     that: compare their rows, and their columns."
    [] [Collides(CornerInside { either: true }), Collides(CornerInside { either: false })]

    "dies-only-at-zero"
    "A knight whose health jumps below 0 lives. It leaves the board at 0 or less."
    [] [BelowZeroLives(Everywhere)]

    "unmoved-vanish"
    "After a move, the grid of owners is rebuilt from the movers alone. A knight that did not move keeps \
     its cells, and can be pushed."
    [] []
    appended [
        UnmovedVanish { sees_only_ahead: false, for_good: false },
        UnmovedVanish { sees_only_ahead: true, for_good: false },
        UnmovedVanish { sees_only_ahead: true, for_good: true },
    ]

    "overlap-by-ends"
    "Two ranges overlap only if an end of one lies inside the other. One range can also contain the \
     other: they overlap if each starts before the other ends."
    [] []
    appended [Collides(EndInside { of_mover: true }), Collides(EndInside { of_mover: false })]

    "health-summed"
    "The survivors' remaining health is summed. The answer is the damage that they have taken."
    [] []
    appended [HealthSummed]

    naming_only [
        PushedInEachWave { moves: true } => "pushed-twice",
        WrongLength(SearchLoop, SwappedAndChecked) => "knights-for-side",
        WrongLength(OwnerArray, SwappedWithBorder) => "knights-for-side",
        DeadMetCrashes => "dead-still-block",
        WallsStop(FirstBranch) => "first-neighbour-only",
        Hurt(Commanded) => "commanded-hurt",
        StaleGrid { erases: true, draws: false, moves: true } => "stale-position",
        Edges { near: Empty, far: Crash } => "no-edge-test",
        Edges { near: Crash, far: Wall } => "no-edge-test",
    ]

    nameless [
        WallsStop(Nobody), WallsStop(Commanded), WallsStop(Pushed), WallsStop(Ends), WallsStop(LastBranch),
        Hurt(FirstPushed), Hurt(LastPushed), Hurt(Neighbours), Hurt(Ends), HurtWhileSearching,
        HurtBy(NewlyCovered), HurtBy(UnderTheCorner), HurtBy(TopRow), HurtBy(OneTooFar), HurtBy(OneAtMost),
        HurtBy(EachTwice), LastDamageOnly, StartingHealthSummed,
        WrongLength(SumLoop, OneShort), WrongLength(SearchLoop, OneShort), WrongLength(TrapLoop, OneShort),
        WrongLength(SumLoop, Constant(3)), WrongLength(SearchLoop, Constant(3)),
        WrongLength(SumLoop, Constant(4)), WrongLength(SearchLoop, Constant(4)),
        // Where these show, a program whose dead knights both obey and block gives the same answers.
        ZeroLives(InPlay), BelowZeroLives(InPlay),
        EveryoneMoves { are_hurt: true }, EveryoneMoves { are_hurt: false },
        Collides(Always), Collides(FirstCell), Collides(TwoAhead),
        Misread(Ways([0, 3, 2, 1])), Misread(Ways([2, 1, 0, 3])), Misread(Ways([3, 2, 1, 0])),
        Misread(Ways([1, 2, 3, 0])), Misread(HeightForWidth), Misread(CountedFromOne),
        Crashes(Blocked), Crashes(Death), Crashes(LastLine),
    ]
}

const fn wrong_size(indices: &[usize], of_other_knight: bool) -> Bug {
    let (mut bounds, mut rest) = ([false; 4], indices);
    while let [index, others @ ..] = rest {
        (bounds[*index], rest) = (true, others);
    }
    Collides(WrongSize { bounds, of_other_knight })
}
