//! Several bugs in one game. Each part of a solution has room for one.

use super::bug::{
    Bug::{self, *},
    RedrawOrder,
};

#[derive(Clone, Copy, Default)]
pub(super) struct BugSet {
    pub(super) reading: Bug,
    /// The bug that makes a dead knight obey.
    pub(super) obeying: Bug,
    /// The bug that keeps a dead knight in the way.
    pub(super) dead: Bug,
    /// The bug in the test for life.
    pub(super) life: Bug,
    /// The bug in how health falls and damage grows.
    pub(super) counting: Bug,
    pub(super) sum: Bug,
    pub(super) contact: Bug,
    /// The bug in which of the knights in the way are followed.
    pub(super) branches: Bug,
    /// The bug in what becomes of a knight that is reached again.
    pub(super) repeats: Bug,
    /// The bug in what follows when a knight is blocked.
    pub(super) blocking: Bug,
    /// The bug in whether the edge is tested, and for which cells.
    pub(super) edges: Bug,
    /// The bug in where the far edge is taken to be.
    pub(super) bound: Bug,
    /// The bug in the length of a loop or an array.
    pub(super) lengths: Bug,
    /// The bug in whom a wall stops.
    pub(super) walls: Bug,
    /// The bug in which cells hurt.
    pub(super) traps: Bug,
    /// The bug in who is hurt.
    pub(super) victims: Bug,
    /// The bug in whose position changes, and when.
    pub(super) moving: Bug,
    /// The bug in how the grid of owners is kept.
    pub(super) drawing: Bug,
    pub(super) crashing: Bug,
    pub(super) are_several: bool,
}

impl From<Bug> for BugSet {
    fn from(bug: Bug) -> Self {
        let mut bugs = Self::default();
        *bugs.part_of(bug) = bug;
        bugs
    }
}

impl BugSet {
    /// Adds a bug, unless its part of the solution has one already.
    pub(super) fn and(mut self, bug: Bug) -> Option<Self> {
        self.are_several = true;
        (std::mem::replace(self.part_of(bug), bug) == Correct).then_some(self)
    }

    fn part_of(&mut self, bug: Bug) -> &mut Bug {
        match bug {
            Correct | Misread(_) => &mut self.reading,
            DeadObeys | DeadObeysOnGrid { .. } | DeadObeysAndCrashes => &mut self.obeying,
            DeadGetPushed | DeadReturn | DeadGetRevived | DeadAreWalls | DeadMetCrashes => &mut self.dead,
            ZeroLives(_) | BelowZeroLives(_) => &mut self.life,
            SubtractedAgain { .. } | HealthStays | LastDamageOnly => &mut self.counting,
            DeadSummed { .. } | HealthSummed | StartingHealthSummed => &mut self.sum,
            Collides(_) => &mut self.contact,
            FirstNeighbour { .. } | LastNeighbour { .. } | NotPassedOn => &mut self.branches,
            PushedTwice { .. } | PushedInEachWave { .. } | NoVisitedSet => &mut self.repeats,
            PartMoves { .. } | BlockedStay { .. } | PushersStay => &mut self.blocking,
            Leftovers(_) | BlockedChainHurt | HurtWhileSearching => &mut self.blocking,
            Edges { .. } | CornerOnly { .. } => &mut self.edges,
            FarEdge { .. } | KnightsForSide(_) => &mut self.bound,
            WrongLength(..) => &mut self.lengths,
            WallsStop(_) => &mut self.walls,
            Confused { .. } | HurtBy(_) => &mut self.traps,
            CommandedHurt | BystandersHurt { .. } | Hurt(_) => &mut self.victims,
            OldPlace | Unmoved { .. } | EveryoneMoves { .. } => &mut self.moving,
            StaleGrid { .. } | ErasedLate(_) | DeadErasedAgain | UnmovedVanish { .. } => &mut self.drawing,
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
            || matches!(self.drawing, ErasedLate(RedrawOrder::Backwards { by_cell: true, .. }))
    }
}
