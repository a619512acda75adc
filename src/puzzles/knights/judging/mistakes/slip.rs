//! What a wrong game does differently.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Slip {
    #[default]
    Correct,

    DeadObeys,
    /// It obeys on a grid of owners, where it erases whoever has taken its cells. If it is not drawn, it looks
    /// only at the cells in front of it.
    DeadObeysOnGrid {
        is_drawn: bool,
    },
    /// It is looked up though it is gone.
    DeadObeysAndCrashes,
    DeadGetPushed,
    /// It is erased when it is pushed, and drawn again at the next move.
    DeadReturn,
    /// It lives from that push until it is next hurt.
    DeadGetRevived,
    DeadAreWalls,
    /// It is looked up when another knight meets it.
    DeadMetCrashes,
    /// `capped`: a knight takes no more damage than it has health.
    DeadSummed {
        capped: bool,
    },
    ZeroLives(Stage),
    BelowZeroLives(Stage),
    /// All damage so far is subtracted at each push, or else from everyone at each move.
    /// `by_health`: the answer is the health that was lost.
    SubtractedAgain {
        from_everyone: bool,
        by_health: bool,
    },
    HealthStays,

    /// `passes_on`: it also pushes those in its way twice. `by_cell`: each cell of contact is a path.
    PushedTwice {
        moves: bool,
        hurts: bool,
        passes_on: bool,
        by_cell: bool,
    },
    /// `tries_all`: the other branches are still tried after one is blocked.
    /// `hurts_last`: damage waits for the end of the command, and is dropped if that is blocked.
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
    /// `even_if_seen`: one that is in the chain already can be the first.
    FirstNeighbour {
        by_cell: bool,
        even_if_seen: bool,
    },
    /// `others_move`: they are pushed too, and pass nothing on.
    LastNeighbour {
        by_cell: bool,
        others_move: bool,
    },
    NotPassedOn,
    /// What a blocked command leaves to the next.
    Leftovers(Leftover),
    NoVisitedSet,

    Collides(Contact),
    /// What lies beyond the top and left edges, and beyond the other two.
    Edges {
        near: Beyond,
        far: Beyond,
    },
    /// `past_it`: what the rest of the rectangle finds beyond the edge.
    CornerOnly {
        walls_too: bool,
        past_it: Beyond,
    },
    FarEdge {
        by: i8,
    },
    /// What lies between the true edge and the one that is tested.
    KnightsForSide(Beyond),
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

    /// Whose position stays, and whether their traps are counted there.
    Unmoved {
        commanded: bool,
        pushed: bool,
        hurt_there: bool,
    },
    /// On a grid of owners: what a move does.
    StaleGrid {
        erases: bool,
        draws: bool,
        moves: bool,
    },
    /// Each knight is erased and drawn before the next.
    ErasedLate(Order),
    DeadErasedAgain,

    // Only lookalikes have these.
    WallsStop(Who),
    Hurt(Who),
    HurtBy(Traps),
    HurtWhileSearching,
    LastDamageOnly,
    HealthSummed,
    /// Once the chain is free, all others step too, whatever is in their way.
    EveryoneMoves {
        are_hurt: bool,
    },
    Misread(Misreading),
    Crashes(Occasion),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Misreading {
    /// The way that is taken for each of the four.
    Ways([u8; 4]),
    HeightForWidth,
    /// Rows and columns count from 1, on a board that counts from 0.
    CountedFromOne,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    Blocked,
    Death,
    /// A knight reaches the last row or column.
    LastLine,
}

/// Where a wrong test for life is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Everywhere,
    InPlay,
    InTheSum,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leftover {
    /// The knights that were still waiting are searched from, and move.
    Queue,
    /// The knights that were found are not found again. `move_along`: they move with the next chain.
    Marks { move_along: bool },
}

/// A wrong test for whether a knight is in another's way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contact {
    RowsOrColumns,
    /// Whose rectangle reaches one cell too far down and right.
    Touching {
        mover: bool,
        other: bool,
    },
    /// Of either knight, or else only of the one that stands.
    CornerInside {
        either: bool,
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
pub(super) enum Beyond {
    Wall,
    Empty,
    /// A negative index counts from the end, as in Python.
    FarSide,
    Crash,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    ByNumber,
    AsFound,
    /// The reverse of the order in which they were found.
    Backwards {
        by_cell: bool,
        depth_first: bool,
    },
}

/// Some of the knights of a chain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Who {
    Nobody,
    Commanded,
    Pushed,
    FirstPushed,
    LastPushed,
    /// Those in the commanded knight's own way.
    Neighbours,
    /// Those that push nobody.
    Ends,
    /// The commanded knight, the first in its way, the first in that one's way, and so on.
    FirstBranch,
    LastBranch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Traps {
    NewlyCovered,
    UnderTheCorner,
    OneAtMost,
    EachTwice,
    TopRow,
    /// One row and one column too many are counted.
    OneTooFar,
}
