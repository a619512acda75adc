//! The one thing that a wrong game does differently.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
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
        by: isize,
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

    // These have no name. They are here so that they get no false one.
    WallsStop(Who),
    Hurt(Who),
    HurtBy(Traps),
    HurtWhileSearching,
    LastDamageOnly,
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Traps {
    NewlyCovered,
    UnderTheCorner,
    OneAtMost,
    EachTwice,
}

impl Slip {
    /// Whether knights are found on a grid of owners, and not by comparing rectangles.
    pub(super) fn keeps_a_grid(self) -> bool {
        use Slip::*;
        matches!(self, DeadObeysOnGrid { .. } | StaleGrid { .. } | ErasedLate(_) | DeadErasedAgain)
    }

    /// Whether knights are found along the front edge, and not by number.
    pub(super) fn finds_by_cell(self) -> bool {
        use Slip::*;
        match self {
            PushedTwice { by_cell, .. } | FirstNeighbour { by_cell, .. } | LastNeighbour { by_cell, .. } => {
                by_cell
            }
            PartMoves { by_cell, .. } | ErasedLate(Order::Backwards { by_cell, .. }) => by_cell,
            _ => false,
        }
    }
}
