//! All who push a knight. A chain knows only the first, since the rules need no more.

use std::{collections::HashSet, ops::Range};

use crate::puzzles::knights::{
    duel::{Direction, Knight},
    reference::Link,
};

/// An index of who pushes whom in a chain. Its knights move together or not at all, so it holds both before and after
/// the move.
pub(super) struct Pushers<'a> {
    knights: &'a [Knight],
    way: Direction,
    /// The chain's knights, sorted by their fronts and then by their place along the front.
    sorted: Vec<(Footprint, usize)>,
}

/// The lines of the board between which a knight stands, seen in the direction of the push.
struct Footprint {
    back: usize,
    front: usize,
    across: Range<usize>,
}

impl Footprint {
    fn of(Knight { corner, height, width, .. }: Knight, way: Direction) -> Self {
        let (rows, cols) = (corner.row..corner.row + height, corner.col..corner.col + width);
        match way {
            Direction::Up => Self { back: rows.end, front: rows.start, across: cols },
            Direction::Right => Self { back: cols.start, front: cols.end, across: rows },
            Direction::Down => Self { back: rows.start, front: rows.end, across: cols },
            Direction::Left => Self { back: cols.end, front: cols.start, across: rows },
        }
    }
}

impl<'a> Pushers<'a> {
    pub(super) fn new(knights: &'a [Knight], chain: &[Link], way: Direction) -> Self {
        let mut sorted: Vec<_> =
            chain.iter().map(|link| (Footprint::of(knights[link.knight], way), link.knight)).collect();
        sorted.sort_unstable_by_key(|(footprint, _)| (footprint.front, footprint.across.start));
        Self { knights, way, sorted }
    }

    /// Returns the knights whose fronts touch this knight's back, from the top or from the left.
    pub(super) fn of(&self, knight: usize) -> impl Iterator<Item = usize> {
        let Footprint { back, across, .. } = Footprint::of(self.knights[knight], self.way);
        let start = self.sorted.partition_point(|(it, _)| (it.front, it.across.end) <= (back, across.start));
        let end = self.sorted.partition_point(|(it, _)| (it.front, it.across.start) < (back, across.end));
        self.sorted[start..end].iter().map(|&(_, pusher)| pusher)
    }

    /// Returns the knight, its pushers, their pushers and so on, each once.
    pub(super) fn behind(&self, knight: usize) -> Vec<usize> {
        let (mut found, mut seen) = (vec![knight], HashSet::new());
        let mut next = 0;
        while let Some(&pushed) = found.get(next) {
            found.extend(self.of(pushed).filter(|&pusher| seen.insert(pusher)));
            next += 1;
        }
        found
    }
}
