//! Several slips in one game. Each part of a solution has room for one.

use super::slip::{
    Order,
    Slip::{self, *},
};

#[derive(Clone, Copy, Default)]
pub(super) struct Slips {
    pub(super) reading: Slip,
    /// The bug that makes a dead knight obey.
    pub(super) obeying: Slip,
    /// The bug that keeps a dead knight in the way.
    pub(super) dead: Slip,
    /// The bug in the test for life.
    pub(super) life: Slip,
    /// The bug in how health falls and damage grows.
    pub(super) counting: Slip,
    pub(super) sum: Slip,
    pub(super) contact: Slip,
    /// The bug in which of the knights in the way are followed.
    pub(super) branches: Slip,
    /// The bug in what becomes of a knight that is reached again.
    pub(super) repeats: Slip,
    /// The bug in what follows when a knight is blocked.
    pub(super) blocking: Slip,
    /// The bug in whether the edge is tested, and for which cells.
    pub(super) edges: Slip,
    /// The bug in where the far edge is taken to be.
    pub(super) bound: Slip,
    /// The bug in whom a wall stops.
    pub(super) walls: Slip,
    /// The bug in which cells hurt.
    pub(super) traps: Slip,
    /// The bug in who is hurt.
    pub(super) victims: Slip,
    /// The bug in whose position changes, and when.
    pub(super) moving: Slip,
    /// The bug in how the grid of owners is kept.
    pub(super) drawing: Slip,
    pub(super) crashing: Slip,
    pub(super) are_several: bool,
}

impl From<Slip> for Slips {
    fn from(slip: Slip) -> Self {
        let mut slips = Self::default();
        *slips.part_of(slip) = slip;
        slips
    }
}

impl Slips {
    /// Adds a bug, unless its part of the solution has one already.
    pub(super) fn and(mut self, slip: Slip) -> Option<Self> {
        self.are_several = true;
        (std::mem::replace(self.part_of(slip), slip) == Correct).then_some(self)
    }

    fn part_of(&mut self, slip: Slip) -> &mut Slip {
        match slip {
            Correct | Misread(_) => &mut self.reading,
            DeadObeys | DeadObeysOnGrid { .. } | DeadObeysAndCrashes => &mut self.obeying,
            DeadGetPushed | DeadReturn | DeadGetRevived | DeadAreWalls | DeadMetCrashes => &mut self.dead,
            ZeroLives(_) | BelowZeroLives(_) => &mut self.life,
            SubtractedAgain { .. } | HealthStays | LastDamageOnly => &mut self.counting,
            DeadSummed { .. } | HealthSummed => &mut self.sum,
            Collides(_) => &mut self.contact,
            FirstNeighbour { .. } | LastNeighbour { .. } | NotPassedOn => &mut self.branches,
            PushedTwice { .. } | NoVisitedSet => &mut self.repeats,
            PartMoves { .. } | BlockedStay { .. } | PushersStay => &mut self.blocking,
            Leftovers(_) | BlockedChainHurt | HurtWhileSearching => &mut self.blocking,
            Edges { .. } | CornerOnly { .. } => &mut self.edges,
            FarEdge { .. } | KnightsForSide(_) => &mut self.bound,
            WallsStop(_) => &mut self.walls,
            Confused { .. } | HurtBy(_) => &mut self.traps,
            CommandedHurt | BystandersHurt { .. } | Hurt(_) => &mut self.victims,
            OldPlace | Unmoved { .. } | EveryoneMoves { .. } => &mut self.moving,
            StaleGrid { .. } | ErasedLate(_) | DeadErasedAgain => &mut self.drawing,
            Crashes(_) => &mut self.crashing,
        }
    }

    /// Whether knights are found on a grid of owners, and not by comparing rectangles.
    pub(super) fn keeps_a_grid(&self) -> bool {
        self.drawing != Correct || matches!(self.obeying, DeadObeysOnGrid { .. })
    }

    /// Whether knights are found along the front edge, and not by number.
    pub(super) fn finds_by_cell(&self) -> bool {
        matches!(self.branches, FirstNeighbour { by_cell: true, .. } | LastNeighbour { by_cell: true, .. })
            || matches!(self.repeats, PushedTwice { by_cell: true, .. })
            || matches!(self.blocking, PartMoves { by_cell: true, .. })
            || matches!(self.drawing, ErasedLate(Order::Backwards { by_cell: true, .. }))
    }
}
