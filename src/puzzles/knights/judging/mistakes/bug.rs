//! What a wrong game does differently.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bug {
    #[default]
    Correct,

    DeadObeys,
    /// A dead knight obeys on a grid of owners, where it erases whoever has taken its cells. If it is not drawn, it
    /// looks only at the cells in front of it.
    DeadObeysOnGrid {
        is_drawn: bool,
    },
    /// A dead knight is looked up for its command though it is gone, which crashes.
    DeadObeysAndCrashes,
    DeadGetPushed,
    /// A dead knight is erased when it is pushed, and drawn again at the next move.
    DeadReturn,
    /// A dead knight that is pushed lives from that push until it is next hurt.
    DeadGetRevived,
    DeadAreWalls,
    /// A dead knight is looked up when another knight meets it, which crashes.
    DeadMetCrashes,
    /// The damage of the dead is summed. With `capped`, a knight takes no more damage than it has health.
    DeadSummed {
        capped: bool,
    },
    ZeroLives(LifeCheck),
    BelowZeroLives(LifeCheck),
    /// All damage so far is subtracted at each push, or else from everyone at each move. With `by_health`, the answer
    /// is the health that was lost.
    SubtractedAgain {
        from_everyone: bool,
        by_health: bool,
    },
    HealthStays,
    HealthSummed,

    /// A knight is pushed once for each path to it. With `passes_on`, it also pushes those in its way that often. With
    /// `by_cell`, each cell of contact is a path.
    PushedTwice {
        moves: bool,
        hurts: bool,
        passes_on: bool,
        by_cell: bool,
    },
    /// The search goes in waves, and keeps no knight out of a later wave. So a knight is hurt once for each length that
    /// a path to it has. With `moves`, it also steps that often.
    PushedInEachWave {
        moves: bool,
    },
    /// Each knight moves as soon as its own way is clear. With `tries_all`, the other branches are still tried after
    /// one is blocked. With `hurts_last`, damage waits for the end of the command, and is dropped if that is blocked.
    PartMoves {
        tries_all: bool,
        by_cell: bool,
        hurts_last: bool,
    },
    /// A blocked knight stays, and all that were found before it move.
    BlockedStay {
        search_ends: bool,
    },
    /// A blocked knight stays, and so do all that push it.
    PushersStay,
    /// Only the first knight in the way is pushed. With `even_if_seen`, one that is in the chain already can be the
    /// first.
    FirstNeighbour {
        by_cell: bool,
        even_if_seen: bool,
    },
    /// Only the last knight in the way passes the push on. With `others_move`, the others are still pushed.
    LastNeighbour {
        by_cell: bool,
        others_move: bool,
    },
    NotPassedOn,
    /// A blocked command leaves this to the next one.
    Leftovers(Leftover),
    NoVisitedSet,

    Collides(ContactTest),
    /// The edge is not tested. `near` is what lies beyond the top and left edges, and `far` beyond the other two.
    Edges {
        near: OffBoard,
        far: OffBoard,
    },
    /// Only the corner is tested. `past_it` is what the rest of the rectangle finds beyond the edge.
    CornerOnly {
        walls_too: bool,
        past_it: OffBoard,
    },
    FarEdge {
        by: i8,
    },
    /// N is the board's bound. The value is what lies between the true edge and the one that is tested.
    KnightsForSide(OffBoard),
    WrongLength(LoopOrArray, Length),
    Confused {
        traps_block: bool,
        walls_hurt: bool,
    },

    CommandedHurt,
    BystandersHurt {
        if_blocked: bool,
    },
    BlockedChainHurt,
    OldPlace,

    /// The position of the commanded knight, or of the pushed ones, is not updated. With `hurt_there`, their traps are
    /// counted at the old place.
    Unmoved {
        commanded: bool,
        pushed: bool,
        hurt_there: bool,
    },
    /// A move on a grid of owners does only some of its three steps.
    StaleGrid {
        erases: bool,
        draws: bool,
        moves: bool,
    },
    /// Each knight is erased and drawn before the next.
    ErasedLate(RedrawOrder),
    DeadErasedAgain,
    /// After a move, the grid of owners is drawn anew from the movers alone. Knights can then overlap, so it matters
    /// whether one looks only at the cells in front of it. With `for_good`, a knight is known only by its cells, so one
    /// that has vanished does not obey either.
    UnmovedVanish {
        for_good: bool,
        sees_only_ahead: bool,
    },

    // Only naming uses the bugs below.
    WallsStop(ChainSubset),
    Hurt(ChainSubset),
    HurtBy(TrapCounting),
    HurtWhileSearching,
    LastDamageOnly,
    StartingHealthSummed,
    /// Once the chain is free, all others step too, whatever is in their way.
    EveryoneMoves {
        are_hurt: bool,
    },
    Misread(Misreading),
    Crashes(CrashTrigger),
}

/// A loop or an array. The first three should have the length N, and the others L.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopOrArray {
    /// The loop that sums the damage.
    SumLoop,
    /// The loop that looks for the knights in the way.
    SearchLoop,
    KnightArray,
    /// The loop over the board that counts a knight's traps.
    TrapLoop,
    BoardArray,
    OwnerArray,
}

/// The wrong length of a loop or an array. An array that is too short crashes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    /// L stands for N, or N for L. A loop that is too long finds nothing more.
    Swapped,
    /// L stands for N, and a loop that is too long crashes.
    SwappedAndChecked,
    /// N stands for L in an array that has room for a border.
    SwappedWithBorder,
    OneShort,
    Constant(u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Misreading {
    /// Each of the four directions is read as the one at its index here.
    Ways([u8; 4]),
    HeightForWidth,
    /// Rows and columns count from 1, on a board that counts from 0.
    CountedFromOne,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CrashTrigger {
    Blocked,
    Death,
    /// A knight reaches the last row or column.
    LastLine,
}

/// The places where a solution uses its wrong test for life.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LifeCheck {
    Everywhere,
    InPlay,
    InTheSum,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leftover {
    /// The knights that were still waiting are searched from, and move.
    Queue,
    /// The knights that were found are not found again. With `move_along`, they move with the next chain.
    Marks { move_along: bool },
}

/// A wrong test for whether a knight is in another's way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ContactTest {
    RowsOrColumns,
    /// The rectangle of the mover, of the other knight, or of both reaches one cell too far down and right.
    Touching {
        mover: bool,
        other: bool,
    },
    /// Only a top left corner is tested: that of either knight, or else only that of the one that stands.
    CornerInside {
        either: bool,
    },
    /// Two ranges overlap only if an end of one lies inside the other: an end of the mover's, or else of the other's.
    EndInside {
        of_mover: bool,
    },
    /// These bounds, counted as in `contact::BOUNDS`, take the other knight's size or else the other axis's.
    WrongSize {
        bounds: [bool; 4],
        of_other_knight: bool,
    },
    Lane {
        passes_on: bool,
        behind_too: bool,
    },
    AnySide {
        behind_too: bool,
    },
    Always,
    /// Only the first cell of the front is looked at.
    FirstCell,
    /// The cells are looked at one step too far.
    TwoAhead,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OffBoard {
    Wall,
    Empty,
    /// A negative index counts from the end, as in Python.
    FarSide,
    Crash,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RedrawOrder {
    ByNumber,
    AsFound,
    /// The knights are redrawn in the reverse of the order in which they were found.
    Backwards {
        by_cell: bool,
        depth_first: bool,
    },
}

/// Some of the knights of a chain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChainSubset {
    Nobody,
    Commanded,
    Pushed,
    FirstPushed,
    LastPushed,
    /// The knights in the commanded knight's own way.
    Neighbours,
    /// The knights that push nobody.
    Ends,
    /// The commanded knight, the first in its way, the first in that one's way, and so on.
    FirstBranch,
    LastBranch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TrapCounting {
    NewlyCovered,
    UnderTheCorner,
    OneAtMost,
    EachTwice,
    TopRow,
    /// One row and one column too many are counted.
    OneTooFar,
}
